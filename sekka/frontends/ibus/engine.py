"""The IBus engine: passes keys to `sekka serve`, and draws its responses.

IBus's bindings belong to the system's Python, which lacks Sekka and its libraries. So this file is a
script that imports neither. Its arguments are its name on the bus, then the server's command.
"""

import json
import re
import select
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import gi  # type: ignore[import-not-found]

gi.require_version("IBus", "1.0")
from gi.repository import GLib, IBus  # type: ignore[import-not-found]  # noqa: E402

Output = dict[str, Any]  # the result of `press`

TIMEOUT_SECONDS = 5  # IBus's own timeout for a key is 15
MIN_RESTART_INTERVAL_SECONDS = 2
MESSAGE_SECONDS = 5
CONTEXT_LENGTH = 200
ANNOTATION_LENGTH = 40  # the window is as wide as its longest line
BACKSPACE_KEYCODE = 14
FOCUS_BACKGROUND, FOCUS_FOREGROUND, ANNOTATION_FOREGROUND = 0xD1EAFF, 0x000000, 0x888888

IBUS_VERSION = (IBus.MAJOR_VERSION, IBus.MINOR_VERSION, IBus.MICRO_VERSION)
HAS_FOCUS_ID = IBUS_VERSION >= (1, 5, 27)
# Values that older bindings have no name for.
PRIVATE_HINT, HIDDEN_TEXT_HINT = 1 << 11, 1 << 12
TERMINAL_PURPOSE = 10
SYNC_PROCESS_KEY_CAPABILITY = 1 << 7
# Secrets, and fields that take no Japanese.
BYPASS_INPUT_PURPOSES = {
    getattr(IBus.InputPurpose, name) for name in ("PASSWORD", "PIN", "DIGITS", "NUMBER", "PHONE")
}
MASKED_TEXT = re.compile(r"([●•✱✺])\1*")  # what GTK reports as the text of a hidden entry

MODIFIERS = {
    "ctrl": IBus.ModifierType.CONTROL_MASK,
    "alt": IBus.ModifierType.MOD1_MASK,
    "super": IBus.ModifierType.MOD4_MASK | IBus.ModifierType.SUPER_MASK,
}
MODIFIER_KEYS = {
    *range(IBus.KEY_Shift_L, IBus.KEY_Hyper_R + 1),
    *range(IBus.KEY_ISO_Lock, IBus.KEY_ISO_Level5_Lock + 1),
    IBus.KEY_Mode_switch,
    IBus.KEY_Num_Lock,
}
KEY_NAMES = {
    IBus.KEY_KP_Enter: "return",
    IBus.KEY_ISO_Left_Tab: "tab",
    IBus.KEY_Page_Up: "pageup",
    IBus.KEY_KP_Page_Up: "pageup",
    IBus.KEY_Page_Down: "pagedown",
    IBus.KEY_KP_Page_Down: "pagedown",
    IBus.KEY_Henkan: "henkan",
    IBus.KEY_Eisu_toggle: "eisu",
}


def get_key_name(keyval: int, state: int) -> str:
    """The session's name for a key."""
    modifiers = [name for name, mask in MODIFIERS.items() if state & mask]
    name: str = IBus.keyval_to_unicode(keyval)
    is_character = name.isprintable() and bool(name.strip())
    if not is_character:
        name = KEY_NAMES.get(keyval) or (IBus.keyval_name(keyval) or "unknown").removeprefix("KP_").lower()
    # A typed character already includes its shift.
    if state & IBus.ModifierType.SHIFT_MASK and (not is_character or (modifiers and name.isalpha())):
        modifiers.append("shift")
    return "+".join([*modifiers, name])


def starts_compose_sequence(keyval: int) -> bool:
    return keyval == IBus.KEY_Multi_key or (IBus.keyval_name(keyval) or "").startswith("dead_")


def count_utf16_units(text: str) -> int:
    """Qt counts in these, where IBus specifies code points."""
    return len(text.encode("utf-16-le")) // 2


def convert_utf16_index(text: str, index: int) -> int:
    """The number of code points in the first `index` UTF-16 units of `text`."""
    return len(text.encode("utf-16-le")[: 2 * index].decode("utf-16-le", "ignore"))


