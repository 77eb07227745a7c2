"""Selects the nouns that the bundled lexicons lack, and derives their costs from their frequency ranks."""

import re
from collections.abc import Iterable, Iterator, Set
from math import log
from typing import NamedTuple

from sekka.lexicon.bundled import Bundled
from sekka.lexicon.entry import NEVER, STEP
from sekka.lexicon.headwords import UNKNOWN_WORD
from sekka.text import romaji
from sekka.text.kana import is_hiragana

NAME_TAGS = frozenset(["proper-noun", "place", "surname", "given-name"])
COMPOUND_RANK = 100_000  # assumed for a compound that recurs in the corpus
UNRANKED = 700_000  # assumed for a noun that is not among chiVe's 480,000 words
NAME_RANK_FACTOR = 2  # a name must be this much more frequent than a common noun to be selected
# An exact match outranks every typo correction, and short keys are the likeliest typos of other words.
# The maximum rank of a word with a new reading, by the minimum length of its key:
MAX_RANKS = {9: UNRANKED, 7: 100_000, 6: 50_000}
MAX_HOMOPHONE_RANK = 150_000  # of a short word whose reading is already a headword

# The slopes follow the median costs of the bundled nouns by rank. A word that both dictionaries lack is
# rarer than a bundled word of its rank, so it starts at the costs of an uncounted word of SKK-JISYO.L.
BASE_RANK = 100_000
BASE_UNIGRAM_COST, UNIGRAM_COST_PER_LOG_RANK = UNKNOWN_WORD + 1.0, 1.7
BASE_ISOLATED_COST, ISOLATED_COST_PER_LOG_RANK = UNKNOWN_WORD, 0.5
HOMOPHONE_MARGIN = 0.5  # over the costliest bundled word of the same reading
COST_PRECISION = 4 * STEP  # coarse costs compress better

_is_japanese = re.compile("[ぁ-ゖァ-ヺー一-鿿々]{2,}").fullmatch


class Noun(NamedTuple):
    reading: str
    text: str
    part_of_speech: str
    rank: int


def _get_max_rank(reading: str, is_headword: bool) -> int:
    key_length = len(romaji.to_key(reading))
    max_rank = max((rank for length, rank in MAX_RANKS.items() if key_length >= length), default=0)
    return max(max_rank, MAX_HOMOPHONE_RANK * is_headword)


def _format_cost(cost: float) -> str:
    return f"{round(cost / COST_PRECISION) * COST_PRECISION:g}"


def generate_rows(nouns: Iterable[Noun], bundled: Bundled, known_texts: Set[str]) -> Iterator[str]:
    """Yield the lines of dict/nouns.tsv.xz. Of duplicate `nouns`, the first is kept."""
    distinct: dict[tuple[str, str], Noun] = {}
    for noun in nouns:
        distinct.setdefault((noun.reading, noun.text), noun)
    for reading, text, part_of_speech, rank in sorted(distinct.values()):
        if text in known_texts or is_hiragana(text) or not (_is_japanese(text) and is_hiragana(reading)):
            continue
        homophone_costs = [entry.alone for entry in bundled.skk.entries(reading) if entry.alone < NEVER]
        factor = NAME_RANK_FACTOR if part_of_speech in NAME_TAGS else 1
        if rank * factor > _get_max_rank(reading, bool(homophone_costs)):
            continue
        log_rank = log(max(rank / BASE_RANK, 1))
        unigram_cost = BASE_UNIGRAM_COST + UNIGRAM_COST_PER_LOG_RANK * log_rank
        isolated_cost = max(
            BASE_ISOLATED_COST + ISOLATED_COST_PER_LOG_RANK * log_rank,
            max(homophone_costs, default=0) + HOMOPHONE_MARGIN,
        )
        costs = map(_format_cost, (unigram_cost, isolated_cost))
        yield "\t".join([reading, text, part_of_speech, *costs]) + "\n"
