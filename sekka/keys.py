"""The names of keys and of a session's actions, and which key does what."""

from collections.abc import Mapping, Sequence

from sekka.errors import InputError

DEFAULT_KEYS: Mapping[str, tuple[str, ...]] = {
    "convert": ("ctrl+j", "henkan"),
    "next": ("down",),
    "previous": ("ctrl+p", "up"),
    "next_page": ("pagedown",),
    "previous_page": ("pageup",),
    "accept": ("return",),
    "cancel": ("ctrl+g",),
    "revert": ("escape",),
    "backspace": ("backspace",),
    "next_segment": ("right",),
    "previous_segment": ("left",),
    "lengthen": ("shift+right",),
    "shorten": ("shift+left",),
    "hiragana": ("ctrl+u", "f6", "muhenkan"),
    "katakana": ("ctrl+k", "f7"),
    "complete": ("alt+j",),
    "next_completion": ("tab",),
    "register": ("ctrl+r",),
    "forget": ("ctrl+delete", "ctrl+alt+d"),
    "hide": ("shift+delete", "ctrl+alt+h"),
    "reconvert": ("ctrl+alt+j",),
    "undo_commit": ("ctrl+backspace",),
    "toggle_direct": ("zenkaku_hankaku", "ctrl+alt+space"),
    "leave_direct": ("hiragana_katakana",),
}
MODIFIERS = ("ctrl", "alt", "super", "shift")
_NAMES = frozenset(
    {"space", "return", "tab", "backspace", "delete", "escape", "insert"}
    | {"left", "right", "up", "down", "home", "end", "pageup", "pagedown"}
    | {"henkan", "muhenkan", "zenkaku_hankaku", "hiragana_katakana", "eisu"}
    | {f"f{number}" for number in range(1, 25)}
)
_ALIASES = {" ": "space", "\n": "return", "\r": "return", "\t": "tab", "enter": "return", "esc": "escape"}
_LONGEST_KEY = 64


def canonical_key(key: str) -> str:
    """A key in its one spelling: `Shift+Ctrl+J` is `ctrl+shift+j`, and `shift+a` is `A`.

    Any name is let through, since a keyboard has more keys than a session has uses for.
    """
    if not 0 < len(key) <= _LONGEST_KEY:
        raise InputError(f"a key is one character, or a name of at most {_LONGEST_KEY}")
    if len(key) == 1:
        return _ALIASES.get(key, key)
    *held, _ = key[:-1].lower().split("+")  # the last character may itself be a plus
    name = key.split("+", len(held))[-1].lower()
    name = _ALIASES.get(name, name)
    if held == ["shift"] and len(name) == 1 and name.isascii():
        return name.upper()
    if not set(held).issubset(MODIFIERS):
        return key.lower()
    return "+".join([*(modifier for modifier in MODIFIERS if modifier in held), name])


def _bindable(action: str, key: str) -> str:
    canonical = name = canonical_key(key)
    for modifier in MODIFIERS:
        name = name.removeprefix(modifier + "+")
    if name not in _NAMES and not (len(name) == 1 and name.isprintable()):
        raise InputError(f"{action}: there is no key called {key!r}")
    return canonical


def bindings(chosen: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Each key's action. `chosen` gives some actions other keys, which leave the actions that had them.

    Raises InputError for an unknown action or key, and for a key that is chosen twice.
    """
    actions: dict[str, str] = {}
    for action, keys in chosen.items():
        if action not in DEFAULT_KEYS:
            raise InputError(f"there is no action called {action[:40]!r}")
        for key in keys:
            if (other := actions.setdefault(_bindable(action, key), action)) != action:
                raise InputError(f"{key!r} is given to both {other} and {action}")
    return {
        key: action for action, keys in DEFAULT_KEYS.items() if action not in chosen for key in keys
    } | actions
