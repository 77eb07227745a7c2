"""Feeds cases to the rankers, on one core or several, and adds up what comes back."""

import multiprocessing
import os
import signal
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path

from sekka.api import Sekka, StrPath, check_threshold
from sekka.errors import InputError, SekkaError
from sekka.evaluation.cases import Case
from sekka.evaluation.generator import GeneratedCases
from sekka.evaluation.metrics import Tally
from sekka.evaluation.phrases import PhraseCases
from sekka.evaluation.rankers import RANKERS
from sekka.evaluation.report import Report, make_report
from sekka.evaluation.scoring import MISS_COLUMNS, Outcome, Plan, Scorer, Tallies
from sekka.evaluation.spreadsheet import table_writer
from sekka.evaluation.vocabulary import Vocabulary
from sekka.lookup.search import DEFAULT_THRESHOLD
from sekka.settings import Settings

SWEEP_THRESHOLDS = (0.84, 0.86, 0.88, 0.9, 0.92, 0.94, 0.96, 0.98)
_BATCH = 250
_ABSENT_NAMED = 10

_worker_scorer: Scorer


def _start_worker(home: Path, user: bool, settings: Settings, plan: Plan) -> None:
    global _worker_scorer

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=follow_parent, daemon=True).start()
    _worker_scorer = Scorer(Sekka(home, user=user, settings=settings), plan)


def _score_in_worker(cases: list[Case]) -> Outcome:
    return _worker_scorer(cases)


def _outcomes(sekka: Sekka, plan: Plan, cases: Iterator[Case], jobs: int) -> Iterator[Outcome]:
    """One for each batch, in order. Only a few batches are in flight, so memory stays flat."""
    batches = iter(lambda: list(islice(cases, _BATCH)), [])
    first = list(islice(batches, jobs))
    if len(first) < 2:
        yield from map(Scorer(sekka, plan), chain(first, batches))
        return
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(
        len(first), context, _start_worker, (sekka.home, sekka.has_user_data, sekka.settings, plan)
    ) as pool:
        pending: deque[Future[Outcome]] = deque()
        try:
            for batch in chain(first, batches):
                pending.append(pool.submit(_score_in_worker, batch))
                if len(pending) > 2 * jobs:
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)
        except BrokenExecutor as error:
            raise SekkaError("a worker process died; try fewer jobs") from error


def evaluate(
    sekka: Sekka,
    cases: Iterable[Case],
    rankers: Sequence[str] = tuple(RANKERS),
    *,
    threshold: float = DEFAULT_THRESHOLD,
    sweep: Sequence[float] = (),
    jobs: int = 1,
    misses: StrPath | None = None,
    progress: Callable[[int], object] | None = None,
) -> Report:
    """Measure the rankers on every case, also those whose expected word no dictionary has.

    `sweep` lists thresholds to try `search` at. `misses` names a file for every case whose word was
    not first. `progress` is called with the number of cases just done. Apart from the times, the
    figures are the same for any number of `jobs`; with more than one, the calling script needs the
    usual `if __name__ == "__main__"` guard.
    """
    if not rankers or set(rankers) - set(RANKERS):
        raise InputError(f"the rankers are {', '.join(RANKERS)}")
    if jobs < 1:
        raise InputError("the number of jobs must be 1 or more")
    thresholds = tuple(sorted(set(map(check_threshold, sweep))))
    plan = Plan(tuple(dict.fromkeys(rankers)), check_threshold(threshold), thresholds, misses is not None)
    seed = cases.seed if isinstance(cases, GeneratedCases | PhraseCases) else None
    vocabulary = Vocabulary(sekka) if seed is None else None
    tallies: Tallies = defaultdict(Tally)
    absent_count, absent_words = 0, list[str]()

    with ExitStack() as stack:
        write_miss = None if misses is None else stack.enter_context(table_writer(Path(misses), MISS_COLUMNS))

        def noting_absent() -> Iterator[Case]:
            nonlocal absent_count
            for case in cases:
                if vocabulary is not None and case.before is None and case.expected not in vocabulary:
                    absent_count += 1
                    if len(absent_words) < _ABSENT_NAMED and case.expected not in absent_words:
                        absent_words.append(case.expected)
                yield case

        for outcome in _outcomes(sekka, plan, noting_absent(), jobs):
            for group, tally in outcome.tallies.items():
                tallies[group] += tally
            if write_miss:
                for miss in outcome.misses:
                    write_miss(miss)
            if progress:
                progress(outcome.tallies[plan.rankers[0], "all", ""].ranks.total())
    return make_report(tallies, plan, seed, absent_count, absent_words)
