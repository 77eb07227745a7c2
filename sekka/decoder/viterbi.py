"""Beam search over the words that a trie search found. Compiled, with the types in viterbi.pxd.

Each word is first given an estimate, in which its unigram cost stands in for the character model. Only the
best few of a column are scored in full. Paths that end in the same state are recombined: the cheapest is
the state's *head*, and the others are linked behind it in ascending cost order, for the N-best search.
"""

from collections.abc import Sequence
from math import inf
from typing import Any

import numpy as np

from sekka.composer.syllables import enlarge
from sekka.decoder.node import LatticeNode
from sekka.decoder.scorer import Context, PathScorer
from sekka.decoder.suppression import SuppressionFilter
from sekka.decoder.trie_search import TrieSearch
from sekka.decoder.vocabulary import Vocabulary
from sekka.lexicon.entry import ABSENT, VERBATIM
from sekka.models.weights import SearchLimits

_PATH = np.dtype(
    [("cost", "f8"), ("history", "u8")]
    + [(name, "i4") for name in ("right_id", "shape", "previous", "recombined", "prefix", "entry_id", "end")]
)
_COLUMN = np.dtype([(name, "i4") for name in ("first", "beam_stop", "stop", "path_stop")])
_CHOICE = np.dtype([("estimate", "f4")] + [(name, "i4") for name in ("prefix", "entry_id", "previous")])
_ABSENT, _VERBATIM, _INFINITY = ABSENT, VERBATIM, inf  # C variables once compiled
_MAX_CHOICES = 2048
_BUCKET_COUNT = 64  # of the histogram that selects the best choices


