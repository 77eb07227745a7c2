"""Nodes that no lexicon holds. A new kind is one more function in one of the two lists at the end."""

import re
from collections.abc import Callable, Iterator

from sekka.composer.input import ComposedInput
from sekka.decoder.latin_nodes import generate_latin_text
from sekka.decoder.models import DecoderModels
from sekka.decoder.node import LatticeNode, Word, create_word
from sekka.decoder.number_nodes import generate_spelled_numbers
from sekka.decoder.scorer import PathScorer
from sekka.lexicon import classes
from sekka.lexicon.entry import STEM
from sekka.lexicon.lexicon import Lexicon
from sekka.text.kana import is_hiragana, to_full_width, to_katakana
from sekka.text.okurigana import okuri_letters

# 1,000 and 2.5 are one number each, and so are a time, a date and a version.
_NUMBER = re.compile(r"[0-9]+(?:,[0-9]{3}(?![0-9]))*(?:[.:/-][0-9]+)*")
_LIST_NUMBER = re.compile(r"[0-9]{1,3}\.(?![0-9])")
_UNLISTED_CHARACTER = re.compile("[^ -~]|#")
_is_one_syllable = re.compile("[っん]?[^っ][ゃゅょ]?|っ").fullmatch  # all the okurigana that SKK asks for


def generate_digits(composed: ComposedInput, models: DecoderModels) -> Iterator[LatticeNode]:
    for match in _NUMBER.finditer(composed.letters):
        digits, right_id = match[0], classes.NUMBER
        if (
            not match.start()
            and not composed.leading_marks
            and (item := _LIST_NUMBER.match(composed.letters))
        ):
            digits, right_id = item[0], classes.EDGE  # a sentence starts after the number of a list's item
        text = to_full_width(digits) if models.vocabulary.has_full_width_digits else digits
        features = (("spelling", models.weights.input.digit * len(match[0])),)
        yield LatticeNode(
            match.start(), match.start() + len(digits), Word(text, digits, classes.NUMBER, right_id), features
        )


def generate_unlisted_characters(composed: ComposedInput, models: DecoderModels) -> Iterator[LatticeNode]:
    """Kanji, emoji and the like pass through."""
    for match in _UNLISTED_CHARACTER.finditer(composed.letters):
        word = create_word(match[0], match[0], classes.NOUN if match[0].isalnum() else classes.SYMBOL)
        yield LatticeNode(*match.span(), word, (("unknown_symbol", 1.0),))


def generate_loanword(
    composed: ComposedInput, begin: int, end: int, models: DecoderModels, scorer: PathScorer
) -> Iterator[LatticeNode]:
    """The letters as a new word in katakana: the more it sounds like other loanwords, the likelier."""
    has_capital = composed.capitals[begin] == "^" if begin else composed.starts_with_capital
    if (
        has_capital
        and "^" not in composed.capitals[begin + 1 : end]
        and is_hiragana(kana := composed.to_kana(begin, end))
    ):
        word = create_word(to_katakana(kana), kana, is_learnable=True)
        features = ("loanword", 1.0), ("loanword_sound", scorer.compute_text_cost("の", word.text + "を"))
        yield LatticeNode(begin, end, word, features, True)


def _has_longer_form(lexicon: Lexicon, reading: str, text: str) -> bool:
    """Whether a word is one syllable longer than this, as 久しい is than 久し."""
    children = lexicon.children(node) if (node := lexicon.find(reading)) else ()
    return any(
        lexicon.text(entry_id).startswith(text)
        for child in children
        for entry_id in lexicon.entries_at(child)
    )


def generate_stems(
    composed: ComposedInput, begin: int, end: int, models: DecoderModels, scorer: PathScorer
) -> Iterator[LatticeNode]:
    """The stems that SKK itself would find, with the okurigana as typed, even if no form of theirs has it."""
    if composed.capitals.count("^", begin + 1, end) != 1:
        return
    kana, ending = (
        composed.to_kana(begin, end),
        composed.to_kana(composed.capitals.index("^", begin + 1), end),
    )
    is_exact = _is_one_syllable(ending) is not None
    for letter in okuri_letters(ending) if is_hiragana(ending) else ():
        headword = kana.removesuffix(ending) + letter
        for lexicon in models.vocabulary.dictionaries:
            for entry in lexicon.entries(headword):
                if entry.kind == STEM:
                    word = Word(
                        entry.text + ending, kana, classes.NOUN, classes.NOUN, headword, entry.text, ending
                    )
                    distance = 1.5 if _has_longer_form(lexicon, kana, word.text) else 2.5 if is_exact else 3.0
                    yield LatticeNode(
                        begin,
                        end,
                        word,
                        (("word_prior", entry.cost), ("unknown_ending", distance)),
                        True,
                        is_exact,
                    )


# Their nodes compete in the lattice.
NODE_GENERATORS: list[Callable[[ComposedInput, DecoderModels], Iterator[LatticeNode]]] = [
    generate_digits,
    generate_unlisted_characters,
    generate_latin_text,
    generate_spelled_numbers,
]
# Their nodes cover a whole span that is no longer than a word.
WORD_GENERATORS: list[
    Callable[[ComposedInput, int, int, DecoderModels, PathScorer], Iterator[LatticeNode]]
] = [
    generate_loanword,
    generate_stems,
]
