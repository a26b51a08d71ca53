"""Catalogues are read as translators' tools write them, and a language is chosen by its code."""

import pytest

from physics.translation import ENGLISH, tr, tr_plural, translated, using
from scenes import languages
from scenes.languages import catalogues

HEADER = """msgid ""
msgstr ""
"Language: {code}\\n"
"Content-Type: text/plain; charset={charset}\\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);\\n"

"""
POLISH = """msgid "Length"
msgstr "Długość"

#, fuzzy
msgid "Mass"
msgstr "Most"

msgid "Time"
msgstr ""

msgid "{count} row"
msgid_plural "{count} rows"
msgstr[0] "jeden wiersz"
msgstr[1] "{count} wiersze"
msgstr[2] "{count} wierszy"
"""


def write(folder, entries=POLISH, code="pl", charset="UTF-8", encoding="utf-8", newline="\n"):
    path = folder / f"{code or 'pl'}.po"
    path.write_text(HEADER.format(code=code, charset=charset) + entries, encoding, newline=newline)
    return str(path)


@pytest.mark.parametrize(
    "saved",
    [{}, {"newline": "\r\n"}, {"encoding": "utf-8-sig"}, {"charset": "ISO-8859-2", "encoding": "latin2"}, {"code": ""}],
    ids=str,
)
def test_a_lecturers_own_catalogue(tmp_path, saved):
    with using(languages.named(write(tmp_path, **saved))):
        texts = [tr("Length"), tr("Mass"), tr("Time"), tr("{x:g} m", x=0.5)]
        texts += [tr_plural("{count} row", "{count} rows", count) for count in (1, 22, 12)]
        shown = list(map(translated, texts))
    assert shown == ["Długość", "Mass", "Time", "0,5 m", "jeden wiersz", "22 wiersze", "12 wierszy"]


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ('msgid "at {t:g} s"\nmsgstr "w {czas:g} s"\n', "line 7: a translation must have the same fields"),
        ('msgid "at {t:g} s"\nmsgstr "w {t:d} s"\n', "same fields"),
        ('msgid "at {t:g} s"\nmsgstr "w {t:g} {t.real}"\n', "same fields"),
        ("Length = Długość\n", "is not a gettext catalogue"),
    ],
)
def test_a_faulty_catalogue_is_refused(tmp_path, entries, words):
    with pytest.raises(ValueError, match=words):
        languages.named(write(tmp_path, entries))


def test_a_missing_language_or_file_gets_a_message(tmp_path):
    with pytest.raises(ValueError, match="there is no language 'tlh'; choose from en"):
        languages.named("tlh")
    with pytest.raises(ValueError, match="cannot read"):
        languages.named(str(tmp_path / "none.po"))


@pytest.fixture
def installed(tmp_path, monkeypatch):
    for code in ("es", "pt_BR"):
        write(tmp_path, code=code)
    monkeypatch.setattr(catalogues, "FOLDER", tmp_path)
    catalogues.installed.cache_clear()
    yield
    catalogues.installed.cache_clear()


@pytest.mark.parametrize(
    ("name", "code", "mark"), [("ES", "es", ","), ("es_MX", "es", "."), ("pt", "pt-BR", ","), ("en-ZA", "en", ".")]
)
def test_a_code_finds_the_nearest_catalogue_and_its_regions_decimal_mark(installed, name, code, mark):
    language = languages.named(name)
    assert (language.code, language.decimal_mark) == (code, mark)


def test_a_browser_gets_the_first_of_its_languages_that_there_is(installed):
    language = languages.preferred([("fr", ","), ("es-MX", "."), ("en", ".")])
    assert (language.code, language.decimal_mark) == ("es", ".")
    assert languages.preferred([("en-GB", "."), ("es", ",")]) is languages.preferred([("fr", ",")]) is ENGLISH
