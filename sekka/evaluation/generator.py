"""Cases with simulated slips, on words drawn from the dictionary by frequency."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from sekka.api import Sekka
from sekka.errors import InputError
from sekka.evaluation.cases import Case
from sekka.evaluation.typos import SLIPS, Typist
from sekka.lexicon.bundled import Bundled
from sekka.lexicon.entry import ABSENT, INFLECTED, PLAIN, STEP
from sekka.text import romaji
from sekka.text.kana import is_hiragana
from sekka.text.okurigana import OKURI_MARK
from sekka.text.symbols import to_reading, to_symbols

KINDS = ("clean", *SLIPS, "shift")
DEFAULT_COUNT = 2000

_OKURIGANA_SHARE = 0.2
_CLEAN_SHARE = 0.2
_TWO_SLIP_SHARE = 0.25
_TRIES = 10_000  # words, for one case
_SHORTEST_KEY = (1, 5, 8)  # by the number of slips


def chosen_kinds(kinds: Sequence[str], known: Sequence[str], count: int) -> list[str]:
    """In the order of `known`. Raises InputError for an unknown kind, or a count below 1."""
    if count < 1:
        raise InputError("the count must be 1 or more")
    if not kinds or set(kinds) - set(known):
        raise InputError(f"the kinds are {', '.join(known)}")
    return [kind for kind in known if kind in kinds]


class GeneratedCases:
    """`count` cases, the same for the same settings, seed and kinds. They are made as they are read."""

    def __init__(
        self, sekka: Sekka, count: int = DEFAULT_COUNT, seed: int = 0, kinds: Sequence[str] = KINDS
    ) -> None:
        self._kinds = chosen_kinds(kinds, KINDS, count)
        self.count, self.seed = count, seed
        self._typist = Typist(sekka.settings.table, sekka.settings.neighbours)
        self._lexicon = lexicon = Bundled(sekka.store.bundled_arrays).skk
        costs, entry_kinds = np.asarray(lexicon.alones), np.asarray(lexicon.kinds)
        shares = np.exp(-STEP * costs) * (costs != ABSENT)
        self._cumulative = {kind: (shares * (entry_kinds == kind)).cumsum() for kind in (PLAIN, INFLECTED)}

    def __len__(self) -> int:
        return self.count

    def _word(self, random: Random, okurigana: bool, shortest: int) -> tuple[str, str]:
        """A marked reading and a word of it."""
        cumulative = self._cumulative[INFLECTED if okurigana else PLAIN]
        while True:
            entry = self._lexicon.entry(
                int(cumulative.searchsorted(random.random() * cumulative[-1], "right"))
            )
            reading = entry.reading
            # Hiragana needs no converting.
            if is_hiragana(reading) and entry.text != reading and len(romaji.to_key(reading)) >= shortest:
                ending = to_reading(to_symbols(reading)[entry.mask.bit_length() :]) if okurigana else ""
                if bool(ending) == okurigana:
                    return reading.removesuffix(ending) + OKURI_MARK * okurigana + ending, entry.text

    def _case(self, random: Random) -> Case:
        slips = [kind for kind in self._kinds if kind != "clean"]
        is_clean = not slips or ("clean" in self._kinds and random.random() < _CLEAN_SHARE)
        kinds = [] if is_clean else [random.choice(slips)]
        okurigana = kinds == ["shift"] or random.random() < _OKURIGANA_SHARE
        if kinds and not okurigana and random.random() < _TWO_SLIP_SHARE:
            kinds.append(random.choice([kind for kind in slips if kind != "shift"]))
        for _ in range(_TRIES):
            reading, word = self._word(random, okurigana, _SHORTEST_KEY[len(kinds)])
            if typed := self._typist.type(reading, kinds, random):
                kind = "okuri-" * okurigana + ("+".join(kinds) or "clean")
                return Case(typed, word, reading.replace(OKURI_MARK, ""), kind)
        raise InputError("the romaji table cannot type the dictionary's words")

    def __iter__(self) -> Iterator[Case]:
        # A generator for each case, so that another romaji table gets nearly the same words.
        return (self._case(Random(f"{self.seed} {number}")) for number in range(self.count))
