"""A class-bigram Viterbi tokenizer over a hashed lexicon of surfaces. Compiled, with tokenizer.pxd.

A token is the index of a lexicon entry. Surfaces are hashed from their last character backwards, so the
entries that end at one position share their hash computation.
"""

from typing import Any

import numpy as np

from sekka.arrays import Array, Arrays

UNKNOWN_ENTRY, NUMBER_ENTRY = 0, 1  # reserved entries, which are in no hash bucket
RESERVED_ENTRY_COUNT = 2
MAX_SURFACE_LENGTH = 12
LENGTH_MASK_BITS = 17
KATAKANA_COST = 12  # for each character of an unknown katakana word, in the unit of entry_costs

# Copies that are C variables once compiled.
_UNKNOWN_ENTRY, _NUMBER_ENTRY = UNKNOWN_ENTRY, NUMBER_ENTRY
_MAX_SURFACE_LENGTH, _LENGTH_MASK_BITS = MAX_SURFACE_LENGTH, LENGTH_MASK_BITS
_KATAKANA_COST = KATAKANA_COST
_MULTIPLIER = 0x9E3779B97F4A7C15
_UINT32_MASK, _UINT64_MASK = (1 << 32) - 1, 0xFFFFFFFFFFFFFFFF
_OTHER, _DIGIT, _LATIN, _KATAKANA = range(4)
_MAX_COLUMN_SIZE = 32  # the lexicon has at most four entries for a surface, and few suffixes are surfaces
_NODE = np.dtype([(name, "i4") for name in ("entry", "pos_class", "cost", "previous")])


def normalize_character(code: int) -> int:
    """Map full-width ASCII to ASCII, and a newline to the full stop 。."""
    if 0xFF01 <= code <= 0xFF5E:
        return code - 0xFEE0
    return 0x3002 if code == 0x0A else code


def extend_hash(state: int, code: int) -> int:
    """Return the hash of a surface, given that of its suffix (0 if empty) and its first character."""
    product = ((state ^ code) + 1 & _UINT64_MASK) * _MULTIPLIER & _UINT64_MASK
    return product ^ product >> 32


def _get_script(code: int) -> int:
    if 0x30A1 <= code <= 0x30FA or code == 0x30FC:
        return _KATAKANA
    if 0x30 <= code <= 0x39:
        return _DIGIT
    return _LATIN if 0x61 <= code | 0x20 <= 0x7A else _OTHER


