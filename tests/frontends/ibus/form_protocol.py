"""The JSON lines that every form exchanges with clients.Form. For the system's Python.

A form prints its state after each key release, after each command, and whenever the state changes.
A command names the field to focus, and the texts to put into fields first.
"""

import json
import select
import sys

POLL_MILLISECONDS = 5
MODIFIER_KEYS = {*range(0xFFE1, 0xFFEF), 0xFE03}  # Shift_L to Hyper_R, and AltGr


class Reporter:
    def __init__(self, get_state, set_text, focus_field):
        self._get_state, self._set_text, self._focus_field = get_state, set_text, focus_field
        self._state = None

    def report(self, event):
        self._state = self._get_state()
        print(json.dumps({"event": event, **self._state}), flush=True)

    def report_release(self, keyval):
        if keyval not in MODIFIER_KEYS:
            self.report("key")

    def poll(self):
        if select.select([sys.stdin], [], [], 0)[0] and (line := sys.stdin.readline()):
            command = json.loads(line)
            for name, text in command["texts"].items():
                self._set_text(name, text)
            self._focus_field(command["focus"])
            self.report("command")
        elif self._get_state() != self._state:
            self.report("change")
        return True
