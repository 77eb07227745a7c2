"""Turns a commit into the user's words, spelling rules and corrections, and records them."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sekka.composer.input import ComposedInput
from sekka.converter.candidate import Segment
from sekka.converter.converter import ConversionState, Converter
from sekka.converter.kana_offsets import find_letter_index
from sekka.converter.request import ConversionRequest
from sekka.errors import InputError
from sekka.learning.alignment import Aligner
from sekka.learning.commit_event import CommitEvent
from sekka.learning.diff import AlignedWord, Region, align_words, list_differing_regions
from sekka.learning.spelling_learner import SpellingLearner, list_reversed_rules
from sekka.learning.word_learner import WordLearner
from sekka.lexicon import classes
from sekka.text import dates
from sekka.text.kana import is_hiragana
from sekka.text.plain import folded
from sekka.user.choices import Choice, Lesson, NewCorrection, RuleChanges
from sekka.user.dictionary import UserDictionary
from sekka.user.entries import CLASSES_VERSION
from sekka.user.rows import MAX_READING_LENGTH
from sekka.user.rules import Correction, SpellingRule, get_context
from sekka.user.write_queue import QueuedLesson

_MAX_VERIFICATION_COUNT = 2
_MAX_UNCHECKED_LENGTH = 12  # kana; a longer word in no dictionary may be a sentence


class _Diff(NamedTuple):
    composed: ComposedInput
    offered: list[AlignedWord]
    committed: list[AlignedWord]
    regions: list[Region]


def _is_storable(word: AlignedWord, composed: ComposedInput) -> bool:
    """False for a date, for romaji that was let through, and for hiragana typed without a capital."""
    if not 0 < word.end - word.start <= MAX_READING_LENGTH:
        return False
    for one in word.words:
        if not one.headword and (
            not one.text
            or (one.reading in dates.READINGS and any(map(str.isnumeric, one.text)))
            or (one.text != one.reading and any("a" <= letter <= "z" for letter in folded(one.text).lower()))
            or (composed.prefers_kana and is_hiragana(one.text))
        ):
            return False
    return True


def _create_correction(composed: ComposedInput, word: AlignedWord) -> NewCorrection:
    begin, end = (find_letter_index(composed, index) or 0 for index in (word.start, word.end))
    correction = Correction(
        composed.kana[word.start : word.end],
        0,
        "^" in composed.capitals[begin + 1 : end],
        word.text,
        json.dumps(word.words, ensure_ascii=False),
        CLASSES_VERSION,
        word.is_guess,
    )
    return NewCorrection(correction, get_context(composed.kana, word.start, word.end))


class Learner:
    """For one commit. `get_converter` returns a converter with the user's data as it then is."""

    def __init__(
        self,
        event: CommitEvent,
        dictionary: UserDictionary,
        get_converter: Callable[[], Converter],
        state: ConversionState,
    ) -> None:
        self._event = event
        self._dictionary = dictionary
        self._get_converter = get_converter
        self._state = state
        self._converter = get_converter()
        self._aligner = Aligner(self._converter, state)
        self._word_learner = WordLearner(self._converter, self._aligner, dictionary.database)

    def learn(self, *, wait: bool) -> Lesson:
        """Raises InputError for a candidate that is empty, too long or not plain text."""
        segments = self._aligner.align_candidate(self._event.candidate)
        diff = None
        if any(segment.changed for segment in segments):
            segments = self._word_learner.join_compound(segments)
            diff = self._compute_diff(segments, keeps_typos=False)
        choices = self._word_learner.list_choices(segments, diff.regions if diff else [])
        if diff is None or (len(diff.committed) == 1 and self._word_learner.is_habit_kept(choices)):
            return self._dictionary.learn(choices, wait=wait)
        lesson = self._dictionary.learn(choices, self._derive_rules(diff, choices), wait=wait)
        # The new words change costs, and a new correction may uncover an older one. So convert again.
        for _ in range(0 if isinstance(lesson, QueuedLesson) else _MAX_VERIFICATION_COUNT):
            self._converter = self._get_converter()
            if (diff := self._compute_diff(segments, keeps_typos=True)) is None:
                break
            words = [word for region in diff.regions for word in region.committed]
            if not (corrections := tuple(self._list_corrections(diff, words, choices))):
                break
            lesson = self._dictionary.learn([], RuleChanges(corrections), wait=wait, earlier=lesson)
            if isinstance(lesson, QueuedLesson):
                break
        return lesson

    def _compute_diff(self, segments: Sequence[Segment], *, keeps_typos: bool) -> _Diff | None:
        """Against today's first conversion of the segments' input; None if that cannot be converted."""
        text, positioned = "", []
        for segment in segments:
            text += segment.typed if segment.typed and (keeps_typos or not segment.guess) else segment.reading
            positioned.append(replace(segment, end=len(text), guess=segment.guess and keeps_typos))
        event, settings = self._event, self._converter.settings
        request = ConversionRequest(
            text,
            event.preceding_text,
            event.following_text,
            rescore=settings.rescore,
            sticky_shift=settings.sticky_shift,
        )
        try:
            composed = self._converter.parser.parse(text, settings.sticky_shift)
        except InputError:  # in normal form, the reading is too long
            return None
        if composed is None:
            return None
        offered = align_words(composed, self._converter.convert_first(self._state, request).segments)
        committed = align_words(composed, positioned)
        return _Diff(composed, offered, committed, list_differing_regions(offered, committed))

    def _derive_rules(self, diff: _Diff, choices: list[Choice]) -> RuleChanges:
        spelling_learner = SpellingLearner(self._converter.models.bundled.mozc)
        spellings: list[SpellingRule] = []
        removed: list[SpellingRule] = []
        words = []
        for region in diff.regions:
            is_changed = any(word.is_changed for word in region.committed)
            rules = []
            if is_changed and (choice := spelling_learner.find_choice(region)):
                removed += list_reversed_rules(self._dictionary.database.read_rules(SpellingRule), choice)
                rules = spelling_learner.list_rules(choice)
            spellings += rules
            words += [] if rules else region.committed
        if not diff.regions:  # it was offered in another context than the event has
            words = [word for word in diff.committed if any(one.word in word.text for one in choices)]
            words = [word for word in words if word.is_changed]
        if len(diff.committed) == 1:  # `put_user_words_first` orders the words of a whole input
            words = []
        return RuleChanges(tuple(self._list_corrections(diff, words, choices)), (*spellings,), (*removed,))

    def _list_corrections(
        self, diff: _Diff, words: list[AlignedWord], choices: list[Choice]
    ) -> Iterator[NewCorrection]:
        for word in words:
            first = word.words[0]
            is_literal = first.left == classes.NOUN or first.left in classes.SPELLED
            may_be_sentence = (
                (len(diff.committed) == 1 or word.end - word.start > _MAX_UNCHECKED_LENGTH)
                and is_literal
                and all(choice.word != first.stem for choice in choices)
            )
            if _is_storable(word, diff.composed) and not (
                may_be_sentence and self._word_learner.is_sentence(first.reading)
            ):
                yield _create_correction(diff.composed, word)