def grow_array(array: Array, minimum_length: int) -> Array:
    """Return a zero-padded copy of `array` with twice `minimum_length` rows."""
    grown = np.zeros((2 * minimum_length, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown


class Tokenizer:
    """Appends tokens to `tokens`, whose first `token_count` items are valid. Not thread-safe."""

    def __init__(self, arrays: Arrays) -> None:
        self._bucket_starts = arrays["bucket_starts"].data
        self._bucket_count = len(arrays["bucket_starts"]) - 1
        self._length_masks = arrays["length_masks"].data
        self._fingerprints = arrays["entry_fingerprints"].data
        self._entry_classes = arrays["entry_classes"].data
        self._entry_costs = arrays["entry_costs"].data
        self._transition_costs = arrays["transition_costs"].data
        self.clear()

    def clear(self) -> None:
        """Drop the tokens, and the buffers that hold the last text."""
        self.tokens = np.zeros(64, np.int32).data
        self.token_count = 0
        self._allocate_lattice(64)

    def _allocate_lattice(self, length: int) -> None:
        self._codes = np.zeros(length + 1, np.int32).data
        self._column_starts = np.zeros(length + 2, np.int32).data
        self._nodes: Any = np.zeros(length * _MAX_COLUMN_SIZE + 1, _NODE).view(np.recarray)

    def _reserve_tokens(self, count: int) -> None:
        if count > len(self.tokens):
            self.tokens = grow_array(np.asarray(self.tokens), count).data

    def append_token(self, entry: int) -> None:
        self._reserve_tokens(self.token_count + 1)
        self.tokens[self.token_count] = entry
        self.token_count += 1

    def append_text(self, text: str) -> None:
        """Append the lowest-cost tokenization of `text`, conditioned on the class of the last token."""
        length = len(text)
        if length >= len(self._codes):
            self._allocate_lattice(2 * length)
        for index in range(length):
            self._codes[index] = normalize_character(ord(text[index]))
        self._codes[length] = 0
        last_entry = self.tokens[self.token_count - 1] if self.token_count else _UNKNOWN_ENTRY
        self._nodes[0].pos_class = self._entry_classes[last_entry]
        self._nodes[0].cost = 0
        self._column_starts[0] = 0
        self._column_starts[1] = 1
        run_start = 0
        for end in range(1, length + 1):
            self._column_starts[end + 1] = self._column_starts[end]
            # Out-of-vocabulary tokens: a whole run of digits, Latin or katakana, else one character.
            script = _get_script(self._codes[end - 1])
            if script == _OTHER or script != _get_script(self._codes[end]):
                entry = _NUMBER_ENTRY if script == _DIGIT else _UNKNOWN_ENTRY
                length_cost = _KATAKANA_COST * (end - run_start) if script == _KATAKANA else 0
                self._add_node(entry, run_start, end, length_cost)
                run_start = end
            self._add_lexicon_nodes(end)
        self._append_best_path(length)

    def _add_lexicon_nodes(self, end: int) -> None:
        state = 0
        length_mask = 0b110  # the hash of the last two characters then selects the possible lengths
        for length in range(1, min(end, _MAX_SURFACE_LENGTH) + 1):
            state = extend_hash(state, self._codes[end - length])
            if length == 2:
                length_mask = self._length_masks[state >> 64 - _LENGTH_MASK_BITS]
            if not length_mask >> length:
                return
            if length_mask >> length & 1:
                bucket = (state >> 32) * self._bucket_count >> 32
                for entry in range(self._bucket_starts[bucket], self._bucket_starts[bucket + 1]):
                    if self._fingerprints[entry] == state & _UINT32_MASK:
                        self._add_node(entry, end - length, end, 0)

    def _add_node(self, entry: int, start: int, end: int, length_cost: int) -> None:
        """Add `entry` to column `end`, after its best predecessor in column `start`, if that has a node."""
        node = self._column_starts[end + 1]
        if node - self._column_starts[end] == _MAX_COLUMN_SIZE:
            return
        pos_class = self._entry_classes[entry]
        best_node = -1
        best_cost = 0x7FFFFFFF
        for previous in range(self._column_starts[start], self._column_starts[start + 1]):
            cost = self._nodes[previous].cost
            cost += self._transition_costs[pos_class, self._nodes[previous].pos_class]
            if cost < best_cost:
                best_node = previous
                best_cost = cost
        if best_node >= 0:
            self._nodes[node].entry = entry
            self._nodes[node].pos_class = pos_class
            self._nodes[node].cost = best_cost + self._entry_costs[entry] + length_cost
            self._nodes[node].previous = best_node
            self._column_starts[end + 1] = node + 1

    def _append_best_path(self, length: int) -> None:
        best_node = self._column_starts[length]
        for node in range(best_node + 1, self._column_starts[length + 1]):
            if self._nodes[node].cost < self._nodes[best_node].cost:
                best_node = node
        count = self.token_count
        node = best_node
        while node:
            count += 1
            node = self._nodes[node].previous
        self._reserve_tokens(count)
        self.token_count = count
        node = best_node
        while node:
            count -= 1
            self.tokens[count] = self._nodes[node].entry
            node = self._nodes[node].previous

    def tokenize_text(self, text: str, previous_entry: int = UNKNOWN_ENTRY) -> Array:
        """Return the tokens of `text` when it follows `previous_entry`. Overwrites `tokens`."""
        self.token_count = 0
        self.append_token(previous_entry)
        self.append_text(text)
        return np.fromiter([self.tokens[index] for index in range(1, self.token_count)], np.int32)
