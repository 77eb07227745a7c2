"""The user's last correction of a reading wins wherever the same kana surround it."""

import json
from collections.abc import Iterator
from itertools import accumulate, islice
from math import inf
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from sekka.converter.kana_offsets import find_letter_index
from sekka.converter.rewriters.streams import chain_distinct
from sekka.converter.scope import Scope
from sekka.converter.segmenter import starts_segment
from sekka.decoder.hypothesis import Hypothesis
from sekka.decoder.node import LatticeNode, Word
from sekka.lexicon import classes
from sekka.models.error_model import UNKNOWN_EDIT
from sekka.text.kana import is_hiragana
from sekka.user.entries import CLASSES_VERSION
from sekka.user.rule_index import RuleIndex
from sekka.user.rules import Correction

_GAP_PATH_COUNT = 8


class _Match(NamedTuple):
    begin: int  # letters
    end: int
    correction: Correction
    edits: int


def _find_matches(scope: Scope, index: RuleIndex, best: Hypothesis) -> Iterator[_Match]:
    """In the kana as typed, and in the reading that a guess assumes."""
    span = scope.span
    composed = span.composed
    for start, stop, correction in index.find_corrections(composed.kana):
        begin, end = find_letter_index(composed, start), find_letter_index(composed, stop)
        if begin is not None and end is not None and span.begin <= begin < end <= span.end:
            yield _Match(begin, end, correction, UNKNOWN_EDIT * correction.is_guess)
    if best.is_guess:
        prefix, suffix = composed.to_kana(0, span.begin), composed.to_kana(span.end, len(composed.letters))
        readings = [scope.vocabulary.get_word(node).reading for node in best.nodes]
        offsets = accumulate(map(len, readings), initial=len(prefix))
        node_indexes = {offset: node_index for node_index, offset in enumerate(offsets)}
        for start, stop, correction in index.find_corrections(prefix + "".join(readings) + suffix):
            if start in node_indexes and stop in node_indexes:
                nodes = best.nodes[node_indexes[start] : node_indexes[stop]]
                edits = max(UNKNOWN_EDIT * correction.is_guess, *(node.edits for node in nodes))
                yield _Match(nodes[0].begin, nodes[-1].end, correction, edits)


def _fits_capitals(scope: Scope, match: _Match) -> bool:
    """Kanji and KanJi ask for different words, although their kana are the same."""
    correction = match.correction
    if "^" in scope.span.composed.capitals[match.begin + 1 : match.end]:
        return correction.has_inner_capital or any(map(is_hiragana, correction.text))
    return not correction.has_inner_capital


def _create_nodes(match: _Match) -> list[LatticeNode]:
    """The first node covers all the letters, since a correction does not say which each word has."""
    nodes: list[LatticeNode] = []
    previous = Word("", "")
    for word in map(Word._make, json.loads(match.correction.words_json)):
        if match.correction.classes_version != CLASSES_VERSION:
            word = word._replace(left=classes.NOUN, right=classes.NOUN)
        if nodes and starts_segment(nodes[-1].right_id, word.left):  # a segment needs letters of its own
            text, reading = previous.text + word.text, previous.reading + word.reading
            word = Word(text, reading, previous.left, word.right, reading, text)
            nodes.pop()
        previous = word
        begin, edits = (match.end, 0) if nodes else (match.begin, match.edits)
        nodes.append(LatticeNode(begin, match.end, word, edits=edits))
    return nodes


def _decode_gap(
    scope: Scope, left: list[LatticeNode], end: int, right: list[LatticeNode], old_text: str
) -> tuple[LatticeNode, ...] | None:
    """Nodes for the letters after `left` that a replaced node had, with a text as like `old_text` as any."""
    span = scope.span
    context = span.state.models.create_context(
        span.context.preceding_text + "".join([node.text for node in left]),
        "".join([node.text for node in right]) + span.context.following_text,
        left[-1].right_id if left else span.context.right_id,
        right[0].left_id if right else span.context.left_id,
    )
    generator = span.state.lattice.generate_span_nbest(left[-1].end if left else span.begin, end, context)

    def get_similarity(path: Hypothesis) -> int:
        return Prefix.similarity(path.text, old_text) + Postfix.similarity(path.text, old_text)

    paths = islice(iter(lambda: generator.pop(inf), None), _GAP_PATH_COUNT)
    best = max(paths, key=get_similarity, default=None)
    return best.nodes if best else None


def _splice(scope: Scope, best: Hypothesis, replacements: list[list[LatticeNode]]) -> Hypothesis | None:
    """`best` with the replacements. It keeps every node that they do not overlap, whatever the costs."""
    ranges = [(nodes[0].begin, nodes[0].end) for nodes in replacements]
    kept = [
        [node]
        for node in best.nodes
        if not any(begin < node.end and node.begin < end for begin, end in ranges)
    ]
    result: list[LatticeNode] = []
    for nodes in (*sorted(kept + replacements, key=lambda nodes: nodes[0].begin), []):
        begin, end = (
            result[-1].end if result else scope.span.begin,
            nodes[0].begin if nodes else scope.span.end,
        )
        if begin < end:
            old_text = "".join([node.text for node in best.nodes if begin < node.end and node.begin < end])
            if (gap := _decode_gap(scope, result, end, nodes, old_text)) is None:
                return None
            result += gap
        result += nodes
    return best.with_nodes(tuple(result))


def _apply_corrections(scope: Scope, index: RuleIndex, best: Hypothesis) -> Hypothesis | None:
    """None if `best` already has every correction that applies."""
    suppression = scope.span.state.models.suppression
    applied: list[_Match] = []
    replacements = []
    for match in sorted(_find_matches(scope, index, best), key=lambda match: -match.correction.clock):
        begin, end = match.begin, match.end
        if not _fits_capitals(scope, match) or any(begin < one.end and one.begin < end for one in applied):
            continue
        nodes = _create_nodes(match)
        if suppression and suppression.has_hidden_word(nodes):
            continue
        applied.append(match)
        old = [node for node in best.nodes if begin < node.end and node.begin < end]
        old_text = "".join([node.text for node in old])
        if (old[0].begin, old[-1].end, old_text) != (begin, end, match.correction.text):
            replacements.append(nodes)
    corrected = _splice(scope, best, replacements) if replacements else None
    return corrected if corrected and corrected.text != best.text else None


def _prepend_corrected(
    scope: Scope, index: RuleIndex, hypotheses: Iterator[Hypothesis]
) -> Iterator[Hypothesis]:
    if (best := next(hypotheses, None)) is not None:
        if (corrected := _apply_corrections(scope, index, best)) is None:
            yield best
            yield from hypotheses
        else:
            yield from chain_distinct((corrected, best), hypotheses)


def apply_user_corrections(scope: Scope, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis]:
    """Put first the first hypothesis with the corrections that match. Of two that overlap, the newer wins."""
    index = scope.user.rules
    return _prepend_corrected(scope, index, hypotheses) if index and index.has_corrections else hypotheses
