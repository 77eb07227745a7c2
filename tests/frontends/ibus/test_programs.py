"""The engine in GTK, Qt, Firefox and terminals. The tests share one desktop and its user dictionary."""

import shutil
import uuid

import pytest

from tests.frontends.ibus.clients import DIRECTORY, BareClient, get_keysyms, open_firefox, open_form
from tests.frontends.ibus.desktop import SYSTEM_PYTHON, Desktop, can_run_python, wait_until

HIDDEN_TEXT_HINT = 1 << 12
TERMINAL_PURPOSE = 10
ASYNCHRONOUS_GTK_CAPABILITIES = 1 << 0 | 1 << 3 | 1 << 7
SURROUNDING_TEXT_CAPABILITY = 1 << 5
FIREFOX_ATTEMPT_COUNT = 5
TOGGLE_KEY = "ctrl+alt+space"
SENTENCE_KEYS, SENTENCE = "Kaiginosiryouwookurimasu.", "会議の資料を送ります。"
FORMS = {
    "gtk3": {},
    "gtk3-sync": {"IBUS_ENABLE_SYNC_MODE": "1"},
    "gtk4": {"toolkit": "4.0"},
    "qt5": {"script": "qt_form.py", "toolkit": "PyQt5"},
    "qt6": {"script": "qt_form.py", "toolkit": "PyQt6"},
}
IMPORTS = {
    "gtk4": "import gi; gi.require_version('Gtk', '4.0')",
    "qt5": "import PyQt5.QtWidgets",
    "qt6": "import PyQt6.QtWidgets",
    "vte": "import gi; gi.require_version('Vte', '2.91')",
}


def require_programs(*names):
    for name in names:
        if not (can_run_python(IMPORTS[name]) if name in IMPORTS else name in FORMS or shutil.which(name)):
            pytest.skip(f"needs {name}")


def open_ready_form(screen, name):
    require_programs(name)
    form = open_form(screen, **FORMS[name])
    form.wait_for_engine()
    return form


class Terminal:
    """A terminal that runs a shell script in `directory`."""

    def __init__(self, screen, name, directory, script):
        require_programs(name)
        self._screen, self._directory, self._title = screen, directory, uuid.uuid4().hex
        previous_context = screen.get_focused_context()
        command = ["env", "-C", directory, "sh", "-c", script]
        if name == "xterm":
            screen.start(
                "xterm",
                "-xrm",
                "*backarrowKeyIsErase: true",
                "-tm",
                "erase ^H",
                "-T",
                self._title,
                "-e",
                *command,
            )
        else:
            screen.start(SYSTEM_PYTHON, DIRECTORY / "vte_terminal.py", self._title, *command)
        screen.focus_window(self._title)
        wait_until(lambda: screen.get_focused_context() > previous_context)

    def type(self, text, *keys):
        self._screen.send_keys(*get_keysyms(text), *keys)

    def wait_for_file(self, name, expected):
        path = self._directory / name

        def read_text():
            return path.read_text(errors="replace") if path.exists() else None

        wait_until(
            lambda: read_text() == expected, lambda: f"with {read_text()!r} in {name}, not {expected!r}"
        )


@pytest.mark.parametrize("name", FORMS)
def test_english_arrives_as_typed(screen, name):
    form = open_ready_form(screen, name)
    form.type("caf", "dead_acute", "e", "space", "Multi_key", "s", "s", "Multi_key", "q", "q", "a", "space")
    form.wait_for_state(entry="café ß♪a ", preedit="")
    form.clear()
    form.type("tanaka", "Tab")
    form.wait_for_state(entry="tanaka", focus="password")
    form.type("hunter2")
    form.wait_for_state(entry="tanaka", password="hunter2", preedit="")


@pytest.mark.parametrize("name", FORMS)
def test_space_and_return_follow_the_word(screen, name):
    form = open_ready_form(screen, name)
    form.focus("page")
    form.type("hi yo", "Return", "a")
    form.wait_for_state(page="hi yo\n", preedit="a")


@pytest.mark.parametrize("name", FORMS)
def test_undo_commit_deletes_exactly_the_commit(screen, name):
    form = open_ready_form(screen, name)
    form.focus("entry", entry="𩸽 !")
    form.press("Left")
    form.type("Yoshinoya", "ctrl+j", "Return")
    form.wait_for_state(entry="𩸽 𠮷野家!", preedit="")
    form.press("ctrl+BackSpace")
    form.wait_for_state(entry="𩸽 !", preedit="𠮷野家")


@pytest.mark.parametrize("name", ["qt5", "qt6"])
def test_qt_commits_once_on_a_click(screen, name):
    form = open_ready_form(screen, name)
    form.type("hello")
    form.click(500, 25)
    form.wait_for_state(preedit="")
    assert form.type(" world")["entry"] == "hello "
    form.click(500, 125)
    form.wait_for_state(focus="other")
    form.type("a ")
    form.wait_for_state(entry="hello world", other="a ", preedit="")
    form.type("b", "super+F12")  # as when Super+Space switches the engine
    form.wait_for_state(other="a b", preedit="")


