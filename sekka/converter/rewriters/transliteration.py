"""Input without a capital asks for hiragana, as in SKK."""

import re
from collections.abc import Iterator

from sekka.converter.literals import LiteralForm, create_kana_form, list_kana_readings
from sekka.converter.scope import Scope
from sekka.decoder.hypothesis import Hypothesis
from sekka.decoder.node import LatticeNode, Word

_has_letter = re.compile("[a-z]").search


def _transliterate(scope: Scope, hypothesis: Hypothesis) -> Hypothesis:
    nodes = []
    for node in hypothesis.nodes:
        word = scope.vocabulary.get_word(node)
        kana = Word(word.reading or word.text, word.reading, word.left, word.right)
        nodes.append(LatticeNode(node.begin, node.end, kana, edits=node.edits))
    return hypothesis.with_nodes(tuple(nodes))


def _prepend_kana(scope: Scope, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis | LiteralForm]:
    reading = list_kana_readings(scope)[0]
    if not _has_letter(reading):
        yield create_kana_form(scope, reading, "hiragana")
    elif (best := next(hypotheses, None)) is not None:
        # A stray letter shows that the kana is wrong, so the corrected kana comes first.
        if best.is_guess and not _has_letter((kana := _transliterate(scope, best)).text):
            reading = kana.text
            yield kana
        if best.text != reading or not best.is_guess:
            yield best
    yield from (hypothesis for hypothesis in hypotheses if hypothesis.text != reading)


def put_kana_first(scope: Scope, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis | LiteralForm]:
    return (
        _prepend_kana(scope, hypotheses)
        if scope.request.kana_first and scope.part.prefers_kana
        else hypotheses
    )
