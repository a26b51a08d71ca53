"""The `publish` subcommand, which the page's Publish button also uses."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from physics.model.doubts import collected
from physics.model.names import spelling, unknown
from physics.translation import Language, tr, translated
from scenes.cli.options import out_path, read_scenario, source_file
from scenes.cli.terminal import print_line
from scenes.files import writing
from scenes.files.scenarios import items, scenario
from scenes.files.scenarios.items import Item
from scenes.session.room import Room
from scenes.systems.catalogue import lessons, topics

MAX_SOURCES = 100
COURSE = "course"  # the source that stands for every system
COURSE_TITLE = tr("Classical mechanics")


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(translated(text), file=sys.stderr, flush=True)


def publish_items(
    chosen: Sequence[Item], title: str = "", folder: Path | None = None, language: Language | None = None
) -> str:
    """The HTML of a page that holds these items. `folder` has the runtime, if that is not to be fetched."""
    from scenes.publish import page  # imported here, so that the other commands start sooner

    return page.publish(chosen, title, folder, _show_progress, language)


def publish_from_page(room: Room, chosen: Sequence[Item]) -> str:
    """What the page's Publish button does. Like the command, it refuses a sheet that some students could not answer."""
    from scenes.files.homework.trial import try_sheet

    for item in chosen:
        with collected():  # The lecturer saw any warnings when the file was opened.
            if item.is_lesson and (found := scenario.loads(item.text, item.title)).sheet.has_limits:
                try_sheet(found)
    return publish_items(chosen, "", None, room.chosen_language)


def _distribute_values(options: Namespace, sources: list[Namespace]) -> None:
    """Give each of several sources the --set values and the --preset that its system knows. A lesson gets none."""
    kinds = []
    for source in sources:
        with collected():  # the warnings are given when the source is read again
            found = read_scenario(source)
        if found.steps:
            continue
        kind = type(found.setup.system)
        kinds.append(kind)
        source.set = [item for item in options.set if kind.spelling(item.partition("=")[0], kind.parameters())]
        source.preset = options.preset and spelling(options.preset, kind.presets)
    if not kinds:
        raise ValueError(tr("a lesson's steps set their own values; leave out --set and --preset, or edit the file"))
    for item in options.set:
        if not any(item in source.set for source in sources):
            names = {name: None for kind in kinds for name in kind.parameters()}
            raise ValueError(
                tr(
                    "--set fits none of the set-ups: {problem}",
                    problem=unknown(tr("parameter"), item.partition("=")[0], names),
                )
            )
    if options.preset and not any(source.preset for source in sources):
        names = {name: None for kind in kinds for name in kind.presets}
        raise ValueError(
            tr("--preset fits none of the set-ups: {problem}", problem=unknown(tr("preset"), options.preset, names))
        )


def _sources(options: Namespace) -> list[Namespace]:
    """The options for each source, in the form that a subcommand with a single source would have."""
    if len(options.sources) > MAX_SOURCES:
        raise ValueError(tr("a page holds at most {most} sources; publish the rest in another", most=MAX_SOURCES))
    every = list(lessons()) if options.lesson else [name for own in topics().values() for name in own]
    wanted = [name for given in options.sources for name in (every if spelling(given, [COURSE]) else [given])]
    sources = [Namespace(command="publish", source=name, set=[], preset=None) for name in wanted]
    for source in sources:
        source.command = (
            "open" if options.lesson or options.homework or options.scorm or source_file(source) else "publish"
        )
    if len(sources) == 1:
        sources[0].set, sources[0].preset = options.set, options.preset
    elif options.set or options.preset:
        _distribute_values(options, sources)
    return sources


def _output(options: Namespace, sources: Sequence[Namespace]) -> Path:
    """The path to write. It is never that of a source, and without --out it is not that of any other file."""
    if options.out is None:
        options.out = f"{Path(options.sources[0]).stem}{'.zip' if options.scorm else '.html'}"
        if Path(options.out).exists():
            raise ValueError(tr("{path} is there already; to replace it, add --out {path}", path=options.out))
    path = Path(options.out)
    for source in sources:
        out_path(Namespace(source=source.source, out=options.out))
    if options.scorm and path.suffix.lower() != ".zip":
        raise ValueError(
            tr("--out {path} must end in .zip, or a course site will not take it as a SCORM package", path=path)
        )
    if not options.scorm and path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(tr("--out {path} must end in .html, or a browser will not open it as a page", path=path))
    return path


def _item(source: Namespace, options: Namespace, is_alone: bool) -> Item:
    """Read one source, and make the page's item of it."""
    found = read_scenario(source)
    if file := source_file(source):
        name = file.stem
    elif found.steps:
        name = f"{found.setup.system.name}-lesson"
    else:
        name = found.setup.system.name
    if not (options.homework or options.scorm or found.sheet.has_limits):
        return items.of_scenario(found, name)
    from scenes.cli.setting_sheets import sheet_item  # imported here, so that the other commands start sooner

    if not is_alone:
        raise ValueError(
            tr("a sheet needs a page of its own, since other sources could give its answers; publish it alone")
        )
    return sheet_item(found, name, options.homework)


def publish(options: Namespace) -> None:
    """`precess publish`: write one HTML file that holds all the sources, or a SCORM package of it."""
    sources = _sources(options)
    path = _output(options, sources)
    chosen = [_item(source, options, is_alone=len(sources) == 1) for source in sources]
    if options.lesson and not any(item.is_lesson for item in chosen):
        raise ValueError(tr("--lesson is for a system's name, and these files have no steps; leave it out"))
    default_title = COURSE_TITLE if spelling(options.sources[0], [COURSE]) else ""
    title = " ".join(options.title.split()) if options.title else default_title
    if title and len(chosen) == 1:
        chosen = [chosen[0]._replace(title=title, has_title=True)]
    with writing.atomic(path) as page:
        html = publish_items(chosen, title, options.runtime and Path(options.runtime), options.language)
        if options.scorm:
            from scenes.publish.scorm import package

            size = page.write(package(title or chosen[0].title, html))
        else:
            size = page.write(html.encode(errors="replace"))
    if options.scorm:
        report = tr("Wrote {path} ({size:.1f} MB). Upload it to the course site as a SCORM package.")
    else:
        report = tr("Wrote {path} ({size:.1f} MB). It opens in a browser, with no network.")
    print_line(report.format(path=path, size=size / 1e6))