@pytest.mark.parametrize("name", ["gtk3", "gtk3-sync", "gtk4"])
def test_gtk_neither_drops_nor_repeats_text_on_a_click(screen, name):
    form = open_ready_form(screen, name)
    form.focus("entry", entry="> ")
    form.type("hello")
    form.click(500, 15)
    form.type(" world")
    form.wait_for_state(entry="> hello ", preedit="world")
    form.click(500, 85)
    form.wait_for_state(focus="other")
    form.type("a ")
    form.wait_for_state(entry="> hello world", other="a ", preedit="")


def test_qt_is_recognized_when_it_has_the_focus_as_the_engine_starts(user, desktop):
    require_programs("qt5")
    user.output("sekka", "ibus", "install")
    desktop.log_in()
    form = open_form(desktop, **FORMS["qt5"])
    desktop.select_sekka()
    form.wait_for_engine()
    form.type("hello")
    form.click(500, 125)
    form.wait_for_state(focus="other")
    form.type("a ")
    form.wait_for_state(entry="hello", other="a ", preedit="")


def reconvert_in_firefox(screen, profile_directory):
    """Returns whether the sentence was reconverted. Fails if any text is damaged."""
    form = open_firefox(screen, profile_directory)
    wait_until(lambda: form.type("a")["preedit"])
    screen.send_keys("ctrl+g")
    form.wait_for_state(preedit="")
    prefix = form.state["entry"]
    # Firefox repeats some key releases, so only the state tells how far it has come.
    for keys, preedit in [
        (get_keysyms(SENTENCE_KEYS), SENTENCE_KEYS),
        (["ctrl+j"], SENTENCE),
        (["Return"], ""),
    ]:
        screen.send_keys(*keys)
        form.wait_for_state(preedit=preedit)
        screen.find_window(f"form {len(form.state['entry'])}/{len(preedit)}\\.")
    screen.send_keys("ctrl+alt+j")
    screen.send_keys("Escape", "x")
    form.wait_for_condition(lambda state: state["preedit"].endswith("x"))
    is_reconverted = form.state["preedit"] != "x"
    form.wait_for_state(entry=prefix + (SENTENCE_KEYS if is_reconverted else SENTENCE) + "x")
    if is_reconverted:
        # Each word's first letter commits the conversion before it.
        screen.send_keys("BackSpace", *["ctrl+j", *"Gakkou"] * 2, "ctrl+j", *"tanaka", "Tab")
        form.wait_for_state(entry=f"{prefix}{SENTENCE}学校学校tanaka", focus="password")
    return is_reconverted


def test_firefox_reconverts_or_changes_nothing(screen, tmp_path):
    require_programs("firefox-esr")
    # A lagging page makes Firefox report stale text or none, which rules reconversion out.
    for attempt in range(FIREFOX_ATTEMPT_COUNT):
        with Desktop(screen.environment) as programs:
            if reconvert_in_firefox(programs, tmp_path / f"profile {attempt}"):
                return
    pytest.fail(f"nothing was reconverted in {FIREFOX_ATTEMPT_COUNT} attempts")


@pytest.mark.parametrize("name", ["gtk3-im:editor", "gtk4-im:editor"])
def test_nothing_is_reconverted_in_a_client_that_cannot_delete(screen, name):
    client = BareClient(screen, name)
    client.call("set_capabilities", ASYNCHRONOUS_GTK_CAPABILITIES | SURROUNDING_TEXT_CAPABILITY)
    client.type("Gakkou", "ctrl+j", "Return")
    client.call("set_capabilities", ASYNCHRONOUS_GTK_CAPABILITIES)  # as after a failed request in Firefox
    state = client.type("", "ctrl+BackSpace")
    assert (state["text"], state["preedit"], state["result"]) == ("学校", "", False)
    assert (state["deleted"], state["forwarded"]) == (0, [])


def test_gtk4_hidden_entry_is_bypassed_once_it_has_text(screen):
    form = open_ready_form(screen, "gtk4")
    form.focus("hidden")
    form.type("a ")
    for text in ("a ", ""):  # the second time, as after a wrong password
        form.focus("entry")
        form.focus("hidden", hidden=text)
        form.type("Gakkou", "ctrl+j")
        form.wait_for_state(hidden=text + "Gakkou", preedit="")


def test_gtk4_entry_with_a_typed_bullet_is_not_bypassed(screen):
    form = open_ready_form(screen, "gtk4")
    form.type("Potipoti", "ctrl+j", "Return")
    form.wait_for_state(entry="●", preedit="")
    form.type("Gakkou", "ctrl+j")
    form.wait_for_state(entry="●", preedit="学校")


