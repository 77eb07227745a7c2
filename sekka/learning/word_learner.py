"""The words of a commit that the user dictionary records: the changed ones, and never a whole sentence."""

import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from sekka.converter.candidate import Segment
from sekka.converter.converter import Converter
from sekka.decoder.node import Word, create_word
from sekka.learning.alignment import Aligner
from sekka.learning.diff import Region
from sekka.lexicon import classes
from sekka.models.weights import load_weights
from sekka.text import numerals
from sekka.text.kana import is_hiragana
from sekka.text.okurigana import OKURI_MARK, okuri_letters
from sekka.user.choices import Choice
from sekka.user.database import UserDatabase
from sekka.user.entries import CLASSES_VERSION
from sekka.user.forms import entries_with
from sekka.user.rows import FULL_STRENGTH, MAX_READING_LENGTH, Neighbour, Row, stem_keys

_MAX_UNKNOWN_WORD_LENGTH = 32  # kana in the reading of a text that no dictionary has
_DICTIONARY_FORM_ENDINGS = tuple("うくぐすつぬぶむる")


def _get_skk_entry(words: Sequence[Word], index: int) -> Word:
    """words[index] as an SKK dictionary would hold it: a verb with its ending, a counter with its number."""
    word = words[index]
    previous = words[index - 1] if index else None
    following = words[index + 1] if index + 1 < len(words) else None
    if word.headword == "#" and following and following.headword and following.text != following.reading:
        return _get_skk_entry(words, index + 1)
    if previous and previous.right == classes.NUMBER and previous.reading.isdigit() and not word.okurigana:
        template = previous.stem or ("#0" if previous.text.isascii() else "#1")
        return word._replace(left=0, right=0, headword="#" + word.headword, stem=template + word.stem)
    needs_ending = word.right in classes.INFLECTING and not word.text.endswith(_DICTIONARY_FORM_ENDINGS)
    if not (needs_ending and following and following.left in classes.DEPENDENT):
        return word
    if not is_hiragana(following.text) or not is_hiragana(word.reading):
        return word
    joined = word._replace(
        text=word.text + following.text, reading=word.reading + following.text, right=following.right
    )
    if word.text == word.reading:
        return joined._replace(headword=joined.reading, stem=joined.text)
    ending = word.okurigana + following.text
    return joined._replace(
        headword=joined.reading.removesuffix(ending) + okuri_letters(ending)[0], okurigana=ending
    )


def _is_part_of_compound(word: Word) -> bool:
    is_plain = word.headword == word.reading and word.stem == word.text and not word.okurigana
    return is_plain and word.text != word.reading and bool(is_hiragana(word.reading))


def _list_main_indexes(segment: Segment, indexes: Sequence[int] = ()) -> list[int]:
    """Of `indexes`, or else of all entries: those of the words not in hiragana, or else the first."""
    words = segment.words
    entries = [*indexes] or [index for index, word in enumerate(words) if word.headword]
    heads = [index for index in entries if words[index].right not in classes.PREFIXES] or entries
    return [index for index in heads if words[index].text != words[index].reading] or heads[:1]


def get_main_word(segment: Segment) -> Word | None:
    """The head word of a segment, if a dictionary could hold it."""
    return next((_get_skk_entry(segment.words, index) for index in _list_main_indexes(segment)), None)


def get_entry_name(word: Word) -> tuple[str, str]:
    """The reading and the word by which `forget` and `hide` know it."""
    if not word.okurigana:
        return word.headword, word.stem
    return word.headword[:-1] + OKURI_MARK + word.okurigana, word.stem + word.okurigana


def _list_neighbours(words: Sequence[Word], index: int) -> tuple[Neighbour, ...]:
    """The two characters before words[index], if the candidate has them."""
    preceding_text = "".join(word.text for word in words[max(0, index - 2) : index])[-2:]
    return ((preceding_text, words[index].text),) if len(preceding_text) == 2 else ()


def _collect_new_words(regions: Sequence[Region]) -> set[tuple[str, str]]:
    """The text and the reading of each committed word that is not part of the word offered for it."""
    return {
        word[:2]
        for offered, committed in regions
        for aligned in committed
        for word in aligned.words
        if not any(
            old.start <= aligned.start and aligned.end <= old.end and word.text in old.text for old in offered
        )
    }


