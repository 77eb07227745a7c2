"""The dictionaries' words as the whole input, cheapest first. Compiled, with the types in word_search.pxd.

This is an A* search over pairs of a graph column and a trie node, with a wider edit budget than words in a
phrase have. It does only the work that the next word needs, and resumes for more. The heuristic is the best
prior below the trie node, plus the edits that the remaining letters are sure to need there.
"""

from math import inf
from typing import Any

import numpy as np

from sekka.composer.graph import SyllableGraph
from sekka.composer.input import ComposedInput
from sekka.composer.syllables import enlarge
from sekka.decoder.heap import CostHeap
from sekka.decoder.hypothesis import Hypothesis
from sekka.decoder.scorer import Context, PathScorer, count_bits
from sekka.decoder.vocabulary import Vocabulary
from sekka.lexicon.entry import ABSENT, ASCII_HEADWORD, MASK_BITS
from sekka.lexicon.lexicon import Lexicon, get_signature_bit
from sekka.models import error_model

_STATE = np.dtype(
    [("typing_cost", "f8"), ("edits", "u8")]
    + [
        (name, "i4")
        for name in (
            "column",
            "trie_node",
            "lexicon",
            "capitals",
            "symbol_count",
            "edit_count",
            "entry_id",
            "is_exact_case",
        )
    ]
)
# What the letters from a position on are sure to need: kana symbols or Latin letters, and stray letters.
_SUFFIX = np.dtype([("kana_signature", "u8"), ("latin_signature", "u8"), ("stray_count", "i8")])
_OUTGOING = np.dtype([("target", "i4"), ("next", "i4")])
# Copies that are C variables once compiled.
_ABSENT, _MASK_BITS, _ASCII_HEADWORD, _EDIT_BITS, _INFINITY = (
    ABSENT,
    MASK_BITS,
    ASCII_HEADWORD,
    error_model.EDIT_BITS,
    inf,
)
# A heap value is a state and its next step: to follow the links that have 0, 1 or 2 edits, or these.
_SCORE_ENTRY, _EMIT = 3, 4
_SLOT_COUNT = 4096
_MAX_STATES = 30_000
_MAX_LINK_LETTERS = 4
_THIRD_EDIT_POSITION = 6  # three edits within fewer letters would match every word


