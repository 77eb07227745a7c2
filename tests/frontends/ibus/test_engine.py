"""The installed engine, under the real ibus-daemon."""

import os
import signal

import pytest

from sekka import Sekka
from tests.frontends.ibus.clients import BareClient, open_form
from tests.frontends.ibus.desktop import wait_until
from tests.support import BIN, write

PRIVATE_HINT = 1 << 11
SINGLE_UNDERLINE, WAVY_UNDERLINE = 1, 4


def log_in(desktop):
    desktop.log_in()
    desktop.select_sekka()
    return desktop


@pytest.fixture
def installed(user, desktop):
    user.output("sekka", "ibus", "install")
    return desktop


@pytest.fixture
def form(installed):
    opened = open_form(log_in(installed))
    opened.wait_for_engine()
    return opened


@pytest.fixture
def client(installed):
    opened = BareClient(log_in(installed))
    opened.wait_for_engine()
    return opened


def list_learned_words(home):
    with Sekka(home) as sekka:
        return [word.word for word in sekka.user_words()]


@pytest.mark.parametrize("field", ["entry", "page"])
def test_typing(form, field):
    rows = [
        ("Gakkou", ["ctrl+j", "Return"], "学校"),
        ("hello world", ["space"], "hello world "),
        ("Gakkou", ["ctrl+j", "w", "o", "ctrl+j", "Return"], "学校を"),
        ("Gakkoi", ["BackSpace", "u", "Henkan", "KP_Enter"], "学校"),
        ("Gakkou", ["ctrl+j", "Escape", "space"], "Gakkou "),
        ("Gakkou", ["ctrl+g", "a", "space"], "a "),
        ("Gakkou", ["Escape", "a", "space"], "Gakkoua "),
        ("Gakkou", ["ctrl+j", "Return", "BackSpace"], "学"),
        ("Gakkou", ["ctrl+j", "Return", "ctrl+BackSpace", "F6", "Return"], "がっこう"),
        ("Nihongo", ["ctrl+j", "F7", "Return"], "ニホンゴ"),
        ("ab", ["Home", "c", "End"], "cab"),
        ("KaiginoShiryouwoOkurimsu.", ["ctrl+j", "Return"], "会議の資料を送ります。"),
    ]
    for text, keys, expected in rows:
        form.focus(field, **{field: ""})
        state = form.type(text, *keys)
        assert (state[field], state["preedit"]) == (expected, ""), (text, keys)


def test_losing_focus_commits_what_is_shown_once_and_in_its_own_field(form, home):
    assert form.type("Gakkou")["preedit"] == "Gakkou"
    form.focus("other")
    assert form.type("Jisyo", "ctrl+j")["preedit"] == "辞書"
    form.focus("page")
    state = form.type("a ")
    assert (state["entry"], state["other"], state["page"], state["preedit"]) == ("Gakkou", "辞書", "a ", "")
    assert list_learned_words(home) == ["辞書"]


def test_password_field_is_bypassed(form, home):
    form.focus("password")
    state = form.type("Gakkou", "ctrl+j", "Henkan")
    assert (state["password"], state["preedit"]) == ("Gakkou", "")
    assert list_learned_words(home) == []
    form.focus("entry")
    assert form.type("Gakkou", "ctrl+j")["preedit"] == "学校"


def test_the_surrounding_text_is_the_context(form):
    for before, expected in [("精密", "機械"), ("またの", "機会")]:
        form.focus("entry", entry=before)
        assert form.type("Kikai", "ctrl+j")["preedit"] == expected
        form.press("Escape", "ctrl+g")


def test_private_field_is_not_learned_from(client, home):
    client.call("set_content_type", 0, PRIVATE_HINT)
    assert client.type("Gakkou", "ctrl+j", "Return")["text"].endswith("学校")
    client.type("Kaigi", "ctrl+j")
    client.call("focus_out")
    client.call("set_content_type", 0, 0)
    client.call("focus_in")
    client.type("Jisyo", "ctrl+j", "Return")
    assert list_learned_words(home) == ["辞書"]


