"""Looking up a character 5-gram model. Compiled, with the types in model.pxd.

A unit is a UTF-16 code unit, after `fold`. A history is the last four units in one integer, the newest in
the low 16 bits, with 0 where there is none. A newline starts and ends each line of text.
"""

from array import array
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sekka import arrays, resources
from sekka.errors import StoreError
from sekka.files import reason
from sekka.language import layout

LINE_START = ord("\n")  # the history at the start of a text

# Copies that are C variables once compiled.
_MULTIPLIER = layout.MULTIPLIER
_COST_STEP = layout.COST_STEP
_BACKOFF_STEP = layout.BACKOFF_STEP
_LEAST_BACKOFF = layout.LEAST_BACKOFF
_ALL_BITS = 0xFFFFFFFFFFFFFFFF


def fold(unit: int) -> int:
    """The unit that the model sees: full-width ASCII as ASCII, any digit as 0, any Latin letter as a."""
    if 0xFF01 <= unit <= 0xFF5E:
        unit -= 0xFEE0
    if 0x30 <= unit <= 0x39:
        return 0x30
    if 0x61 <= unit | 0x20 <= 0x7A:
        return 0x61
    return 0x20 if unit == 0x3000 else unit


def extended(history: int, unit: int) -> int:
    """The history after one more unit."""
    return (history << 16 | unit) & _ALL_BITS


def get_history(text: str) -> int:
    """The history after `text`, which starts a line."""
    history = LINE_START
    for character in text[max(0, len(text) - 4) :]:
        history = extended(history, fold(min(ord(character), 0xFFFF)))
    return history


def get_neighbour_key(preceding_text: str, text: str) -> int:
    """The hash of a word after the last two characters before it, as `PathScorer` computes it."""
    key = get_history(preceding_text) & 0xFFFFFFFF
    for unit in array("H", text.encode("utf-16-le")):
        key = hash_unit(key, unit)
    return key


def hash_unit(state: int, unit: int) -> int:
    """An n-gram's hash, from that of its suffix and its oldest unit."""
    product = (state ^ unit) * _MULTIPLIER & _ALL_BITS
    return product ^ product >> 32


class CharacterModel:
    """A backoff model, read in place from a table that `estimation.build_table` made.

    Raises ValueError if the array is no such table.
    """

    def __init__(self, table: NDArray[np.uint32]) -> None:
        if len(table) <= layout.HEADER_WORDS or table[0] != layout.MAGIC:
            raise ValueError("not a character model of this version")
        entries_at = layout.HEADER_WORDS + int(table[1]) + 1
        starts = table[layout.HEADER_WORDS : entries_at]
        # Compiled lookups do not check their bounds.
        if len(starts) < 2 or int(starts[len(starts) - 1]) != len(table) - entries_at:
            raise ValueError("the character model is cut off")
        self._starts = starts.data
        self._entries = table[entries_at:].data
        self._buckets = int(table[1])
        self._unknown = int(table[2]) * _COST_STEP
        self.matched_length = 0

    def _find(self, state: int) -> int:
        """The backoff and cost bytes of the n-gram with this hash, or -1."""
        bucket = (state >> 32) * self._buckets >> 32
        fingerprint = state & 0xFFFF
        for index in range(self._starts[bucket], min(self._starts[bucket + 1], len(self._entries))):
            entry = self._entries[index]
            if entry >> 16 == fingerprint:
                return entry & 0xFFFF
        return -1

    def cost(self, history: int, unit: int) -> float:
        """-ln P(unit | history). Sets `matched_length` to that of the longest n-gram that was found."""
        # The table holds every suffix of its n-grams, so both walks end at their first miss.
        cost = self._unknown
        matched = self.matched_length = 0
        state = hash_unit(_MULTIPLIER, unit)
        older = history
        while (found := self._find(state)) >= 0:
            cost = (found & 0xFF) * _COST_STEP
            matched += 1
            self.matched_length = matched
            if not older & 0xFFFF:
                return cost
            state = hash_unit(state, older & 0xFFFF)
            older >>= 16
        length = 0
        state = _MULTIPLIER
        while history & 0xFFFF:
            state = hash_unit(state, history & 0xFFFF)
            history >>= 16
            length += 1
            if length >= matched:
                found = self._find(state)
                if found < 0:
                    break
                cost += (found >> 8) * _BACKOFF_STEP + _LEAST_BACKOFF
        return cost


def map_model(path: Path) -> CharacterModel:
    """Verify and map the model that `arrays.save` wrote as "table". Raises OSError or ValueError."""
    return CharacterModel(arrays.load(path)["table"])


@cache
def bundled_model() -> CharacterModel:
    """Raises StoreError if the installed file is missing or damaged."""
    path = resources.DICT / "characters.bin"
    try:
        return map_model(path)
    except (OSError, ValueError) as error:
        raise StoreError(f"{path} is missing or damaged ({reason(error)}); install Sekka again") from error
