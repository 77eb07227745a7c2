"""What each key does, in each state."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from sekka.engine import Engine
from sekka.errors import InputError, SekkaError
from sekka.keys import DEFAULT_KEYS, MODIFIERS, canonical_key
from sekka.session.client import EngineClient
from sekka.session.conversion import Conversion, get_preview
from sekka.session.extent import Extent, find_romaji
from sekka.session.habits import Habits
from sekka.session.output import Choice, Output
from sekka.text.plain import MAX_TEXT_LENGTH, UNPRINTABLE
from sekka.user.choices import Lesson

_CONTEXT = 64  # characters on each side; more than any model looks at
_INSERTED_BY = {"space": " ", "shift+space": " ", "return": "\n", "tab": "\t"}
_ASCII_RUN = re.compile("[!-~]*")

_ON_A_CONVERSION: dict[str, Callable[[Conversion], None]] = {
    "convert": lambda conversion: conversion.step(1),
    "next": lambda conversion: conversion.step(1),
    "previous": lambda conversion: conversion.step(-1),
    "next_page": lambda conversion: conversion.turn_page(1),
    "previous_page": lambda conversion: conversion.turn_page(-1),
    "next_segment": lambda conversion: conversion.move(1),
    "previous_segment": lambda conversion: conversion.move(-1),
    "lengthen": lambda conversion: conversion.resize(1),
    "shorten": lambda conversion: conversion.resize(-1),
    "hiragana": lambda conversion: conversion.write_in("hiragana"),
    "katakana": lambda conversion: conversion.write_in("katakana"),
}


@dataclass(frozen=True)
class _Commit:
    typed: str
    text: str
    lesson: Lesson | None


@dataclass
class _Registration:
    reading: str
    typing: Session  # of the word
    word: str = ""


def _inserted_by(key: str) -> str:
    """What an application is taken to insert for a key."""
    return _INSERTED_BY.get(key) or (key if len(key) == 1 and key.isprintable() else "")


class Session:
    """One text field's typing. It is for one thread at a time; sessions do not affect each other.

    An error of the engine becomes the output's `message`, and loses no text. In a `private` session,
    nothing is learned, and nothing of a text is kept once it is committed. In `direct` mode, every
    key except those that leave the mode is passed on, and neither keys nor context are stored.
    """

    def __init__(self, engine: Engine, private: bool = False) -> None:
        self.can_delete = True  # if False, no commit is reconverted, since that needs an output's `delete`
        self._engine = engine
        self._client = EngineClient(engine)
        self._client.set_private(private)
        self._habits = Habits.of(engine.get_settings())
        self._settings_problem: str | None = None  # which has been shown
        self._private = self._typed_in_private = private
        self._before = self._after = self._typed = ""
        self._shift_held = False  # the last of `_typed` is the sticky shift
        self._conversion: Conversion | None = None
        self._registration: _Registration | None = None
        self._last_commit: _Commit | None = None
        self._is_nested = False
        self._direct = self._terminal = self._direct_before_terminal = False
        # For the next output.
        self._delete = 0
        self._commit = self._message = ""

    @property
    def private(self) -> bool:
        return self._private

    @private.setter
    def private(self, private: bool) -> None:
        if private != self._private:
            # A preedit stays private if any of it was typed so.
            self._private, self._typed_in_private = private, private or bool(self._typed)
            self._client.set_private(self._typed_in_private)
            self._last_commit = None
            self._before = self._after = ""
            if self._registration:
                self._registration.typing.private = private

    @property
    def direct(self) -> bool:
        """Whether direct mode is on. Turning it on commits the preedit, which the next output carries."""
        return self._direct

    @direct.setter
    def direct(self, direct: bool) -> None:
        if direct and not self._direct:
            self._flush_preedit()
        self._direct = direct

    @property
    def terminal(self) -> bool:
        """Whether the field is a terminal.

        A change to True enters direct mode if `terminal_direct` is set; a change to False restores the
        previous mode.
        """
        return self._terminal

    @terminal.setter
    def terminal(self, terminal: bool) -> None:
        if terminal == self._terminal:
            return
        self._terminal = terminal
        if terminal:
            self._direct_before_terminal = self._direct
            self.direct = self._direct or self._current_habits().settings.terminal_direct
        else:
            self.direct = self._direct_before_terminal

    @property
    def bindings(self) -> dict[str, str]:
        """Each key's action, under the settings in force."""
        return dict(self._current_habits().actions)

    def set_context(self, before: str, after: str = "") -> None:
        """Give the text on either side of the cursor, without the preedit. Ignored in direct mode."""
        if not self._direct:
            self._before, self._after = before[-_CONTEXT:], after[:_CONTEXT]

    def get_output(self) -> Output:
        """Return the current state, with any commit that setting `direct` or `terminal` caused."""
        return self._output(True)

    def press(self, key: str) -> Output:
        """`key` is a character, or a name such as "space" or "ctrl+j"."""
        key = canonical_key(key)
        return self._output(
            key not in MODIFIERS and self._handle(self._current_habits().actions.get(key), key)
        )

    def perform(self, action: str) -> Output:
        """Do what the keys of an action do. Where it does not apply, nothing changes."""
        if action not in DEFAULT_KEYS:
            raise InputError(f"there is no action called {action[:40]!r}")
        self._current_habits()
        return self._output(self._handle(action, ""))

    def pick(self, index: int) -> Output:
        """Choose one of the last output's `candidates`."""
        conversion = self._registration.typing._conversion if self._registration else self._conversion
        return self._output(conversion is not None and self._safely(conversion.pick, index))

    def flush(self) -> Output:
        """Commit the preedit as it is shown, because the cursor is leaving."""
        self._flush_preedit()
        return self._output(True)

    def reset(self) -> Output:
        """Drop the preedit and the context. Nothing is committed or learned."""
        self._clear()
        self._forget_place()
        return self._output(True)

    def adopt(self, text: str) -> Output:
        """For an editor in which the user types straight into the document, in the place of the preedit.

        `text` stands between the context's `before` and the cursor. The ASCII at its end becomes the
        preedit, whatever that was, and the output's `delete` is its length. Direct mode adopts nothing.
        """
        if self._direct:
            return self._output(True)
        backwards = _ASCII_RUN.match(text[: -MAX_TEXT_LENGTH - 1 : -1])
        length = backwards.end() if backwards else 0
        start = len(text) - length
        self._conversion = self._registration = None
        self._shift_held = False
        self.set_context(self._before + text[:start], self._after)
        self._typed, self._delete = self._current_habits().shifted(text[start:]), length
        return self._output(True)

    def register(self, word: str, reading: str | None = None) -> Output:
        """Answer the output's `prompt` in one go, for a frontend that has a dialog of its own."""
        if self._registration is None:
            raise InputError("no word is being registered")
        self._registration.word = word
        self._registration.reading = reading or self._registration.reading
        return self._output(self._safely(self._finish_registration))

    def _current_habits(self) -> Habits:
        if (settings := self._engine.get_settings()) is not self._habits.settings:
            self._habits = Habits.of(settings)
        if (problem := self._engine.settings_file.problem) != self._settings_problem:
            self._settings_problem, self._message = problem, problem or ""
        return self._habits

    def _safely(self, step: Callable[..., bool], *arguments: object) -> bool:
        try:
            return step(*arguments)
        except SekkaError as error:
            self._message = str(error)
            return True

    def _handle(self, action: str | None, key: str) -> bool:
        """Returns whether the key is consumed. It is empty if the action was asked for by name."""
        if action in ("toggle_direct", "leave_direct"):
            self.direct = action == "toggle_direct" and not self._direct
            return True
        if self._direct:
            return False
        if self._registration:
            return self._safely(self._register_with, self._registration, action, key)
        if action and self._safely(self._act, action, key):
            return True
        if len(key) == 1 and "!" <= key <= "~":
            conversion = self._conversion
            is_number = conversion and conversion.listed and key.isdigit()
            if not (conversion and is_number and self._safely(conversion.pick, int(key) - 1)):
                self._type(key)
            return True
        if key:
            self._pass_on(key)
        return False

    def _type(self, character: str) -> None:
        if self._conversion or len(self._typed) >= MAX_TEXT_LENGTH:
            self._commit_preedit()
        if self._shift_held and len(shifted := self._habits.shifted(self._typed[-1] + character)) == 1:
            self._typed, self._shift_held = self._typed[:-1] + shifted, False
        else:
            self._typed += character
            self._shift_held = character == self._habits.settings.sticky_shift

    def _pass_on(self, key: str) -> None:
        """Commit, and follow what the application will do, for frontends that give no context."""
        self._commit_preedit()
        self._last_commit = None
        if key == "backspace":
            self._before = self._before[:-1]
        elif (inserted := _inserted_by(key)) and not self._private:
            self.set_context(self._before + inserted, self._after)
        else:
            self._forget_place()

    def _act(self, action: str, key: str) -> bool:
        """Returns whether the action applies now."""
        if action == "reconvert":
            return self._take_back()
        if action == "undo_commit":  # with letters pending, the application deletes the word
            return not self._typed and self._take_back()
        if not self._typed:
            return False
        self._shift_held = False
        if action == "backspace":
            self._conversion, self._typed = None, self._typed[:-1]
            if not self._typed:
                self._clear()
        elif self._conversion:
            return self._act_on_conversion(self._conversion, action)
        elif action == "cancel":
            self._clear()
        # After an English word, ctrl+k and its like are meant for the application.
        elif action in ("convert", "complete") or (action in ("hiragana", "katakana") and "+" not in key):
            conversion = self._convert()
            if conversion is None or (
                action != "convert" and not self._act_on_conversion(conversion, action)
            ):
                return False
            self._conversion = conversion
        else:
            return False
        return True

    def _act_on_conversion(self, conversion: Conversion, action: str) -> bool:
        if action in ("complete", "next_completion"):
            if not conversion.completing:
                return conversion.complete()
            conversion.step(1)
        elif action == "accept":
            self._commit_preedit()
        elif action in ("cancel", "revert"):
            self._conversion = None
        elif action in _ON_A_CONVERSION:
            _ON_A_CONVERSION[action](conversion)
        elif self._typed_in_private:
            self._message = "a private session does not change your words"
        elif action == "register":
            self._start_registration(conversion)
        else:
            self._remove_word(conversion, hide=action == "hide")
        return True

    def _extent(self) -> Extent | None:
        return find_romaji(self._typed, self._before, self._habits.characters, self._after)

    def _get_plain_context(self) -> tuple[str, str]:
        """A tab or a line break ends the context, which the engine wants as plain text."""
        return UNPRINTABLE.split(self._before)[-1], UNPRINTABLE.split(self._after)[0]

    def _convert(self) -> Conversion | None:
        if (extent := self._extent()) is None:
            return None
        return Conversion(self._client, self._habits.settings.table, extent, *self._get_plain_context())

    def _remove_word(self, conversion: Conversion, hide: bool) -> None:
        segment = conversion.focused_segment()
        if (self._engine.hide_segment if hide else self._engine.forget_segment)(segment):
            hidden = f"hid {segment.text}; `sekka user unhide` brings it back"
            self._message = hidden if hide else f"forgot {segment.text}"
            conversion.convert_focus_again()
        else:
            self._message = (
                f"{segment.text} is not {'a word that can be hidden' if hide else 'a word of yours'}"
            )

    def _start_registration(self, conversion: Conversion) -> None:
        if self._is_nested:
            self._message = "one word is registered at a time"
        elif reading := conversion.reading_to_register():
            typing = Session(self._engine)
            typing._is_nested, typing._settings_problem = True, self._settings_problem
            self._registration = _Registration(reading, typing)
        else:
            self._message = "there is no reading to register a word for"

    def _register_with(self, registration: _Registration, action: str | None, key: str) -> bool:
        """The word is typed in a session of its own, to which this one is the application."""
        typing = registration.typing
        typing._current_habits()
        consumed = typing._handle(action, key)
        if action == "accept" and not consumed:
            typing._commit_preedit()
        registration.word = registration.word[: len(registration.word) - typing._delete] + typing._commit
        typing._delete, typing._commit = 0, ""
        if consumed:
            return True
        if action == "accept":
            return self._finish_registration()
        if action in ("cancel", "revert"):
            self._registration = None
        elif action == "backspace":
            registration.word = registration.word[:-1]
        elif (inserted := _inserted_by(key)).isprintable():
            registration.word += inserted
        return True

    def _finish_registration(self) -> bool:
        if self._registration and self._conversion and (word := self._registration.word.strip()):
            if self._typed_in_private:
                raise InputError("a private session does not change your words")
            self._client.register(self._registration.reading, word)
            self._registration, self._message = None, f"registered {word}"
            self._conversion.choose_word(word)
        self._registration = None
        return True

    def _flush_preedit(self) -> None:
        registration = self._registration
        self._commit_preedit()
        if registration:
            self._commit += registration.word + registration.typing.flush().commit
        self._forget_place()

    def _commit_preedit(self) -> None:
        if not self._typed:
            return
        typed, conversion, is_private = self._typed, self._conversion, self._typed_in_private
        text = conversion.text if conversion else typed
        self._commit += text
        self._last_commit = None
        self._clear()  # before learning, so that not even an interrupt can repeat the commit
        if is_private:
            self._forget_place()
        else:
            self.set_context(self._before + text, self._after)
            if conversion:
                self._last_commit = _Commit(typed, text, self._learn(conversion))

    def _learn(self, conversion: Conversion) -> Lesson | None:
        try:
            if self._engine.has_user_data and (event := conversion.create_commit_event()):
                return self._client.learn(event)
        except SekkaError as error:
            self._message = str(error)
        except Exception as error:  # its text may quote the input, so only its type is reported
            self._message = f"the conversion was not learned: internal error ({type(error).__name__})"
        return None

    def _take_back(self) -> bool:
        """Convert the last commit again, together with any romaji that has been typed since."""
        last = self._last_commit
        if last is None or not self.can_delete or not self._before.endswith(last.text[-_CONTEXT:]):
            return False
        if len(last.typed + self._typed) > MAX_TEXT_LENGTH:
            return False
        if last.lesson is not None:
            self._client.unlearn(last.lesson)
        self._last_commit = self._conversion = None
        self._delete += len(last.text)
        self._before = self._before[: -len(last.text)]
        self._typed, self._shift_held = last.typed + self._typed, False
        self._conversion = self._convert()
        return True

    def _clear(self) -> None:
        self._client.set_private(self._private)
        self._typed, self._shift_held, self._typed_in_private = "", False, self._private
        self._conversion = self._registration = None

    def _forget_place(self) -> None:
        self._before = self._after = ""
        self._last_commit = None

    def _preview(self) -> tuple[str, bool]:
        try:
            if self._typed and (extent := self._extent()):
                return get_preview(self._client, extent, *self._get_plain_context())
        except SekkaError as error:
            self._message = str(error)
        return self._typed, False

    def _output(self, consumed: bool) -> Output:
        delete, commit = self._delete, self._commit
        if registration := self._registration:
            inner = registration.typing._output(True)
            output = _with_word(inner, registration.word)
            output = replace(
                output,
                consumed=consumed,
                registering=registration.reading,
                prompt=f"Word for {registration.reading}: ",
                message=self._message or inner.message,
            )
        elif self._conversion:
            shown = self._conversion.output()
            output = replace(shown, consumed=consumed, delete=delete, commit=commit, message=self._message)
        else:
            preview, guess = self._preview()
            output = Output(
                consumed,
                delete,
                commit,
                self._typed,
                preview,
                guess,
                message=self._message,
                direct=self._direct,
            )
        self._delete, self._commit, self._message = 0, "", ""
        return output


def _with_word(output: Output, word: str) -> Output:
    """`output` with the part of a word that is already settled put before its preedit."""
    if word and output.focus is not None:
        output = replace(output, segments=(Choice(word), *output.segments), focus=output.focus + 1)
    return replace(output, preedit=word + output.preedit, preview=output.preview and word + output.preview)
