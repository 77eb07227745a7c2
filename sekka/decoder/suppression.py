"""Recognises the words that the user has hidden."""

import re
from collections.abc import Sequence

from sekka.decoder.node import LatticeNode, Word
from sekka.decoder.vocabulary import Vocabulary
from sekka.formats.entries import is_okuri_ari
from sekka.lexicon import classes
from sekka.lexicon.lexicon import Lexicon
from sekka.text.kana import is_hiragana
from sekka.user.forms import takes_ending
from sekka.user.rows import Row

_PARTICLES = "のをにがはとでもへ"
_HONORIFICS = "おご"
_LEADING_HIRAGANA = re.compile("[ぁ-ゖ]*")


class SuppressionFilter:
    def __init__(self, rows: list[Row], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._words = {(row.headword.lower(), row.word) for row in rows}
        self._rows_by_initial: dict[str, list[Row]] = {}
        for row in rows:
            self._rows_by_initial.setdefault(row.word[0], []).append(row)
        self._suffixes = {row.word[start:] for row in rows for start in range(len(row.word) + 1)}
        self._characters = {character for row in rows for character in row.word}
        if any(character.isnumeric() for character in self._characters):
            self._characters.add("#")

    def may_match_entry(self, lexicon: Lexicon, entry_id: int) -> bool:
        """A quick test. If it is false, no hidden word ends with this entry."""
        return not self._characters.isdisjoint(lexicon.text(entry_id))

    def may_continue_left(self, text: str) -> bool:
        """Whether some hidden word ends with `text`."""
        return text in self._suffixes

    def ends_with_hidden_word(self, nodes: Sequence[LatticeNode]) -> bool:
        """Whether the last node has a hidden word, or the last few nodes together spell one."""
        reading = text = ""
        for node in reversed(nodes):
            word = self._vocabulary.get_word(node)
            if not text and self._contains_hidden_word(word):
                return True
            reading, text = word.reading + reading, word.text + text
            if (reading.lower(), text) in self._words:
                return True
            if text not in self._suffixes:
                break
        return False

    def has_hidden_word(self, nodes: Sequence[LatticeNode]) -> bool:
        return any(
            self.ends_with_hidden_word(nodes[: index + 1])
            for index, node in enumerate(nodes)
            if "#" in self._characters or not self._characters.isdisjoint(node.text)
        )

    def _contains_hidden_word(self, word: Word) -> bool:
        """Whether an entry is a form of a hidden word, or a collocation with one, such as 会議の資料."""
        if (word.headword.lower(), word.stem) in self._words:
            return True
        text = word.text
        return any(
            text.startswith(row.word, start) and _is_occurrence(row, word, start)
            for start in range(len(text))
            if start == 0 or text[start - 1] in (_PARTICLES if start > 1 else _HONORIFICS)
            for row in self._rows_by_initial.get(text[start], ())
        )


def _is_occurrence(row: Row, word: Word, start: int) -> bool:
    """Whether the row's text, which `word` has at index `start`, is the row's word there."""
    is_stem = is_okuri_ari(row.headword)
    rest = word.text[start + len(row.word) :]
    kana = _LEADING_HIRAGANA.findall(rest)[0]
    reading = word.text[max(0, start - 1) : start] + (row.headword[:-1] if is_stem else row.headword) + kana
    if not (reading in word.reading if start else word.reading.startswith(reading)):
        return False
    if not is_stem and word.left == classes.SURU_NOUN and kana.startswith(("し", "する")):
        return True
    if rest != kana and not kana.endswith(tuple(_PARTICLES)):  # a compound is another word: 書き込む
        return False
    inflects = bool(word.okurigana) or word.left in classes.INFLECTING
    if is_stem:
        return bool(kana or inflects or start) and takes_ending(row, kana)
    if not rest:
        return word.reading.endswith(reading) and start > 0
    has_dependents = word.right in classes.DEPENDENT or kana != rest
    return has_dependents and not inflects and not is_hiragana(row.word)
