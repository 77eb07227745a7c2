"""The methods that can be compared. Each turns what a case typed into a list of distinct words."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain

import jellyfish

from sekka.api import DEFAULT_LIMIT, Sekka
from sekka.evaluation.cases import Case
from sekka.lookup.scores import EPSILON
from sekka.lookup.search import spellings_of
from sekka.text.plain import MAX_QUERY_LENGTH

# The words, best first, and the number of keys that were scored.
Ranker = Callable[[Case], tuple[list[str], int]]


def distinct(lists: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(lists)))


def _prototype(sekka: Sekka, threshold: float) -> Ranker:
    """The 2010 method: the keys that share the first two letters, scored pair by pair."""
    index = sekka.store.index
    groups = defaultdict(list)
    for key in index.all_keys():
        groups[key[:2]].append(key)

    def rank(case: Case) -> tuple[list[str], int]:
        query = case.typed.lower()
        group = groups.get(query[:2], [])
        hits = [
            (-round(similarity / EPSILON), key)
            for key in group
            if (similarity := jellyfish.jaro_winkler_similarity(query, key)) >= threshold - EPSILON
        ]
        return distinct(index.words_of(key) for _, key in sorted(hits)), len(group)

    return rank


def _searching(prefilter: bool) -> Callable[[Sekka, float], Ranker]:
    def make(sekka: Sekka, threshold: float) -> Ranker:
        def rank(case: Case) -> tuple[list[str], int]:
            if len(case.typed) > MAX_QUERY_LENGTH:  # a phrase, which `search` would refuse
                return [], 0
            matches = sekka.search(case.typed, threshold, prefilter)
            return distinct(match.words for match in matches), matches.scored

        return rank

    return make


def _ngram(sekka: Sekka, threshold: float) -> Ranker:
    """The words of the ten keys with the highest cosines."""
    index = sekka.store.index

    def rank(case: Case) -> tuple[list[str], int]:
        keys = index.nearest(spellings_of(case.typed)[-1], DEFAULT_LIMIT)
        return distinct(map(index.words_of, keys)), index.key_count

    return rank


def _convert(sekka: Sekka, threshold: float) -> Ranker:
    """The list that a typist sees, less the literal forms at its end. A phrase keeps its first candidate."""

    def rank(case: Case) -> tuple[list[str], int]:
        is_phrase = case.before is not None
        candidates = sekka.convert(
            case.typed, before=case.before or "", kana_first=False if is_phrase else None
        )
        while len(candidates) > is_phrase and candidates[-1].literal:
            candidates.pop()
        return [candidate.text for candidate in candidates], candidates.scored

    return rank


RANKERS: dict[str, Callable[[Sekka, float], Ranker]] = {
    "prototype": _prototype,
    "jaro-winkler": _searching(prefilter=False),
    "prefilter": _searching(prefilter=True),
    "ngram": _ngram,
    "convert": _convert,
}
