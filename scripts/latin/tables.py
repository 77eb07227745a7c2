"""Encode a vocabulary as the arrays that `sekka.models.latin` reads."""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import log

import numpy as np

from scripts.latin.vocabulary import Word
from sekka.arrays import Array
from sekka.models import latin
from sekka.text.kana import is_hiragana
from sekka.text.tables import STANDARD

# Priors for P(lower case, capitalized, upper case, mixed case | usual casing). Product names and headings
# capitalize ordinary words, and people type names in lower case.
_CASING_PROBABILITIES = {
    latin.LOWER_CASE: (0.55, 0.33, 0.11, 0.01),
    latin.CAPITALIZED: (0.2, 0.68, 0.1, 0.02),
    latin.UPPER_CASE: (0.12, 0.05, 0.82, 0.01),
    latin.MIXED_CASE: (0.17, 0.1, 0.03, 0.7),
    latin.UNKNOWN_CASING: (0.3, 0.48, 0.1, 0.12),
}
# Kana that romaji seldom spells, while their spellings (la, va, wi, tha) are frequent in English.
_RARE_KANA_PREFIXES = (
    *"ぁぃぅぇぉゃゅょゎゕゖゔゐゑ",
    "うぁ",
    "うぃ",
    "うぇ",
    "うぉ",
    "いぇ",
    "くぁ",
    "くぃ",
    "くぇ",
    "くぉ",
)
_RARE_KANA = ("てゃ", "てぇ", "てょ")
_DISCOUNT = 0.75
_MAX_NODE_COUNT = 1 << 18


def _get_letter_index(letter: str) -> int:
    return ord(letter) - ord("a")


def _build_trie(vocabulary: Mapping[str, Word]) -> Array:
    prefixes = sorted(
        {word[:end] for word in vocabulary for end in range(len(word) + 1)},
        key=lambda prefix: (len(prefix), prefix),
    )
    if len(prefixes) >= _MAX_NODE_COUNT:
        raise ValueError(f"the trie must have under {_MAX_NODE_COUNT} nodes, got {len(prefixes)}")
    child_counts = Counter(prefix[:-1] for prefix in prefixes[1:])
    nodes = []
    first_child = 1
    for prefix in prefixes:
        node = first_child << 14 | (_get_letter_index(prefix[-1]) << 9 if prefix else 0)
        if word := vocabulary.get(prefix):
            step_count = round((-log(word.probability) - latin.WORD_COST_BASE) / latin.WORD_COST_STEP)
            node |= word.usual_casing << 6 | min(max(step_count, 1), 63)
        nodes.append(node)
        first_child += child_counts[prefix]
    return np.array([*nodes, first_child << 14], "<u4")


def _build_letter_costs(words: Iterable[str]) -> Array:
    """Estimate a letter trigram model with interpolated absolute discounting. Each word counts once."""
    trigram_counts: Counter[tuple[int, int, int]] = Counter()
    for word in words:
        symbols = [26, 26, *map(_get_letter_index, word), 26]
        trigram_counts.update(zip(symbols, symbols[1:], symbols[2:], strict=False))
    counts = np.zeros((27, 27, 27))
    for trigram, count in trigram_counts.items():
        counts[trigram] = count
    probabilities: Array = np.full(27, 1 / 27)
    for order_counts in (counts.sum((0, 1)), counts.sum(0), counts):
        totals = np.maximum(order_counts.sum(-1, keepdims=True), 1)
        discounted = np.maximum(order_counts - _DISCOUNT, 0) / totals
        probabilities = discounted + (1 - discounted.sum(-1, keepdims=True)) * probabilities
    step_counts: Array = np.rint(-np.log(probabilities) / latin.LETTER_COST_STEP)
    return step_counts.clip(0, 255).astype(np.uint8).ravel()


def _build_syllable_table() -> tuple[Array, Array]:
    """Return a trie of the standard romaji spellings: its transitions, and each state's kind of syllable."""
    kinds = {}
    for rule in STANDARD.rules:
        is_rare_kana = rule.kana.startswith(_RARE_KANA_PREFIXES) or rule.kana in _RARE_KANA
        for spelling in rule.usual + rule.rare:
            if spelling.isalpha() and "ぁ" <= rule.kana[0] <= "ゖ" and is_hiragana(rule.kana):
                # x is the usual way to type a small kana, and English seldom has it before a vowel.
                is_rare = (is_rare_kana or spelling in rule.rare) and not spelling.startswith("x")
                kinds[spelling] = latin.RARE_SYLLABLE if is_rare else latin.COMMON_SYLLABLE
    prefixes = sorted({spelling[:end] for spelling in kinds for end in range(len(spelling) + 1)})
    states = {prefix: state for state, prefix in enumerate(prefixes)}
    transitions = np.zeros((len(prefixes), 26), "<u2")
    for prefix in prefixes[1:]:
        transitions[states[prefix[:-1]], _get_letter_index(prefix[-1])] = states[prefix]
    return transitions.ravel(), np.array([kinds.get(prefix, 0) for prefix in prefixes], np.uint8)


def build_model_arrays(vocabulary: Mapping[str, Word]) -> dict[str, Array]:
    casing_costs = np.full((8, 4), np.inf, "<f8")  # a row for each value of a node's three casing bits
    for casing, probabilities in _CASING_PROBABILITIES.items():
        casing_costs[casing] = [round(-log(probability), 4) for probability in probabilities]
    syllable_transitions, syllable_kinds = _build_syllable_table()
    # Unlisted names resemble the listed names more than they resemble ordinary English words.
    names = [spelling for spelling, word in vocabulary.items() if word.usual_casing != latin.LOWER_CASE]
    return {
        "version": np.array([latin.FORMAT_VERSION], "<u4"),
        "nodes": _build_trie(vocabulary),
        "letter_costs": _build_letter_costs(names),
        "casing_costs": casing_costs.ravel(),
        "syllable_transitions": syllable_transitions,
        "syllable_kinds": syllable_kinds,
    }