def test_hidden_text_hint_is_bypassed(screen):
    client = BareClient(screen)
    client.call("set_content_type", 0, HIDDEN_TEXT_HINT)
    state = client.type("a")
    assert (state["result"], state["preedit"], state["symbols"]) == (False, "", {"InputMode": "A"})


def test_context_survives_refocusing(screen):
    form = open_ready_form(screen, "gtk3")
    for before, expected in [("精密", "機械"), ("またの", "機会")]:
        form.focus("entry", entry=before)
        assert form.type("Kikai", "ctrl+j")["preedit"] == expected
        form.press("Escape", "ctrl+g")
        form.focus("hidden")  # GTK 3 does not use IBus here, so no other text is sent
        form.focus("entry")
        assert form.type("Kikai", "ctrl+j")["preedit"] == expected
        form.press("Escape", "ctrl+g")


def test_focused_segment_is_shown_without_attributes(screen):
    client = BareClient(screen, "gnome-shell")
    state = client.type("KaiginoShiryou", "ctrl+j")
    assert (state["cursor"], state["auxiliary"]) == (0, "[会議の] 資料")
    state = client.type("", "Right")
    assert (state["cursor"], state["auxiliary"]) == (3, "会議の [資料]")
    assert client.type("", "ctrl+j")["auxiliary"].startswith("会議の [")


def test_panel_shows_and_toggles_direct_mode(screen):
    client = BareClient(screen)
    assert client.type("ab")["symbols"] == {"InputMode": "あ"}
    client.call("property_activate", "InputMode", 1)
    state = client.type("c")
    assert (state["text"], state["result"], state["symbols"]) == ("ab", False, {"InputMode": "A"})
    assert client.type("", "Zenkaku_Hankaku")["symbols"] == {"InputMode": "あ"}
    client.call("set_content_type", TERMINAL_PURPOSE, 0)
    assert client.type("d")["symbols"] == {"InputMode": "A"}
    state = client.type("", "Hiragana_Katakana", "e")
    assert (state["preedit"], state["symbols"]) == ("e", {"InputMode": "あ"})


def test_each_field_keeps_its_mode(screen):
    form = open_ready_form(screen, "gtk3")
    assert form.press(TOGGLE_KEY, "a", "dead_acute", "e")["entry"] == "aé"
    form.focus("other")
    assert form.type("b")["preedit"] == "b"
    form.focus("entry")
    state = form.type("c")
    assert (state["entry"], state["preedit"]) == ("aéc", "")


def test_xterm_keeps_the_order_of_keys(screen, tmp_path):
    terminal = Terminal(screen, "xterm", tmp_path, "stty -echo -icanon; cat > input")
    expected = ""
    terminal.wait_for_file("input", expected)
    for text, keys, received in [
        ("hi ", [], "hi "),
        ("yo", ["Return"], "yo\n"),
        ("caf", ["dead_acute", "e"], "café"),
        ("Gakkou", ["ctrl+j", "Return"], "学校"),
        ("", ["ctrl+BackSpace"], "\b\b"),
        ("", ["Escape", "space"], "Gakkou "),
    ]:
        terminal.type(text, *keys)
        expected += received
        terminal.wait_for_file("input", expected)


@pytest.mark.parametrize(("name", "keys"), [("xterm", []), ("vte", []), ("vte", [TOGGLE_KEY])])
def test_vi_receives_the_text_before_escape(screen, tmp_path, name, keys):
    require_programs("vim.tiny")
    script = "vim.tiny -u NONE -c 'au VimEnter * w ready' -c 'au InsertLeave * w inserted' text"
    terminal = Terminal(screen, name, tmp_path, script)
    terminal.wait_for_file("ready", "")
    terminal.type("", *keys, *"ihello", "Escape")
    terminal.wait_for_file("inserted", "hello\n")
    terminal.type(":wq", "Return")
    terminal.wait_for_file("text", "hello\n")


def test_vte_undoes_a_commit_with_backspaces(screen, tmp_path):
    terminal = Terminal(screen, "vte", tmp_path, "stty -echo -icanon; cat > input")
    terminal.wait_for_file("input", "")
    terminal.type("", TOGGLE_KEY, *"Gakkou", "ctrl+j", "Return")
    terminal.wait_for_file("input", "学校")
    terminal.type("", "ctrl+BackSpace")
    terminal.wait_for_file("input", "学校\x7f\x7f")
    terminal.type("", "Escape", "space")
    terminal.wait_for_file("input", "学校\x7f\x7fGakkou ")


def test_vte_starts_in_direct_mode(screen, tmp_path):
    require_programs("less")
    script = "stty -echo -icanon; touch ready; head -c 7 > password; seq 999 | less; touch done"
    terminal = Terminal(screen, "vte", tmp_path, script)
    terminal.wait_for_file("ready", "")
    terminal.type("hunter2")
    terminal.wait_for_file("password", "hunter2")  # no Return was needed to commit it
    terminal.type("q")
    terminal.wait_for_file("done", "")
