"""What a conversion is asked for."""

from dataclasses import dataclass

from sekka.converter.candidate import Segment


@dataclass(slots=True)
class ConversionRequest:
    text: str
    preceding_text: str = ""
    following_text: str = ""
    limit: int | None = 1
    fuzzy: bool = True
    kana_first: bool = False
    rescore: bool = True
    sticky_shift: str = ""  # the mark that capitalises the next letter of `text`


@dataclass(frozen=True, slots=True)
class SpanConstraint:
    """Restricts a conversion to text[start:end], between the segments that are fixed on each side of it."""

    start: int
    end: int
    left_segments: tuple[Segment, ...] = ()
    right_segments: tuple[Segment, ...] = ()
