"""Homophones combine into any number of compounds, which must not crowd out the dictionaries' words."""

from collections.abc import Iterator

from sekka.converter.scope import Scope
from sekka.decoder.hypothesis import Hypothesis

_WORD_RANKS = 5
_MAX_DEFERRED = 8


def defer_composites(scope: Scope, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis]:
    """If the best hypothesis is one word, only one of the first five is made of several."""
    deferred: list[Hypothesis] = []
    count, has_composite = 0, False
    for hypothesis in hypotheses:
        is_composite = len(hypothesis.nodes) > 1
        if is_composite and has_composite:
            deferred.append(hypothesis)
        else:
            yield hypothesis
            count, has_composite = count + 1, has_composite or is_composite
        if count == _WORD_RANKS or len(deferred) == _MAX_DEFERRED or (count == 1 and is_composite):
            break
    yield from deferred
    yield from hypotheses
