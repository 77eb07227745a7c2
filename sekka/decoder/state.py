"""The decoder: one input's lattices, and the hypotheses of any span of it. Compiled, with state.pxd.

The input is first decoded exactly. Searching for typos is several times as slow, so a second lattice does
that only around the letters that the exact best path explains poorly.
"""

from collections.abc import Iterator
from math import inf
from operator import attrgetter

from sekka.composer.graph import SyllableGraph
from sekka.composer.input import ComposedInput
from sekka.composer.syllables import SyllableTable
from sekka.decoder.hypothesis import Hypothesis
from sekka.decoder.lattice import Lattice
from sekka.decoder.models import DecoderModels
from sekka.decoder.node import LatticeNode
from sekka.decoder.node_generators import NODE_GENERATORS, WORD_GENERATORS
from sekka.decoder.scorer import Context
from sekka.decoder.word_search import WordSearch

MAX_WORD_LETTERS = 32  # a longer span is only looked up exactly as a word
_MAX_SHORT_WORD_LETTERS = (
    14  # a longer span is corrected as one word only if a capital and its cost suggest one
)
_INFINITY = inf  # a C variable once compiled
_get_cost = attrgetter("cost")


class DecoderState:
    """Holds one input at a time. `update` keeps the work that the next input shares with it."""

    def __init__(self, models: DecoderModels, table: SyllableTable) -> None:
        self.models = models
        self.table = table
        self.scorer = models.create_scorer()
        self.limits = models.weights.search
        self.exact_lattice = self._create_lattice(0)
        self._fuzzy_lattice = self._create_lattice(1)
        self._word_search = self.create_word_search()
        self.clear()

    def _create_lattice(self, max_edits: int) -> Lattice:
        models = self.models
        graph = SyllableGraph(self.table, max_edits, models.weights.input.digit)
        return Lattice(graph, self.scorer, models.vocabulary, models.suppression, self.limits)

    def create_word_search(self) -> WordSearch:
        return WordSearch(
            SyllableGraph(self.table, 2, self.models.weights.input.digit),
            self.scorer,
            self.models.vocabulary,
            self.limits.word_margin,
        )

    def clear(self) -> None:
        """Drop the input."""
        self.exact_lattice.clear()
        self._fuzzy_lattice.clear()
        self._word_search.clear()
        self.lattice = self.exact_lattice
        self.capitals = ""
        self._key: tuple[object, ...] = ()
        self._whole_span: Span | None = None

    def get_scored_count(self) -> int:
        """The number of words that have been scored in full so far."""
        return self.exact_lattice.viterbi.scored_count + self._fuzzy_lattice.viterbi.scored_count

    def update(self, composed: ComposedInput, context: Context, allows_edits: bool) -> Span:
        """Decode `composed`, and return the span of all of it. Spans of an earlier input become invalid."""
        key = composed.raw, composed.cased, context.preceding_text, context.following_text, allows_edits
        if key == self._key and self._whole_span is not None:
            return self._whole_span
        self._key = ()
        cased, letters = composed.cased, composed.letters
        length = len(letters)
        self.capitals = "^" + composed.capitals[1:] if composed.starts_with_capital else composed.capitals
        self.allows_edits = allows_edits
        generated = [node for generate in NODE_GENERATORS for node in generate(composed, self.models)]
        self.lattice = self.exact_lattice
        self.exact_lattice.update(cased, letters, self.capitals, bytes(length), generated, context)
        limits = self.limits
        self.suspicious_ranges = []
        if allows_edits:
            self.suspicious_ranges = self.exact_lattice.find_suspicious_letters(
                context, limits.suspicious_cost_per_letter, limits.suspicious_excess
            )
        span = Span(
            self, composed, 0, length, context, self._word_search, self.exact_lattice.get_min_cost(context)
        )
        # A phrase with an edit cannot beat a whole-input word that is cheap enough.
        if self.suspicious_ranges and span.words.get(0, limits.min_corrected_phrase_cost) is None:
            edit_mask = bytearray(length)
            padding = limits.edit_padding
            for begin, end in self.suspicious_ranges:
                for index in range(max(0, begin - padding), min(length, end + padding)):
                    edit_mask[index] = 1
            self._fuzzy_lattice.update(cased, letters, self.capitals, bytes(edit_mask), generated, context)
            if self._fuzzy_lattice.get_min_cost(context) <= span.max_guess_cost:
                self.lattice = self._fuzzy_lattice
        self._key, self._whole_span = key, span
        return span


