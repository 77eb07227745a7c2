"""Sudachi's dictionary, and the counts of its words in a corpus."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from sudachipy import Dictionary, Morpheme

from sekka.models.semantic.tokenizer import normalize_character

_IS_JAPANESE = re.compile("[^0-9A-Za-z\\s]+").fullmatch
_CHARACTER_MAP = {code: normalize_character(code) for code in range(0xFF01, 0xFF5F)}
_MAX_SENTENCE_LENGTH = 1000


class PartOfSpeech(NamedTuple):
    category: str
    subcategory: str
    detail: str
    form: str  # the conjugated form


class Word(NamedTuple):
    surface: str
    lemma: str  # Sudachi's normalized form: 分かる for わかっ
    dictionary_form: str  # わかる for わかっ
    pos: PartOfSpeech


UNKNOWN_WORD = Word("", "", "", PartOfSpeech("unknown", "", "", ""))
NUMBER_WORD = Word("", "", "", PartOfSpeech("number", "", "", ""))


@dataclass(frozen=True)
class Analysis:
    words: list[Word]  # the dictionary's shortest units
    word_counts: Counter[Word]
    bigram_counts: Counter[tuple[Word, Word]]


def _convert_morpheme(morpheme: Morpheme) -> Word:
    surface = morpheme.surface().translate(_CHARACTER_MAP)
    if morpheme.is_oov() or not _IS_JAPANESE(surface):
        return NUMBER_WORD if surface[:1].isdigit() else UNKNOWN_WORD
    category, subcategory, detail, _, conjugation, form = morpheme.part_of_speech()
    pos = PartOfSpeech(category, subcategory, detail, "classical" if conjugation.startswith("文語") else form)
    return Word(surface, morpheme.normalized_form(), morpheme.dictionary_form(), pos)


def analyze_corpus(dictionary_path: Path, sentences: Iterable[str]) -> Analysis:
    """Tokenize `sentences` into Sudachi's shortest units, and count them."""
    dictionary = Dictionary(dict=str(dictionary_path))
    tokenizer = dictionary.tokenizer(mode="A")
    indexes: dict[Word, int] = {}
    indexes_by_id: dict[tuple[int, str], int] = {}
    stream = []
    for sentence in sentences:
        for morpheme in tokenizer.tokenize(sentence[:_MAX_SENTENCE_LENGTH].removesuffix("。") + "。"):
            key = morpheme.word_id(), morpheme.surface()
            if key not in indexes_by_id:
                indexes_by_id[key] = indexes.setdefault(_convert_morpheme(morpheme), len(indexes))
            stream.append(indexes_by_id[key])
    seen = list(indexes)
    units = (entry for entry in dictionary.entries() if len(entry.split("A")) < 2)
    return Analysis(
        sorted({*map(_convert_morpheme, units), *seen} - {UNKNOWN_WORD, NUMBER_WORD}),
        Counter({seen[index]: count for index, count in Counter(stream).items()}),
        Counter(
            {(seen[left], seen[right]): count for (left, right), count in Counter(pairwise(stream)).items()}
        ),
    )
