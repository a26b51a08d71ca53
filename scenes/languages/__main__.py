"""`python -m scenes.languages` brings the template and every catalogue up to date with the project's messages."""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import write_po

from scenes.languages import catalogues
from scenes.languages.extraction import template


def _write(path: Path, catalogue: Catalog) -> None:
    with path.open("wb") as file:
        write_po(file, catalogue, width=120, include_lineno=False, ignore_obsolete=True)


def main() -> None:
    messages = template()
    _write(catalogues.TEMPLATE, messages)
    for path in catalogues.files().values():
        catalogue = catalogues.parsed(path)
        catalogue.update(messages)
        _write(path, catalogue)
        waiting = [one for one in catalogue if one.id and (one.fuzzy or not all(catalogues.forms_of(one.string)))]
        print(f"{path.name}: {len(waiting)} of {len(catalogue)} messages need translating or checking")


if __name__ == "__main__":
    main()
