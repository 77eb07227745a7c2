"""Turns sentences into the network's training examples: a target token, and the tokens in its slots."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from sekka.arrays import Array, Arrays
from sekka.models.semantic import model
from sekka.models.semantic.tokenizer import UNKNOWN_ENTRY, Tokenizer

_MASKED_SHARE = 0.02  # of content words are replaced by the unknown word, so that it matches any of them


@dataclass(frozen=True)
class Examples:
    """One row for each target. An empty slot has entry -1."""

    targets: Array
    slot_entries: Array
    gate_classes: Array  # the class of the token after the slot's, or its own for the last token


class TokenStream:
    """Tokenized sentences, each preceded by a full stop."""

    def __init__(self, lexicon: Arrays, sentences: Iterable[str], random: np.random.Generator) -> None:
        tokenizer = Tokenizer(lexicon)
        self.tokens = np.concatenate(
            [tokenizer.tokenize_text("。" + text.rstrip("。")) for text in sentences]
        )
        kinds = lexicon["class_kinds"][lexicon["entry_classes"][self.tokens]]
        is_masked = (kinds == model.CONTENT_WORD) & (random.random(len(kinds)) < _MASKED_SHARE)
        self.tokens[is_masked] = UNKNOWN_ENTRY
        self._classes = lexicon["entry_classes"][self.tokens]
        positions = np.arange(len(kinds), dtype=np.int32)
        self._sentence_starts = np.maximum.accumulate(positions * (kinds == model.SENTENCE_END))
        is_content = (kinds >= model.LIGHT_WORD) & (lexicon["entry_vector_rows"][self.tokens] > 0)
        self._content_positions = np.append(np.int32(-1), positions[is_content])
        self._content_counts = np.cumsum(is_content, dtype=np.int32)

    def sample_examples(self, count: int, random: np.random.Generator) -> Examples:
        targets = random.integers(model.TOKEN_SLOT_COUNT, len(self.tokens), count)[:, None]
        content_indexes = self._content_counts[targets - 3] - np.arange(model.CONTENT_SLOT_COUNT)
        positions = np.hstack(
            [
                targets - 1 - np.arange(model.TOKEN_SLOT_COUNT),
                self._content_positions[content_indexes.clip(0)],
            ]
        )
        return Examples(
            self.tokens[targets[:, 0]],
            np.where(positions >= self._sentence_starts[targets - 1], self.tokens[positions], -1),
            self._classes[np.minimum(positions + 1, targets - 1)],
        )
