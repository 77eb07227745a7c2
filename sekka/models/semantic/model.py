"""The arrays of dict/semantic.bin, which `scripts/semantic` builds.

| Arrays | Content |
|---|---|
| bucket_starts, length_masks, entry_fingerprints | a hash table from a surface to its lexicon entries |
| entry_classes, entry_costs, entry_log_ranks | an entry's class, its unigram cost, and its lemma's rank |
| entry_vector_rows, entry_word_ids | its rows in `vectors` and `word_embeddings`, or 0 for none |
| class_kinds, transition_costs | each class's kind, and minus the PMI of [right class, left class] |
| vectors | two components a byte: i in the low nibble, i + INPUT_SIZE in the high one |
| word_embeddings | a frequent word's input and output embeddings |
| projection, projection_unit, class_embeddings | compute the embeddings of any other word |
| gates, hidden_bias, score_unit | the network's hidden layer, and nats per unit of its score |
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sekka import arrays, resources
from sekka.errors import StoreError
from sekka.files import reason

FORMAT_VERSION = 1
VECTOR_SIZE = 256  # 4-bit components of a word vector
INPUT_SIZE = 128  # the first of them, which the network reads
HIDDEN_SIZE = 256
TOKEN_SLOT_COUNT = 3  # the network sees this many previous tokens,
CONTENT_SLOT_COUNT = 3  # and this many content words before the last two tokens
GATE_SHIFT = 3  # bits dropped from the product of a gate and an embedding, so that the sum fits 16 bits
COST_UNIT = 1 / 8  # of entry_costs and transition_costs, in nats
LOG_RANK_UNIT = 1 / 16  # of entry_log_ranks

# The values of class_kinds. A light word is an auxiliary-like verb or adjective, an adverb or an affix.
SENTENCE_END, FUNCTION_WORD, LIGHT_WORD, CONTENT_WORD = range(4)


@dataclass(frozen=True)
class SemanticModel:
    """Read-only, and shared between sessions."""

    arrays: arrays.Arrays


def map_semantic_model(path: Path) -> SemanticModel:
    """Memory-map the model at `path`. Raises StoreError if it is missing, damaged or of another version."""
    try:
        loaded = arrays.load(path)
        version = loaded["format_version"].item() if "format_version" in loaded else None
        if version != FORMAT_VERSION:
            raise ValueError(f"format version is {version}, expected {FORMAT_VERSION}")
    except (OSError, ValueError) as error:
        raise StoreError(f"{path} is missing or damaged ({reason(error)}); install Sekka again") from error
    return SemanticModel(loaded)


@cache
def load_semantic_model() -> SemanticModel:
    """Return the bundled model. Raises StoreError if it is missing or damaged."""
    return map_semantic_model(resources.DICT / "semantic.bin")
