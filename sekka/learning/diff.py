"""The regions in which a committed text differs from the first conversion of its input."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sekka.composer.input import ComposedInput
from sekka.converter.candidate import Segment
from sekka.converter.kana_offsets import get_kana_index
from sekka.decoder.node import Word


@dataclass(frozen=True, slots=True)
class AlignedWord:
    """A word and its range in the typed kana. Words whose boundary is not known there share one range."""

    start: int
    end: int
    words: tuple[Word, ...]
    is_guess: bool
    is_changed: bool  # as its segment is

    @property
    def text(self) -> str:
        return "".join([word.text for word in self.words])


class Region(NamedTuple):
    """A shortest range of the typed kana at whose ends both conversions have a word boundary."""

    offered: list[AlignedWord]
    committed: list[AlignedWord]


def join_texts(words: Sequence[AlignedWord]) -> str:
    return "".join([word.text for word in words])


def _align_segment(kana: str, start: int, end: int, segment: Segment) -> Iterator[AlignedWord]:
    """Words are matched from both ends. Those that remain in the middle were not typed as they read."""
    words = [word for word in segment.words if word.reading]
    suffix = []
    while len(words) > 1 and kana.endswith(words[-1].reading, start + 1, end):
        word = words.pop()
        suffix.append(AlignedWord(end - len(word.reading), end, (word,), False, segment.changed))
        end -= len(word.reading)
    while len(words) > 1 and kana.startswith(words[0].reading, start, end - 1):
        word = words.pop(0)
        yield AlignedWord(start, start + len(word.reading), (word,), False, segment.changed)
        start += len(word.reading)
    if words:
        yield AlignedWord(start, end, tuple(words), segment.guess, segment.changed)
    yield from reversed(suffix)


def _strip_marks(aligned: AlignedWord, leading_marks: str, trailing_marks: str) -> AlignedWord:
    """A literal form's one word includes the marks around the input."""
    words = [*aligned.words]
    words[0] = words[0]._replace(text=words[0].text.removeprefix(leading_marks) or words[0].text)
    words[-1] = words[-1]._replace(text=words[-1].text.removesuffix(trailing_marks) or words[-1].text)
    return replace(aligned, words=tuple(words))


def align_words(composed: ComposedInput, segments: Sequence[Segment]) -> list[AlignedWord]:
    """The words of `segments`, whose `end` is an index into `composed.raw`."""
    aligned: list[AlignedWord] = []
    start = 0
    for segment in segments:
        end = max(start, get_kana_index(composed, bisect_left(composed.offsets, segment.end)))
        for word in _align_segment(composed.kana, start, end, segment):
            # The lattice has no boundary inside a doubled consonant, nor has the input before a small kana.
            if aligned and (
                word.start == word.end
                or composed.kana[aligned[-1].start : word.start].endswith("っ")
                or composed.kana.startswith(tuple("ゃゅょぁぃぅぇぉ"), word.start)
            ):
                last = aligned.pop()
                flags = last.is_guess or word.is_guess, last.is_changed or word.is_changed
                aligned.append(AlignedWord(last.start, word.end, last.words + word.words, *flags))
            else:
                aligned.append(word)
        start = end
    if aligned:
        aligned[0] = _strip_marks(aligned[0], composed.leading_marks, "")
        aligned[-1] = _strip_marks(aligned[-1], "", composed.trailing_marks)
    return aligned


def list_differing_regions(offered: list[AlignedWord], committed: list[AlignedWord]) -> list[Region]:
    regions, start = [], 0
    for end in sorted({word.end for word in offered} & {word.end for word in committed}):
        region = Region(
            *([word for word in side if start < word.end <= end] for side in (offered, committed))
        )
        if join_texts(region.offered) != join_texts(region.committed):
            regions.append(region)
        start = end
    return regions
