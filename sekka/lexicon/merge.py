"""Joins built lexicons into one, since a conversion walks each lexicon on its own."""

from collections.abc import Sequence

import numpy as np

from sekka.arrays import Array, Arrays
from sekka.lexicon.build import from_columns

_COLUMNS = ("lefts", "rights", "costs", "rarities", "alones", "masks", "kinds")
_IDENTITY = ("lefts", "rights", "masks", "kinds")  # with the reading and the text
_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def with_rank(lexicon: Arrays, rank: int) -> dict[str, Array]:
    """An import's lexicon, with its place in the order of priority noted for every entry."""
    return {**lexicon, "ranks": np.broadcast_to(np.uint32(rank), len(lexicon["kinds"]))}


def _spans(values: Array, starts: Array, sizes: Array) -> Array:
    """values[start : start + size] for each start and size, one after the other."""
    ends = sizes.cumsum(dtype=np.int64)
    positions = (starts - ends + sizes).astype(np.int32).repeat(sizes)
    positions += np.arange(len(positions), dtype=np.int32)
    picked: Array = values[positions]
    return picked


def _readings(lexicon: Arrays) -> tuple[Array, Array]:
    """The symbols of every entry's reading, and how many each has."""
    numbers = np.arange(len(lexicon["labels"]), dtype=np.int32)
    parents = np.append(np.int32(0), numbers.repeat(np.diff(lexicon["first_children"])))
    nodes = numbers.repeat(np.diff(lexicon["first_entries"]))
    lengths = np.zeros(len(nodes), np.uint16)
    entries, steps = np.arange(len(nodes), dtype=np.int32), []
    while len(entries):  # up the trie, so from the last symbol to the first
        steps.append((entries, lexicon["labels"][nodes]))
        lengths[entries] += 1
        nodes = parents[nodes]
        entries, nodes = entries[nodes > 0], nodes[nodes > 0]
    ends = lengths.cumsum(dtype=np.int64)
    symbols = np.empty(lengths.sum(dtype=np.int64), np.uint16)
    for back, (entries, labels) in enumerate(steps, 1):
        symbols[ends[entries] - back] = labels
    return symbols, lengths


def _mixed(hashes: Array, values: Array) -> Array:
    product = (hashes ^ values) * _FACTOR
    mixed: Array = product ^ product >> np.uint64(29)
    return mixed


def _add_spans(hashes: Array, values: Array, starts: Array, sizes: Array) -> Array:
    """Each of the hashes, with a span of `values` mixed in."""
    hashes = _mixed(hashes, sizes)
    going_on = np.arange(len(sizes))
    for offset in range(sizes.max(initial=0)):
        going_on = going_on[sizes[going_on] > offset]
        hashes[going_on] = _mixed(hashes[going_on], values[starts[going_on] + offset])
    return hashes


def _joined(lexicons: Sequence[Arrays], column_names: Sequence[str]) -> dict[str, Array]:
    names = (*column_names, "units", "text_sizes", "annotation_sizes")
    joined = {name: np.concatenate([lexicon[name] for lexicon in lexicons]) for name in names}
    joined["symbols"], joined["lengths"] = map(np.concatenate, zip(*map(_readings, lexicons), strict=True))
    joined["reading_starts"] = joined["lengths"].cumsum(dtype=np.int64) - joined["lengths"]
    offsets = np.cumsum([0, *(len(lexicon["units"]) for lexicon in lexicons)])
    joined["text_starts"] = np.concatenate(
        [lexicon["text_starts"] + offset for lexicon, offset in zip(lexicons, offsets, strict=False)]
    )
    return joined


def _distinct(joined: Arrays) -> tuple[Array, Array]:
    """The first entry of each word, and the first with an annotation. Words go by 64-bit hashes."""
    hashes = np.ones(len(joined["kinds"]), np.uint64)
    hashes = _add_spans(hashes, joined["symbols"], joined["reading_starts"], joined["lengths"])
    hashes = _add_spans(hashes, joined["units"], joined["text_starts"], joined["text_sizes"])
    for name in _IDENTITY:
        hashes = _mixed(hashes, joined[name])
    _, firsts, words = np.unique(hashes, return_index=True, return_inverse=True)
    annotated = np.flatnonzero(joined["annotation_sizes"])
    annotated_words, earliest = np.unique(words[annotated], return_index=True)
    annotators = firsts.copy()
    annotators[annotated_words] = annotated[earliest]
    order = firsts.argsort()
    return firsts[order], annotators[order]


def concatenate_lexicons(lexicons: Sequence[Arrays]) -> dict[str, Array]:
    """Return one lexicon with every entry of `lexicons`, duplicates included, and no ranks."""
    columns = _joined(lexicons, _COLUMNS)
    del columns["reading_starts"]
    sizes = columns["text_sizes"] + columns["annotation_sizes"]
    columns["units"] = _spans(columns["units"], columns.pop("text_starts"), sizes)
    return from_columns(columns)


def merge_lexicons(lexicons: Sequence[Arrays]) -> dict[str, Array]:
    """For lexicons `with_rank`, in order of priority. A word that several have is the first one's."""
    column_names = (*_COLUMNS, "ranks")
    joined = _joined(lexicons, column_names)
    kept, annotators = _distinct(joined)
    starts, text_sizes = joined["text_starts"], joined["text_sizes"]
    columns = {name: joined[name][kept] for name in (*column_names, "lengths", "text_sizes")}
    columns["annotation_sizes"] = joined["annotation_sizes"][annotators]
    columns["symbols"] = _spans(joined["symbols"], joined["reading_starts"][kept], columns["lengths"])
    columns["units"] = _spans(
        joined["units"],
        np.column_stack([starts[kept], starts[annotators] + text_sizes[annotators]]).ravel(),
        np.column_stack([columns["text_sizes"], columns["annotation_sizes"]]).ravel(),
    )
    return from_columns(columns)
