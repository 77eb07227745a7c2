"""Hypotheses that must not be shown."""

from collections.abc import Iterator

from sekka.converter.scope import Scope
from sekka.decoder.hypothesis import Hypothesis


def is_shown(scope: Scope, hypothesis: Hypothesis) -> bool:
    suppression = scope.span.state.models.suppression
    return hypothesis.is_writable and not (suppression and suppression.has_hidden_word(hypothesis.nodes))


def drop_suppressed(scope: Scope, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis]:
    """Drop those with a hidden word, or with a numeric word that cannot write the typed digits."""
    if scope.span.state.models.suppression is None and scope.span.composed.letters.isalpha():
        return hypotheses
    return (hypothesis for hypothesis in hypotheses if is_shown(scope, hypothesis))
