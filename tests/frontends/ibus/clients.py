"""Drivers for the programs that the tests type into."""

import json
import signal
import uuid
from pathlib import Path

from tests.frontends.ibus.desktop import SYSTEM_PYTHON, read_line, wait_until

DIRECTORY = Path(__file__).parent
MODIFIER_MASKS = {"ctrl": 1 << 2, "alt": 1 << 3}
FIREFOX_PREFERENCES = {
    "browser.dom.window.dump.enabled": True,
    # No first-run page or dialog takes the focus.
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "termsofuse.bypassNotification": True,
    # No network access.
    "app.normandy.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
}


def write_line(process, message):
    process.stdin.write(json.dumps(message).encode() + b"\n")


def get_keysyms(text):
    return [f"U{ord(character):04X}" for character in text]


class Form:
    """A window that speaks form_protocol.py, and receives its keys from xdotool."""

    def __init__(self, desktop, process, title):
        self._desktop, self._process, self._title = desktop, process, title
        self.state = {}
        self.activate()

    def activate(self):
        self._window = self._desktop.focus_window(self._title)
        while not self.state.get("focus"):
            self._read_state("the focus")

    def _read_state(self, expected):
        line = read_line(self._process, f"{expected}, last state {self.state}")
        if line.startswith('{"event"'):  # Firefox prints other lines too
            self.state = json.loads(line)
            return self.state["event"]
        return None

    def _wait_for_event(self, event):
        while self._read_state(f"the event {event!r}") != event:
            pass
        return self.state

    def wait_for_state(self, **expected):
        """Fail unless the state comes to have the values in `expected`."""
        while not expected.items() <= self.state.items():
            self._read_state(expected)

    def wait_for_condition(self, condition):
        while not condition(self.state):
            self._read_state("a state that meets the condition")

    def focus(self, field, **texts):
        write_line(self._process, {"focus": field, "texts": texts})
        return self._wait_for_event("command")

    def click(self, x, y):
        self._desktop.run("xdotool", "mousemove", "--window", self._window, str(x), str(y), "click", "1")

    def press(self, *keys):
        for key in keys:
            self._desktop.send_keys(key)
            self._wait_for_event("key")
        return self.state

    def type(self, text, *keys):
        return self.press(*get_keysyms(text), *keys)

    def wait_for_engine(self):
        """Wait until keys reach the session, and leave the focused field empty."""
        wait_until(lambda: self.type("a")["preedit"])
        self.press("ctrl+g")
        self.wait_for_state(preedit="")
        self.clear()

    def clear(self):
        self.focus(self.state["focus"], **{self.state["focus"]: ""})


def open_form(desktop, script="gtk_form.py", toolkit="3.0", **variables):
    title = uuid.uuid4().hex
    previous_context = desktop.get_focused_context()
    # -B keeps the system's Python from writing bytecode into the source tree.
    process = desktop.start(SYSTEM_PYTHON, "-B", DIRECTORY / script, title, toolkit, **variables)
    form = Form(desktop, process, title)
    # Synchronous GTK swallows the keys that arrive before its input context exists.
    wait_until(lambda: desktop.get_focused_context() > previous_context)
    return form


def open_firefox(desktop, profile_directory):
    profile_directory.mkdir()
    lines = [
        f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
        for name, value in FIREFOX_PREFERENCES.items()
    ]
    (profile_directory / "user.js").write_text("".join(lines))
    page = (DIRECTORY / "firefox_form.html").as_uri()
    command = ["firefox-esr", "--offline", "--no-remote", "--profile", profile_directory, page]
    process = desktop.start(*command, stop_signal=signal.SIGKILL, MOZ_CRASHREPORTER_DISABLE="1")
    return Form(desktop, process, "Firefox form")


class BareClient:
    """bare_client.py."""

    def __init__(self, desktop, name="bare"):
        self._process = desktop.start(SYSTEM_PYTHON, DIRECTORY / "bare_client.py", name)

    def call(self, *message):
        write_line(self._process, message)
        return json.loads(read_line(self._process))

    def type(self, text, *keys):
        for *modifiers, name in [*text, *(key.split("+") for key in keys)]:
            state = self.call("process_key_event", name, 0, sum(map(MODIFIER_MASKS.get, modifiers)))
        return state

    def wait_for_engine(self):
        wait_until(lambda: self.type("a")["preedit"])
        return self.type("", "ctrl+g")
