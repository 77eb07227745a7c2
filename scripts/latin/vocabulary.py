"""Estimate the probability and the usual casing of each Latin word in Japanese text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import fsum
from pathlib import Path
from typing import NamedTuple

from sekka.models import latin
from sekka.text.tables import STANDARD

_WORD = re.compile("[A-Za-z]{1,24}")
_LETTER_RUN = re.compile("[A-Za-z]+")
_search_two_letters = re.compile("[A-Za-z]{2}").search  # a lone letter, as in Tシャツ, is no word
_KANJI_HEADWORD = re.compile("^([ぁ-ゖ]+) /[一-鿿]", re.MULTILINE)
_ICON_TITLE = re.compile("<title>([^<]+)</title>")
_XML_ENTITY = re.compile("&[^;]+;")
_LEXER_NAME = re.compile(r"\('pygments\.[\w.]+', '([^']+)'")
_FILE_EXTENSION = re.compile(r"'\*\.([a-z]+)'")
# Each source's share of the probability. They are priors, and not fitted.
_SOURCE_WEIGHTS = {"corpus": 0.3, "english": 0.25, "brands": 0.25, "mozc": 0.15, "languages": 0.05}
# SCOWL's size levels, most frequent words first, and each level's share of the English probability.
_LEVEL_WEIGHTS = {10: 0.55, 20: 0.25, 35: 0.15, 40: 0.02, 50: 0.03}


class Word(NamedTuple):
    probability: float
    usual_casing: int


def get_casing(spelling: str) -> int:
    if spelling.islower():
        return latin.LOWER_CASE
    if spelling.isupper():
        return latin.UPPER_CASE
    return latin.CAPITALIZED if spelling.istitle() else latin.MIXED_CASE


def _count_words(texts: Iterable[str]) -> Counter[str]:
    return Counter(word for text in texts for word in _LETTER_RUN.findall(text) if _WORD.fullmatch(word))


def _read_brand_names(package_directory: Path) -> list[str]:
    """Read the titles of Simple Icons. The Rust source that holds them is only searched as text."""
    paths = sorted(package_directory.glob("simple-icons-pack/**/icons/*.rs"))
    if not paths:
        raise FileNotFoundError(f"{package_directory} has no icons of simple-icons-pack")
    titles = [title for path in paths for title in _ICON_TITLE.findall(path.read_text("utf-8"))]
    return [_XML_ENTITY.sub(" ", title) for title in titles]


def _read_language_names(package_directory: Path) -> list[str]:
    """Read the names and the file extensions of the languages that Pygments knows."""
    path = package_directory / "python3-pygments/usr/lib/python3/dist-packages/pygments/lexers/_mapping.py"
    text = path.read_text("utf-8")
    return _LEXER_NAME.findall(text) + _FILE_EXTENSION.findall(text)


def _read_english_frequencies(package_directory: Path) -> dict[str, float]:
    frequencies: dict[str, float] = {}
    directory = package_directory / "scowl/usr/share/dict/scowl"
    for level, weight in _LEVEL_WEIGHTS.items():
        paths = sorted([*directory.glob(f"english-*.{level}"), *directory.glob(f"american-*.{level}")])
        if not paths:
            raise FileNotFoundError(f"{directory} has no word list of level {level}")
        words = [word for path in paths for word in path.read_text("utf-8").split() if _WORD.fullmatch(word)]
        for word in words:
            frequencies.setdefault(word, weight / len(words))
    return frequencies


def _read_japanese_readings(package_directory: Path) -> set[str]:
    text = (package_directory / "skkdic/usr/share/skk/SKK-JISYO.L").read_text("euc_jis_2004")
    return set(_KANJI_HEADWORD.findall(text))


def _normalize_frequencies(frequencies: Mapping[str, float], weight: float) -> dict[str, float]:
    total = fsum(frequencies.values())
    return {word: weight * frequency / total for word, frequency in frequencies.items()}


def build_vocabulary(
    package_directory: Path, sentences: Iterable[str], mozc_surfaces: Iterable[str]
) -> dict[str, Word]:
    """Return the words by their lower-case spelling. The probabilities sum to 1."""
    sources: dict[str, Mapping[str, float]] = {
        "corpus": _count_words(sentences),
        "english": _read_english_frequencies(package_directory),
        "brands": _count_words(_read_brand_names(package_directory)),
        "mozc": _count_words(sorted(filter(_search_two_letters, mozc_surfaces))),
        "languages": _count_words(_read_language_names(package_directory)),
    }
    probabilities: dict[str, float] = defaultdict(float)
    casing_weights: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for name, frequencies in sources.items():
        for spelling, probability in _normalize_frequencies(frequencies, _SOURCE_WEIGHTS[name]).items():
            probabilities[spelling.lower()] += probability
            casing_weights[spelling.lower()][get_casing(spelling)] += probability
    japanese_readings = _read_japanese_readings(package_directory)
    vocabulary = {}
    for word, weights in sorted(casing_weights.items()):
        # An unknown casing also keeps valid romaji such as Nagoya and karate from being proposed as Latin.
        is_japanese = (
            len(word) >= latin.MIN_CLEAN_WORD_LENGTH
            and STANDARD.to_kana(word, hepburn=True) in japanese_readings
        )
        casing = latin.UNKNOWN_CASING if is_japanese else max(weights, key=weights.__getitem__)
        vocabulary[word] = Word(probabilities[word], casing)
    return vocabulary
