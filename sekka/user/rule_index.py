"""In-memory indexes of the user's rules, so that a key press that matches none runs no query."""

from collections.abc import Iterator
from typing import NamedTuple

from sekka.user.database import UserDatabase
from sekka.user.rules import Correction, SpellingRule, get_context, get_min_creation_time, hash_context


class CorrectionMatch(NamedTuple):
    start: int  # in the kana that was searched
    end: int
    correction: Correction


class RuleIndex:
    """For one state of the database."""

    def __init__(self, database: UserDatabase) -> None:
        self._database = database
        self._salt = database.read_salt()
        self._readings, self._context_hashes = database.read_correction_keys()
        self._lengths_by_initial: dict[str, set[int]] = {}
        for reading in self._readings:
            self._lengths_by_initial.setdefault(reading[0], set()).add(len(reading))
        self.has_corrections = bool(self._readings)
        self.spellings_by_initial: dict[str, list[SpellingRule]] = {}  # by that of `source`
        for rule in database.read_rules(SpellingRule):
            self.spellings_by_initial.setdefault(rule.source[0], []).append(rule)

    def find_corrections(self, kana: str) -> Iterator[CorrectionMatch]:
        """The unexpired corrections whose reading occurs in `kana` with its context. They may overlap."""
        for start, initial in enumerate(kana):
            for length in self._lengths_by_initial.get(initial, ()):
                end = start + length
                if end <= len(kana) and (reading := kana[start:end]) in self._readings:
                    context_hash = hash_context(self._salt, get_context(kana, start, end))
                    if context_hash in self._context_hashes:
                        for correction in self._database.read_rules(Correction, reading, context_hash):
                            if correction.created_at >= get_min_creation_time():
                                yield CorrectionMatch(start, end, correction)
