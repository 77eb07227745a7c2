"""Collects the N-best lists of each stage of conversion, and fits that stage's weights to them."""

from collections.abc import Iterator
from itertools import chain, islice
from math import inf

import numpy as np

from scripts.fitting.cases import CaseGroup
from scripts.fitting.likelihood import NBestList, fit_weights
from sekka import Settings
from sekka.converter.converter import ConversionState, Converter
from sekka.converter.request import ConversionRequest
from sekka.converter.rescorer import is_rescored
from sekka.converter.rewriters.streams import chain_distinct
from sekka.converter.scope import Scope
from sekka.converter.semantic_rescorer import SemanticRescorer
from sekka.decoder.features import FEATURE_INDEXES, FEATURE_NAMES, UNIT_FEATURES
from sekka.decoder.hypothesis import Hypothesis
from sekka.lexicon.bundled import Bundled
from sekka.models.weights import Weights

_LIST_SIZE = 24
_REGULARISATION = 2.0  # the lists were found with the current weights, so a fit must stay near those
# Groups with the lexicon's readings get a second weight for each of these, which takes up their bias.
_BIASED_FEATURES = ("affix", "proper_noun", "unknown_symbol", "katakana", "rare_character")
# The word search needs these to be costs, never bonuses.
_LOWER_BOUNDS = dict.fromkeys(("other_case", "word_lower_case", "shift_missed", "shift_added"), 0.0)
# In SKK, Kanji is 漢字 because 感じ is KanJi. Simulated typists do not keep to that, so it is not learned.
_LOWER_BOUNDS |= {"unmarked_okurigana": 2.8, "word_ends_in_kana": 1.0}


def _decode_cases(
    bundled: Bundled, weights: Weights, groups: list[CaseGroup]
) -> Iterator[tuple[CaseGroup, str, Scope]]:
    """Each case's group, its expected text without the marks around it, and its decoded input."""
    converter, state = Converter(bundled, [], Settings(), weights), ConversionState()
    for group in groups:
        for case in group.cases:
            if scope := converter.decode(state, ConversionRequest(case.typed, case.before or "")):
                marks = scope.part.leading_marks, scope.part.trailing_marks
                yield group, case.expected.removeprefix(marks[0]).removesuffix(marks[1]), scope


def _compute_features(hypotheses: list[Hypothesis], names: list[str]) -> np.ndarray:
    rows = [
        hypothesis.scorer.compute_features(hypothesis.context, hypothesis.nodes) for hypothesis in hypotheses
    ]
    return np.array(rows, np.float32)[:, [FEATURE_INDEXES[name] for name in names]]


def fit_decoder(bundled: Bundled, weights: Weights, groups: list[CaseGroup]) -> dict[str, float]:
    names = [name for name in FEATURE_NAMES if name not in UNIT_FEATURES]
    lists = []
    for group, expected, scope in _decode_cases(bundled, weights, groups):
        span = scope.span
        exact = chain(span.list_exact_words()[:10], islice(span.generate_paths(False), 2))
        hypotheses = list(chain_distinct(islice(span.generate_nbest(), _LIST_SIZE), exact))
        if expected in (texts := [hypothesis.text for hypothesis in hypotheses]):
            features = _compute_features(hypotheses, [*names, *_BIASED_FEATURES])
            features[:, len(names) :] *= group.has_lexicon_readings
            base_costs = _compute_features(hypotheses, list(UNIT_FEATURES)).sum(1)
            lists.append(NBestList(features, base_costs, texts.index(expected), group.importance))
    initial = np.array([weights.features[name] for name in names] + [0.0] * len(_BIASED_FEATURES))
    bounds = [(_LOWER_BOUNDS.get(name, -inf), inf) for name in (*names, *_BIASED_FEATURES)]
    return dict(zip(names, fit_weights(lists, initial, _REGULARISATION, bounds).tolist(), strict=False))


def fit_rescorer(bundled: Bundled, weights: Weights, groups: list[CaseGroup]) -> dict[str, float]:
    """The weights of the rescorer's features, and of the decoder's features that the table lists."""
    rescorer = SemanticRescorer()
    decoder_names = [name for name in weights.rescorer if name in FEATURE_INDEXES]
    lists = []
    for group, expected, scope in _decode_cases(
        bundled, weights, [one for one in groups if one.is_for_rescorer]
    ):
        hypotheses = list(islice(scope.span.generate_nbest(), weights.search.rescored_count))
        if expected in (texts := [one.text for one in hypotheses]) and is_rescored(scope.span, hypotheses[0]):
            features = np.hstack(
                [
                    rescorer.compute_features(scope.span, hypotheses),
                    _compute_features(hypotheses, decoder_names),
                ]
            )
            base_costs = np.array([hypothesis.cost for hypothesis in hypotheses])
            lists.append(NBestList(features, base_costs, texts.index(expected), group.importance))
    names = [*rescorer.feature_names, *decoder_names]
    fitted = fit_weights(lists, np.zeros(len(names)), _REGULARISATION / 2, [(-inf, inf)] * len(names))
    return dict(zip(names, fitted.tolist(), strict=True))
