"""The vector arithmetic on tokens: cosines and the context network. Compiled, with encoder.pxd.

The inner loops work on 16-bit integers, so that a C compiler vectorizes them with baseline SSE2 or NEON.
Their bounds are literals, so that it unrolls them: 128 is INPUT_SIZE, and half of VECTOR_SIZE and of
HIDDEN_SIZE. `scripts/semantic/network.py` describes the network.
"""

from typing import Any

import numpy as np

from sekka.arrays import Arrays
from sekka.models.semantic.model import HIDDEN_SIZE, VECTOR_SIZE
from sekka.models.semantic.tokenizer import grow_array

_INPUT_OFFSET, _OUTPUT_OFFSET = 0, HIDDEN_SIZE  # of the two embeddings in a row
_NOT_COMPUTED = 0x7FFF  # as the first component of an embedding
_INITIAL_CAPACITY = 64


class TokenEncoder:
    """Decodes each lexicon entry once, into a row of its cache. Not thread-safe."""

    def __init__(self, arrays: Arrays) -> None:
        self._entry_vector_rows = arrays["entry_vector_rows"].data
        self._entry_word_ids = arrays["entry_word_ids"].data
        self._entry_classes = arrays["entry_classes"].data
        self._packed_vectors = arrays["vectors"].data
        self._word_embeddings = arrays["word_embeddings"].data
        self._class_embeddings = arrays["class_embeddings"].data
        self._projection = arrays["projection"].data
        self._gates = arrays["gates"].data
        self._hidden_bias = arrays["hidden_bias"].data
        self._projection_unit = arrays["projection_unit"].item() * VECTOR_SIZE**0.5
        self._score_unit: float = arrays["score_unit"].item()
        self.clear()

    def clear(self) -> None:
        """Empty the cache. This invalidates every row that `encode_entry` returned."""
        self.rows: dict[int, int] = {}  # by entry
        self._vectors = np.zeros((_INITIAL_CAPACITY, VECTOR_SIZE), np.int16).data
        self._embeddings = np.zeros((_INITIAL_CAPACITY, 2 * HIDDEN_SIZE), np.int16).data
        self._inverse_norms: Any = np.zeros(_INITIAL_CAPACITY).data
        self._entries = np.zeros(_INITIAL_CAPACITY, np.int32).data
        self._hidden = np.zeros(HIDDEN_SIZE, np.int16).data

    def encode_entry(self, entry: int) -> int:
        """Return the cache row that holds the vector of `entry`, and its embeddings once they are needed."""
        cached_row = self.rows.get(entry)
        if cached_row is not None:
            return cached_row
        row = len(self.rows)
        if row == len(self._inverse_norms):
            self._vectors = grow_array(np.asarray(self._vectors), row).data
            self._embeddings = grow_array(np.asarray(self._embeddings), row).data
            self._inverse_norms = grow_array(np.asarray(self._inverse_norms), row).data
            self._entries = grow_array(np.asarray(self._entries), row).data
        self._unpack_vector(self._entry_vector_rows[entry], row)
        self._entries[row] = entry
        self._embeddings[row, _INPUT_OFFSET] = self._embeddings[row, _OUTPUT_OFFSET] = _NOT_COMPUTED
        self.rows[entry] = row
        return row

    def _unpack_vector(self, vector_row: int, row: int) -> None:
        for index in range(128):
            packed = self._packed_vectors[vector_row, index]
            self._vectors[row, index] = 2 * (packed & 15) - 15
            self._vectors[row, 128 + index] = 2 * (packed >> 4) - 15
        self._inverse_norms[row] = self._compute_dot_product(row, row) ** -0.5 if vector_row else 0.0

    def _compute_embedding(self, row: int, offset: int) -> None:
        """Copy a frequent word's stored embedding, or project a rare word's vector."""
        word_id = self._entry_word_ids[self._entries[row]]
        if word_id:
            for index in range(256):
                self._embeddings[row, offset + index] = self._word_embeddings[word_id, offset + index]
            return
        pos_class = self._entry_classes[self._entries[row]]
        scale = self._projection_unit * self._inverse_norms[row]
        for output in range(offset, offset + 256):
            total = 0
            for index in range(128):
                total += self._projection[output, index] * self._vectors[row, index]
            level = int(
                total * scale + self._class_embeddings[pos_class, output] + 128.5
            )  # rounded, plus 128
            self._embeddings[row, output] = min(max(level - 128, -127), 127)

    def _compute_dot_product(self, row: int, other_row: int) -> int:
        total = 0
        for index in range(128):
            total += self._vectors[row, index] * self._vectors[other_row, index]
            total += self._vectors[row, 128 + index] * self._vectors[other_row, 128 + index]
        return total

    def compute_cosine(self, row: int, other_row: int) -> float:
        scale: float = self._inverse_norms[row] * self._inverse_norms[other_row]
        return self._compute_dot_product(row, other_row) * scale

    def reset_context(self) -> None:
        for index in range(256):
            self._hidden[index] = self._hidden_bias[index]

    def add_context(self, slot: int, gate_class: int, row: int) -> None:
        """Add the token in `row` to the hidden layer, through the gate of `slot` and `gate_class`."""
        if self._embeddings[row, _INPUT_OFFSET] == _NOT_COMPUTED:
            self._compute_embedding(row, _INPUT_OFFSET)
        for half in range(0, 256, 128):
            for index in range(128):
                product = self._gates[slot, gate_class, half + index] * self._embeddings[row, half + index]
                self._hidden[half + index] += product >> 3  # GATE_SHIFT

    def score_target(self, row: int) -> float:
        """Return the pointwise mutual information of the token in `row` and the context, in nats."""
        if self._embeddings[row, _OUTPUT_OFFSET] == _NOT_COMPUTED:
            self._compute_embedding(row, _OUTPUT_OFFSET)
        total = 0
        for half in range(0, 256, 128):
            for index in range(128):
                activation = max(self._hidden[half + index], 0)
                total += activation * self._embeddings[row, 256 + half + index]
        return total * self._score_unit
