"""The semantic features of conversion hypotheses. Compiled, with the types in scorer.pxd.

Each feature is a sum over tokens of a term that depends on the token and on those before it.
"""

from typing import Any

import numpy as np

from sekka.models.semantic import model as layout
from sekka.models.semantic.encoder import TokenEncoder
from sekka.models.semantic.model import SemanticModel
from sekka.models.semantic.tokenizer import UNKNOWN_ENTRY, Tokenizer, grow_array

FEATURE_NAMES = (
    # Sums over pairs of words, weighted by distance, and normalized by the count of words in the text.
    "content_similarity",  # the capped cosine of two content words
    "light_similarity",  # the same, if either is a light word
    "rare_similarity",  # the capped cosine times the two words' centered log ranks
    "content_pairs",  # 1 for two content words: the intercept of content_similarity
    "repetition",  # 1 for two words of the same vector
    # Sums over tokens. The first three are pointwise mutual information, in nats.
    "function_pmi",  # the network's, for a function word
    "content_pmi",  # the network's, for any other word
    "class_pmi",  # the class bigram's, for those words: the share of content_pmi that is only grammar
    "unigram_cost",  # centered, for a content or light word with a vector
    "function_count",
    "content_count",  # including light and unknown words
)
BEFORE_LENGTH, AFTER_LENGTH = 60, 20  # characters of context that are read

# These are C variables once compiled.
_CONTENT_SIMILARITY, _LIGHT_SIMILARITY, _RARE_SIMILARITY, _CONTENT_PAIRS, _REPETITION = range(5)
_FUNCTION_PMI, _CONTENT_PMI, _CLASS_PMI, _UNIGRAM_COST, _FUNCTION_COUNT, _CONTENT_COUNT = range(5, 11)
_FEATURE_COUNT, _PAIR_FEATURE_COUNT = len(FEATURE_NAMES), _FUNCTION_PMI
_PAIR_WINDOW = 24  # content and light words
_DISTANCE_EXPONENT, _COUNT_EXPONENT = -0.25, -0.6
_MAX_COSINE = 0.35  # a higher one marks a synonym, which is no likelier than a related word
_REPETITION_COSINE = 0.9
_MEAN_LOG_RANK, _MEAN_UNIGRAM_COST = 8.0, 10.0
_MAX_CACHED_ENTRIES = 400
_UNKNOWN_ENTRY, _COST_UNIT, _LOG_RANK_UNIT = UNKNOWN_ENTRY, layout.COST_UNIT, layout.LOG_RANK_UNIT
_SENTENCE_END, _FUNCTION_WORD = layout.SENTENCE_END, layout.FUNCTION_WORD
_LIGHT_WORD, _CONTENT_WORD = layout.LIGHT_WORD, layout.CONTENT_WORD
_UNKNOWN_WORD = -1  # the kind of an opaque word, and of a content or light word without a vector
_TOKEN_SLOT_COUNT, _CONTENT_SLOT_COUNT = layout.TOKEN_SLOT_COUNT, layout.CONTENT_SLOT_COUNT
_TOKEN_FIELDS = "entry", "row", "pos_class", "kind", "sentence_start", "previous_content", "content_count"
_TOKEN = np.dtype([(name, "i4") for name in _TOKEN_FIELDS])