class Span:
    """The letters from `begin` to `end` of the decoded input, in a context.

    `path_cost` is the cost of some path through them, or infinity. It bounds the search for words.
    """

    def __init__(
        self,
        state: DecoderState,
        composed: ComposedInput,
        begin: int,
        end: int,
        context: Context,
        words: WordSearch,
        path_cost: float,
    ) -> None:
        self.state = state
        self.composed = composed
        self.begin = begin
        self.end = end
        self.context = context
        self.words = words
        length = end - begin
        self.is_whole_input = length == len(composed.letters)
        # No guess may cost more than the same letters would as random key presses.
        self.max_guess_cost = (
            state.limits.random_input_base_cost + state.limits.random_input_cost_per_letter * length
        )
        has_capital = "^" in state.capitals[begin:end]
        max_edits = min(state.limits.max_word_edits if has_capital else 1, (length - 1) // 2)
        is_long_word = has_capital and length <= MAX_WORD_LETTERS and len(state.suspicious_ranges) > 0
        if not state.allows_edits or (length > _MAX_SHORT_WORD_LETTERS and not is_long_word):
            max_edits = 0
        max_cost = min(self.max_guess_cost, path_cost + state.limits.word_margin)
        words.start(composed, state.capitals, (begin, end), context, max_edits, max_cost)
        self._generated_words = []
        if length <= MAX_WORD_LETTERS:
            for generate in WORD_GENERATORS:
                for node in generate(composed, begin, end, state.models, state.scorer):
                    self._generated_words.append(self.create_hypothesis((node,)))
            self._generated_words.sort(key=_get_cost)
        self._exact_words: list[Hypothesis] | None = None

    def create_subspan(self, begin: int, end: int, context: Context) -> Span:
        """Another span of the same input, which reuses its lattice."""
        return Span(
            self.state, self.composed, begin, end, context, self.state.create_word_search(), _INFINITY
        )

    def create_hypothesis(self, nodes: tuple[LatticeNode, ...]) -> Hypothesis:
        """The scored hypothesis of any nodes that cover the span."""
        return Hypothesis(
            nodes, self.state.scorer.score_path(self.context, nodes), self.state.scorer, self.context
        )

    def list_exact_words(self) -> list[Hypothesis]:
        """The whole-input words that need no edit, cheapest first."""
        if self._exact_words is None:
            self._exact_words = sorted(self.words.list_exact_words() + self._generated_words, key=_get_cost)
        return self._exact_words

    def generate_paths(self, allows_edits: bool) -> Iterator[Hypothesis]:
        """The lattice's paths with distinct texts, cheapest first."""
        lattice = self.state.lattice if allows_edits else self.state.exact_lattice
        if self.is_whole_input:
            paths = lattice.generate_nbest(self.context)
        else:
            paths = lattice.generate_span_nbest(self.begin, self.end, self.context)
        while (path := paths.pop(_INFINITY)) is not None:
            yield path

    def generate_nbest(self) -> Iterator[Hypothesis]:
        """The paths and the whole-input words with distinct texts, cheapest first, within the list margin.

        It is lazy, and does not depend on how many are taken, so a short list is a prefix of a longer one.
        """
        paths = self.generate_paths(True)
        path = next(paths, None)
        texts = set()
        word_rank = generated_rank = 0
        max_cost = _INFINITY
        while True:
            hypothesis = path
            if generated_rank < len(self._generated_words):
                generated = self._generated_words[generated_rank]
                if hypothesis is None or generated.cost < hypothesis.cost:
                    hypothesis = generated
            cost = max_cost if hypothesis is None else min(max_cost, hypothesis.cost)
            word = self.words.get(word_rank, min(cost, self.max_guess_cost))
            if word is not None:
                hypothesis = word
                word_rank += 1
            elif hypothesis is None or hypothesis.cost > max_cost:
                return
            elif hypothesis is not path:
                generated_rank += 1
            if hypothesis.text not in texts and not (
                hypothesis.is_guess and hypothesis.cost > self.max_guess_cost
            ):
                texts.add(hypothesis.text)
                yield hypothesis
            max_cost = min(max_cost, hypothesis.cost + self.state.limits.list_margin)
            if hypothesis is path:
                path = next(paths, None)
