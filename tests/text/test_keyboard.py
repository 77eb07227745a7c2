from random import Random
from string import ascii_lowercase

import pytest

from sekka.errors import FileError
from sekka.text.keyboard import KEYBOARD_NAMES, load_keyboard
from tests.support import add_typo, write

WORKMAN = "q d r w b j f u p ;\n a s h t g y n e o i\n  z x m c v k l , . /\n"


@pytest.mark.parametrize(
    ("name", "key", "neighbours"),
    [("qwerty", "g", "tyfhvb"), ("dvorak", "e", ".poujq"), ("colemak", "t", "pgsdcv")],
)
def test_neighbours(name, key, neighbours):
    assert set(load_keyboard(name)[key]) == set(neighbours)


@pytest.mark.parametrize("name", KEYBOARD_NAMES)
def test_every_letter_touches_keys_that_touch_it(name):
    keyboard = load_keyboard(name)
    assert all(keyboard[letter] for letter in ascii_lowercase)
    assert all(key in keyboard[other] for key in keyboard for other in keyboard[key])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(WORKMAN, "utf-8"), ("# 配列\n" + WORKMAN.upper().replace("\n", " \r\n\r\n"), "utf-16")],
    ids=["plain", "windows"],
)
def test_a_users_keyboard(tmp_path, text, encoding):
    assert set(load_keyboard(write(tmp_path / "keys.txt", text, encoding))["t"]) == set("wbhgmc")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WORKMAN.replace(" ", ""), "line 1: keys are single ASCII characters, a space apart"),
        (WORKMAN.replace(" ", "  "), "the key q touches no other"),
        (WORKMAN.replace(";", "a"), "line 2: the key a is drawn twice"),
        (WORKMAN.replace("k", "-"), "lacks k"),
    ],
    ids=["no spaces", "wide", "twice", "missing"],
)
def test_a_bad_keyboard_is_named(tmp_path, text, message):
    with pytest.raises(FileError, match=f"keys.txt: .*{message}"):
        load_keyboard(write(tmp_path / "keys.txt", text))


def test_damaged_keyboards_are_read_whole_or_refused(tmp_path):
    random = Random(1)
    for _ in range(300):
        try:
            keyboard = load_keyboard(
                write(tmp_path / "keys.txt", add_typo(WORKMAN, random, " \t\n#1İあ\x1b"))
            )
        except FileError as error:
            assert "keys.txt: " in str(error)
        else:
            assert all(keyboard[letter] for letter in ascii_lowercase)
