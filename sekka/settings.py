"""The user's typing habits, as settings.toml in the data folder states them."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Literal
lazy from difflib import get_close_matches

import msgspec

from sekka.errors import FileError, InputError, SekkaError
from sekka.files import read_text
from sekka.keys import DEFAULT_KEYS, bindings
from sekka.text.keyboard import KEYBOARD_NAMES, load_keyboard
from sekka.text.plain import printable
from sekka.text.tables import TABLE_NAMES, RomajiTable, load_table

FILE_NAME = "settings.toml"
_BUNDLED = {"romaji": TABLE_NAMES, "keyboard": KEYBOARD_NAMES}  # any other value of these is a path
_LONGEST_SHOWN = 60


def _setting(default: Any, values: str, meaning: str) -> Any:
    return field(default=default, metadata={"values": values, "meaning": meaning})


@dataclass(frozen=True)
class Settings:
    romaji: str = _setting(
        "standard", '"standard", "azik" or the path of a table that Mozc exported', "How letters spell kana"
    )
    keyboard: str = _setting(
        "qwerty", '"qwerty", "dvorak", "colemak" or a path', "Which keys are neighbours, for mending slips"
    )
    kana_first: bool = _setting(True, "true or false", "Whether text without a capital gives kana first")
    rescore: bool = _setting(True, "true or false", "Whether the best candidates are reordered by meaning")
    sticky_shift: str = _setting(
        "", 'one mark, such as ";", or "" for none', "The key that makes the next letter a capital"
    )
    space_converts: bool = _setting(False, "true or false", "Whether the space bar converts")
    punctuation: Literal["、。", "，．", "，。", "、．"] = _setting(
        "、。", '"、。", "，．", "，。" or "、．"', "What the comma and the full stop give"
    )
    digits: Literal["half-width", "full-width"] = _setting(
        "half-width", '"half-width" or "full-width"', "Which digits come first"
    )
    terminal_direct: bool = _setting(True, "true or false", "Whether a terminal starts in direct mode")
    keys: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # only the actions that were given keys

    @cached_property
    def table(self) -> RomajiTable:
        return load_table(self.romaji)

    @cached_property
    def neighbours(self) -> dict[str, str]:
        return load_keyboard(self.keyboard)


_FIELDS = {setting.name: setting for setting in fields(Settings) if setting.metadata}


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _shown(value: object) -> str:
    text = _toml(value)
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"


def _unknown(what: str, name: str, known: list[str]) -> InputError:
    close = get_close_matches(name[:_LONGEST_SHOWN].lower(), known, 1)
    hint = f"did you mean {close[0]}?" if close else f"the {what}s are {', '.join(known)}"
    return InputError(f"unknown {what} {_shown(name)}; {hint}")


def _checked(name: str, value: object, folder: Path) -> Any:
    if name not in _FIELDS:
        raise _unknown("setting", name, [*_FIELDS, "keys"])
    refusal = InputError(f"{name} must be {_FIELDS[name].metadata['values']}, not {_shown(value)}")
    try:
        checked = msgspec.convert(value, _FIELDS[name].type)
    except msgspec.ValidationError:
        raise refusal from None
    if name == "sticky_shift" and not re.fullmatch(r"[!-/:-@\[-`{-~]?", checked):
        raise refusal
    if name in _BUNDLED and checked not in _BUNDLED[name]:
        if not checked or not checked.replace("\u3000", " ").isprintable():
            raise refusal
        return str(folder / os.path.expanduser(checked))  # noqa: PTH111, as Path's raises for an unknown user
    return checked


def _checked_keys(stated: object) -> dict[str, tuple[str, ...]]:
    if not isinstance(stated, dict):
        raise InputError(f"keys must be a table that begins with the line [keys], not {_shown(stated)}")
    chosen = {}
    for action, value in stated.items():
        if action in _FIELDS:
            raise InputError(f"{action} must stand above the line [keys]")
        if action not in DEFAULT_KEYS:
            raise _unknown("action", action, list(DEFAULT_KEYS))
        try:
            chosen[action] = msgspec.convert([value] if isinstance(value, str) else value, tuple[str, ...])
            bindings({action: chosen[action]})
        except msgspec.ValidationError, InputError:
            raise InputError(
                f'keys.{action} must be a key such as "ctrl+j", or a list of keys, not {_shown(value)}'
            ) from None
    bindings(chosen)  # refuses a key that two actions share
    return chosen


def _parse(path: Path) -> Settings:
    try:
        stated = msgspec.toml.decode(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from error
    keys = _checked_keys(stated.pop("keys", {}))
    return Settings(**{name: _checked(name, value, path.parent) for name, value in stated.items()}, keys=keys)


def _files_of(settings: Settings) -> dict[str, str]:
    return {
        name: value for name, names in _BUNDLED.items() if (value := getattr(settings, name)) not in names
    }


def _load_files(settings: Settings) -> None:
    """Read the files that `settings` names now, so that they cannot fail later."""
    for name, path in _files_of(settings).items():
        if not os.path.isfile(path):  # noqa: PTH113, as Path's raises for a name that is too long
            raise InputError(f"{name} must be {_FIELDS[name].metadata['values']}; there is no file {path}")
    _ = settings.table, settings.neighbours


def _stamp(path: str) -> tuple[int, ...] | None:
    try:
        status = os.stat(path)  # noqa: PTH116, as this runs on every key press
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class SettingsFile:
    """The settings at `path`, read again whenever that file, or one that it names, changes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problem: str | None = None  # why the file as it is now is not in force
        self._settings = Settings()
        self._stamps: dict[str, tuple[int, ...] | None] = {str(path): None}

    def _read(self) -> Settings:
        stamp = _stamp(str(self.path))
        self._stamps = {str(self.path): stamp}
        if stamp is None:
            return Settings()
        settings = _parse(self.path)
        self._stamps |= {path: _stamp(path) for path in _files_of(settings).values()}
        _load_files(settings)
        return settings

    def current(self) -> Settings:
        """The last good settings; the same object until they change. Cheap enough for every key press."""
        if any(_stamp(path) != stamp for path, stamp in self._stamps.items()):
            try:
                self._settings, self.problem = self._read(), None
            except FileError as error:  # which names its own file
                self.problem = printable(str(error))
            except SekkaError as error:
                self.problem = printable(f"{self.path}: {error}")
        return self._settings

    def checked(self) -> Settings:
        """The settings as the file states them now. Raises FileError if it has a problem."""
        settings = self.current()
        if self.problem:
            raise FileError(self.problem)
        return settings


def describe(settings: Settings) -> list[str]:
    """Every value in force, with a comment on each: the lines of a settings.toml that gives the same."""
    lines = []
    for name, setting in _FIELDS.items():
        lines += ["", "# {meaning}: {values}.".format_map(setting.metadata)]
        lines += [f"{name} = {_toml(getattr(settings, name))}"]
    lines += ["", "# The keys of each action while you type.", "[keys]"]
    actions = bindings(settings.keys)
    for action in DEFAULT_KEYS:
        lines += [f"{action} = {_toml([key for key in actions if actions[key] == action])}"]
    return lines
