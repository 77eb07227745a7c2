"""The data that ships with Sekka: two lexicons, and the costs of joining classes."""

import io
import lzma
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np

from sekka import resources
from sekka.arrays import Array, Arrays, prefixed, under
from sekka.formats.entries import Word
from sekka.lexicon.build import build_lexicon, compute_signatures
from sekka.lexicon.classes import EDGE, NOUN
from sekka.lexicon.entry import Entry
from sekka.lexicon.headwords import entries_of
from sekka.lexicon.lexicon import Lexicon
from sekka.lexicon.merge import concatenate_lexicons

LEXICONS = resources.DICT / "lexicons.xz"
NOUNS = resources.DICT / "nouns.tsv.xz"
LONGEST_BORDER = 3  # characters of the words that `Bundled` can tell at the border of a text


def pack(arrays: Arrays, path: Path) -> None:
    """Offsets are stored as differences, which compress better. `read_lexicons` recomputes signatures."""
    arrays = {name: array for name, array in arrays.items() if not name.endswith(".signatures")}
    stream = io.BytesIO()
    np.save(stream, np.array(list(arrays)))
    for array in arrays.values():
        np.save(stream, np.diff(array, prepend=np.uint32(0)) if array.dtype == np.uint32 else array)
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 9 | lzma.PRESET_EXTREME, "lc": 2, "lp": 1, "pb": 1}]
    path.write_bytes(lzma.compress(stream.getvalue(), filters=filters))


def read_lexicons() -> dict[str, Array]:
    """Return the arrays that `pack` wrote to LEXICONS."""
    stream = io.BytesIO(lzma.decompress(LEXICONS.read_bytes()))
    arrays: dict[str, Array] = {name: np.load(stream) for name in np.load(stream).tolist()}
    for array in arrays.values():
        if array.dtype == np.uint32:
            array.cumsum(out=array)
    return arrays | {
        f"{name}.signatures": compute_signatures(under(name, arrays)) for name in ("mozc", "skk")
    }


def read_nouns() -> Iterator[Entry]:
    """Yield an entry for each row of NOUNS, the words that neither Mozc nor SKK-JISYO.L has."""
    for line in lzma.decompress(NOUNS.read_bytes()).decode().splitlines():
        reading, text, part_of_speech, unigram_cost, isolated_cost = line.split("\t")
        word = Word(text, part_of_speech=part_of_speech)
        yield from entries_of(reading, word, float(unigram_cost), float(isolated_cost))


def unpack() -> dict[str, Array]:
    """Return the arrays for `Bundled`. The nouns join `skk`, so that conversion walks no third lexicon."""
    arrays = read_lexicons()
    return arrays | prefixed("skk", concatenate_lexicons([under("skk", arrays), build_lexicon(read_nouns())]))


class Bundled:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self.mozc = Lexicon(under("mozc", arrays))  # with the symbols that spell unknown words
        self.skk = Lexicon(under("skk", arrays))
        self.connections = arrays["connections"]  # by the right class of one word, then the left of the next

    def _borders(self, side: str) -> dict[str, int]:
        texts = self._arrays[f"{side}.texts"].tobytes().decode().split("\n")
        return dict(zip(texts, self._arrays[f"{side}.classes"].tolist(), strict=True))

    @cached_property
    def _endings(self) -> dict[str, int]:
        return self._borders("endings")

    @cached_property
    def _beginnings(self) -> dict[str, int]:
        return self._borders("beginnings")

    def class_ending(self, text: str) -> int:
        """The likely right class of a text's last word."""
        for size in range(min(len(text), LONGEST_BORDER), 0, -1):
            if (found := self._endings.get(text[-size:])) is not None:
                return found
        return NOUN if text[-1:].isalnum() else EDGE

    def class_beginning(self, text: str) -> int:
        """The likely left class of a text's first word."""
        for size in range(min(len(text), LONGEST_BORDER), 0, -1):
            if (found := self._beginnings.get(text[:size])) is not None:
                return found
        return NOUN if text[:1].isalnum() else EDGE
