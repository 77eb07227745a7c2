"""Finds the words of a candidate that has only a text and a reading."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from sekka.converter.candidate import Candidate, Segment
from sekka.converter.converter import ConversionState, Converter
from sekka.converter.request import ConversionRequest
from sekka.converter.segmenter import starts_segment
from sekka.decoder.node import Word, create_word
from sekka.errors import InputError
from sekka.formats.entries import MAX_WORD_LENGTH
from sekka.lexicon import classes
from sekka.lexicon.entry import NEVER, STEP
from sekka.text.kana import is_hiragana, to_katakana
from sekka.text.okurigana import common_endings, okuri_letters
from sekka.text.plain import MAX_TEXT_LENGTH, check_text
from sekka.text.punctuation import between_marks
from sekka.user.forms import entries_with

_MAX_WORD_KANA = 16


def _create_changed_segment(word: Word, is_guess: bool = False) -> Segment:
    return Segment(word.text, word.reading, is_guess, changed=True, words=(word,))


def _check_segments(segments: Sequence[Segment]) -> None:
    """A frontend may have sent anything, and the words are stored and later given to the scorer."""
    for word in (word for segment in segments for word in segment.words):
        for text in (word.text, word.reading, word.headword, word.stem, word.okurigana):
            check_text(text, "the word", 4 * MAX_TEXT_LENGTH)
        if not (0 <= word.left <= classes.LATIN and 0 <= word.right <= classes.LATIN):
            raise InputError(
                f"part-of-speech ids must be from 0 to {classes.LATIN}, got ({word.left}, {word.right})"
            )


class Aligner:
    def __init__(self, converter: Converter, state: ConversionState) -> None:
        self._converter = converter
        self._state = state
        self._vocabulary = converter.models.vocabulary

    def _convert(self, reading: str, limit: int | None) -> list[Candidate]:
        with suppress(InputError):  # in normal form, the reading is too long
            request = ConversionRequest(
                reading, limit=limit, fuzzy=False, rescore=self._converter.settings.rescore
            )
            return self._converter.convert(self._state, request)
        return []

    def list_first_segments(self, reading: str) -> list[Segment]:
        """The segments of the first conversion of `reading`."""
        return [segment for first in self._convert(reading, 1)[:1] for segment in first.segments]

    def align_candidate(self, candidate: Candidate) -> list[Segment]:
        """The candidate's `phrase` or `segments`, if those have its text; else any that can be found.

        A lone segment that is found counts as changed, since nothing says that it was offered first.
        Raises InputError for a candidate that is empty, too long or not plain text.
        """
        text, reading, segments = candidate.text, candidate.reading, candidate.segments
        check_text(text, "the word", MAX_TEXT_LENGTH + 4 * MAX_WORD_LENGTH)
        check_text(reading, "the reading", 4 * MAX_TEXT_LENGTH)
        if not text or not (reading or segments):
            raise InputError("a candidate needs a text and a reading")
        if "".join(segment.text for segment in segments) == text and segments[0].words:
            segments = candidate.phrase or segments
            _check_segments(segments)
            return list(segments)
        if candidate.headword:
            word = Word(text, reading, 0, 0, candidate.headword, candidate.word, candidate.okurigana)
            return [_create_changed_segment(word, candidate.guess)]
        return [] if candidate.literal else self._align_text(text, reading)

    def _align_text(self, text: str, reading: str) -> list[Segment]:
        pieces = between_marks(text)
        aligners = (
            self._align_as_word,
            self._align_as_conversion,
            self._align_by_segment,
            self._align_by_word,
        )
        # A candidate's reading lacks the marks around its input, but has those inside it.
        unmarked = [one for one in pieces if one]
        inner_text = (
            text[text.find(unmarked[0]) : text.rfind(unmarked[-1]) + len(unmarked[-1])] if unmarked else text
        )
        for piece in dict.fromkeys(
            [text, inner_text, *(pieces if reading in between_marks(reading) else ())]
        ):
            for align in aligners:
                if segments := align(piece, reading):
                    return segments
        # A word in no dictionary, unless it is unknown which piece has the reading, or it is romaji as typed.
        if len(pieces) == 1 and is_hiragana(reading):
            (text,) = pieces
            if text != reading and not text.isascii() and not "！" <= text[0] <= "～":
                return [_create_changed_segment(Word(text, reading, 0, 0, reading, text))]
        return []

    def _align_as_word(self, text: str, reading: str) -> list[Segment]:
        """A dictionary's word, or a stem of one with any okurigana."""
        entries = [
            (reading[: -len(ending)] + letter, text[: -len(ending)], ending)
            for ending in common_endings(reading, text)
            for letter in okuri_letters(ending)
        ]
        for headword, stem, ending in (*entries, (reading, text, "")):
            if any(entries_with(self._vocabulary.dictionaries, headword.lower(), stem)):
                return [_create_changed_segment(Word(text, reading, 0, 0, headword, stem, ending))]
        return []

    def _align_as_conversion(self, text: str, reading: str) -> list[Segment]:
        for candidate in self._convert(reading, None):
            if candidate.text == text and not candidate.literal:
                is_alone = len(candidate.segments) == 1
                return [replace(one, changed=one.changed or is_alone) for one in candidate.segments]
        return []

    def _align_by_segment(self, text: str, reading: str) -> list[Segment]:
        """The first conversion of the reading, with other candidates for some of its segments."""
        segments: list[Segment] = []
        first_segments = self.list_first_segments(reading)
        for first in first_segments if len(first_segments) > 1 else ():
            replacement = [first]
            if not text.startswith(first.text):
                others = self._convert(first.reading, None)
                if not (matches := [other for other in others if text.startswith(other.text)]):
                    return []
                longest = max(matches, key=lambda other: len(other.text))
                replacement = [replace(segment, changed=True) for segment in longest.segments]
            segments += replacement
            text = text[sum(len(segment.text) for segment in replacement) :]
        return [] if text else segments

    def _generate_prefix_words(self, text: str, reading: str) -> Iterator[tuple[float, Word]]:
        """Each word that starts both `text` and `reading`, with its unigram cost."""
        for length in range(1, min(len(reading), _MAX_WORD_KANA) + 1):
            prefix = reading[:length]
            for lexicon in self._vocabulary.lexicons if is_hiragana(prefix) else ():
                trie_node = lexicon.find(prefix)
                for entry_id in lexicon.entries_at(trie_node):
                    if text.startswith(lexicon.text(entry_id)):
                        node = self._vocabulary.create_node(lexicon, trie_node, entry_id, 0, length, prefix)
                        yield STEP * lexicon.rarities[entry_id], self._vocabulary.get_word(node)
            if text.startswith((prefix, to_katakana(prefix))):
                yield NEVER + length, create_word(text[:length], prefix)

    def _align_by_word(self, text: str, reading: str) -> list[Segment]:
        """A phrase with other boundaries than the first conversion's: the likeliest words that spell it."""
        if len(self.list_first_segments(reading)) < 2 or not any(map(is_hiragana, text)):
            return []
        # By index into the reading, and then into the text: the cost and the words of the best alignment.
        columns: list[dict[int, tuple[float, tuple[Word, ...]]]] = [{} for _ in range(len(reading) + 1)]
        columns[0][0] = 0.0, ()
        for reading_index, column in enumerate(columns):
            for text_index, (cost, words) in column.items():
                for word_cost, word in self._generate_prefix_words(
                    text[text_index:], reading[reading_index:]
                ):
                    target, end = columns[reading_index + len(word.reading)], text_index + len(word.text)
                    if word.reading and (end not in target or cost + word_cost < target[end][0]):
                        target[end] = cost + word_cost, (*words, word)
        groups: list[list[Word]] = []
        for word in columns[-1].get(len(text), (0.0, ()))[1]:
            if not groups or starts_segment(groups[-1][-1].right, word.left):
                groups.append([])
            groups[-1].append(word)
        return [
            Segment(
                "".join(word.text for word in group),
                "".join(word.reading for word in group),
                changed=True,
                words=tuple(group),
            )
            for group in groups
        ]