class SemanticScorer:
    """One for each session: it caches the last context and the words that it has seen. Not thread-safe."""

    def __init__(self, model: SemanticModel) -> None:
        self._tokenizer = Tokenizer(model.arrays)
        self._encoder = TokenEncoder(model.arrays)
        self._entry_classes = model.arrays["entry_classes"].data
        self._entry_vector_rows = model.arrays["entry_vector_rows"].data
        self._entry_log_ranks = model.arrays["entry_log_ranks"].data
        self._class_kinds = model.arrays["class_kinds"].data
        self._entry_costs = model.arrays["entry_costs"].data
        self._transition_costs = model.arrays["transition_costs"].data
        self._distance_weights = (np.arange(1, _PAIR_WINDOW + 1) ** _DISTANCE_EXPONENT).data
        self._count_weights = ((np.arange(_PAIR_WINDOW + 1) + 2) ** _COUNT_EXPONENT).data
        self.clear()

    def clear(self) -> None:
        """Forget everything that derives from typed text."""
        self._tokenizer.clear()
        self._encoder.clear()
        self._context: tuple[str, str] | None = None
        self._before_count = 0
        self._after_entries: list[int] = []
        self._tokens: Any = np.zeros(64, _TOKEN).view(np.recarray)
        self._totals: Any = np.zeros((64, _FEATURE_COUNT)).data  # the features up to and including each token

    def compute_features(
        self, before: str, after: str, hypotheses: list[list[tuple[str, int, int]]]
    ) -> list[list[float]]:
        """Return the values of FEATURE_NAMES for each hypothesis, between the texts `before` and `after`.

        A hypothesis is a list of (text, left_id, right_id). A word whose ids are both 0 is opaque: it counts
        as one unknown word, whatever its text. The result depends on no other hypothesis and no earlier call.
        """
        if len(self._encoder.rows) > _MAX_CACHED_ENTRIES:
            self.clear()
        context = before[max(len(before) - BEFORE_LENGTH, 0) :], after[:AFTER_LENGTH]
        if context != self._context:
            self._set_context(context)
        tokenizer = self._tokenizer
        features = []
        scored_count = self._before_count  # tokens whose totals the previous hypothesis left valid
        for words in hypotheses:
            self._tokenize_hypothesis(words)
            end = tokenizer.token_count
            start = self._before_count
            while start < min(end, scored_count) and tokenizer.tokens[start] == self._tokens[start].entry:
                start += 1
            for entry in self._after_entries:
                tokenizer.append_token(entry)
            self._describe_tokens(start)
            for position in range(start, tokenizer.token_count):
                self._score_token(position, end)
            scored_count = end
            features.append(self._get_features(tokenizer.token_count - 1))
        return features

    def _get_features(self, position: int) -> list[float]:
        """Return the features of the tokens up to and including `position`."""
        pair_scale = self._count_weights[min(self._tokens[position].content_count, _PAIR_WINDOW)]
        return [
            self._totals[position, index] * (pair_scale if index < _PAIR_FEATURE_COUNT else 1.0)
            for index in range(_FEATURE_COUNT)
        ]

    def _set_context(self, context: tuple[str, str]) -> None:
        self._context = None  # in case this is interrupted
        self._after_entries = self._tokenizer.tokenize_text(context[1]).tolist() if context[1] else []
        self._tokenizer.token_count = 0
        self._tokenizer.append_text("。" + context[0])
        self._before_count = self._tokenizer.token_count
        self._describe_tokens(0)
        for index in range(_FEATURE_COUNT):
            self._totals[self._before_count - 1, index] = 0.0
        self._context = context

    def _tokenize_hypothesis(self, words: list[tuple[str, int, int]]) -> None:
        self._tokenizer.token_count = self._before_count
        texts: list[str] = []
        for text, left_id, right_id in words:
            if left_id or right_id:
                texts.append(text)
            else:
                self._tokenizer.append_text("".join(texts))
                self._tokenizer.append_token(_UNKNOWN_ENTRY)
                texts = []
        self._tokenizer.append_text("".join(texts))

    def _describe_tokens(self, start: int) -> None:
        """Fill in `_tokens` from position `start` on, for the tokenizer's tokens."""
        count = self._tokenizer.token_count
        if count > len(self._totals):
            self._tokens = grow_array(np.asarray(self._tokens), count).view(np.recarray)
            self._totals = grow_array(np.asarray(self._totals), count).data
        for position in range(start, count):
            entry = self._tokenizer.tokens[position]
            pos_class = self._entry_classes[entry]
            kind = self._class_kinds[pos_class]
            if entry == _UNKNOWN_ENTRY or (kind >= _LIGHT_WORD and not self._entry_vector_rows[entry]):
                kind = _UNKNOWN_WORD
            self._tokens[position].entry = entry
            self._tokens[position].row = -1
            self._tokens[position].pos_class = pos_class
            self._tokens[position].kind = kind
            self._tokens[position].content_count = kind >= _LIGHT_WORD
            self._tokens[position].sentence_start = position
            self._tokens[position].previous_content = -1
            if position:
                self._tokens[position].content_count += self._tokens[position - 1].content_count
                if kind != _SENTENCE_END:
                    self._tokens[position].sentence_start = self._tokens[position - 1].sentence_start
                self._tokens[position].previous_content = (
                    position - 1
                    if self._tokens[position - 1].kind >= _LIGHT_WORD
                    else self._tokens[position - 1].previous_content
                )

    def _get_row(self, position: int) -> int:
        """Return the encoder's row for a token. Most tokens of the context never need one."""
        row: int = self._tokens[position].row
        if row < 0:
            row = self._encoder.encode_entry(self._tokens[position].entry)
            self._tokens[position].row = row
        return row

    def _score_token(self, position: int, hypothesis_end: int) -> None:
        for index in range(_FEATURE_COUNT):
            self._totals[position, index] = self._totals[position - 1, index]
        kind = self._tokens[position].kind
        if kind >= _LIGHT_WORD:
            self._add_pair_features(position, hypothesis_end)
        if position >= hypothesis_end + _TOKEN_SLOT_COUNT:
            return
        if kind in (_SENTENCE_END, _FUNCTION_WORD):
            self._totals[position, _FUNCTION_PMI] += self._compute_network_score(position)
            self._totals[position, _FUNCTION_COUNT] += 1
            return
        self._totals[position, _CONTENT_PMI] += self._compute_network_score(position)
        self._totals[position, _CONTENT_COUNT] += 1
        transition_cost = self._transition_costs[
            self._tokens[position].pos_class, self._tokens[position - 1].pos_class
        ]
        self._totals[position, _CLASS_PMI] -= _COST_UNIT * transition_cost
        if kind != _UNKNOWN_WORD:
            unigram_cost = _COST_UNIT * self._entry_costs[self._tokens[position].entry]
            self._totals[position, _UNIGRAM_COST] += unigram_cost - _MEAN_UNIGRAM_COST

    def _compute_network_score(self, position: int) -> float:
        encoder = self._encoder
        encoder.reset_context()
        sentence_start = self._tokens[position - 1].sentence_start
        for slot in range(min(_TOKEN_SLOT_COUNT, position - sentence_start)):
            source = position - 1 - slot
            gate_class = self._tokens[min(source + 1, position - 1)].pos_class
            encoder.add_context(slot, gate_class, self._get_row(source))
        source = max(position - 2, 0)
        for slot in range(_TOKEN_SLOT_COUNT, _TOKEN_SLOT_COUNT + _CONTENT_SLOT_COUNT):
            source = self._tokens[source].previous_content
            if source < sentence_start:
                break
            encoder.add_context(slot, self._tokens[source + 1].pos_class, self._get_row(source))
        return encoder.score_target(self._get_row(position))

    def _add_pair_features(self, position: int, hypothesis_end: int) -> None:
        """Pair a word with the previous content and light words. A pair needs a word of the hypothesis."""
        row = self._get_row(position)
        log_rank = self._entry_log_ranks[self._tokens[position].entry]
        other = position
        for distance in range(_PAIR_WINDOW):
            other = self._tokens[other].previous_content
            if other < (0 if position < hypothesis_end else self._before_count):
                return
            if other >= hypothesis_end:
                continue
            weight = self._distance_weights[distance]
            cosine = self._encoder.compute_cosine(row, self._get_row(other))
            if cosine > _REPETITION_COSINE:
                self._totals[position, _REPETITION] += weight
            similarity = weight * min(cosine, _MAX_COSINE)
            log_ranks = _LOG_RANK_UNIT * (log_rank + self._entry_log_ranks[self._tokens[other].entry])
            self._totals[position, _RARE_SIMILARITY] += similarity * (log_ranks - 2 * _MEAN_LOG_RANK)
            if self._tokens[position].kind == _CONTENT_WORD and self._tokens[other].kind == _CONTENT_WORD:
                self._totals[position, _CONTENT_SIMILARITY] += similarity
                self._totals[position, _CONTENT_PAIRS] += weight
            else:
                self._totals[position, _LIGHT_SIMILARITY] += similarity