class Server:
    """`sekka serve`, restarted after it exits. No request is sent while a response is pending."""

    def __init__(self, command: list[str]) -> None:
        self.status = ""  # why it does not respond
        self._command = command
        self._process: subprocess.Popen[bytes] | None = None
        self._start()

    def _start(self) -> None:
        self._start_time = time.monotonic()
        self._received = b""
        self.status = "starting"
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(self._command, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0)
        except OSError as error:
            self.status = f"cannot be started ({error.strerror}); run sekka ibus install again"
            return
        events = GLib.IOCondition.IN | GLib.IOCondition.HUP
        GLib.io_add_watch(self._process.stderr, GLib.PRIORITY_HIGH, events, self._read_status)
        self._send("press", {"action": "reset"})  # the response comes once the store is built

    def _read_status(self, stderr: Any, _: object) -> bool:
        chunk = stderr.read(1 << 16)
        if lines := chunk.decode(errors="replace").strip().splitlines():
            self.status = lines[-1]
        return bool(chunk)

    def _send(self, method: str, params: dict[str, Any]) -> None:
        assert self._process and self._process.stdin
        self._is_response_pending = True
        request = {"jsonrpc": "2.0", "id": 0, "method": method, "params": params}
        with suppress(BrokenPipeError):  # `_receive` detects the exit
            self._process.stdin.write(json.dumps(request).encode() + b"\n")

    def _receive(self, timeout_seconds: float) -> bytes | None:
        assert self._process and self._process.stdout
        while not self._received.endswith(b"\n"):
            if not select.select([self._process.stdout], [], [], timeout_seconds)[0]:
                return None
            if not (chunk := self._process.stdout.read(1 << 16)):
                self._process.kill()
                self._process.wait()
                self._process = None
                return None
            self._received += chunk
        line, self._received, self._is_response_pending = self._received, b"", False
        return line

    def call(self, method: str, **params: Any) -> Output | None:
        """The method's result; None if the server fails, is not ready, or times out."""
        if self._process is None and time.monotonic() - self._start_time > MIN_RESTART_INTERVAL_SECONDS:
            self._start()
        if self._process is None or (self._is_response_pending and self._receive(0) is None):
            return None
        self._send(method, params)
        if (line := self._receive(TIMEOUT_SECONDS)) is None:
            self.status = "does not answer"
            return None
        response = json.loads(line)
        self.status = response["error"]["message"] if "error" in response else ""
        result: Output | None = response.get("result")
        return result


def build_preedit(output: Output) -> Any:
    text = IBus.Text.new_from_string(output["preedit"])
    if not output["segments"]:
        text.append_attribute(IBus.AttrType.UNDERLINE, IBus.AttrUnderline.SINGLE, 0, len(output["preedit"]))
    start = 0
    for index, segment in enumerate(output["segments"]):
        end = start + len(segment["text"])
        underline = IBus.AttrUnderline.ERROR if segment["guess"] else IBus.AttrUnderline.SINGLE
        text.append_attribute(IBus.AttrType.UNDERLINE, underline, start, end)
        if index == output["focus"]:
            text.append_attribute(IBus.AttrType.BACKGROUND, FOCUS_BACKGROUND, start, end)
            text.append_attribute(IBus.AttrType.FOREGROUND, FOCUS_FOREGROUND, start, end)
        start = end
    return text


def get_preedit_cursor(output: Output) -> int:
    """The start of the focused segment, or the end of unconverted text.

    GNOME Shell ignores attributes, so the cursor is its only mark in the preedit. Most programs open
    the candidate window under it.
    """
    if output["segments"]:
        return sum(len(segment["text"]) for segment in output["segments"][: output["focus"]])
    return len(output["preedit"])


def format_choice(choice: Output) -> str:
    return f"{choice['text']}{'?' * choice['guess']}"


def build_lookup_table(output: Output) -> Any:
    table = IBus.LookupTable.new(len(output["candidates"]), output["selected"] or 0, True, True)
    table.set_orientation(IBus.Orientation.VERTICAL)
    for index, candidate in enumerate(output["candidates"]):
        word, annotation = format_choice(candidate), candidate["annotation"]
        if len(annotation) > ANNOTATION_LENGTH:
            annotation = annotation[:ANNOTATION_LENGTH] + "…"
        line = f"{word}  {annotation}" if annotation else word
        text = IBus.Text.new_from_string(line)
        if index != output["selected"]:  # grey is unreadable on the highlight
            text.append_attribute(IBus.AttrType.FOREGROUND, ANNOTATION_FOREGROUND, len(word), len(line))
        table.append_candidate(text)
    return table


