"""The words of a Japanese text with their readings, by the bundled lexicon: conversion in reverse."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from sekka.lexicon import classes
from sekka.lexicon.bundled import Bundled
from sekka.lexicon.entry import PLAIN, STEP

_RAREST = 20.0  # rarer words mislead more often than they help
_LONGEST = 10  # characters of a word
_UNKNOWN = round(30 / STEP)  # the cost of a character that no word has


class ReadWord(NamedTuple):
    text: str
    reading: str  # empty if it is unknown
    left: int  # its classes
    right: int


class _Path(NamedTuple):
    cost: int
    entry: int  # -1 for an unknown character
    start: int
    previous: _Path | None


class TextReader:
    def __init__(self, bundled: Bundled) -> None:
        self._lexicon = lexicon = bundled.mozc
        self._connections = bundled.connections.data
        self._by_text: dict[str, list[int]] = defaultdict(list)
        usable = (np.asarray(lexicon.rarities) < _RAREST / STEP) & (np.asarray(lexicon.kinds) == PLAIN)
        for entry in np.flatnonzero(usable).tolist():
            if not (text := lexicon.text(entry)).isascii():
                self._by_text[text].append(entry)

    def words(self, text: str) -> list[ReadWord]:
        """The likeliest division. Digits and Latin letters have no reading."""
        lexicon, connections = self._lexicon, self._connections
        paths: list[dict[int, _Path]] = [{} for _ in range(len(text) + 1)]  # by their last class
        paths[0][classes.EDGE] = _Path(0, -1, 0, None)
        for start in range(len(text)):
            unknown = classes.NUMBER if text[start].isdigit() else classes.NOUN
            options = [(start + 1, -1, unknown, unknown, _UNKNOWN)] + [
                (end, entry, lexicon.lefts[entry], lexicon.rights[entry], lexicon.costs[entry])
                for end in range(start + 1, min(len(text), start + _LONGEST) + 1)
                for entry in self._by_text.get(text[start:end], ())
            ]
            arrived = sorted(paths[start].items(), key=lambda item: item[1].cost)[:8]
            for end, entry, left, right, own in options:
                cost, index = min(
                    (path.cost + connections[last, left], index) for index, (last, path) in enumerate(arrived)
                )
                if right not in paths[end] or cost + own < paths[end][right].cost:
                    paths[end][right] = _Path(cost + own, entry, start, arrived[index][1])
        words, end = [], len(text)
        path = min(paths[end].values(), key=lambda path: path.cost)
        while path.previous:
            if path.entry < 0:
                words.append(ReadWord(text[path.start : end], "", classes.NOUN, classes.NOUN))
            else:
                found = lexicon.entry(path.entry)
                words.append(ReadWord(found.text, found.reading, found.left, found.right))
            end, path = path.start, path.previous
        return words[::-1]
