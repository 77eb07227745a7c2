"""Turns entries into the arrays of a lexicon."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from sekka.arrays import Array, Arrays
from sekka.lexicon.entry import ABSENT, STEP, Entry
from sekka.lexicon.lexicon import get_signature_bit
from sekka.text.symbols import PAIR_SYMBOLS, to_symbols

FORMAT = 1
_FIRST_PAIR = ord(min(PAIR_SYMBOLS.values()))
_LETTERS = np.full(256, 2)  # by the low byte of a kana
_LETTERS[[ord(kana) & 0xFF for kana in "あいうえおっー"]] = 1
_LETTERS[[ord(kana) & 0xFF for kana in "しちつぁぃぅぇぉゃゅょ"]] = 3
_BATCH = 50_000  # bounds the Python objects that are alive at once


def _units(texts: Sequence[str]) -> tuple[Array, Array]:
    """The UTF-16 units of all the texts, and how many each has."""
    units = np.frombuffer("\n".join([*texts, ""]).encode("utf-16-le"), "<u2")
    is_end = units == ord("\n")
    return units[~is_end], (np.diff(is_end.nonzero()[0], prepend=-1) - 1).astype(np.uint16)


def _steps(costs: Sequence[float]) -> Array:
    steps: Array = (np.array(costs, float) / STEP).round().clip(0, ABSENT).astype(np.uint8)
    return steps


def _columns(batch: list[Entry]) -> dict[str, Array]:
    readings, texts, lefts, rights, costs, rarities, alones, masks, kinds, annotations = (
        zip(*batch, strict=True) if batch else [()] * len(Entry._fields)
    )
    symbols, lengths = _units([to_symbols("\n".join(readings))] if batch else [])
    units, sizes = _units([text for pair in zip(texts, annotations, strict=True) for text in pair])
    return {
        "symbols": symbols,
        "lengths": lengths,
        "units": units,
        "text_sizes": sizes[::2],
        "annotation_sizes": sizes[1::2],
        "lefts": np.array(lefts, np.uint16),
        "rights": np.array(rights, np.uint16),
        "costs": _steps(costs),
        "rarities": _steps(rarities),
        "alones": _steps(alones),
        "masks": np.array(masks, np.uint16),
        "kinds": np.array(kinds, np.uint8),
    }


def _starts(sizes: Array) -> Array:
    starts = np.zeros(len(sizes) + 1, np.uint32)
    sizes.cumsum(dtype=np.uint32, out=starts[1:])
    return starts


def _trie(symbols: Array, lengths: Array) -> tuple[Array, Array, Array, list[int]]:
    """Each node's label and parent, each entry's node, and the first node of each level.

    Nodes are numbered level by level, so the children of a node are a run, in order of their labels.
    """
    starts = _starts(lengths)
    nodes = np.zeros(len(lengths), np.uint32)
    labels, parents, levels = [np.zeros(1, np.uint16)], [np.zeros(1, np.uint32)], [0, 1]
    going_on = np.arange(len(lengths), dtype=np.uint32)
    for depth in range(lengths.max(initial=0)):
        going_on = going_on[lengths[going_on] > depth]
        keys = nodes[going_on].astype(np.int64) << 16 | symbols[starts[going_on] + depth]
        distinct, numbers = np.unique(keys, return_inverse=True)
        nodes[going_on] = numbers + levels[-1]
        labels.append(distinct.astype(np.uint16))
        parents.append((distinct >> 16).astype(np.uint32))
        levels.append(levels[-1] + len(distinct))
    return np.concatenate(labels), np.concatenate(parents), nodes, levels


def _least_below(costs: Array, nodes: Array, parents: Array, levels: list[int]) -> Array:
    least = np.full(len(parents), ABSENT, np.uint8)
    np.minimum.at(least, nodes, costs)
    for start, stop in zip(levels[-2:0:-1], levels[:1:-1], strict=True):
        np.minimum.at(least, parents[start:stop], least[start:stop].copy())
    return least


def _most_letters(labels: Array, parents: Array, levels: list[int], is_alone: Array) -> Array:
    """How many more letters a word below each node can take, in the longest usual spellings."""
    most = np.zeros(len(parents), np.uint8)
    for start, stop in zip(levels[-2:0:-1], levels[:1:-1], strict=True):
        own = np.where(labels[start:stop] >= _FIRST_PAIR, 3, _LETTERS[labels[start:stop] & 0xFF])
        own[labels[start:stop] < 128] = 1
        letters = (most[start:stop] + own).clip(max=255) * is_alone[start:stop]
        np.maximum.at(most, parents[start:stop], letters.astype(np.uint8))
    return most


def compute_signatures(lexicon: Arrays) -> Array:
    """For each trie node, the set of the symbols below it in words typed alone. Empty if there are none."""
    labels, first_children = lexicon["labels"], lexicon["first_children"]
    if lexicon["least_alones"][0] == ABSENT:
        return np.zeros(0, np.uint64)
    symbols, indexes = np.unique(labels, return_inverse=True)
    bits = np.array([get_signature_bit(symbol) for symbol in symbols.tolist()], np.uint64)[indexes]
    bits[lexicon["least_alones"] == ABSENT] = 0
    parents = np.arange(len(labels), dtype=np.uint32).repeat(np.diff(first_children))
    levels = [1]
    while levels[-1] < len(labels):
        levels.append(int(first_children[levels[-1]]))
    signatures = np.zeros(len(labels), np.uint64)
    for start, stop in zip(levels[-2::-1], levels[:0:-1], strict=True):
        np.bitwise_or.at(signatures, parents[start - 1 : stop - 1], signatures[start:stop] | bits[start:stop])
    return signatures


def build_lexicon(entries: Iterable[Entry]) -> dict[str, Array]:
    """The arrays for `Lexicon`. Readings are not empty, and no field has a newline.

    The entries of a reading are ordered by rarity; ties keep their order.
    """
    stream = iter(entries)
    pieces: dict[str, list[Array]] = defaultdict(list)
    while True:
        batch = list(islice(stream, _BATCH))
        for name, column in _columns(batch).items():
            pieces[name].append(column)
        if len(batch) < _BATCH:
            break
    return from_columns({name: np.concatenate(pieces.pop(name)) for name in list(pieces)})


def from_columns(columns: dict[str, Array]) -> dict[str, Array]:
    """The arrays for `Lexicon`, from entries as `_columns` gives them. Takes the dict apart."""
    labels, parents, nodes, levels = _trie(columns.pop("symbols"), columns.pop("lengths"))
    units = columns.pop("units")
    columns["text_starts"] = _starts(columns["text_sizes"] + columns["annotation_sizes"])[:-1]
    order = np.lexsort((columns["rarities"], nodes))
    least_alones = _least_below(columns["alones"], nodes, parents, levels)
    lexicon = {name: column[order] for name, column in columns.items()} | {
        "units": units,
        "labels": labels,
        "first_children": _starts(np.bincount(parents[1:], minlength=len(labels))) + np.uint32(1),
        "first_entries": _starts(np.bincount(nodes, minlength=len(labels))),
        "least_rarities": _least_below(columns["rarities"], nodes, parents, levels),
        "least_alones": least_alones,
        "most_letters": _most_letters(labels, parents, levels, least_alones < ABSENT),
    }
    return lexicon | {"signatures": compute_signatures(lexicon)}
