"""The docs' examples run, and their tables and links match the product."""

import math
import re
import shlex
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from scipy.special import ellipk
from toys import EXAMPLE
from viewer import Viewer

from physics import predict
from physics.model.doubts import collected
from scenes.cli import main
from scenes.cli.grammar import EXAMPLES
from scenes.files.scenarios import scenario
from scenes.session.session import Session
from scenes.systems.catalogue import SCENES, topics

ROOT = Path(__file__).parents[1]
PATHS = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = {path: path.read_text("utf-8") for path in PATHS}


def blocks(language):
    return [block for text in PAGES.values() for block in re.findall(rf"```{language}\n(.*?)```", text, re.S)]


@pytest.mark.parametrize("code", [code for code in blocks("python") if code != EXAMPLE], ids=lambda code: code[:24])
def test_python_examples(code):
    plt.switch_backend("agg")
    names = {"__name__": __name__}
    exec(code, names)
    plt.close("all")
    assert "run" in names


@pytest.mark.long
@pytest.mark.parametrize("text", blocks("toml"), ids=lambda text: text[:10])
def test_scenario_examples(text):
    with collected() as doubts:
        viewer = Viewer(Session(scenario.loads(text.encode(), "example")))
    viewer.seek(1.0)
    assert viewer.parts() and viewer.state["t"] == 1 and (doubts, viewer.session.error) == ([], "")


def test_the_figures_that_the_typed_examples_state():
    page = PAGES[ROOT / "docs/typed.md"]
    texts = re.findall(r"```toml\n(.*?)```", page, re.S)
    systems = [scenario.loads(text.encode(), "example").setup.system for text in texts]
    pendulum, hoop, coupled, throw, _, ball, rocket, henon, chain, bounces, slope = map(predict, systems)
    assert pendulum["period"] == pytest.approx(4 * math.sqrt(0.5 / 9.81) * ellipk(0.75), rel=1e-11)
    assert hoop["equilibrium"] == pytest.approx([math.acos(9.81 / (0.1 * (4 * math.pi) ** 2))], rel=1e-11)
    assert coupled["normal_frequencies"] == pytest.approx([coupled["in_step"], coupled["opposed"]], rel=1e-11)
    assert f"{pendulum['period']:.3f} s" in page and f"{math.degrees(hoop['equilibrium'][0]):.1f}°" in page
    assert throw["range_measured"] < throw["range"] == pytest.approx(400 / 9.81) and f"{throw['range']:.2f} m" in page
    tension = -systems[4].start["rod_force"]
    assert tension == pytest.approx(0.2 * 9.81 * 0.8, rel=1e-11) and f"−{tension:.3f} N" in page
    assert ball["time_measured"] == pytest.approx(ball["time"], rel=1e-11) and f"{ball['time']:.3f} s" in page
    assert (
        rocket["speed_measured"] == pytest.approx(rocket["speed"], rel=1e-11) and f"{rocket['speed']:.1f} m/s" in page
    )
    assert henon["normal_frequencies"] == pytest.approx([1, 1], rel=1e-11)
    assert (
        chain["frequency_1"] == pytest.approx(2 * math.sin(math.pi / 66)) and f"{chain['frequency_1']:.5f} rad" in page
    )
    assert bounces["time_measured"] == pytest.approx(bounces["time"], rel=1e-6) and f"{bounces['time']:.3f} s" in page
    assert slope["distance_measured"] == pytest.approx(slope["distance"], rel=1e-11)
    assert f"{slope['distance']:.3f} m" in page and f"{math.degrees(math.atan(0.5)):.1f}°" in page


@pytest.mark.long
def test_command_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = re.findall(
        r"precess ((?:run|theory|plot|sweep|section|lyapunov|list|fit(?! simple-pendulum swing)) .*?)(?:  |\n)",
        "".join(blocks("sh")) + "\n".join(EXAMPLES) + "\n",
    )
    assert len(lines) > 8 and [line for line in dict.fromkeys(lines) if main(shlex.split(line))] == []


@pytest.mark.parametrize("name", SCENES)
def test_each_systems_page_lists_its_presets(name):
    table = PAGES[ROOT / f"docs/{name}.md"].split("## Presets")[1]
    assert re.findall(r"^\| `(.*?)`", table, re.M) == list(SCENES[name].kind.presets)


def test_links_lead_somewhere():
    links = [
        path.parent / link.partition("#")[0]
        for path, text in PAGES.items()
        for link in re.findall(r"\]\((.*?)\)", text)
    ]
    assert len(links) > 15 and [link for link in links if not link.exists()] == []


def anchors(page):
    """The anchors that GitHub makes from a page's headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_to_a_section_find_its_heading():
    links = [
        (path.parent / (page or path.name), anchor)
        for path, text in PAGES.items()
        for page, anchor in re.findall(r"\]\(([^)#]*)#(.*?)\)", text)
    ]
    assert len(links) > 15 and [(page.name, anchor) for page, anchor in links if anchor not in anchors(page)] == []


def test_the_source_paths_that_the_pages_name_exist():
    named = re.findall(r"`((?:physics|scenes|tests|benchmarks)/[a-z0-9_/.-]*)`", "".join(PAGES.values()))
    assert len(named) > 15 and [path for path in named if not (ROOT / path).exists()] == []


def test_the_course_page_has_the_gallerys_topics_and_systems():
    rows = re.findall(r"^\|(.*?)\| \[`(.*?)`\]", PAGES[ROOT / "docs/course.md"], re.M)
    gallery = [(topic * (name == names[0]), name) for topic, names in topics().items() for name in names]
    assert [(topic.strip(), name) for topic, name in rows] == gallery
