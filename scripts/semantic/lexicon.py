"""Builds the tokenizer's lexicon and class bigram, and assigns each entry its vector."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import reduce
from itertools import islice

import numpy as np

from scripts.semantic.analysis import NUMBER_WORD, UNKNOWN_WORD, Analysis, PartOfSpeech, Word
from scripts.semantic.vectors import VectorKey, WordVectors, join_vectors, quantize_vectors
from sekka.arrays import Array
from sekka.models.semantic import model
from sekka.models.semantic.tokenizer import (
    LENGTH_MASK_BITS,
    MAX_SURFACE_LENGTH,
    RESERVED_ENTRY_COUNT,
    extend_hash,
)

_ENTRY_COUNT = 230_000
_VECTOR_COUNT = 56_000
_MAX_HOMOGRAPH_COUNT = 4
_ENTRIES_PER_BUCKET = 3
_LEXICALIZED_CLASS_COUNT = 90  # the most frequent function words have a class each
_MIN_CLASS_COUNT = 40  # a part of speech with fewer tokens in the corpus is dropped
_MAX_PRIOR_COUNT = 0.7
_UNKNOWN_COST, _NUMBER_COST = 20.0, 5.0
_UNRANKED = 200_000
_HAS_KANJI = re.compile("[㐀-鿿]").search
_IS_SHORT_KANA = re.compile("[ぁ-ヿ]{1,2}").fullmatch

WordClass = PartOfSpeech | Word


def _get_kind(word_class: WordClass) -> int:
    if isinstance(word_class, Word) and word_class.surface == "。":
        return model.SENTENCE_END
    pos = word_class.pos if isinstance(word_class, Word) else word_class
    if pos.category in ("名詞", "動詞", "形容詞", "形状詞") and pos.subcategory not in ("数詞", "助動詞語幹"):
        return model.LIGHT_WORD if pos.subcategory == "非自立可能" else model.CONTENT_WORD
    return model.LIGHT_WORD if pos.category in ("副詞", "接頭辞", "接尾辞") else model.FUNCTION_WORD


class _VectorIndex:
    """Finds a word's frequency rank and its rows in the two sets of vectors."""

    def __init__(
        self, words: Iterable[Word], chive: WordVectors, neighbors: WordVectors, wikipedia: WordVectors
    ) -> None:
        self._chive, self._neighbors = chive, neighbors
        self._chive_ranks = {lemma: rank for rank, lemma in enumerate(neighbors.rows)}
        self._chive_lemmas = {row: lemma for lemma, row in chive.rows.items()}
        # Wikipedia's vectors are keyed by surface, so they distinguish 撮る from 取る; chiVe's do not.
        rows = defaultdict(set)
        for word in words:
            if word.surface in wikipedia.rows and word.pos.form != "classical":
                rows[word.dictionary_form].add(wikipedia.rows[word.surface])
        self._wikipedia_rows = {form: tuple(sorted(found)) for form, found in rows.items()}

    def _get_wikipedia_rows(self, word: Word) -> tuple[int, ...]:
        own_rows = self._wikipedia_rows.get(word.dictionary_form, ())
        lemma_rows = self._wikipedia_rows.get(word.lemma, ())
        return (own_rows or lemma_rows) if _HAS_KANJI(word.surface) else (lemma_rows or own_rows)

    def get_rank(self, word: Word) -> int | None:
        if word.lemma in self._chive_ranks:
            return self._chive_ranks[word.lemma]
        return min(self._get_wikipedia_rows(word), default=None)

    def list_keys(self, word: Word) -> list[VectorKey]:
        """Return the vectors that can represent `word`, best first."""
        keys = []
        chive_row = self._chive.rows.get(word.lemma)
        neighbor_row = self._neighbors.rows.get(word.lemma) if chive_row is None else None
        wikipedia_rows = self._get_wikipedia_rows(word)
        if chive_row is not None:
            keys.append(VectorKey(chive_row, False, wikipedia_rows))
        elif wikipedia_rows:
            keys.append(VectorKey(neighbor_row, neighbor_row is not None, wikipedia_rows))
        if (row := self._neighbors.rows.get(word.lemma, chive_row)) is not None:
            keys.append(VectorKey(row, False, self._wikipedia_rows.get(self._chive_lemmas.get(row, ""), ())))
        return keys


def _estimate_counts(analysis: Analysis, index: _VectorIndex) -> dict[Word, float]:
    """Return the entries to keep with their smoothed counts, most frequent first.

    A word that the corpus lacks gets a fractional count from its lemma's rank, its form and its spelling.
    """
    pos_counts: Counter[PartOfSpeech] = Counter()
    category_counts: Counter[tuple[str, ...]] = Counter()
    for word, count in analysis.word_counts.items():
        pos_counts[word.pos] += count
        category_counts[word.pos[:3]] += count
    token_count = analysis.word_counts.total()
    counts = {}
    for word in analysis.words:
        if pos_counts[word.pos] < _MIN_CLASS_COUNT or len(word.surface) > MAX_SURFACE_LENGTH:
            continue
        rank = index.get_rank(word)
        prior = 0.0 if rank is None else min(0.05 * token_count / (rank + 10) ** 1.1, 30)
        prior *= pos_counts[word.pos] / category_counts[word.pos[:3]]
        if word.dictionary_form != word.lemma:
            prior *= 0.002 if _IS_SHORT_KANA(word.surface) else 0.1
        if word.pos.subcategory == "固有名詞" or word.pos.category == "記号":
            prior *= 0.3
        if prior or word in analysis.word_counts:
            counts[word] = analysis.word_counts[word] + prior * _MAX_PRIOR_COUNT / (prior + _MAX_PRIOR_COUNT)
    homographs: dict[str, list[Word]] = defaultdict(list)
    kept = {}
    for word in sorted(counts, key=lambda word: -counts[word]):
        others = homographs[word.surface]
        # An entry never beats a more frequent one of the same surface and part of speech.
        is_dominated = any(other.pos == word.pos or counts[other] > 300 * counts[word] for other in others)
        if len(others) < _MAX_HOMOGRAPH_COUNT and not is_dominated:
            others.append(word)
            kept[word] = counts[word]
    return dict(islice(kept.items(), _ENTRY_COUNT))


