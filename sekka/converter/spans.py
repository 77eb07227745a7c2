"""The candidates of a part of the text, where the rest is converted as it would be by default."""

from dataclasses import replace

from sekka.converter.candidate import Candidate, Segment
from sekka.converter.converter import ConversionState, Converter
from sekka.converter.request import ConversionRequest, SpanConstraint
from sekka.errors import InputError
from sekka.results import Results


def convert_in_context(
    converter: Converter, state: ConversionState, request: ConversionRequest, start: int, end: int
) -> Results[Candidate]:
    """If the span is whole segments of the first candidate, what that has there comes first."""
    length = len(request.text)
    if not 0 <= start < end <= length:
        raise InputError(f"span must satisfy 0 <= start < end <= {length}, got ({start}, {end})")
    request = replace(request, kana_first=False)

    def convert_segments(first: int, last: int) -> tuple[Segment, ...]:
        return converter.convert_span(state, replace(request, limit=1), SpanConstraint(first, last))[
            0
        ].segments

    segments = convert_segments(0, length)
    boundaries = {0, *(segment.end for segment in segments)}
    left = tuple(segment for segment in segments if segment.end <= start)
    right = tuple(segment for segment in segments if segment.start >= end)
    constraint = SpanConstraint(
        start,
        end,
        left if start in boundaries else convert_segments(0, start),
        right if end in boundaries else convert_segments(end, length),
    )
    candidates = converter.convert_span(state, request, constraint)

    def mark_changed(candidate: Candidate) -> Candidate:
        changed = tuple(replace(segment, changed=True) for segment in candidate.segments)
        phrase = (*constraint.left_segments, *changed, *constraint.right_segments)
        return replace(candidate, segments=changed, phrase=phrase)

    if not {start, end} <= boundaries:
        return Results(map(mark_changed, candidates))
    shown = Candidate.of(segment for segment in segments if start <= segment.start and segment.end <= end)
    script = next((candidate.script for candidate in candidates if candidate.text == shown.text), "")
    others = (mark_changed(candidate) for candidate in candidates if candidate.text != shown.text)
    return Results([replace(shown, script=script), *others])
