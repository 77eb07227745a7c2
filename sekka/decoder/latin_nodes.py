"""Nodes for the words, names, acronyms and identifiers that stay in Latin letters."""

from collections.abc import Iterator

from sekka.composer.input import ComposedInput
from sekka.decoder.models import DecoderModels
from sekka.decoder.node import LatticeNode, Word
from sekka.lexicon.classes import NOUN
from sekka.models import latin

_KIND_FEATURES = {
    latin.LISTED_WORD: ("latin_word", 1.0),
    latin.UNLISTED_NAME: ("latin_name", 1.0),
    latin.ACRONYM: ("latin_acronym", 1.0),
    latin.IDENTIFIER: ("latin_identifier", 1.0),
}


def generate_latin_text(composed: ComposedInput, models: DecoderModels) -> Iterator[LatticeNode]:
    """A node for each span that the Latin model proposes, with its text as it was typed."""
    for begin, end, cost, kind in latin.load_latin_model().find_spans(composed.cased):
        if not composed.has_respelled_kana(begin, end):
            text = composed.cased[begin:end]
            # A run of capitals is evidence of Latin text, but one capital starts any Japanese word.
            features = ("latin_model", cost), _KIND_FEATURES[kind if len(text) > 1 else latin.IDENTIFIER]
            yield LatticeNode(begin, end, Word(text, text, NOUN, NOUN), features)