def _assign_classes(words: list[Word]) -> dict[Word, WordClass]:
    function_words = (word for word in words if _get_kind(word.pos) != model.CONTENT_WORD)
    lexicalized = set(islice(function_words, _LEXICALIZED_CLASS_COUNT))
    return {word: word if word in lexicalized else word.pos for word in words}


def _estimate_transition_costs(analysis: Analysis, class_indexes: dict[Word, int]) -> Array:
    """Return minus the pointwise mutual information of two classes, indexed by the right one first."""
    class_count = max(class_indexes.values()) + 1
    pos_indexes = {word.pos: index for word, index in class_indexes.items()}
    counts = np.zeros((class_count, class_count))
    for pair, count in analysis.bigram_counts.items():
        left, right = (class_indexes.get(word, pos_indexes.get(word.pos, 0)) for word in pair)
        counts[right, left] += count
    expected = np.outer(counts.sum(1), counts.sum(0)) / counts.sum()
    costs: Array = np.log((expected + 0.3) / (counts + 0.3))
    return costs


def _assign_vector_rows(words: list[Word], index: _VectorIndex) -> tuple[list[VectorKey], list[int]]:
    """Return the keys of rows 1 and up, and each word's row. Row 0 means that it has no vector."""
    candidates = [index.list_keys(word) for word in words]
    rows: dict[VectorKey, int] = {}
    for keys in candidates:
        if keys and len(rows) < _VECTOR_COUNT:
            rows.setdefault(keys[0], len(rows) + 1)
    return list(rows), [next((rows[key] for key in keys if key in rows), 0) for keys in candidates]


def _hash_surface(surface: str) -> int:
    return reduce(extend_hash, map(ord, reversed(surface)), 0)


def build_hash_table(surfaces: list[str]) -> tuple[dict[str, Array], Array]:
    """Return the arrays that locate `surfaces`, and the order in which their entries must be stored.

    The order indexes the reserved entries followed by `surfaces`.
    """
    hashes = np.array([_hash_surface(surface) for surface in surfaces], np.uint64)
    bucket_count = len(surfaces) // _ENTRIES_PER_BUCKET + 1
    buckets = (hashes >> 32) * bucket_count >> 32
    order = np.argsort(buckets, kind="stable")
    length_masks = np.zeros(1 << LENGTH_MASK_BITS, np.uint16)
    for surface in surfaces:
        if len(surface) > 1:
            length_masks[_hash_surface(surface[-2:]) >> 64 - LENGTH_MASK_BITS] |= 1 << len(surface)
    starts = np.searchsorted(buckets[order], np.arange(bucket_count + 1, dtype=np.uint64))
    table: dict[str, Array] = {
        "bucket_starts": (starts + RESERVED_ENTRY_COUNT).astype(np.uint32),
        "length_masks": length_masks,
        "entry_fingerprints": np.pad(hashes[order].astype(np.uint32), (RESERVED_ENTRY_COUNT, 0)),
    }
    return table, np.append(np.arange(RESERVED_ENTRY_COUNT), order + RESERVED_ENTRY_COUNT)


def build_lexicon(
    analysis: Analysis, chive: WordVectors, neighbors: WordVectors, wikipedia: WordVectors
) -> tuple[dict[str, Array], list[Word]]:
    """Return the model's arrays other than the network's, and the word of each entry.

    `neighbors` lists all of chiVe's words by frequency, and maps a rare one to its nearest row of `chive`.
    """
    index = _VectorIndex(analysis.words, chive, neighbors, wikipedia)
    counts = _estimate_counts(analysis, index)
    words = [UNKNOWN_WORD, NUMBER_WORD, *counts]
    word_classes = {word: word.pos for word in words[:RESERVED_ENTRY_COUNT]} | _assign_classes(list(counts))
    classes = {word_class: number for number, word_class in enumerate(dict.fromkeys(word_classes.values()))}
    class_indexes = {word: classes[word_class] for word, word_class in word_classes.items()}
    keys, rows = _assign_vector_rows(words, index)
    costs = [
        _UNKNOWN_COST,
        _NUMBER_COST,
        *np.log(analysis.word_counts.total() / np.array([*counts.values()])),
    ]
    ranks = np.array([_UNRANKED if (rank := index.get_rank(word)) is None else rank for word in words])
    transition_costs = _estimate_transition_costs(analysis, class_indexes) / model.COST_UNIT
    table, order = build_hash_table([word.surface for word in counts])
    return table | {
        "entry_classes": np.array(list(class_indexes.values()), np.uint8)[order],
        "entry_costs": np.rint(np.array(costs) / model.COST_UNIT).clip(0, 255).astype(np.uint8)[order],
        "entry_log_ranks": np.rint(np.log(ranks + 100) / model.LOG_RANK_UNIT).astype(np.uint8)[order],
        "entry_vector_rows": np.array(rows, np.uint16)[order],
        "class_kinds": np.array([_get_kind(word_class) for word_class in classes], np.uint8),
        "transition_costs": np.rint(transition_costs).clip(-127, 127).astype(np.int8),
        "vectors": np.pad(quantize_vectors(join_vectors(keys, chive, wikipedia)), ((1, 0), (0, 0))),
    }, [words[entry] for entry in order]
