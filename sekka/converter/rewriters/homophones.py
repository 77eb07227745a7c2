"""Makes every word of a reading reachable, although the beam keeps only the likeliest."""

from collections.abc import Iterator
from itertools import islice
from operator import attrgetter

from sekka.converter.rewriters.streams import chain_distinct
from sekka.converter.scope import Scope
from sekka.converter.segmenter import find_head
from sekka.decoder.hypothesis import Hypothesis
from sekka.lexicon.entry import ABSENT, PLAIN

_MAX_HYPOTHESES = 80  # that are taken from the decoder; a long phrase is corrected a segment at a time
_MAX_PARTICLE_LETTERS = 2  # は and に have a hundred homophones, and none is intended after a word


def _replace_node(scope: Scope, best: Hypothesis, index: int) -> Iterator[Hypothesis]:
    """`best` with each homophone in place of the node at `index`."""
    vocabulary = scope.vocabulary
    for node in vocabulary.list_homophones(best.nodes[index], scope.span.composed.cased, vocabulary.lexicons):
        assert node.lexicon is not None
        # Of the entries that only serve as whole-input words, the plain ones can take particles too.
        if node.lexicon.rarities[node.entry_id] != ABSENT or node.lexicon.kinds[node.entry_id] == PLAIN:
            yield best.with_nodes((*best.nodes[:index], node, *best.nodes[index + 1 :]))


def _generate_homophones(scope: Scope) -> Iterator[Hypothesis]:
    span = scope.span
    hypotheses = [*span.list_exact_words()]
    best = next(span.generate_paths(True), None)
    if best is not None and (head := find_head(best.nodes)) is not None:
        max_cost = best.cost + 2 * span.state.limits.list_margin
        for index, node in enumerate(best.nodes):
            if index == head:
                hypotheses += _replace_node(scope, best, index)
            elif node.end - node.begin > _MAX_PARTICLE_LETTERS:
                hypotheses += [other for other in _replace_node(scope, best, index) if other.cost <= max_cost]
    for hypothesis in sorted(hypotheses, key=attrgetter("cost")):
        if not hypothesis.is_guess or (best is not None and best.cost <= span.max_guess_cost):
            yield hypothesis


def append_homophones(scope: Scope, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis]:
    """After the decoder's list come the other exact words, and a lone segment with one word replaced."""
    return chain_distinct(islice(hypotheses, _MAX_HYPOTHESES), _generate_homophones(scope))
