"""Direct mode, and the keys that must never change English text."""

import pytest

from sekka.frontends.sessions import MAX_SESSIONS, Sessions
from sekka.keys import bindings
from tests.session.typist import Field

TOGGLE = "{zenkaku_hankaku}"


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (TOGGLE + "Kanji{j}", "Kanji"),
        ("{ctrl+alt+space}q{ctrl+alt+space}Kanji{j}", "q‹漢字›"),
        ("Kanji" + TOGGLE, "Kanji"),
        ("Kanji{j}" + TOGGLE + "a", "漢字a"),
        ("Kanji{j}{r}ab" + TOGGLE, "漢字ab"),
        (TOGGLE + "a{hiragana_katakana}b{hiragana_katakana}c", "a‹bc›"),
        ("Kanji{j}" + TOGGLE + TOGGLE + "{ctrl+backspace}", "漢字"),
    ],
)
def test_keys_switch_direct_mode(sekka, keys, expected):
    assert Field(sekka.session()).type(keys) == expected


def test_direct_mode_passes_keys_on_and_stores_nothing(sekka):
    session = sekka.session()
    assert session.press("zenkaku_hankaku").direct
    state = dict(vars(session))
    session.set_context("hunter2", "hunter2")
    assert session.adopt("hunter2").delete == 0
    for key in [*"hunter2é ", *(key for key, action in bindings({}).items() if "direct" not in action)]:
        output = session.press(key)
        assert (output.consumed, output.commit, output.preedit, output.direct) == (False, "", "", True)
        assert vars(session) == state
    assert (session.flush().direct, session.reset().direct) == (True, True)


def test_only_conversion_keys_and_cancel_change_pending_letters(sekka):
    changing_keys = set()
    for key in bindings({}):
        field = Field(sekka.session())
        field.type("Kanji{j}tanaka")
        if field.type(f"{{{key}}}").replace("‹", "").rstrip("›\t\n") != "漢字tanaka":
            changing_keys.add(key)
    conversion_keys = {"ctrl+j", "alt+j", "ctrl+alt+j", "henkan", "muhenkan", "f6", "f7"}
    assert changing_keys == conversion_keys | {"ctrl+g", "backspace"}


@pytest.mark.parametrize("initially_direct", [False, True])
def test_terminal_enters_direct_mode_and_restores_the_previous_mode(sekka, initially_direct):
    session = sekka.session()
    session.direct = initially_direct
    session.terminal = True
    assert session.direct
    session.press("ctrl+alt+space")
    session.terminal = True
    assert not session.direct
    session.terminal = False
    assert session.direct == initially_direct


def test_terminal_direct_can_be_disabled(own):
    session = own.session()
    (own.home / "settings.toml").write_text("terminal_direct = false")
    session.terminal = True
    assert session.press("a").preedit == "a"


def test_protocol_modes_stand_alone_and_hold(sekka):
    press = Sessions(sekka).press
    press({"key": "a"})
    assert press({"terminal": False}).preedit == "a"
    output = press({"terminal": True})
    assert (output.commit, output.preedit, output.direct) == ("a", "", True)
    for index in range(MAX_SESSIONS):
        press({"session": str(index), "key": "a"})
    assert not press({"key": "b"}).consumed
    assert press({"direct": False, "key": "c"}).preedit == "c"
    assert press({"direct": True, "adopt": "", "key": "d"}).commit == "c"