def format_auxiliary_text(output: Output) -> str:
    """The line under the preedit. It marks the focus and guesses; marks in the preedit could be committed."""
    parts = [output["prompt"] and output["prompt"] + output["preedit"]]
    segments = [format_choice(segment) for segment in output["segments"]]
    if len(segments) > 1:
        segments[output["focus"]] = f"[{segments[output['focus']]}]"
        parts.append(" ".join(segments))
    elif segments and output["guess"] and not output["listed"]:
        parts += segments
    elif not segments and output["preview"] != output["preedit"]:
        parts.append(output["preview"] + "?" * output["guess"])
    if output["listed"]:
        parts.append(f"{output['page_start'] + (output['selected'] or 0) + 1}/{output['total']}")
    return "  ".join(filter(None, [*parts, output["message"]]))


def build_mode_property(is_direct: bool) -> Any:
    """Panels show the symbol of the property that has this key."""
    return IBus.Property(
        key="InputMode",
        prop_type=IBus.PropType.TOGGLE,
        label=IBus.Text.new_from_string("Direct mode"),
        symbol=IBus.Text.new_from_string("A" if is_direct else "あ"),
        state=IBus.PropState.CHECKED if is_direct else IBus.PropState.UNCHECKED,
    )


@dataclass
class InputContext:
    """What is known about one IBus input context: a GTK field, an X11 window, or a whole Qt program."""

    toolkit: str = ""  # the client's name up to the colon
    is_masked: bool = False
    # GNOME Shell has one context for terminals and other fields, so the key is whether it is a terminal.
    direct_modes: dict[bool, bool] = field(default_factory=dict)

    @property
    def is_gtk(self) -> bool:
        return self.toolkit in ("gtk-im", "gtk3-im", "gtk4-im")

    @property
    def is_gtk4(self) -> bool:
        return self.toolkit == "gtk4-im"

    @property
    def is_qt(self) -> bool:
        return self.toolkit == "QIBusInputContext"

    def is_synchronous_gtk(self, capabilities: int) -> bool:
        # 1.5.27 sets this capability for asynchronous clients; later versions for synchronous ones.
        return self.is_gtk and bool(capabilities & SYNC_PROCESS_KEY_CAPABILITY) == (IBUS_VERSION > (1, 5, 27))

    def needs_forwarded_keys(self, capabilities: int) -> bool:
        """Whether the client handles an unconsumed key before the text that was committed for it.

        Synchronous clients do so before IBus 1.5.29. GTK 4 cannot be helped: it drops forwarded keys.
        """
        if IBUS_VERSION >= (1, 5, 29) or self.is_gtk4:
            return False
        return self.toolkit == "xim" or self.is_synchronous_gtk(capabilities)


