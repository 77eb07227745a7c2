"""What the user's words and choices add to a conversion."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from sekka.arrays import Array, Arrays, prefixed, under
from sekka.language.model import get_neighbour_key
from sekka.lexicon.build import FORMAT, build_lexicon
from sekka.lexicon.bundled import Bundled
from sekka.lexicon.entry import Entry
from sekka.lexicon.lexicon import Lexicon
from sekka.models.weights import load_weights
from sekka.user.database import UserDatabase
from sekka.user.entries import generate_user_entries
from sekka.user.rows import FULL_STRENGTH, Row
from sekka.user.rule_index import RuleIndex
from sekka.user.tiers import BackgroundRebuild, IndexType, Tiers

_TIER_NAME = f"lexicon-{FORMAT}-4"  # raise the last number when the entries or their prices change
_PRICES_LAST = (
    load_weights().user.half_life_days / 2 * 86_400
)  # seconds; then the choices have faded too far from them
_MOST_BONUSES = 4000  # of each tier, the latest
_MAX_PROVISIONAL_BONUS_ROWS = 500
# The arrays of a lexicon that have an element for each entry.
_ENTRY_COLUMNS = (
    *("lefts", "rights", "costs", "rarities", "alones", "masks", "kinds"),
    *("text_starts", "text_sizes", "annotation_sizes"),
)


@dataclass(frozen=True, eq=False)
class UserSnapshot:
    """A new value is made for every change, and the decoder notices by its identity."""

    lexicons: list[Lexicon] = field(default_factory=list)  # newest first
    hidden: list[Row] = field(default_factory=list)
    bonuses: dict[int, float] = field(default_factory=dict)  # by `get_neighbour_key`
    database: UserDatabase | None = None
    rules: RuleIndex | None = None


def _bonuses(rows: list[Row], now: float) -> Iterator[tuple[int, float]]:
    """Newest first."""
    for row in rows:
        for before, text in row.neighbours:
            if text.startswith(row.word):  # format 2 also stored the following word
                scale = min(1.0, row.strength_at(now) / FULL_STRENGTH)
                yield get_neighbour_key(before, text), scale * load_weights().user.neighbour_bonus


class _Tier(NamedTuple):
    lexicon: Lexicon
    bonuses: dict[int, float]
    arrays: Arrays


def _open_tier(arrays: Arrays) -> _Tier:
    bonuses = zip(arrays["bonus_keys"].tolist(), arrays["bonuses"].tolist(), strict=True)
    return _Tier(Lexicon(under("lexicon", arrays), True), dict(bonuses), arrays)


def _build_bonuses(rows: list[Row], now: float) -> dict[str, Array]:
    pairs = list(islice(_bonuses(rows, now), _MOST_BONUSES))[::-1]
    return {
        "bonus_keys": np.array([key for key, _ in pairs], np.uint64),
        "bonuses": np.array([bonus for _, bonus in pairs], np.float32),
    }


def _build_tier(bundled: Bundled, rows: list[Row], older: Sequence[_Tier]) -> dict[str, Array]:
    now, clocks = time.time(), list[int]()

    def generate_entries() -> Iterator[Entry]:
        for row, entry in generate_user_entries(
            rows, [bundled.skk, bundled.mozc], [t.lexicon for t in older], now
        ):
            clocks.append(row.clock)
            yield entry

    lexicon = build_lexicon(generate_entries())
    # The entries are sorted by reading, but their texts stay in the order in which they were generated.
    entry_clocks = np.empty(len(clocks), np.int64)
    entry_clocks[lexicon["text_starts"].argsort()] = clocks
    return prefixed("lexicon", lexicon) | _build_bonuses(rows, now) | {"entry_clocks": entry_clocks}


def _remove_rows(database: UserDatabase, tier: _Tier, clocks: Array) -> _Tier:
    """A copy of `tier` without the entries of these rows. The trie's least costs remain lower bounds."""
    entry_clocks, lexicon = tier.arrays["entry_clocks"], under("lexicon", tier.arrays)
    is_kept = ~np.isin(entry_clocks, clocks)
    lexicon |= {name: lexicon[name][is_kept] for name in _ENTRY_COLUMNS}
    lexicon["first_entries"] = np.append(0, is_kept.cumsum()).astype(np.uint32)[lexicon["first_entries"]]
    # A forgotten word also leaves other rows' neighbours, so only the bonuses that can be confirmed stay.
    rows = database.read_latest_with_neighbours(int(entry_clocks.max(initial=0)), _MAX_PROVISIONAL_BONUS_ROWS)
    bonuses = {key: tier.bonuses[key] for key, _ in _bonuses(rows, time.time()) if key in tier.bonuses}
    return _Tier(Lexicon(lexicon, True), bonuses, {})


class UserSnapshotLoader:
    """Follows the user dictionary, as this or any other process changes it.

    `rebuild_command` starts a process that calls `get_snapshot` on the same dictionary.
    """

    def __init__(self, database: UserDatabase, bundled: Bundled, rebuild_command: Sequence[str]) -> None:
        self._database = database
        self._tiers = Tiers(
            database,
            IndexType(_TIER_NAME, partial(_build_tier, bundled), _open_tier, _PRICES_LAST),
            BackgroundRebuild(rebuild_command, partial(_remove_rows, database)),
        )
        self._used_tiers: list[_Tier] | None = None
        self._snapshot = UserSnapshot()

    def get_snapshot(self, *, wait: bool = True) -> UserSnapshot:
        """Without `wait`, some words may be missing while a large index is rebuilt."""
        tiers = self._tiers.current(wait=wait)
        if tiers is not self._used_tiers:
            bonuses: dict[int, float] = {}
            for tier in reversed(tiers):
                bonuses |= tier.bonuses
            lexicons = [tier.lexicon for tier in tiers]
            hidden = self._database.hidden()
            self._snapshot = UserSnapshot(
                lexicons, hidden, bonuses, self._database, RuleIndex(self._database)
            )
            self._used_tiers = tiers
        return self._snapshot

    def close(self) -> None:
        self._tiers.close()
