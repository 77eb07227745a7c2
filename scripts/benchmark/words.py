"""Single words, against the best libraries for the same work, on the same keys."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from math import exp

from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler
from symspellpy import SymSpell, Verbosity

from scripts.benchmark.inputs import Inputs, awkward, mistyped
from scripts.benchmark.measure import race
from scripts.benchmark.report import Target, show
from sekka import Sekka
from sekka.evaluation import Case, GeneratedCases
from sekka.lexicon.bundled import Bundled
from sekka.lexicon.entry import ASCII_HEADWORD, NEVER, PLAIN
from sekka.text import romaji


class _SymSpell:
    """symspellpy on the keys of `search`, which have no okurigana."""

    def __init__(self, sekka: Sekka) -> None:
        self._words: dict[str, list[tuple[float, str]]] = defaultdict(list)
        for entry in Bundled(sekka.store.bundled_arrays).skk:
            if entry.kind in (PLAIN, ASCII_HEADWORD):
                self._words[romaji.to_key(entry.reading)].append((entry.alone, entry.text))
        self._index = SymSpell(max_dictionary_edit_distance=2)
        for key in sekka.store.index.all_keys():
            cost, _ = min(self._words[key], default=(NEVER, ""))
            self._index.create_dictionary_entry(key, 1 + int(1e9 * exp(-cost)))

    def look_up(self, typed: str) -> object:
        return self._index.lookup(typed.lower(), Verbosity.ALL, 2)

    def rank(self, typed: str) -> list[str]:
        """For the query in the keys' spelling: by edit distance, then by Sekka's word frequencies."""
        hits = self._index.lookup(romaji.respell(typed.lower()).replace("n'", "n"), Verbosity.ALL, 2)
        ranked = sorted((hit.distance, *word) for hit in hits for word in self._words[hit.term])
        return list(dict.fromkeys(word for _, _, word in ranked))


def _recovery(rank: Callable[[str], list[str]], cases: list[Case]) -> list[float]:
    lists = [(case.expected, rank(case.typed)) for case in cases]
    return [100 * sum(word in found[:top] for word, found in lists) / len(cases) for top in (1, 5)]


def words(inputs: Inputs) -> Iterator[Target]:
    speed, recovery = [], []
    with Sekka(inputs.home) as sekka:
        peer = _SymSpell(sekka)
        rankers = (lambda typed: [candidate.text for candidate in sekka.convert(typed)]), peer.rank
        for name, cases in inputs.words.items():
            typed = [case.typed for case in cases]
            own, other = race({"Sekka": sekka.convert, "symspellpy": peer.look_up}, typed).values()
            speed.append([name, *own[:2], *other[:2], other.median / own.median, other.p99 / own.p99])
            recovery.append(
                [name, len(cases), *(share for rank in rankers for share in _recovery(rank, cases))]
            )
            is_hard = any("+" in case.kind or case.kind.startswith("real") for case in cases)
            min_ratio = 1 if is_hard else 2  # for two typos and real errors; for at most one typo
            yield Target(
                f"word, {name}: times as fast as symspellpy", other.median / own.median, least=min_ratio
            )
    header = ["cases", "Sekka", "p99", "symspellpy", "p99", "symspellpy / Sekka", "p99"]
    show("Converting a word: median and 99th percentile, in ms", header, speed)
    show(
        "Words found, in per cent",
        ["cases", "count", "Sekka top-1", "top-5", "symspellpy top-1", "top-5"],
        recovery,
    )


def search(inputs: Inputs) -> Iterator[Target]:
    with Sekka(inputs.home) as sekka:
        keys = sekka.store.index.all_keys()
        queries = [case.typed for case in mistyped(sekka, 1000)]

        def scan(query: str) -> object:
            return process.extract(
                query.lower(), keys, scorer=JaroWinkler.similarity, score_cutoff=0.94, limit=None
            )

        own, other = race({"search": sekka.search, "scan": scan}, queries).values()
        keys.clear()
        # Or one search in a few hundred would pay for a full collection of what the benchmark itself holds.
        gc.collect()
        gc.freeze()
        queries += [text for texts in awkward(sekka).values() for text in texts]
        low = race({"": partial(sekka.search, threshold=0.8)}, queries)[""]
    rows = [
        ["search", *own],
        ["rapidfuzz.process.extract", *other],
        ["search at 0.8, also awkward input", *low],
    ]
    show("Searching for mistyped words, in ms", ["", "median", "p99", "worst"], rows)
    yield Target("search: times as fast as a full rapidfuzz scan", other.median / own.median, least=100)
    yield Target("search at 0.8: slowest input, ms", low.worst, most=20)


def prefilter(inputs: Inputs) -> Iterator[Target]:
    rows = []
    with Sekka(inputs.copy_of_home()) as sekka:
        cases = GeneratedCases(sekka, 300, kinds=["drop", "extra", "double", "neighbour", "swap", "vowel"])
        queries = [case.typed for case in cases if "+" not in case.kind]
        for threshold in (0.94, 0.9, 0.8):
            exact = sum(len(sekka.search(query, threshold)) for query in queries)
            kept = (
                sum(len(sekka.search(query, threshold, True, prefilter_size=size)) for query in queries)
                for size in (300, 1000, 4000)
            )
            rows.append([str(threshold), *(100 * count / exact for count in kept)])
    title = "Exact rows that the pre-filter keeps on one-slip queries, in per cent, by its size"
    show(title, ["threshold", "300", "1000", "4000"], rows)
    yield from ()
