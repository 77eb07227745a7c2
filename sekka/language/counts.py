"""Counting the character 5-grams of a text. The shorter n-grams all follow from those."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from sekka.language.layout import ORDER
from sekka.language.model import LINE_START, fold

_BATCH = 1_000_000  # characters that are counted at once


@dataclass(frozen=True)
class Counts:
    """How many times each unit followed each history, as three columns. A history stops at a newline."""

    histories: NDArray[np.uint64]
    units: NDArray[np.uint16]
    times: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.times)

    def to_bytes(self) -> bytes:
        """The columns one after another, little-endian, compressed with zlib."""
        columns = self.histories.astype("<u8"), self.units.astype("<u2"), self.times.astype("<i8")
        return zlib.compress(b"".join(column.tobytes() for column in columns), 1)

    @staticmethod
    def from_bytes(packed: bytes) -> Counts:
        """Raises zlib.error if they are damaged."""
        data = zlib.decompress(packed)
        rows = len(data) // 18
        return Counts(
            np.frombuffer(data, "<u8", rows),
            np.frombuffer(data, "<u2", rows, 8 * rows),
            np.frombuffer(data, "<i8", rows, 10 * rows),
        )


@cache
def _folded() -> NDArray[np.uint16]:
    table = np.array([fold(unit) for unit in range(1 << 16)], np.uint16)
    table[0] = ord(" ")  # 0 means "no unit" in a history
    return table


def occurrences(lines: Sequence[str]) -> Counts:
    """A row for every unit of the lines, and for each line's end, in the order of the text."""
    text = "\n".join(["", *lines, ""])
    units = _folded()[np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2")]
    newest = units[:-1].astype(np.uint64)
    histories = newest.copy()
    goes_on = newest[1:] != LINE_START
    for _ in range(ORDER - 2):
        histories[1:] = newest[1:] | (histories[:-1] << np.uint64(16)) * goes_on
    return Counts(histories, units[1:], np.ones(len(histories), np.int64))


def distinct_rows(parts: Sequence[Counts]) -> tuple[NDArray[np.uint64], NDArray[np.uint16], NDArray[np.intp]]:
    """The sorted histories and units that occur in any part, and where each of the parts' rows went."""
    # 80 bits fit no integer, so a history's rank stands in for it.
    histories, ranks = np.unique(np.concatenate([part.histories for part in parts]), return_inverse=True)
    keys, rows = np.unique(ranks << 16 | np.concatenate([part.units for part in parts]), return_inverse=True)
    return histories[keys >> 16], keys.astype(np.uint16), rows


def merged(parts: Sequence[Counts], limit: int | None = None) -> Counts:
    """The sum of the counts. Past `limit` rows, the rarest are dropped."""
    histories, units, rows = distinct_rows(parts)
    times = np.bincount(rows, np.concatenate([part.times for part in parts]), len(units)).astype(np.int64)
    if limit is None or len(times) <= limit:
        return Counts(histories, units, times)
    # Ties go by chance: in the rows' own order, all kanji would go before any kana.
    merit = times + np.random.default_rng(0).random(len(times))
    kept = np.sort(np.argpartition(merit, -limit)[-limit:])
    return Counts(histories[kept], units[kept], times[kept])


def summed(parts: Iterable[Counts], limit: int | None = None) -> Counts:
    """As `merged`, for any number of parts, in memory that is bounded if `limit` is given."""
    waiting = [occurrences([])]
    rows = 0
    for part in parts:
        waiting.append(part)
        rows += len(part)
        # Merging only as the rows double keeps the work in proportion to the text.
        if rows >= max(len(waiting[0]), _BATCH):
            waiting, rows = [merged(waiting, limit)], 0
    return merged(waiting, limit) if rows else waiting[0]


def _batches(lines: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    characters = 0
    for line in lines:
        batch.append(line)
        characters += len(line) + 1
        if characters >= _BATCH:
            yield batch
            batch, characters = [], 0
    yield batch


def count_lines(lines: Iterable[str], limit: int | None = None) -> Counts:
    """The counts of a text of any length."""
    return summed(map(occurrences, _batches(lines)), limit)
