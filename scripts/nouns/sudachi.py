"""Candidate nouns: the entries of Sudachi's dictionary, and the compounds of a corpus with its readings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from pathlib import Path

from sudachipy import Dictionary

from scripts.nouns.selection import COMPOUND_RANK, NAME_TAGS, UNRANKED, Noun
from sekka.language.model import bundled_model, get_history
from sekka.text.kana import to_hiragana

MIN_COMPOUND_COUNT = 3  # of distinct sentences

# Sudachi's part of speech, without trailing levels that do not matter, to a name in dict/classes.tsv.
_TAGS = {
    ("名詞", "普通名詞"): "noun",
    ("名詞", "普通名詞", "サ変可能"): "suru-noun",
    ("名詞", "普通名詞", "形状詞可能"): "na-adjective",
    ("名詞", "固有名詞"): "proper-noun",
    ("名詞", "固有名詞", "地名"): "place",
    ("名詞", "固有名詞", "人名", "姓"): "surname",
    ("名詞", "固有名詞", "人名", "名"): "given-name",
}
_is_kanji_spelling = re.compile("[ぁ-ゖァ-ヺー]*[一-鿿][ぁ-ゖァ-ヺー一-鿿々]*").fullmatch
_find_compounds = re.compile("(?<![一-鿿々0-9０-９])[一-鿿]{2,4}(?![一-鿿々])").findall


def _get_tag(part_of_speech: tuple[str, ...]) -> str | None:
    return _TAGS.get(part_of_speech[:4]) or _TAGS.get(part_of_speech[:3]) or _TAGS.get(part_of_speech[:2])


def _compute_text_cost(text: str) -> float:
    model = bundled_model()
    return sum(
        model.cost(get_history(text[:index]), min(ord(character), 0xFFFF))
        for index, character in enumerate(text)
    )


def read_nouns(dictionary_path: Path, ranks: Mapping[str, int], known_texts: Set[str]) -> Iterator[Noun]:
    """Yield each noun that has no spelling in `known_texts`, in the spelling that is likeliest in text.

    Sudachi's normalized form is often not the usual spelling: 一人御飯. Names with several readings are
    skipped, since a rank does not tell which reading is used. So are names of several units, such as
    addresses, which conversion composes.
    """
    known_forms = set()
    tags: dict[str, dict[str, str]] = defaultdict(dict)  # by normalized form, then by reading
    variants: dict[tuple[str, str], list[str]] = defaultdict(list)  # by normalized form and reading
    for entry in Dictionary(dict=str(dictionary_path)).entries():
        if not (tag := _get_tag(entry.part_of_speech())):
            continue
        text, form, reading = entry.surface(), entry.normalized_form(), to_hiragana(entry.reading_form())
        if text in known_texts:
            if text != reading:
                known_forms.add(form)
        elif text != form:
            if tag not in NAME_TAGS and _is_kanji_spelling(text):
                variants[form, reading].append(text)
        elif tag not in NAME_TAGS or (form in ranks and len(entry.split("A")) < 2):
            tags[form].setdefault(reading, tag)
    for form, readings in tags.items():
        for reading, tag in readings.items():
            if form not in known_forms and (tag not in NAME_TAGS or len(readings) == 1):
                text = min([form, *variants[form, reading]], key=_compute_text_cost)
                yield Noun(reading, text, tag, ranks.get(form, UNRANKED))


def extract_compounds(dictionary_path: Path, sentences: Iterable[str]) -> Iterator[Noun]:
    """Yield the recurring runs of kanji that Sudachi splits into two nouns, or a noun and an affix."""
    tokenizer = Dictionary(dict=str(dictionary_path)).tokenizer()
    counts = Counter(text for sentence in set(sentences) for text in set(_find_compounds(sentence)))
    for text, count in counts.items():
        if count < MIN_COMPOUND_COUNT or len(morphemes := list(tokenizer.tokenize(text))) != 2:
            continue
        first, last = (morpheme.part_of_speech() for morpheme in morphemes)
        is_prefixed = first[0] == "接頭辞"
        is_noun = first[1] == "普通名詞" and first[2] != "副詞可能"  # 今日 in 今日学校 is a separate phrase
        if (is_prefixed or is_noun) and last[1] in ("普通名詞", "名詞的"):
            reading = to_hiragana("".join(morpheme.reading_form() for morpheme in morphemes))
            yield Noun(reading, text, _get_tag(last) or "noun", COMPOUND_RANK)