def test_the_preview_and_the_segments(client):
    state = client.type("KaiginoShiryou")
    assert (state["preedit"], state["auxiliary"], state["candidates"]) == ("KaiginoShiryou", "会議の資料", [])
    assert client.type("woOkurimsu")["auxiliary"] == "会議の資料を送ります?"
    state = client.type("", "ctrl+j", "Right")
    assert [(span, value) for span, kind, value in state["attributes"] if kind == "underline"] == [
        ("会議の", SINGLE_UNDERLINE),
        ("資料を", SINGLE_UNDERLINE),
        ("送ります", WAVY_UNDERLINE),
    ]
    assert [span for span, kind, _ in state["attributes"] if kind == "background"] == ["資料を"]
    assert state["auxiliary"] == "会議の [資料を] 送ります?"


def test_the_candidate_window(home, client):
    with Sekka(home) as sekka:
        sekka.register("かんじ", "莞児", annotation="a smile")
    state = client.type("Kanji", "ctrl+j", "ctrl+j")
    assert state["candidates"][0] == "莞児  a smile"
    assert state["auxiliary"].startswith("2/")
    assert client.type("", "Page_Down")["candidates"][0] != state["candidates"][0]
    assert client.type("", "Page_Up", "3")["preedit"] == state["candidates"][2].split()[0]
    assert client.type("", "Return")["candidates"] == []


def test_registering_keeps_the_text_that_waits(client, home):
    waiting = client.type("Hogera", "ctrl+j")["preedit"]
    state = client.type("", "ctrl+r", *"Gakkou", "ctrl+j")
    assert state["preedit"] == waiting
    assert state["auxiliary"].endswith(": 学校")
    assert client.type("", "Return", "Return")["auxiliary"] == "registered 学校"


def test_converting_again_without_surrounding_text_sends_backspaces(client):
    state = client.type("Gakkou", "ctrl+j", "Return", "ctrl+BackSpace")
    assert (state["forwarded"], state["preedit"]) == (["BackSpace"] * 4, "学校")  # pressed and released


def test_settings_apply_while_it_runs(client, home):
    write(home / "settings.toml", 'romaji = "azik"\nspace_converts = true')
    assert client.type("Ga;kp", "space", "Return")["text"].endswith("学校")
    write(home / "settings.toml", 'romaji = "azik"\nspace_converts = "yes"')
    assert "space_converts must be" in client.type("J")["auxiliary"]
    assert client.type("ixo", "space")["preedit"] == "辞書"


def test_a_killed_server_loses_no_text_and_is_restarted(form, desktop):
    form.type("Kan")
    os.kill(desktop.get_server_pid(), signal.SIGKILL)
    state = form.type("j")
    assert (state["entry"], state["preedit"]) == ("Kanj", "")
    form.wait_for_engine()
    assert form.type("Gakkou", "ctrl+j")["preedit"] == "学校"


def test_a_server_that_hangs_is_bypassed_until_it_responds(form, desktop):
    form.type("Kan")
    server = desktop.get_server_pid()
    os.kill(server, signal.SIGSTOP)
    try:
        state = form.type("ji")
    finally:
        os.kill(server, signal.SIGCONT)
    assert (state["entry"], state["preedit"]) == ("Kanji", "")
    form.wait_for_engine()
    assert form.type("Jisyo", "ctrl+j")["preedit"] == "辞書"


def test_keys_pass_while_the_store_is_built(user, desktop, tmp_path):
    gate = tmp_path / "gate"
    os.mkfifo(gate)
    slow = write(
        tmp_path / "sekka",
        f"""#!{BIN / "python"}
import sys
from sekka.cli.main import main
if sys.argv[1] == "serve":
    print("building the store: words", file=sys.stderr, flush=True)
    open({str(gate)!r}).read()
main()
""",
    )
    slow.chmod(0o755)
    user.output(slow, "ibus", "install")
    form = open_form(log_in(desktop))
    with gate.open("w"):
        state = form.type("Kanji", "ctrl+j", "BackSpace")
        assert (state["entry"], state["preedit"]) == ("Kanj", "")
        assert BareClient(desktop).type("a")["result"] is False
    wait_until(lambda: form.focus("other") and form.focus("entry") and form.type("a")["preedit"])


def test_a_server_that_cannot_start_reports_the_error(user, desktop, tmp_path):
    user.output("sekka", "ibus", "install", env={"SEKKA_HOME": str(write(tmp_path / "a file", ""))})
    client = BareClient(log_in(desktop))
    wait_until(lambda: client.type("a")["auxiliary"].startswith("Sekka: error: "))
    state = client.type("Kanji", "ctrl+j")
    assert (state["result"], state["preedit"], state["text"]) == (False, "", "")
