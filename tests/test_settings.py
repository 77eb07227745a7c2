import tomllib
from dataclasses import fields, replace
from random import Random

import pytest

from sekka.errors import FileError
from sekka.keys import DEFAULT_KEYS, bindings
from sekka.settings import Settings, SettingsFile
from tests.support import Shell, add_typo, write

EVERYTHING = """\
romaji = "azik"
keyboard = "dvorak"
kana_first = false
sticky_shift = "@"
space_converts = true
punctuation = "，．"
digits = "full-width"

[keys]
convert = "ctrl+k"
cancel = ["escape", "ctrl+["]
hide = []
"""
EXPECTED = Settings(
    romaji="azik",
    keyboard="dvorak",
    kana_first=False,
    sticky_shift="@",
    space_converts=True,
    punctuation="，．",
    digits="full-width",
    keys={"convert": ("ctrl+k",), "cancel": ("escape", "ctrl+["), "hide": ()},
)


@pytest.fixture
def file(tmp_path):
    return SettingsFile(tmp_path / "settings.toml")


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp932", "\r\n")]
)
def test_every_setting_as_editors_save_it(file, encoding, newline):
    write(file.path, EVERYTHING.replace("\n", newline), encoding)
    settings = file.checked()
    assert settings == EXPECTED
    assert settings.table.to_kana("kz") == "かん"
    assert "o" in settings.neighbours["a"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('romanji = "azik"', 'unknown setting "romanji"; did you mean romaji?'),
        ("[theme]", 'unknown setting "theme"; the settings are romaji, keyboard,'),
        (
            'romaji = "act"',
            'romaji must be "standard", "azik" or the path of a table that Mozc exported; there',
        ),
        ('romaji = ""', "romaji must be"),
        ('romaji = "a\\u0000"', "romaji must be"),
        ('keyboard = "."', "keyboard must be"),
        ('kana_first = "no"', 'kana_first must be true or false, not "no"'),
        ("space_converts = 1", "space_converts must be true or false, not 1"),
        ('sticky_shift = "a"', "sticky_shift must be one mark"),
        ('sticky_shift = ";;"', "sticky_shift must be one mark"),
        ('punctuation = ",."', 'punctuation must be "、。", '),
        ("digits = 2027-01-01", 'digits must be "half-width" or "full-width", not "2027-01-01"'),
        ('keys = "emacs"', "keys must be a table"),
        ('[keys]\nconvrt = "f2"', 'unknown action "convrt"; did you mean convert?'),
        (
            '[keys]\nconvert = "C-j"',
            'keys.convert must be a key such as "ctrl+j", or a list of keys, not "C-j"',
        ),
        ("[keys]\nconvert = [1]", "keys.convert must be"),
        ('[keys]\nconvert = "f2"\nhide = "f2"', "given to both convert and hide"),
        ('[keys]\ndigits = "full-width"', "digits must stand above the line [keys]"),
        ("\nromaji = azik", "not valid TOML: Invalid value (at line 2, column 10)"),
        pytest.param("digits = " + "[" * 5000, "not valid TOML", id="deep"),
    ],
)
def test_a_problem_is_named_in_one_line(file, text, message):
    write(file.path, text)
    with pytest.raises(FileError) as refusal:
        file.checked()
    assert str(refusal.value).startswith(f"{file.path}: ")
    assert message in str(refusal.value)
    assert str(refusal.value).isprintable()


def test_the_last_good_settings_stay_in_force(file):
    assert file.current() == Settings()
    write(file.path, EVERYTHING)
    good = file.current()
    assert good == EXPECTED
    assert file.current() is good
    write(file.path, "digits = 3")
    assert file.current() is good
    assert "digits" in file.problem
    file.path.unlink()
    assert (file.current(), file.problem) == (Settings(), None)


def test_a_table_beside_the_settings_is_followed(file):
    table = file.path.with_name("ローマ字　表.txt")
    write(file.path, f'romaji = "{table.name}"')
    assert file.current() == Settings()
    assert f"there is no file {table}" in file.problem
    write(table, "a\tあ\n")
    assert file.checked().table.to_kana("aq") == "あq"
    write(table, "a\tあ\nq\tん\n")
    assert file.checked().table.to_kana("aq") == "あん"
    write(table, "a あ\n")
    assert file.current().table.to_kana("aq") == "あん"
    assert file.problem.startswith(f"{table}: line 1")


def test_damaged_settings_are_read_or_refused(file):
    random = Random(1)
    refused = 0
    for _ in range(400):
        write(file.path, add_typo(EVERYTHING, random, '"[]{}=.,#\\\n\t\0\x1b a1あ'))
        fresh = SettingsFile(file.path)
        assert bindings(fresh.current().keys)
        if fresh.problem:
            refused += 1
            assert fresh.problem.isprintable()
            assert fresh.current() == Settings()
    assert 200 < refused < 400


def test_the_command_shows_the_defaults_and_makes_nothing(tmp_path):
    printed = Shell(tmp_path / "new").output("sekka", "settings")
    assert printed.startswith(f"# {tmp_path / 'new' / 'settings.toml'} (not there")
    shown = tomllib.loads(printed)
    assert list(shown) == [setting.name for setting in fields(Settings)]
    assert shown["keys"] == {action: list(keys) for action, keys in DEFAULT_KEYS.items()}
    assert not (tmp_path / "new").exists()


def test_what_the_command_prints_gives_the_same_settings(file):
    write(file.path, EVERYTHING)
    write(file.path, Shell(file.path.parent).output("sekka", "settings"))
    assert replace(file.checked(), keys=EXPECTED.keys) == EXPECTED
    assert bindings(file.checked().keys) == bindings(EXPECTED.keys)


def test_the_command_fails_on_a_bad_value(file):
    write(file.path, 'digits = "wide"')
    assert 'digits must be "half-width" or' in Shell(file.path.parent).refusal("sekka", "settings")
