"""A converted preedit: its segments, the one in focus, and that one's candidates."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sekka.converter.candidate import Candidate, Segment
from sekka.converter.request import SpanConstraint
from sekka.learning.commit_event import CommitEvent
from sekka.session.client import EngineClient
from sekka.session.extent import Extent
from sekka.session.output import PAGE_SIZE, Choice, Output
from sekka.text.tables import RomajiTable

_SOME_PAGES = 3 * PAGE_SIZE
_LONGEST_WORD = 40  # letters
_LONGEST_OKURIGANA = 2  # kana; after a capital, more are taken for the second word of a compound
_LAST_CAPITAL = re.compile("(.*[^A-Z])([A-Z][^A-Z]*)")
_MARKS = ".,!?[]~>"


@dataclass(frozen=True, slots=True)
class _Piece:
    """Some letters of the romaji and what they became. The user knows it as a segment."""

    start: int
    end: int
    candidate: Candidate
    chosen: bool = False  # by the user, so a change beside it leaves it alone

    @property
    def segments(self) -> list[Segment]:
        whole = Segment(self.candidate.text, self.candidate.reading, start=self.start, end=self.end)
        return list(self.candidate.segments or (whole,))


def _divided(piece: _Piece) -> list[_Piece]:
    if piece.candidate.literal or len(piece.candidate.segments) < 2:
        return [piece]
    return [_Piece(segment.start, segment.end, Candidate.of([segment])) for segment in piece.segments]


def _list_context_segments(pieces: Iterable[_Piece]) -> tuple[Segment, ...]:
    """A literal form's words have no true part of speech, so only its text is context."""
    return tuple(
        replace(segment, words=()) if piece.candidate.literal else segment
        for piece in pieces
        for segment in piece.segments
    )


def _choice(candidate: Candidate) -> Choice:
    return Choice(candidate.text, candidate.reading, candidate.annotation, candidate.guess)


def get_preview(client: EngineClient, extent: Extent, before: str, after: str) -> tuple[str, bool]:
    """The text of a new Conversion, and whether it has a guess."""
    text, is_guess = extent.romaji, False
    if not extent.verbatim:
        text, is_guess = client.preview(extent.romaji, before + extent.lead, extent.trail + after)
    return extent.lead + text + extent.trail, is_guess


def _convert_first(client: EngineClient, extent: Extent, before: str, after: str) -> Candidate:
    if extent.verbatim:
        return Candidate(extent.romaji, extent.romaji, literal=True, script="typed")
    return client.convert_first(extent.romaji, before + extent.lead, extent.trail + after)