class Viterbi:
    """`heads[columns[c].first : columns[c].stop]` are the states of column c, cheapest first."""

    def __init__(
        self,
        search: TrieSearch,
        scorer: PathScorer,
        vocabulary: Vocabulary,
        suppression: SuppressionFilter | None,
        limits: SearchLimits,
    ) -> None:
        self.search = search
        self.scorer = scorer
        self._vocabulary = vocabulary
        self._suppression = suppression
        self._word_beam = limits.word_beam
        self._word_count = limits.word_count
        self._path_beam = limits.path_beam
        self._path_count = limits.path_count
        self.paths: Any = np.empty(512, _PATH)
        self.heads: Any = np.empty(512, np.int32)
        self.columns: Any = np.empty(128, _COLUMN)
        self._choices: Any = np.empty(_MAX_CHOICES, _CHOICE)
        self._histogram: Any = np.empty(_BUCKET_COUNT + 1, np.int32)
        self.cased = ""
        self.scored_count = 0  # words, since the start
        self.reset(0)

    def reset(self, first_column: int) -> None:
        """Drop all paths. The next column to decode is `first_column`, where they start."""
        self.first_column = first_column
        self._path_total = 0
        self._nodes: dict[int, LatticeNode] = {}  # by path

    def truncate(self, column_count: int) -> None:
        """Keep the paths of the first `column_count` columns."""
        self._path_total = self.columns[column_count - 1].path_stop if column_count else 0
        self._nodes = {path: node for path, node in self._nodes.items() if path < self._path_total}

    def get_node(self, path: int) -> LatticeNode:
        """The last node of a path other than the empty one."""
        node = self._nodes.get(path)
        if node is None:
            search = self.search
            prefix = self.paths[path].prefix
            node = self._nodes[path] = self._vocabulary.create_node(
                search.lexicons[search.prefixes[prefix].lexicon],
                search.prefixes[prefix].trie_node,
                self.paths[path].entry_id,
                self.paths[self.paths[path].previous].end,
                self.paths[path].end,
                self.cased,
            )
            node.edits = search.prefixes[prefix].edits
            node.capitals = search.prefixes[prefix].capitals
            node.symbol_count = search.prefixes[prefix].symbol_count
            node.spelling_cost = search.prefixes[
                prefix
            ].typing_cost - search.graph.table.errors.get_phrase_cost(node.edits)
        return node

    def decode_column(
        self, column: int, context: Context, max_cost: float, generated: Sequence[LatticeNode]
    ) -> float:
        """Find the paths to a column, through the lexicons' words and the `generated` nodes that end there.

        Returns the lowest cost, or infinity. A main column keeps its best path even past `max_cost`.
        """
        search = self.search
        graph = search.graph
        if column >= len(self.columns):
            self.columns = enlarge(self.columns, column + 1)
        first = self._first_head = self._head_total = (
            self.columns[column - 1].stop if column > self.first_column else 0
        )
        position = graph.columns[column].position
        is_main = graph.columns[column].is_main
        if column == self.first_column:
            self.scorer.history = context.history
            self.scorer.shape = 0
            self._add_path(0.0, context.right_id, -1, -1, 0, position, None)
        else:
            self._choice_count = 0
            self._min_estimate = _INFINITY
            for prefix in range(search.columns[column].first, search.columns[column].stop):
                if search.prefixes[prefix].trie_node and search.prefixes[prefix].start >= self.first_column:
                    self._collect_choices(prefix, max_cost, is_main)
            if self._choice_count:
                self._score_choices(position)
        for node in generated:
            source = graph.positions[node.begin].main
            if source >= self.first_column:
                for index in range(self.columns[source].first, self.columns[source].beam_stop):
                    previous = self.heads[index]
                    cost = self._load_state(previous)
                    cost += self.scorer.score_generated(self.paths[previous].right_id, node)
                    self._add_path(cost, node.right_id, previous, -1, 0, position, node)

        for index in range(first + 1, self._head_total):  # insertion sort
            head = self.heads[index]
            target = index
            while target > first and self.paths[self.heads[target - 1]].cost > self.paths[head].cost:
                self.heads[target] = self.heads[target - 1]
                target -= 1
            self.heads[target] = head
        min_cost = self.paths[self.heads[first]].cost if self._head_total > first else _INFINITY
        beam_stop = min(first + is_main, self._head_total)
        while beam_stop < min(self._head_total, first + self._path_count):
            if self.paths[self.heads[beam_stop]].cost > min(min_cost + self._path_beam, max_cost):
                break
            beam_stop += 1
        self.columns[column].first = first
        self.columns[column].beam_stop = beam_stop
        self.columns[column].stop = self._head_total
        self.columns[column].path_stop = self._path_total
        return min_cost if beam_stop > first else _INFINITY

    def _load_state(self, path: int) -> float:
        """Set the scorer's state to that after `path`, and return the path's cost."""
        self.scorer.history = self.paths[path].history
        self.scorer.shape = self.paths[path].shape
        return self.paths[path].cost

    def get_final_cost(self, path: int, context: Context) -> float:
        """The cost of `path` if the span ends after it."""
        cost = self._load_state(path)
        return cost + self.scorer.score_end(context, self.paths[path].right_id)

    def _collect_choices(self, prefix: int, max_cost: float, is_main: bool) -> None:
        """Estimate each entry that ends at a prefix, after each path to the prefix's start."""
        search = self.search
        scorer = self.scorer
        start = search.prefixes[prefix].start
        first = self.columns[start].first
        edit_count = search.prefixes[prefix].edit_count
        if first == self.columns[start].beam_stop:
            return
        if search.prefixes[prefix].estimate > max_cost and (edit_count or not is_main):
            return
        lexicon = search.lexicons[search.prefixes[prefix].lexicon]
        trie_node = search.prefixes[prefix].trie_node
        typing_cost = search.prefixes[prefix].typing_cost
        capitals = search.prefixes[prefix].capitals
        min_cost = self.paths[self.heads[first]].cost + typing_cost
        for entry_id in range(lexicon.first_entries[trie_node], lexicon.first_entries[trie_node + 1]):
            unigram = lexicon.rarities[entry_id]
            if unigram == _ABSENT or (edit_count and lexicon.kinds[entry_id] == _VERBATIM):
                continue
            estimate = min_cost + (scorer.word_cost_weight + scorer.unigram_weight) * unigram
            if estimate > self._min_estimate + self._word_beam:
                return  # the entries are in ascending order of unigram cost
            if estimate > max_cost and (estimate > self._min_estimate or not is_main):
                return
            left_id = lexicon.lefts[entry_id]
            word_cost = (
                typing_cost
                + scorer.word_cost_weight * lexicon.costs[entry_id]
                + scorer.unigram_weight * unigram
            )
            word_cost += scorer.score_part_of_speech(left_id)
            if capitals:
                self._load_state(self.heads[first])
                word_cost += scorer.score_capitals(
                    self.paths[self.heads[first]].right_id,
                    lexicon,
                    entry_id,
                    capitals,
                    search.prefixes[prefix].symbol_count,
                )
            for index in range(first, self.columns[start].beam_stop):
                previous = self.heads[index]
                estimate = self.paths[previous].cost + word_cost
                if estimate > self._min_estimate + self._word_beam or self._choice_count == _MAX_CHOICES:
                    break
                estimate += scorer.score_connection(self.paths[previous].right_id, left_id)
                if estimate <= self._min_estimate + self._word_beam:
                    choice = self._choice_count
                    self._choice_count += 1
                    self._choices[choice].estimate = estimate
                    self._choices[choice].prefix = prefix
                    self._choices[choice].entry_id = entry_id
                    self._choices[choice].previous = previous
                    self._min_estimate = min(self._min_estimate, estimate)

    def _get_bucket(self, choice: int) -> int:
        excess = (self._choices[choice].estimate - self._min_estimate) / self._word_beam
        bucket = int(excess * _BUCKET_COUNT)
        return max(0, min(bucket, _BUCKET_COUNT))

    def _score_choices(self, position: int) -> None:
        """Score in full the choices of the best buckets, which hold about `word_count`."""
        search = self.search
        bucket_stop = _BUCKET_COUNT
        if self._choice_count > self._word_count:
            for bucket in range(_BUCKET_COUNT + 1):
                self._histogram[bucket] = 0
            for choice in range(self._choice_count):
                self._histogram[self._get_bucket(choice)] += 1
            count = bucket_stop = 0
            while count < self._word_count and bucket_stop < _BUCKET_COUNT:
                count += self._histogram[bucket_stop]
                bucket_stop += 1
        for choice in range(self._choice_count):
            if self._get_bucket(choice) < bucket_stop:
                prefix = self._choices[choice].prefix
                entry_id = self._choices[choice].entry_id
                previous = self._choices[choice].previous
                lexicon = search.lexicons[search.prefixes[prefix].lexicon]
                cost = self._load_state(previous) + search.prefixes[prefix].typing_cost
                cost += self.scorer.score_entry(
                    self.paths[previous].right_id,
                    lexicon,
                    entry_id,
                    search.prefixes[prefix].capitals,
                    search.prefixes[prefix].symbol_count,
                )
                self._add_path(cost, lexicon.rights[entry_id], previous, prefix, entry_id, position, None)
                self.scored_count += 1

    def _is_suppressed(self, path: int) -> bool:
        assert self._suppression is not None
        nodes: list[LatticeNode] = []
        text = ""
        while self.paths[path].previous >= 0 and self._suppression.may_continue_left(text):
            nodes.insert(0, self.get_node(path))
            text = nodes[0].text + text
            path = self.paths[path].previous
        return self._suppression.ends_with_hidden_word(nodes)

    def _add_path(
        self,
        cost: float,
        right_id: int,
        previous: int,
        prefix: int,
        entry_id: int,
        end: int,
        node: LatticeNode | None,
    ) -> None:
        """Add a path that ends in the scorer's state, and recombine it with those of the same state."""
        new = self._path_total
        if new == len(self.paths):
            self.paths = enlarge(self.paths, new)
            self.heads = enlarge(self.heads, new)
        self._path_total += 1
        history = self.paths[new].history = self.scorer.history
        shape = self.paths[new].shape = self.scorer.shape
        self.paths[new].cost = cost
        self.paths[new].right_id = right_id
        self.paths[new].previous = previous
        self.paths[new].recombined = -1
        self.paths[new].prefix = prefix
        self.paths[new].entry_id = entry_id
        self.paths[new].end = end
        if node is not None:
            self._nodes[new] = node
        if self._suppression is not None and prefix >= 0:
            lexicon = self.search.lexicons[self.search.prefixes[prefix].lexicon]
            if self._suppression.may_match_entry(lexicon, entry_id) and self._is_suppressed(new):
                return
        for index in range(self._first_head, self._head_total):
            other = self.heads[index]
            if (
                self.paths[other].history == history
                and self.paths[other].right_id == right_id
                and self.paths[other].shape == shape
            ):
                if cost < self.paths[other].cost:
                    self.paths[new].recombined = other
                    self.heads[index] = new
                    return
                while (
                    self.paths[other].recombined >= 0
                    and self.paths[self.paths[other].recombined].cost <= cost
                ):
                    other = self.paths[other].recombined
                self.paths[new].recombined = self.paths[other].recombined
                self.paths[other].recombined = new
                return
        self.heads[self._head_total] = new
        self._head_total += 1