class WordSearch:
    """Words with edits are listed up to `margin` above the cheapest word."""

    def __init__(
        self, graph: SyllableGraph, scorer: PathScorer, vocabulary: Vocabulary, margin: float
    ) -> None:
        self._graph = graph
        self._margin = margin
        self._scorer = scorer
        self._vocabulary = vocabulary
        self._dictionaries = vocabulary.dictionaries
        self._heap = CostHeap()
        self._states: Any = np.empty(1024, _STATE)
        self._suffixes: Any = np.empty(64, _SUFFIX)
        self._outgoing: Any = np.empty(512, _OUTGOING)  # by link, chained from `_first_links`
        self._first_links: Any = np.empty(512, np.int32)  # by 3 * source column + edit count
        self._slots: Any = np.zeros(_SLOT_COUNT, np.int32)
        costs = list(graph.table.errors.word_costs)
        self._min_edit_cost = min(costs[1:])
        # One edit changes at most two syllables, and a deletion only one.
        self._cost_per_syllable = min(costs[error_model.DELETION], costs[error_model.TRANSPOSITION] / 2)
        self._has_edits = False
        self.clear()

    def clear(self) -> None:
        """Drop the input."""
        self._drop_states()
        self._cased = self._letters = self._capitals = ""
        self._graph.truncate(0)

    def _update_graph(self, letters: str, capitals: str, has_edits: bool) -> None:
        shared = 0
        while (
            has_edits == self._has_edits
            and shared < min(len(letters), len(self._letters))
            and letters[shared] == self._letters[shared]
            and capitals[shared] == self._capitals[shared]
        ):
            shared += 1
        self._letters = ""  # in case this call is interrupted
        self._graph.truncate(shared)
        self._graph.extend(letters, capitals, (b"\1" if has_edits else b"\0") * len(letters))
        self._letters, self._capitals, self._has_edits = letters, capitals, has_edits

    def _drop_states(self) -> None:
        self._heap.size = self._state_count = 0
        self._exact_states: list[int] = []
        self._emitted: list[Hypothesis] = []

    def start(
        self,
        composed: ComposedInput,
        capitals: str,
        span: tuple[int, int],
        context: Context,
        max_edits: int,
        max_cost: float,
    ) -> None:
        """Begin the search for the letters of `span`, and follow every path that needs no edit.

        A word with edits is found only if it costs at most `max_cost`.
        """
        self._drop_states()
        self._cased = composed.cased
        self._context = context
        self._max_edits = max_edits
        self._max_cost = max_cost
        self._allows_ascii = composed.text.isascii()  # kana is respelled as romaji, but is no ASCII headword
        self._min_word_cost = self._scorer.get_min_word_cost(context)
        self._begin, self._end = span
        self._length = self._end - self._begin
        letters = composed.letters[self._begin : self._end]
        self._update_graph(letters, capitals[self._begin : self._end], max_edits > 0)
        self._index_links()
        if max_edits:
            self._describe_suffixes(letters)
        for index in range(len(self._dictionaries)):
            new = self._allocate_state()
            self._states[new].typing_cost = 0.0
            self._states[new].edits = 0
            self._states[new].lexicon = index
            self._states[new].column = self._states[new].trie_node = self._states[new].capitals = 0
            self._states[new].symbol_count = self._states[new].edit_count = self._states[new].entry_id = 0
            self._expand_state(new, -_INFINITY)

    def _index_links(self) -> None:
        graph = self._graph
        link_count = graph.columns[graph.column_count - 1].stop
        if link_count > len(self._outgoing):
            self._outgoing = enlarge(self._outgoing, link_count)
        if 3 * graph.column_count > len(self._first_links):
            self._first_links = enlarge(self._first_links, 3 * graph.column_count)
        for index in range(3 * graph.column_count):
            self._first_links[index] = -1
        for column in range(graph.column_count):
            for link in range(graph.columns[column].first, graph.columns[column].stop):
                index = (
                    3 * graph.links[link].source + graph.table.lists[graph.links[link].arc_list].edit_count
                )
                self._outgoing[link].target = column
                self._outgoing[link].next = self._first_links[index]
                self._first_links[index] = link

    def _describe_suffixes(self, letters: str) -> None:
        """Read the letters greedily, and note for each position what the syllables after it require."""
        graph = self._graph
        table = graph.table
        if len(letters) + 2 > len(self._suffixes):
            self._suffixes = enlarge(self._suffixes, len(letters) + 2)
        for position in range(len(letters) + 2):
            self._suffixes[position].kana_signature = self._suffixes[position].latin_signature = 0
            self._suffixes[position].stray_count = 0
        position = 0
        last_stray = -_THIRD_EDIT_POSITION
        while position < len(letters):
            symbol = end = 0
            link = self._first_links[3 * graph.positions[position].main]
            while link >= 0:
                arc_list = graph.links[link].arc_list
                target = graph.columns[self._outgoing[link].target].position
                for arc in range(table.lists[arc_list].first, table.lists[arc_list].stop):
                    if table.arcs[arc].symbol >= 0x80 and target > end:
                        symbol, end = table.arcs[arc].symbol, target
                link = self._outgoing[link].next
            # The syllables beside an n depend on how it is read.
            if symbol and letters[position] != "n" and (not position or letters[position - 1] != "n"):
                self._suffixes[position].kana_signature = get_signature_bit(symbol)
            elif (
                not symbol
                and table.errors.is_editable[min(ord(letters[position]), 0x7F)]
                and position > last_stray + 3
            ):
                self._suffixes[position].stray_count = 1
                last_stray = position
            position = max(end, position + 1)
        for position in range(len(letters) - 1, -1, -1):
            self._suffixes[position].kana_signature |= self._suffixes[position + 1].kana_signature
            self._suffixes[position].stray_count += self._suffixes[position + 1].stray_count
            self._suffixes[position].latin_signature = self._suffixes[position + 1].latin_signature
            if "a" <= letters[position] <= "z":
                self._suffixes[position].latin_signature |= get_signature_bit(ord(letters[position]))

    def _estimate_rest(self, lexicon: Lexicon, trie_node: int, position: int, edit_count: int) -> float:
        """A lower bound on the cost that remains; infinity if no word below `trie_node` can be reached.

        It counts only the edits that the letters from `position` on need.
        """
        if lexicon.least_alones[trie_node] == _ABSENT:
            return _INFINITY
        cost = self._scorer.prior_weight * lexicon.least_alones[trie_node] + self._min_word_cost
        if not trie_node or not edit_count or position >= self._length:
            return cost
        if lexicon.labels[trie_node] < 0x80:
            missing = count_bits(self._suffixes[position].latin_signature & ~lexicon.signatures[trie_node])
            needed = missing if lexicon.labels[trie_node] >= 0x61 else 0
            missing = 0
        else:
            missing = count_bits(self._suffixes[position].kana_signature & ~lexicon.signatures[trie_node])
            needed = max((missing + 1) >> 1, self._suffixes[position].stray_count)
        needed = max(needed, (self._length - position - lexicon.most_letters[trie_node] + 1) >> 1)
        if edit_count + needed > self._max_edits:
            return _INFINITY
        return cost + max(needed * self._min_edit_cost, missing * self._cost_per_syllable)

    def _allocate_state(self) -> int:
        if self._state_count == len(self._states):
            self._states = enlarge(self._states, self._state_count)
        self._state_count += 1
        return self._state_count - 1

    def _expand_state(self, state: int, estimate: float) -> None:
        """Follow the exact links now, and queue the state's entries and its links with edits."""
        lexicon = self._dictionaries[self._states[state].lexicon]
        trie_node = self._states[state].trie_node
        column = self._states[state].column
        edit_count = self._states[state].edit_count
        min_cost = self._states[state].typing_cost + self._min_word_cost
        if column >= self._graph.positions[self._length].main:
            if not edit_count:
                self._exact_states.append(state)
            for entry_id in range(lexicon.first_entries[trie_node], lexicon.first_entries[trie_node + 1]):
                if self._is_word(lexicon, entry_id):
                    new = self._allocate_state()
                    self._states[new] = self._states[state]
                    self._states[new].entry_id = entry_id
                    self._heap.push(
                        min_cost + self._scorer.prior_weight * lexicon.alones[entry_id],
                        8 * new + _SCORE_ENTRY,
                    )
        self._follow_links(state, 0)
        position = self._graph.columns[column].position + _MAX_LINK_LETTERS + 1  # past the next link
        for added_edits in range(1, min(2, self._max_edits - edit_count) + 1):
            min_cost = self._states[state].typing_cost + added_edits * self._min_edit_cost
            min_cost += self._estimate_rest(lexicon, trie_node, position, edit_count + added_edits)
            if min_cost < self._max_cost:
                self._heap.push(max(estimate, min_cost), 8 * state + added_edits)

    def _is_word(self, lexicon: Lexicon, entry_id: int) -> bool:
        return lexicon.alones[entry_id] != _ABSENT and (
            self._allows_ascii or lexicon.kinds[entry_id] != _ASCII_HEADWORD
        )

    def _follow_links(self, state: int, added_edits: int) -> None:
        graph = self._graph
        table = graph.table
        lexicon = self._dictionaries[self._states[state].lexicon]
        trie_node = self._states[state].trie_node
        edit_count = self._states[state].edit_count + added_edits
        first_new = self._state_count
        link = self._first_links[3 * self._states[state].column + added_edits]
        while link >= 0:
            column = self._outgoing[link].target
            arc_list = graph.links[link].arc_list
            position = graph.columns[column].position
            is_allowed = edit_count < 3 or not added_edits or position >= _THIRD_EDIT_POSITION
            # After half a transposition, the two letters that it covers are no longer read as typed.
            position += 2 * (not graph.columns[column].is_main)
            typing_cost = self._states[state].typing_cost + graph.links[link].cost
            if (
                is_allowed and added_edits
            ):  # whatever the node lacks for the letters after the link, so do its children
                min_cost = typing_cost + table.lists[arc_list].min_word_cost
                is_allowed = (
                    min_cost + self._estimate_rest(lexicon, trie_node, position, edit_count) < self._max_cost
                )
            for index in range(
                table.match_children(arc_list, lexicon, trie_node, _INFINITY) if is_allowed else 0
            ):
                child = table.matches[index].child
                arc = table.matches[index].arc
                estimate = (
                    typing_cost
                    + table.arcs[arc].word_cost
                    + self._estimate_rest(lexicon, child, position, edit_count)
                )
                if not edit_count and estimate < _INFINITY:
                    self._add_state(state, link, arc, child, edit_count)
                elif estimate < self._max_cost and self._state_count < _MAX_STATES:
                    self._heap.push(estimate, 8 * self._add_state(state, link, arc, child, edit_count))
            link = self._outgoing[link].next
        if not edit_count:
            for new in range(first_new, self._state_count):
                self._expand_state(new, -_INFINITY)

    def _add_state(self, old: int, link: int, arc: int, trie_node: int, edit_count: int) -> int:
        graph = self._graph
        new = self._allocate_state()
        self._states[new] = self._states[old]
        symbol_count = self._states[old].symbol_count
        if graph.links[link].has_capital and symbol_count < _MASK_BITS:
            self._states[new].capitals |= (
                1 << symbol_count if graph.columns[self._states[old].column].position else 1
            )
        self._states[new].symbol_count += trie_node != self._states[old].trie_node
        self._states[new].trie_node = trie_node
        self._states[new].column = self._outgoing[link].target
        self._states[new].typing_cost += graph.links[link].cost + graph.table.arcs[arc].word_cost
        self._states[new].edits |= graph.table.arcs[arc].edits << _EDIT_BITS * self._states[old].edit_count
        self._states[new].edit_count = edit_count
        self._states[new].entry_id = 0
        return new

    def _is_dominated(self, state: int) -> bool:
        """Whether a cheaper state, with no more edits, was expanded at the same column and trie node."""
        slot = (self._states[state].trie_node * 31 + self._states[state].column) & (_SLOT_COUNT - 1)
        other = self._slots[slot]
        if (
            other < self._state_count
            and other != state
            and self._states[other].entry_id == -1 - slot  # or the slot is left from an earlier input
            and self._states[other].trie_node == self._states[state].trie_node
            and self._states[other].column == self._states[state].column
            and self._states[other].lexicon == self._states[state].lexicon
            and self._states[other].capitals == self._states[state].capitals
            and self._states[other].edit_count <= self._states[state].edit_count
        ):
            return True
        self._slots[slot] = state
        self._states[state].entry_id = -1 - slot
        return False

    def _score_entry(self, state: int) -> float:
        cost = self._scorer.score_word(
            self._context,
            self._dictionaries[self._states[state].lexicon],
            self._states[state].entry_id,
            self._states[state].capitals,
            self._states[state].symbol_count,
        )
        self._states[state].is_exact_case = self._scorer.is_exact_case
        return cost + self._states[state].typing_cost

    def _create_hypothesis(self, state: int, cost: float) -> Hypothesis:
        node = self._vocabulary.create_node(
            self._dictionaries[self._states[state].lexicon],
            self._states[state].trie_node,
            self._states[state].entry_id,
            self._begin,
            self._end,
            self._cased,
        )
        node.is_whole_input = True
        node.edits = self._states[state].edits
        node.is_exact_word = self._states[state].is_exact_case and not node.edits
        node.capitals = self._states[state].capitals
        node.symbol_count = self._states[state].symbol_count
        node.spelling_cost = self._states[state].typing_cost - self._graph.table.errors.get_word_cost(
            node.edits
        )
        return Hypothesis((node,), cost, self._scorer, self._context)

    def get(self, index: int, max_cost: float) -> Hypothesis | None:
        """The word of rank `index`, unless it costs more than `max_cost`. A text may repeat."""
        while len(self._emitted) <= index and self._heap.size and self._heap.get_min_cost() <= max_cost:
            cost = self._heap.get_min_cost()
            value = self._heap.pop()
            state = value >> 3
            step = value & 7
            if cost > self._max_cost and (self._states[state].edit_count or step < _SCORE_ENTRY):
                continue
            if step == _EMIT:
                self._emitted.append(self._create_hypothesis(state, cost))
            elif step == _SCORE_ENTRY:
                cost = self._score_entry(state)
                self._heap.push(cost, 8 * state + _EMIT)
                self._max_cost = min(self._max_cost, cost + self._margin)
            elif step:
                self._follow_links(state, step)
            elif not self._is_dominated(state):
                self._expand_state(state, cost)
        if index < len(self._emitted):
            hypothesis = self._emitted[index]
            if hypothesis.cost <= max_cost:
                return hypothesis
        return None

    def list_exact_words(self) -> list[Hypothesis]:
        """The words that need no edit, whatever their cost, in no order."""
        words = []
        for state in self._exact_states:
            lexicon = self._dictionaries[self._states[state].lexicon]
            for entry_id in lexicon.entries_at(self._states[state].trie_node):
                if self._is_word(lexicon, entry_id):
                    self._states[state].entry_id = entry_id
                    words.append(self._create_hypothesis(state, self._score_entry(state)))
        return words

    def list_exact_prefixes(self, position: int) -> list[tuple[Lexicon, int]]:
        """The trie nodes that the first `position` letters spell. Call it before `get`."""
        column = self._graph.positions[position].main
        return list(
            dict.fromkeys(
                [
                    (self._dictionaries[self._states[state].lexicon], self._states[state].trie_node)
                    for state in range(self._state_count)
                    if self._states[state].column == column
                ]
            )
        )
