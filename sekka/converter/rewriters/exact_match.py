"""Keeps what was typed within reach, however likely a correction is."""

from collections.abc import Iterator
from heapq import merge
from itertools import islice, takewhile
from math import inf
from operator import attrgetter

from sekka.converter.rewriters.streams import chain_distinct, yield_distinct
from sekka.converter.rewriters.suppression import is_shown
from sekka.converter.scope import Scope
from sekka.decoder.hypothesis import Hypothesis
from sekka.decoder.state import MAX_WORD_LETTERS

_EXACT_PHRASE_RANK = 3
_MIXED_RANKS = 5  # the first ranks, in which a likely guess may precede a rare homophone
_EXACT_PATH_COUNT = 8


def _list_exact_words(scope: Scope) -> list[Hypothesis]:
    return [word for word in scope.span.list_exact_words() if word.is_exact_word and is_shown(scope, word)]


def _has_stray_letter(scope: Scope) -> bool:
    return any("a" <= character <= "z" for character in scope.part.kana)


def put_exact_word_first(scope: Scope, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis]:
    """If a dictionary has the input just as it was typed, the first candidate is no guess.

    Nor is a guess shown whose text such a word has: the word takes its rank.
    """
    exact_words: dict[str, Hypothesis] | None = None
    guesses: list[Hypothesis] | None = []  # that wait for the first exact hypothesis
    for hypothesis in hypotheses:
        if hypothesis.is_guess:
            if exact_words is None:
                exact_words = {word.text: word for word in reversed(_list_exact_words(scope))}
            hypothesis = exact_words.get(hypothesis.text, hypothesis)
        if guesses is not None and hypothesis.is_guess and exact_words:
            guesses.append(hypothesis)
            continue
        yield hypothesis
        if guesses is not None:
            yield from guesses
            guesses = None


def _generate_exact_paths(scope: Scope, max_cost: float) -> Iterator[Hypothesis]:
    """The best few readings as typed, other than the dictionaries' exact words."""
    paths = islice(scope.span.generate_paths(False), _EXACT_PATH_COUNT)
    for hypothesis in takewhile(
        lambda one: one.cost <= max_cost, merge(scope.span.list_exact_words(), paths, key=attrgetter("cost"))
    ):
        if is_shown(scope, hypothesis):
            yield hypothesis


def show_exact_phrase(scope: Scope, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis]:
    """The best reading as typed is among the first three, unless the input is rather one mistyped word."""
    first: list[Hypothesis] = []
    for hypothesis in hypotheses:
        first.append(hypothesis)
        yield hypothesis
        if not hypothesis.is_guess:
            yield from hypotheses
            return
        if len(first) == _EXACT_PHRASE_RANK - 1:
            break
    is_word = bool(first) and len(first[0].nodes) == 1
    inserted = None
    if not (is_word and _has_stray_letter(scope)):
        has_stem = any(
            word.nodes[0].lexicon is None and "^" in scope.part.capitals
            for word in scope.span.list_exact_words()
        )
        margin = scope.span.state.limits.list_margin / 2
        inserted = next(
            _generate_exact_paths(scope, first[0].decoder_cost + margin if is_word and not has_stem else inf),
            None,
        )
    texts = {hypothesis.text for hypothesis in first}
    for hypothesis in chain_distinct([inserted] if inserted else (), hypotheses):
        if hypothesis.text not in texts:
            yield hypothesis


def _generate_late_exact(scope: Scope, best: Hypothesis) -> Iterator[Hypothesis]:
    yield from _list_exact_words(scope)
    if not best.is_exact_word and not _has_stray_letter(scope):
        yield from _generate_exact_paths(scope, best.decoder_cost + scope.span.state.limits.list_margin)


def list_exact_words_early(scope: Scope, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis]:
    """After the first five come the other words of the typed reading, or else its plausible phrases."""
    best = next(hypotheses, None)
    if best is not None:
        yield best
        texts = {best.text}
        yield from yield_distinct(hypotheses, texts, _MIXED_RANKS)
        is_short = scope.span.end - scope.span.begin <= MAX_WORD_LETTERS
        for stream in (_generate_late_exact(scope, best) if is_short else (), hypotheses):
            yield from yield_distinct(stream, texts, 1 << 30)
