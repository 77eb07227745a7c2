"""Reorders the best hypotheses by features that the lattice cannot hold. Compiled, with rescorer.pxd."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from operator import attrgetter
from typing import Protocol

from sekka.converter.segmenter import find_head
from sekka.decoder.features import FEATURE_NAMES
from sekka.decoder.hypothesis import Hypothesis
from sekka.decoder.node import LatticeNode
from sekka.decoder.state import Span

_LETTERS_PER_BATCH = 50  # a longer span has more rival words, so its batch is larger
_MAX_BATCH_FACTOR = 3.0  # which keeps the time linear in the span's length
_get_cost = attrgetter("cost")


class Rescorer(Protocol):
    """Sees a batch of hypotheses of one span. Their `context` has the text around it."""

    feature_names: Sequence[str]

    def compute_features(self, span: Span, hypotheses: Sequence[Hypothesis]) -> list[list[float]]:
        """The values of `feature_names` for each hypothesis, which do not depend on the others."""

    def clear(self) -> None:
        """Drop whatever derives from earlier input."""


def is_rescored(span: Span, best: Hypothesis) -> bool:
    """A lone segment without context gives a rescorer nothing to go by."""
    return span.context.has_words or find_head(best.nodes) is None


def _find_difference(base: Hypothesis, other: Hypothesis) -> tuple[int, int, tuple[LatticeNode, ...]]:
    """The range of the nodes of `base` that `other` replaces, and its nodes for them."""
    start = 0
    stop, other_stop = len(base.nodes), len(other.nodes)
    while start < min(stop, other_stop) and _is_same_word(base.nodes[start], other.nodes[start]):
        start += 1
    while start < min(stop, other_stop) and _is_same_word(base.nodes[stop - 1], other.nodes[other_stop - 1]):
        stop -= 1
        other_stop -= 1
    return start, stop, other.nodes[start:other_stop]


def _is_same_word(first: LatticeNode, second: LatticeNode) -> bool:
    return first.begin == second.begin and first.end == second.end and first.text == second.text


def _combine_improvements(base: Hypothesis, improved: list[Hypothesis]) -> Hypothesis | None:
    """`base` with the changes of several of `improved`, best first, where those do not overlap."""
    changes: list[tuple[int, int, tuple[LatticeNode, ...]]] = []
    for hypothesis in improved:
        change = _find_difference(base, hypothesis)
        for other in changes:
            if change[0] <= other[1] and other[0] <= change[1]:
                break
        else:
            changes.append(change)
    nodes = base.nodes
    for start, stop, replacement in sorted(changes, reverse=True):
        nodes = nodes[:start] + replacement + nodes[stop:]
    return base.with_nodes(nodes) if len(changes) > 1 else None


class RescoringStage:
    """`weights` are those of the rescorer's features, and additions to those of the decoder's."""

    def __init__(self, rescorer: Rescorer, weights: Mapping[str, float]) -> None:
        self.rescorer = rescorer
        self._weights = [weights[name] for name in rescorer.feature_names]
        self._decoder_weights = [weights.get(name, 0.0) for name in FEATURE_NAMES]

    def score(self, span: Span, hypotheses: list[Hypothesis]) -> list[Hypothesis]:
        """New hypotheses, with the rescorer's features."""
        rescored = []
        rows = self.rescorer.compute_features(span, hypotheses)
        added_costs = span.state.scorer.score_with_weights(
            span.context, [one.nodes for one in hypotheses], self._decoder_weights
        )
        for index in range(len(hypotheses)):
            values = rows[index]
            added_cost = added_costs[index]
            for feature in range(len(values)):
                added_cost += self._weights[feature] * values[feature]
            hypothesis = hypotheses[index]
            rescored.append(hypothesis.with_rescoring(self.rescorer.feature_names, values, added_cost))
        return rescored

    def rescore(self, span: Span, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis]:
        """The stream with its first hypotheses reordered, however many of them are read."""
        batch = list(islice(hypotheses, 1))
        if batch and is_rescored(span, batch[0]):
            factor = min(max(1.0, (span.end - span.begin) / float(_LETTERS_PER_BATCH)), _MAX_BATCH_FACTOR)
            batch += islice(hypotheses, int(span.state.limits.rescored_count * factor) - 1)
            batch = self.score(span, batch)
            base = batch[0]
            batch.sort(key=_get_cost)
            combined = _combine_improvements(base, batch[: batch.index(base)])
            if combined is not None and combined.text not in [one.text for one in batch]:
                batch = sorted(batch + self.score(span, [combined]), key=_get_cost)
        return chain(batch, hypotheses)
