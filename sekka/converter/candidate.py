"""What a conversion returns."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from sekka.decoder.node import Word


@dataclass(frozen=True, slots=True)
class Segment:
    """A word with its prefixes, particles and endings."""

    text: str
    reading: str
    guess: bool = False
    start: int = 0  # its letters in the input
    end: int = 0
    annotation: str = ""
    changed: bool = False  # it is not what the first candidate has there
    words: tuple[Word, ...] = ()
    typed: str = field(default="", compare=False)  # input[start:end]; empty if unknown


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    reading: str  # for a guess, the reading that it assumes
    annotation: str = ""
    guess: bool = False  # the input had to be corrected
    literal: bool = False  # the input itself, rather than a dictionary's word
    # "hiragana", "katakana", "half-width", "full-width" or "typed", if the text is the input so written
    script: str = ""
    # If the text is one word, the dictionary entry behind it, as in `Word`.
    headword: str = ""
    word: str = ""
    okurigana: str = ""
    segments: tuple[Segment, ...] = ()
    # For a span's candidate that differs from the first conversion: the segments of the whole input.
    phrase: tuple[Segment, ...] = field(default=(), compare=False)

    def shift(self, offset: int) -> Self:
        """A copy whose segments count their letters from `offset`."""
        segments = [replace(one, start=one.start + offset, end=one.end + offset) for one in self.segments]
        return replace(self, segments=tuple(segments))

    @classmethod
    def of(cls, segments: Iterable[Segment]) -> Self:
        """The candidate that these segments make, one after another."""
        segments = tuple(segments)
        if len(segments) == 1:
            only = segments[0]
            words = only.words if len(only.words) == 1 else [word for word in only.words if word.headword]
            entry = words[0][4:] if len(words) == 1 else ("", "", "")
            return cls(only.text, only.reading, only.annotation, only.guess, False, "", *entry, segments)
        return cls(
            "".join([segment.text for segment in segments]),
            "".join([segment.reading for segment in segments]),
            guess=any([segment.guess for segment in segments]),  # noqa: C419
            segments=segments,
        )
