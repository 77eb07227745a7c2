"""Runs the rankers on a batch of cases."""

from collections import defaultdict
from dataclasses import dataclass, field
from time import perf_counter_ns

from sekka.api import Sekka
from sekka.evaluation.cases import Case
from sekka.evaluation.metrics import Tally
from sekka.evaluation.rankers import RANKERS, Ranker

LENGTHS = {"1-4": 4, "5-6": 6, "7-8": 8, "9-11": 11, "12+": 1 << 30}
PHRASE_LENGTHS = {"1-15": 15, "16-30": 30, "31-60": 60, "61+": 1 << 30}
MISS_COLUMNS = (
    "ranker",
    "typed",
    "expected",
    "reading",
    "kind",
    "rank",
    "first",
    "second",
    "third",
    "before",
)

# The ranker (or "sweep"), the breakdown ("all", "kind", "length" or "threshold"), and the group in it.
Tallies = dict[tuple[str, str, str], Tally]


@dataclass(frozen=True)
class Plan:
    rankers: tuple[str, ...]
    threshold: float
    sweep: tuple[float, ...]
    keep_misses: bool


@dataclass
class Outcome:
    tallies: Tallies = field(default_factory=lambda: defaultdict(Tally))
    misses: list[tuple[str | int, ...]] = field(default_factory=list)


def _groups(case: Case) -> list[tuple[str, str]]:
    """A case with two slips, drop+swap, counts under both kinds, apart from the single slips."""
    kinds = [f"{kind} (of two)" for kind in set(case.kind.split("+"))] if "+" in case.kind else [case.kind]
    lengths = LENGTHS if case.before is None else PHRASE_LENGTHS
    length = next(name for name, longest in lengths.items() if len(case.typed) <= longest)
    return [("all", ""), ("length", length), *(("kind", kind) for kind in kinds if kind)]


def _measure(ranker: Ranker, case: Case, tallies: list[Tally]) -> tuple[int, list[str]]:
    """Add the case to each tally. Returns the expected text's rank, and the list."""
    start = perf_counter_ns()
    words, scored = ranker(case)
    elapsed = perf_counter_ns() - start
    rank = words.index(case.expected) + 1 if case.expected in words else 0
    for tally in tallies:
        tally.add(rank, len(words), scored, elapsed)
        tally.compare(words[0] if words else "", case.expected)
    return rank, words


class Scorer:
    def __init__(self, sekka: Sekka, plan: Plan) -> None:
        self._keep_misses = plan.keep_misses
        self._rankers = {name: RANKERS[name](sekka, plan.threshold) for name in plan.rankers}
        self._sweep = {str(threshold): RANKERS["jaro-winkler"](sekka, threshold) for threshold in plan.sweep}

    def __call__(self, cases: list[Case]) -> Outcome:
        outcome = Outcome()
        for name, ranker in self._rankers.items():
            for case in cases:
                rank, words = _measure(
                    ranker, case, [outcome.tallies[name, *group] for group in _groups(case)]
                )
                if rank != 1 and self._keep_misses:
                    firsts = [*words, "", "", ""][:3]
                    outcome.misses.append((name, *case[:4], rank or "", *firsts, case.before or ""))
        for threshold, ranker in self._sweep.items():
            for case in cases:
                _measure(ranker, case, [outcome.tallies["sweep", "threshold", threshold]])
        return outcome