class WordLearner:
    def __init__(self, converter: Converter, aligner: Aligner, database: UserDatabase) -> None:
        self._lexicons = [one for one in converter.models.vocabulary.lexicons if not one.is_personal]
        self._aligner = aligner
        self._database = database

    def list_choices(self, segments: Sequence[Segment], regions: Sequence[Region]) -> list[Choice]:
        """`regions` are those in which the segments differ from the first conversion."""
        words = [word for segment in segments for word in segment.words]
        new_words = _collect_new_words(regions)
        choices, offset = [], 0
        for segment in segments:
            # Often only one word of a changed segment is the choice: ください in 資料をください.
            indexes = [i for i, word in enumerate(segment.words) if word.headword and word[:2] in new_words]
            is_changed = segment.changed and bool(indexes or not new_words)  # or only its boundary moved
            for index in _list_main_indexes(segment, indexes if is_changed else []):
                word = _get_skk_entry(segment.words, index)
                if choice := self._create_choice(word, segment.guess, is_changed, len(segments) == 1):
                    neighbours = _list_neighbours(words, offset + index) if is_changed else ()
                    choices.append(replace(choice, neighbours=neighbours))
            offset += len(segment.words)
        return choices

    def join_compound(self, segments: list[Segment]) -> list[Segment]:
        """開発 and 車, typed alone and chosen over 開発者, become one word, which takes any particle."""
        words = [word for segment in segments for word in segment.words]
        parts = list(takewhile(_is_part_of_compound, words))
        rest = words[len(parts) :]
        if len(parts) < 2 or any(
            one.text != one.reading or one.left not in classes.DEPENDENT for one in rest
        ):
            return segments
        text, reading = "".join(word.text for word in parts), "".join(word.reading for word in parts)
        if sum(len(segment.words) for segment in self._aligner.list_first_segments(reading)) != 1:
            return segments
        joined = Segment(
            "".join(segment.text for segment in segments),
            "".join(segment.reading for segment in segments),
            any(segment.guess for segment in segments),
            changed=True,
            words=(create_word(text, reading, is_learnable=True), *rest),
            typed="".join(segment.typed or segment.reading for segment in segments),
        )
        return [joined]

    def _read_rows(self, headword: str) -> list[Row]:
        return [row for row in self._database.under(stem_keys([headword])) if row.is_own]

    def _create_choice(self, word: Word, is_guess: bool, is_changed: bool, is_alone: bool) -> Choice | None:
        """A word that was only accepted is recorded if it came alone. In a phrase, it only gains strength."""
        is_kana = word.stem == word.headword
        if not word.headword or (is_kana and is_guess):  # です, corrected from desy
            return None
        if max(len(word.headword), len(word.okurigana)) > MAX_READING_LENGTH or " " in word.headword:
            return None
        rows = self._read_rows(word.headword)
        word = self._normalise_numerals(word, rows)
        is_recorded = is_changed or (is_alone and not is_kana)
        is_unknown = is_recorded and not word.okurigana and not self._is_known(word.headword, word.stem)
        if is_unknown and word.stem not in [row.word for row in rows] and self.is_sentence(word.headword):
            return None
        has_classes = word.left not in classes.SPELLED and max(word.left, word.right) < classes.MOZC_CLASSES
        return Choice(
            word.headword,
            word.stem,
            word.okurigana,
            preferred=is_changed and not (is_kana and _has_stronger_homophone(word.headword, rows)),
            first_strength=1.0 if is_changed else load_weights().user.accepted_strength * is_recorded,
            is_new=is_unknown and not is_kana and "#" not in word.headword,
            classes=(word.left, word.right) if has_classes and min(word.left, word.right) > 0 else (0, 0),
            classes_version=CLASSES_VERSION,
        )

    def is_habit_kept(self, choices: Sequence[Choice]) -> bool:
        """Whether the commit is one word in hiragana that must not yet displace a frequently chosen word."""
        return len(choices) == 1 and choices[0].first_strength == 1 and not choices[0].preferred

    def _is_known(self, headword: str, text: str) -> bool:
        return any(entries_with(self._lexicons, headword.lower(), text))

    def is_sentence(self, reading: str) -> bool:
        """Whether a reading that was committed as one word, in katakana say, is rather a sentence."""
        if len(reading) > _MAX_UNKNOWN_WORD_LENGTH or "を" in reading[1:]:
            return True
        segments = self._aligner.list_first_segments(reading)
        words = [word for segment in segments for word in segment.words]
        if len(words) == 2 and words[0].left == classes.KATAKANA:  # a new word that ends like a particle
            return False
        kana_words = [word for word in words if word.text == word.reading]
        has_grammar = any(word.left in classes.INFLECTING for word in words) or any(
            word.left in classes.DEPENDENT for word in kana_words
        )
        return (len(words) > 1 and has_grammar) or (len(segments) > 1 and len(kana_words) > 1)

    def _normalise_numerals(self, word: Word, rows: list[Row]) -> Word:
        """三階 is both #2階 and #3階, but whoever chose it expects 十二階 rather than 一二階."""
        template = word.stem.replace("#2", "#3")
        if (
            template != word.stem
            and all(len(digits) == 1 for digits in numerals.NUMBER.findall(word.reading))
            and all(row.word != word.stem for row in rows)
            and self._is_known(word.headword, template)
        ):
            return word._replace(stem=template)
        return word


def _has_stronger_homophone(reading: str, rows: list[Row]) -> bool:
    """Hiragana is often a fallback, so the first choice of it does not displace a frequently chosen word."""
    now = time.time()
    strengths = {row.word: row.strength_at(now) for row in rows if row.headword == reading}
    kana_strength = strengths.pop(reading, 0.0)
    max_strength = max(strengths.values(), default=0.0)
    return kana_strength < FULL_STRENGTH and max_strength >= load_weights().user.habit_strength