class Engine(IBus.EngineSimple):  # type: ignore[misc]
    """One session, which IBus moves between input contexts. The base class composes dead keys."""

    def __init__(self, bus: Any, server: Server, object_path: str) -> None:
        options = {"has_focus_id": True} if HAS_FOCUS_ID else {}
        super().__init__(
            engine_name="sekka", connection=bus.get_connection(), object_path=object_path, **options
        )
        self.add_table_by_locale(None)  # the user's Compose file
        self._bus, self._server, self._session = bus, server, object_path
        self._input_contexts: dict[str, InputContext] = {}
        self._input_context = InputContext()
        self._has_requested_focus_id = False
        self._capabilities = self._purpose = self._hints = 0
        # The daemon sends the surrounding text only when it changes, even from one field to the next.
        self._surrounding_text = ("", 0, 0)
        self._is_context_sent = False  # once it is, the session follows its own commits
        self._is_synchronized = False  # whether the session has this field's mode and the shown preedit
        self._is_composing = self._is_lookup_table_visible = self._shows_direct_mode = False
        self._preedit = self._auxiliary_text = self._last_commit = self._reported_status = ""
        self._message_timer = 0

    @property
    def _is_bypassed(self) -> bool:
        is_hidden = bool(self._hints & HIDDEN_TEXT_HINT) or self._input_context.is_masked
        return is_hidden or self._purpose in BYPASS_INPUT_PURPOSES

    @property
    def _is_terminal(self) -> bool:
        return self._purpose == TERMINAL_PURPOSE

    @property
    def _is_direct(self) -> bool:
        return self._is_bypassed or self._input_context.direct_modes.get(self._is_terminal, False)

    @property
    def _has_surrounding_text(self) -> bool:
        return bool(self._capabilities & IBus.Capabilite.SURROUNDING_TEXT)

    @property
    def _can_delete(self) -> bool:
        """Whether deleting is reliable.

        GTK withdraws the surrounding-text capability for good once a request fails, as it does in Firefox
        while a page lags. Firefox would then delete at an offset that nothing has verified.
        """
        context = self._input_context
        # GTK 4 drops forwarded keys. GTK 3 delivers them after the new preedit, which only a terminal
        # tolerates, since its preedit is not part of the text.
        accepts_backspaces = not context.is_gtk or (self._is_terminal and not context.is_gtk4)
        return self._has_surrounding_text or accepts_backspaces

    def _call_press(self, **params: Any) -> Output | None:
        is_private = bool(self._hints & PRIVATE_HINT)
        output = self._server.call("press", session=self._session, private=is_private, **params)
        self._is_synchronized = output is not None
        return output

    def _synchronize_session(self) -> bool:
        """Reset the session to this field's mode, unless it is synchronized. Returns False on failure."""
        if self._is_synchronized:
            return True
        self._is_context_sent = False
        modes, is_terminal = self._input_context.direct_modes, self._is_terminal
        saved_mode = {"direct": modes[is_terminal]} if is_terminal in modes else {}
        if self._call_press(action="reset", terminal=False, direct=False) is None:
            return False
        if output := self._call_press(terminal=is_terminal, **saved_mode):
            modes[is_terminal] = output["direct"]
        return output is not None

    def _get_context(self) -> dict[str, str]:
        """The parameters `before` and `after`, if the session does not have them yet."""
        if self._is_context_sent or not self._has_surrounding_text:
            return {}
        text, start, end = self._surrounding_text
        return {"before": text[:start][-CONTEXT_LENGTH:], "after": text[end:][:CONTEXT_LENGTH]}

    def _process(self, key_text: str = "", **params: Any) -> bool:
        """Send a key or a click to the session, and draw the result. Returns whether it was consumed.

        `key_text` is appended to a commit in place of passing the key on.
        """
        output = None
        if self._synchronize_session():
            output = self._call_press(**params, **self._get_context(), can_delete=self._can_delete)
        if output is None:
            self._commit_preedit()
            if self._server.status != self._reported_status:
                self._reported_status = self._server.status
                self._show_auxiliary_text(f"Sekka: {self._server.status}")
            return False
        # Direct mode ignores the context.
        self._is_context_sent, self._reported_status = not self._is_direct and not output["direct"], ""
        self._input_context.direct_modes[self._is_terminal] = output["direct"]
        if key_text and output["commit"] and not output["consumed"]:
            output |= {"commit": output["commit"] + key_text, "consumed": True}
        if output["delete"]:
            self._delete_text(output["delete"])
        if output["commit"]:
            self._commit(output["commit"])
        if not output["prompt"]:  # the text that waits for a new word stays, so that losing focus commits it
            self._show_preedit(output)
        self._show_candidates(output if output["listed"] else None)
        self._show_auxiliary_text(format_auxiliary_text(output))
        self._show_mode()
        return bool(output["consumed"])

    def _forward_key(self, keyval: int, keycode: int, state: int) -> None:
        # Without this mask, GTK sends the key back to the engine.
        self.forward_key_event(keyval, keycode, state | IBus.ModifierType.FORWARD_MASK)

    def _delete_text(self, length: int) -> None:
        if self._has_surrounding_text:
            if self._input_context.is_qt:  # the session deletes only its last commit
                length = count_utf16_units(self._last_commit[-length:])
            self.delete_surrounding_text(-length, length)
            return
        for state in (0, IBus.ModifierType.RELEASE_MASK) * length:
            self._forward_key(IBus.KEY_BackSpace, BACKSPACE_KEYCODE, state)

    def _commit(self, text: str) -> None:
        """Call this before updating the preedit.

        Firefox takes a commit after an empty preedit for a change by the page. It then resets the engine
        at the end of the next preedit, which drops the letters typed since.
        """
        self._last_commit = text
        self.commit_text(IBus.Text.new_from_string(text))

    def _commit_preedit(self) -> None:
        if self._preedit:
            self._commit(self._preedit)
            self._clear_display()

    def _show_preedit(self, output: Output | None) -> None:
        preedit = output["preedit"] if output else ""
        if preedit or self._preedit:
            text = build_preedit(output) if output else IBus.Text.new_from_string("")
            cursor = get_preedit_cursor(output) if output else 0
            # Qt draws and commits a preedit whatever this flag says. 5.15 and 6.4 do not tell the
            # daemon so, which commits a visible preedit a second time.
            is_visible = bool(preedit) and not self._input_context.is_qt
            # By the time that the engine is told of a lost focus, its commit would go to the next field.
            self.update_preedit_text_with_mode(text, cursor, is_visible, IBus.PreeditFocusMode.COMMIT)
        self._preedit = preedit

    def _show_candidates(self, output: Output | None) -> None:
        if output:
            self.update_lookup_table(build_lookup_table(output), True)
        elif self._is_lookup_table_visible:
            self.hide_lookup_table()
        self._is_lookup_table_visible = output is not None

    def _show_auxiliary_text(self, text: str) -> None:
        if self._message_timer:
            GLib.source_remove(self._message_timer)
        # Without a preedit, no key need follow that would clear the text.
        expires = text and not self._preedit
        self._message_timer = (
            GLib.timeout_add_seconds(MESSAGE_SECONDS, self._expire_message) if expires else 0
        )
        if text != self._auxiliary_text:
            self.update_auxiliary_text(IBus.Text.new_from_string(text), bool(text))
        self._auxiliary_text = text

    def _expire_message(self) -> None:
        self._message_timer = 0
        self._show_auxiliary_text("")

    def _show_mode(self) -> None:
        if self._is_direct != self._shows_direct_mode:
            self._shows_direct_mode = self._is_direct
            self.update_property(build_mode_property(self._is_direct))

    def _clear_display(self) -> None:
        self._show_preedit(None)
        self._show_candidates(None)
        self._show_auxiliary_text("")

    def _flush_session(self) -> None:
        """End the session's text, which the client or the daemon has already committed."""
        if self._is_synchronized:
            self._call_press(action="flush")
        self._is_context_sent, self._last_commit = False, ""
        self._clear_display()
        self._end_compose_sequence()

    def _enter_field(self) -> None:
        self._is_synchronized = False
        self._synchronize_session()
        self._show_mode()

    def _compose(self, keyval: int, keycode: int, state: int) -> bool:
        """Pass a key to IBus's compose tables. A sequence is over when they decline a key."""
        self._is_composing = True
        if not IBus.EngineSimple.do_process_key_event(self, keyval, keycode, state):
            self._end_compose_sequence()
        return self._is_composing

    def _end_compose_sequence(self) -> None:
        if self._is_composing:
            self._is_composing = False
            IBus.EngineSimple.do_reset(self)

    def _request_focus_id(self) -> None:
        """Make the daemon announce the focused context again, with its name, before the next key.

        It reads `has_focus_id` only after an engine's first focus. Taking the focus for a moment makes
        it restore the focus when the client sends a key.
        """
        context = self._bus.create_input_context("sekka")
        context.set_capabilities(IBus.Capabilite.FOCUS)
        context.focus_in()
        context.focus_out()
        context.destroy()

    def do_process_key_event(self, keyval: int, keycode: int, state: int) -> bool:
        if state & IBus.ModifierType.RELEASE_MASK:
            return False
        if keyval in MODIFIER_KEYS:
            # Super+Space switches engines, and the daemon then drops a preedit that is not marked visible.
            if keyval in (IBus.KEY_Super_L, IBus.KEY_Super_R) and self._input_context.is_qt:
                self._commit_preedit()
                self._flush_session()
            return False
        if self._is_composing and self._compose(keyval, keycode, state):
            return True
        key = get_key_name(keyval, state)
        needs_forwarding = self._input_context.needs_forwarded_keys(self._capabilities)
        # Xlib can reorder or drop forwarded keys that arrive in a burst, but not the parts of one commit.
        key_text = " " if needs_forwarding and key == "space" else ""
        if not self._is_bypassed and self._process(key_text, key=key):
            return True
        if starts_compose_sequence(keyval):
            return self._compose(keyval, keycode, state)
        # Every key is forwarded, since one that is not could overtake an earlier one that was.
        if needs_forwarding and not self._is_direct:
            self._forward_key(keyval, keycode, state)
            return True
        return False

    def do_candidate_clicked(self, index: int, button: int, state: int) -> None:
        self._process(pick=index)

    def do_cursor_down(self) -> None:
        self._process(action="next")

    def do_cursor_up(self) -> None:
        self._process(action="previous")

    def do_page_down(self) -> None:
        self._process(action="next_page")

    def do_page_up(self) -> None:
        self._process(action="previous_page")

    def do_property_activate(self, key: str, state: int) -> None:
        if key == "InputMode" and not self._is_bypassed:
            self._process(action="toggle_direct")

    def do_focus_in(self) -> None:
        self.do_focus_in_id("", "")
        if HAS_FOCUS_ID and not self._has_requested_focus_id:
            self._has_requested_focus_id = True
            self._request_focus_id()

    def do_focus_in_id(self, path: str, client: str) -> None:
        # The daemon's own context has the focus between fields, and while a panel's menu is open.
        if client != "fake":
            new_context = InputContext(toolkit=client.partition(":")[0])
            self._input_context = self._input_contexts.setdefault(path, new_context)
            self.get_surrounding_text()  # asks the client to send it from now on
            self._enter_field()
        properties = IBus.PropList()
        properties.append(build_mode_property(self._shows_direct_mode))
        self.register_properties(properties)

    def do_focus_out(self) -> None:
        # GTK and Qt report every field's text, so the kept text is replaced unless it is still right.
        if self._hints & PRIVATE_HINT or not (self._input_context.is_gtk or self._input_context.is_qt):
            self._surrounding_text = ("", 0, 0)
        self._flush_session()

    def do_focus_out_id(self, path: str) -> None:
        self.do_focus_out()

    def do_reset(self) -> None:
        # On a click, asynchronous GTK 4 resets without committing. Its preedit stays, and follows the cursor.
        context = self._input_context
        if not (self._preedit and context.is_gtk4 and not context.is_synchronous_gtk(self._capabilities)):
            self._flush_session()

    def do_set_capabilities(self, capabilities: int) -> None:
        self._capabilities = capabilities

    def do_set_surrounding_text(self, text: Any, cursor: int, anchor: int) -> None:
        text = text.get_text()
        if self._input_context.is_gtk4 and text:
            # Before IBus 1.5.34, the mask is the only sign of a hidden entry. The user's own ● is no mask.
            is_masked = bool(MASKED_TEXT.fullmatch(text)) and not self._last_commit.endswith(text[0])
            if is_masked != self._input_context.is_masked:
                self._input_context.is_masked = is_masked
                self._change_field_type()
        start, end = sorted((cursor, anchor))
        if self._input_context.is_qt:
            start, end = convert_utf16_index(text, start), convert_utf16_index(text, end)
        self._surrounding_text = ("", 0, 0) if self._is_bypassed else (text, start, end)
        self._is_context_sent = False

    def do_set_content_type(self, purpose: int, hints: int) -> None:
        previous_type = (self._is_bypassed, self._is_terminal)
        self._purpose, self._hints = purpose, hints
        if previous_type != (self._is_bypassed, self._is_terminal):
            self._change_field_type()

    def _change_field_type(self) -> None:
        self._commit_preedit()
        self._flush_session()
        self._enter_field()

    def do_destroy(self) -> None:
        self._clear_display()
        self._server.call("end_session", session=self._session)
        IBus.EngineSimple.do_destroy(self)


class Factory(IBus.Factory):  # type: ignore[misc]
    def __init__(self, bus: Any, server: Server) -> None:
        super().__init__(connection=bus.get_connection(), object_path=IBus.PATH_FACTORY)
        self._bus, self._server = bus, server
        self._engine_count = 0

    def do_create_engine(self, name: str) -> Engine:
        self._engine_count += 1
        return Engine(self._bus, self._server, f"/org/freedesktop/IBus/Engine/{self._engine_count}")


def main(component: str, *command: str) -> None:
    IBus.init()
    bus = IBus.Bus()
    if not bus.is_connected():
        sys.exit("error: ibus-daemon is not running")
    bus.connect("disconnected", lambda _: IBus.quit())
    factory = Factory(bus, Server(list(command)))
    bus.request_name(component, 0)
    IBus.main()  # the server exits with this process, when its input closes
    factory.destroy()


if __name__ == "__main__":
    main(*sys.argv[1:])
