"""One row of the user dictionary: all that is known of one word under one headword."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from sekka.errors import InputError
from sekka.formats.entries import MAX_WORD_LENGTH, is_okuri_ari, keys_of
from sekka.models.weights import load_weights
from sekka.text.kana import is_hiragana
from sekka.text.plain import check_text

MAX_READING_LENGTH = 100  # also of okurigana
FULL_STRENGTH = 0.5  # a choice holds in full until it has faded to this
_MOST_ENDINGS = 8
_MOST_NEIGHBOURS = 8

Neighbour = tuple[str, str]  # the two characters before a word, and that word


class Row(NamedTuple):
    stem: str  # the headword's key, without its okuri letter
    headword: str
    word: str
    annotation: str = ""
    endings: str = ""  # as stored; read `okurigana`
    registered: bool = False
    strength: float = 0.0  # the sum of its choices, faded up to `chosen_at`
    chosen_at: float = 0.0  # Unix time
    clock: int = 0  # of its last change
    added: int = 0  # the clock of its first change
    preferred: int = 0  # the clock when it was last registered, or chosen over another word; else 0
    hidden: bool = False
    part_of_speech: str = ""
    left_class: int = 0  # of the form with the latest okurigana; 0 if unknown
    right_class: int = 0
    classes_version: str = ""  # of the bundled data that the classes belong to
    pairs: str = ""  # as stored; read `neighbours`

    @property
    def okurigana(self) -> list[str]:
        """The endings that it was used with, latest first. Format 1 let in endings of any length."""
        return [ending for ending in self.endings.split() if len(ending) <= MAX_READING_LENGTH]

    @property
    def neighbours(self) -> list[Neighbour]:
        """The places where it met other words when it was chosen, latest first."""
        return [(before, text) for before, text in json.loads(self.pairs)] if self.pairs else []

    @property
    def is_own(self) -> bool:
        """Whether it was registered or chosen, and not merely hidden."""
        return bool(self.registered) or self.strength > 0

    @property
    def is_within_limits(self) -> bool:
        """If not, it can be listed, exported and forgotten, but no index can hold it."""
        longest_text = max(len(self.word), len(self.annotation))
        return len(self.headword) <= MAX_READING_LENGTH + 1 and longest_text <= MAX_WORD_LENGTH

    def strength_at(self, now: float) -> float:
        days = max(0.0, now - self.chosen_at) / 86_400
        return self.strength * float(0.5 ** (days / load_weights().user.half_life_days))

    def with_endings(self, endings: Iterable[str]) -> Row:
        """The row with these as its latest endings."""
        fitting = [ending for ending in endings if len(ending) <= MAX_READING_LENGTH]
        return self._replace(endings=" ".join([*dict.fromkeys(fitting + self.okurigana)][:_MOST_ENDINGS]))

    def with_neighbours(self, neighbours: Iterable[Neighbour]) -> Row:
        """The row with the first few of these in place of its own."""
        kept = [*dict.fromkeys(neighbours)][:_MOST_NEIGHBOURS]
        return self._replace(pairs=json.dumps(kept, ensure_ascii=False) if kept else "")


def stem_keys(headwords: list[str]) -> list[str]:
    keys = keys_of(headwords)
    return [
        key[:-1] if is_okuri_ari(headword) else key for key, headword in zip(keys, headwords, strict=True)
    ]


def check_entry(reading: str, word: str) -> None:
    """Raise InputError unless an SKK file can hold this pair."""
    check_text(reading, "the reading", MAX_READING_LENGTH)
    check_text(word, "the word", MAX_WORD_LENGTH)
    if not reading or not word.strip(" "):
        raise InputError("neither the reading nor the word may be empty")
    if reading.split() != [reading] or reading.startswith(";"):
        raise InputError("a reading cannot hold a space or start with a semicolon")


def check_okurigana(ending: str) -> None:
    if not is_hiragana(check_text(ending, "the okurigana", MAX_READING_LENGTH)):
        raise InputError("okurigana must be kana, and must follow a stem in kana")
