"""Indexes of the user's words that stay quick to open and to update, however many words there are.

An index is built in tiers: from the many old rows to the latest few. A change rebuilds only the
last tier, until that outgrows its size. The others are kept in private files, and memory-mapped. A
row that changed is in several tiers, and the newest one is right.

A caller that cannot wait for a large tier gets provisional indexes while another process builds it: the
tiers at hand without the rows that were removed since, and one more for the latest rows that they lack.
"""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np
lazy from filelock import FileLock

from sekka import arrays
from sekka.arrays import Array, Arrays
from sekka.dictionary.disk import sync
from sekka.user.background import BackgroundTask, run_detached
from sekka.user.database import State, UserDatabase
from sekka.user.rows import Row

_MOST_LATER_ROWS = (8192, 256, 16, 0)  # past these, each tier is rebuilt
MAX_INLINE_ROWS = 320  # the largest tier that is built during a key press; above 256 + 16


class _Span(NamedTuple):
    since: int  # a tier has the rows that changed after this clock,
    built_at: int  # was built at this Unix time,
    until: State  # and has them as they were in this state


@dataclass(frozen=True, slots=True)
class _Tier[Index]:
    span: _Span
    row_clocks: Array  # a clock identifies one version of one row
    index: Index


type _TiersByLevel[Index] = dict[int, _Tier[Index]]


@dataclass(frozen=True, slots=True)
class IndexType[Index]:
    name: str  # of its files; must change whenever `build` would give other arrays
    build: Callable[[list[Row], Sequence[Index]], Arrays]  # from rows, newest first, and the older tiers
    open: Callable[[Arrays], Index]
    lifetime: float = inf  # seconds for which a saved tier serves; one that is open stays


def _get_cache_directory(database: UserDatabase) -> Path:
    return database.path.with_suffix(".cache")


def _load(path: Path) -> _Tier[Arrays] | None:
    """None if the file is missing or damaged."""
    try:
        saved = arrays.load(path)
        since, built_at, clock, stamp = saved["span"].tolist()
        span = _Span(since, built_at, State(clock, stamp))
        return _Tier(span, saved["row_clocks"], arrays.under("index", saved))
    except OSError, ValueError, KeyError:
        return None


def sweep(database: UserDatabase) -> None:
    """Delete every saved tier that may hold something which the user dictionary no longer does."""
    database.state()
    for path in _get_cache_directory(database).glob("*"):
        saved = _load(path)
        is_stale = saved is None or not database.only_grew_since(saved.span.until)
        del saved  # a mapped file cannot be deleted on Windows
        if is_stale:
            with suppress(OSError):  # Windows keeps a mapped file; its reader deletes it on its next call
                path.unlink()


class _TierLoader[Index]:
    """Brings tiers up to date from their files, or else by building and saving them."""

    def __init__(self, database: UserDatabase, index_type: IndexType[Index]) -> None:
        self._database = database
        self._type = index_type

    def _get_path(self, level: int) -> Path:
        return _get_cache_directory(self._database) / f"{self._type.name}.{level}"

    def load_saved(self, level: int) -> _Tier[Index] | None:
        """The saved tier of `level`, of any age, unless a row was removed since."""
        saved = _load(self._get_path(level)) if _MOST_LATER_ROWS[level] else None
        if saved is None or not self._database.only_grew_since(saved.span.until):
            return None
        return _Tier(saved.span, saved.row_clocks, self._type.open(saved.index))

    def update(self, open_tiers: _TiersByLevel[Index], *, wait: bool) -> _TiersByLevel[Index] | None:
        """Tiers with all of today's rows. Without `wait`, None if one of over MAX_INLINE_ROWS is needed."""
        tiers: _TiersByLevel[Index] = {}
        for level, max_later_rows in enumerate(_MOST_LATER_ROWS):
            older = [*tiers.values()]
            since = older[-1].span.until.clock if older else 0
            if not self._database.has_more_since(since, max_later_rows):
                continue
            if tier := self._find(level, since, open_tiers.get(level)):
                tiers[level] = tier
            elif not self._database.has_more_since(since, MAX_INLINE_ROWS):
                tiers[level] = self._build(level, since, older)
            elif wait:
                with ExitStack() as stack:  # one process builds, and the others then find its file
                    with suppress(OSError):  # a read-only directory
                        stack.enter_context(
                            FileLock(self._database.path.with_suffix(".cache-lock"), mode=0o600)
                        )
                    self._database.state()
                    tiers[level] = self._find(level, since, None) or self._build(level, since, older)
            else:
                return None
        return tiers

    def _find(self, level: int, since: int, open_tier: _Tier[Index] | None) -> _Tier[Index] | None:
        def is_usable(span: _Span) -> bool:
            return (
                span.since == since
                and self._database.only_grew_since(span.until)
                and not self._database.has_more_since(span.until.clock, _MOST_LATER_ROWS[level])
            )

        if open_tier and is_usable(open_tier.span):
            return open_tier
        saved = self.load_saved(level)
        is_fresh = saved and time.time() - saved.span.built_at < self._type.lifetime
        return saved if saved and is_fresh and is_usable(saved.span) else None

    def _build(self, level: int, since: int, older: list[_Tier[Index]]) -> _Tier[Index]:
        until, rows = self._database.own_since(since)
        span, row_clocks = _Span(since, int(time.time()), until), np.array([row.clock for row in rows], int)
        built = self._type.build(
            [row for row in rows if row.is_within_limits], [tier.index for tier in older]
        )
        if _MOST_LATER_ROWS[level]:
            header = {"span": np.array([*span[:2], *until]), "row_clocks": row_clocks}
            self._save(self._get_path(level), header | arrays.prefixed("index", built), until)
        return _Tier(span, row_clocks, self._type.open(built))

    def _save(self, path: Path, content: Arrays, until: State) -> None:
        self._database.state()
        if not self._database.only_grew_since(until):  # a word was forgotten during the build
            return
        draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}")
        with suppress(OSError):  # in a read-only directory, each process builds its own
            path.parent.mkdir(0o700, exist_ok=True)
            try:
                draft.touch(0o600)
                arrays.save(draft, content)
                sync(draft)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
        sweep(self._database)  # or during the save


