"""The settings, in the form that a session needs on every key."""

import re
from dataclasses import dataclass

from sekka.keys import bindings
from sekka.session.extent import romaji_characters
from sekka.settings import Settings


@dataclass(frozen=True)
class Habits:
    settings: Settings
    actions: dict[str, str]  # by key
    characters: str  # that romaji is made of

    @classmethod
    def of(cls, settings: Settings) -> Habits:
        modal = {"space": "convert", "shift+space": "previous"} if settings.space_converts else {}
        return cls(settings, modal | bindings(settings.keys), romaji_characters(settings.table))

    def shifted(self, text: str) -> str:
        """`text` with the sticky shift applied: ;k is K, and ;; is the key itself."""
        if not (key := self.settings.sticky_shift):
            return text
        return re.sub(f"{re.escape(key)}([a-zA-Z{re.escape(key)}])", lambda found: found[1].upper(), text)