class Conversion:
    """If the engine raises an error, the text that is shown still stands for all of the romaji."""

    def __init__(
        self, client: EngineClient, table: RomajiTable, extent: Extent, before: str, after: str
    ) -> None:
        self._client = client
        self._table = table
        self._extent = extent
        self._romaji = extent.romaji
        self._before = before + extent.lead
        self._after = extent.trail + after
        first = _Piece(0, len(extent.romaji), _convert_first(client, extent, before, after))
        self._offered = {(segment.start, segment.end, segment.text) for segment in first.segments}
        self._pieces = _divided(first)
        self._original_pieces = list(self._pieces)
        self._segment_in_hand = False  # the user has turned from the whole phrase to one segment
        self._focus_on(0)

    @property
    def text(self) -> str:
        return self._extent.lead + self._text_of(self._pieces) + self._extent.trail

    @staticmethod
    def _text_of(pieces: Sequence[_Piece]) -> str:
        return "".join([piece.candidate.text for piece in pieces])

    def _convert(self, start: int, end: int, limit: int | None) -> Sequence[Candidate]:
        """The candidates of some letters, between the pieces on either side."""
        constraint = SpanConstraint(
            start,
            end,
            _list_context_segments(piece for piece in self._pieces if piece.end <= start),
            _list_context_segments(piece for piece in self._pieces if piece.start >= end),
        )
        return self._client.convert_span(self._romaji, self._before, self._after, constraint, limit)

    def _update_later_pieces(self) -> None:
        """Convert again the pieces after the focus that the user has not chosen, in their new context."""
        first = self._focus + 1
        is_as_offered = all(
            piece.candidate.text == original.candidate.text and piece.end == original.end
            for piece, original in zip(self._pieces[:first], self._original_pieces, strict=False)
        )
        if is_as_offered and not any(piece.chosen for piece in self._pieces[first:]):
            self._pieces[first:] = self._original_pieces[first:]
            return
        while first < len(self._pieces):
            stop = next(
                (index for index in range(first, len(self._pieces)) if self._pieces[index].chosen),
                len(self._pieces),
            )
            if stop > first:
                start, end = self._pieces[first].start, self._pieces[stop - 1].end
                pieces = self._pieces[first:stop] = _divided(
                    _Piece(start, end, self._convert(start, end, 1)[0])
                )
                self._offered.update(
                    (segment.start, segment.end, segment.text)
                    for piece in pieces
                    for segment in piece.segments
                )
                first += len(pieces)
            first += 1

    def _focus_on(self, focus: int) -> None:
        self._focus = focus
        self._set_candidates([self._pieces[focus].candidate])
        self._fetch(PAGE_SIZE)

    def _set_candidates(self, candidates: Sequence[Candidate], completing: bool = False) -> None:
        self._candidates = candidates
        self._selected = 0
        self.listed = self.completing = completing

    def _fetch(self, limit: int | None) -> None:
        """Get the focus's candidates, with the one that is shown first."""
        piece = self._pieces[self._focus]
        others = {candidate.text: candidate for candidate in self._convert(piece.start, piece.end, limit)}
        script = others.pop(piece.candidate.text, piece.candidate).script
        self._set_candidates([replace(piece.candidate, script=script), *others.values()])

    def _select(self, index: int) -> None:
        self._selected = index % len(self._candidates)
        candidate = self._candidates[self._selected]
        self._pieces[self._focus] = replace(self._pieces[self._focus], candidate=candidate, chosen=True)
        self._update_later_pieces()

    def _list(self) -> None:
        if not self.listed:
            piece = self._pieces[self._focus]
            # Every word of a reading can be reached; all the ways to write a long text would take seconds.
            self._fetch(None if piece.end - piece.start <= _LONGEST_WORD else _SOME_PAGES)
            self.listed = self._segment_in_hand = True

    @property
    def _page_start(self) -> int:
        return self._selected - self._selected % PAGE_SIZE

    def step(self, by: int) -> None:
        self._list()
        self._select(self._selected + by)

    def turn_page(self, by: int) -> None:
        self._list()
        pages = -(-len(self._candidates) // PAGE_SIZE)
        self._select((self._selected // PAGE_SIZE + by) % pages * PAGE_SIZE)

    def pick(self, index: int) -> bool:
        """Choose a candidate on the page, and go on to the next segment. Returns whether there is one."""
        if not 0 <= index < min(PAGE_SIZE, len(self._candidates) - self._page_start):
            return False
        self._select(self._page_start + index)
        self._focus_on(min(self._focus + 1, len(self._pieces) - 1))
        return True

    def _take_segment_in_hand(self) -> None:
        self._segment_in_hand = True
        if len(self._pieces) == 1:  # a phrase that was chosen whole
            self._pieces = _divided(self._pieces[0])

    def move(self, by: int) -> None:
        self._take_segment_in_hand()
        self._focus_on((self._focus + by) % len(self._pieces))

    def _kana(self, start: int, end: int) -> str:
        return self._table.to_kana(self._romaji[start:end].lower(), hepburn=True)

    def _next_edge(self, piece: _Piece, by: int) -> int | None:
        """The nearest place, in one direction from the piece's end, that is not inside a syllable."""
        last = len(self._romaji)
        whole = self._kana(piece.start, last)
        for edge in range(piece.end + by, last + 1 if by > 0 else piece.start, by):
            if self._kana(piece.start, edge) + self._kana(edge, last) == whole:
                return edge
        return None

    def resize(self, by: int) -> None:
        """Move the end of the focus by one syllable, and convert what that frees or cuts."""
        self._take_segment_in_hand()
        piece = self._pieces[self._focus]
        if (edge := self._next_edge(piece, by)) is not None:
            candidates = self._convert(piece.start, edge, PAGE_SIZE)
            # The user has said where the segment ends, so it should not fall apart again.
            whole = (
                found
                for found in candidates
                if len(found.segments) < 2 and not (found.guess or found.literal)
            )
            resized = _Piece(piece.start, edge, next(whole, candidates[0]), chosen=True)
            later = [other for other in self._pieces if other.start >= max(edge, piece.end)]
            while later and not later[0].chosen:
                del later[0]
            end = later[0].start if later else len(self._romaji)
            as_typed = self._romaji[edge:end]
            freed = [_Piece(edge, end, Candidate(as_typed, as_typed, literal=True))] if as_typed else []
            self._pieces[self._focus :] = [resized, *freed, *later]
            self._set_candidates([resized.candidate])
            if freed:
                best = _Piece(edge, end, self._convert(edge, end, 1)[0])
                self._pieces[self._focus + 1 : self._focus + 2] = _divided(best)
        self._focus_on(self._focus)

    def _span_in_hand(self) -> tuple[int, int]:
        piece = self._pieces[self._focus]
        return (piece.start, piece.end) if self._segment_in_hand else (0, len(self._romaji))

    def _join_unless_segment_in_hand(self) -> None:
        """A word that no dictionary has is cut into pieces, but a key for kana means all of it."""
        if not self._segment_in_hand and len(self._pieces) > 1:
            joined = Candidate.of([segment for piece in self._pieces for segment in piece.segments])
            self._pieces = [_Piece(0, len(self._romaji), joined)]
            self._focus_on(0)

    def write_in(self, script: str) -> None:
        """Choose the letters in hiragana or katakana; if they can be read in two ways, the next of them."""
        self._join_unless_segment_in_hand()
        if self.completing:
            self._fetch(PAGE_SIZE)
        places = [index for index, candidate in enumerate(self._candidates) if candidate.script == script]
        if places:
            again = self._pieces[self._focus].chosen and self._selected in places
            self._select(places[(places.index(self._selected) + 1) % len(places)] if again else places[0])

    def complete(self) -> bool:
        """List the longer words for as many of the last segments as have any. Returns whether some do."""
        end = len(self._romaji)
        for index, piece in enumerate(self._pieces):
            if end - piece.start <= _LONGEST_WORD and (
                found := self._client.complete(self._romaji[piece.start :], _SOME_PAGES)
            ):
                found = [candidate.shift(piece.start) for candidate in found]
                self._pieces[index:] = [_Piece(piece.start, end, found[0], chosen=True)]
                self._focus, self._segment_in_hand = index, True
                self._set_candidates(found, completing=True)
                return True
        return False

    def reading_to_register(self) -> str:
        """As it was typed, without punctuation, and with * before okurigana."""
        start, end = self._span_in_hand()
        letters = self._romaji[start:end]
        start, end = end - len(letters.lstrip(_MARKS)), start + len(letters.rstrip(_MARKS))
        if found := _LAST_CAPITAL.fullmatch(self._romaji, start, max(start, end)):
            stem, ending = self._kana(*found.span(1)), self._kana(*found.span(2))
            if len(ending) <= _LONGEST_OKURIGANA:
                return f"{stem}*{ending}"
        reading = self._kana(start, end)
        is_latin = re.search("[a-z]", reading)  # such a word is registered under its letters
        return self._romaji[start:end].lower() if is_latin else reading

    def choose_word(self, word: str) -> None:
        """Choose the first candidate with `word` in it; if there is none, the word itself."""
        self._join_unless_segment_in_hand()
        piece = self._pieces[self._focus]
        holding = (found for found in self._convert(piece.start, piece.end, PAGE_SIZE) if word in found.text)
        itself = Candidate(word, piece.candidate.reading, literal=True)
        self._pieces[self._focus] = replace(piece, candidate=next(holding, itself), chosen=True)
        self._focus_on(self._focus)

    def focused_segment(self) -> Segment:
        return self._pieces[self._focus].segments[0]

    def convert_focus_again(self) -> None:
        piece = self._pieces[self._focus]
        best = self._convert(piece.start, piece.end, 1)[0]
        self._pieces[self._focus] = _Piece(piece.start, piece.end, best)
        self._offered.update(
            (segment.start, segment.end, segment.text) for segment in self._pieces[self._focus].segments
        )
        self._focus_on(self._focus)

    def accepted(self) -> Candidate | None:
        """What there is to learn from, with each segment marked that was not offered first."""
        # Passing through candidates converts later segments again, so a text that differs from the first
        # conversion may consist of offered segments alone. It is a correction all the same.
        first_offered = {
            (segment.start, segment.end, segment.text)
            for piece in self._original_pieces
            for segment in piece.segments
        }
        shown = [segment for piece in self._pieces for segment in piece.segments]
        is_all_offered = all((one.start, one.end, one.text) in self._offered for one in shown)
        has_choice = any(piece.chosen for piece in self._pieces)
        offered = first_offered if has_choice and is_all_offered else self._offered
        segments = tuple(
            replace(segment, changed=(segment.start, segment.end, segment.text) not in offered)
            for segment in shown
        )
        if len(self._pieces) > 1:
            return Candidate.of(segments)
        only = self._pieces[0].candidate
        return None if only.literal and not only.segments else replace(only, segments=segments)

    def create_commit_event(self) -> CommitEvent | None:
        candidate = self.accepted()
        return CommitEvent(candidate, self._before, self._after) if candidate else None

    def output(self) -> Output:
        lead, trail = ([Choice(text)] if text else [] for text in (self._extent.lead, self._extent.trail))
        segments = (*lead, *[_choice(piece.candidate) for piece in self._pieces], *trail)
        page_start = self._page_start
        return Output(
            preedit=self.text,
            guess=any(segment.guess for segment in segments),
            segments=segments,
            focus=len(lead) + self._focus,
            candidates=tuple(map(_choice, self._candidates[page_start : page_start + PAGE_SIZE])),
            selected=self._selected - page_start,
            listed=self.listed,
            page_start=page_start,
            total=len(self._candidates),
        )