@dataclass(frozen=True, slots=True)
class BackgroundRebuild[Index]:
    command: Sequence[str]  # a process that builds and saves the tiers
    remove_rows: Callable[[Index, Array], Index]  # a copy of an index without the rows of these clocks


class Tiers[Index]:
    """The tiers of one index. Without `background`, every call waits for them."""

    def __init__(
        self,
        database: UserDatabase,
        index_type: IndexType[Index],
        background: BackgroundRebuild[Index] | None = None,
    ) -> None:
        self._database = database
        self._type = index_type
        self._background = background
        self._loader = _TierLoader(database, index_type)
        self._state = State(-1)  # of the user dictionary, when `_indexes` was made
        self._tiers: _TiersByLevel[Index] = {}
        self._indexes: list[Index] = []
        self._task: BackgroundTask[_TiersByLevel[Index] | None] | None = None
        self._is_closed = False

    def current(self, *, wait: bool = True) -> list[Index]:
        """Newest first. It is the same list until the user dictionary changes, or a rebuild ends.

        Without `wait`, the indexes may lack some rows. They never have one that was removed.
        """
        state = self._database.state()
        if self._task and (wait or self._task.is_done()):
            task, self._task, self._state = self._task, None, State(-1)
            self._tiers = task.get_result() or self._tiers
            state = self._database.state()
        if state != self._state:
            self._indexes = self._update_indexes(wait)
            self._state = state
        return self._indexes

    def _update_indexes(self, wait: bool) -> list[Index]:
        database, background = self._database, self._background
        if not self._tiers or not all(database.only_grew_since(t.span.until) for t in self._tiers.values()):
            sweep(database)
        if self._task is None:
            tiers = self._loader.update(self._tiers, wait=wait or background is None)
            if tiers is not None:
                self._tiers = tiers
                return [tier.index for tier in reversed(tiers.values())]
        assert background
        if self._task is None:
            levels = range(len(_MOST_LATER_ROWS))
            found = {level: self._tiers.get(level) or self._loader.load_saved(level) for level in levels}
            self._tiers = {level: tier for level, tier in found.items() if tier}
        indexes = self._build_provisional(background)
        self._task = self._task or BackgroundTask(lambda: self._rebuild(background.command))
        return indexes

    def _build_provisional(self, background: BackgroundRebuild[Index]) -> list[Index]:
        database = self._database
        # After a backup was restored, the same clocks stand for other rows.
        self._tiers = {level: t for level, t in self._tiers.items() if database.comes_from(t.span.until)}
        missing_clocks = live_clocks = database.read_own_clocks()
        indexes = []
        for tier in self._tiers.values():
            missing_clocks = missing_clocks[~np.isin(missing_clocks, tier.row_clocks)]
            if database.only_grew_since(tier.span.until):
                indexes.append(tier.index)
            else:
                removed_clocks = tier.row_clocks[~np.isin(tier.row_clocks, live_clocks)]
                indexes.append(background.remove_rows(tier.index, removed_clocks))
        rows = database.read_own_rows(np.sort(missing_clocks)[-MAX_INLINE_ROWS:].tolist())
        if rows := [row for row in rows if row.is_within_limits]:
            indexes.append(self._type.open(self._type.build(rows, indexes)))
        return indexes[::-1]

    def _rebuild(self, command: Sequence[str]) -> _TiersByLevel[Index] | None:
        """Runs in a thread, which only waits and loads: a build here would hold the GIL."""
        with closing(UserDatabase(self._database.path)) as database:
            start_state = database.state()
            run_detached(command)
            if self._is_closed:
                return None
            # With no change to explain a missing tier, the process could not start, or could not save.
            is_unchanged = database.state() == start_state
            return _TierLoader(database, self._type).update({}, wait=is_unchanged)

    def close(self) -> None:
        """Drop the mapped files. A rebuild that is under way ends in its own process."""
        self._is_closed, self._task, self._state = True, None, State(-1)
        self._tiers, self._indexes = {}, []
