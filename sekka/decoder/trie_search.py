"""Walks the lexicons' tries along the syllable graph, a column at a time. Compiled, with trie_search.pxd.

A *prefix* is a trie node that was reached from some start column. Its `estimate` approximates the lowest cost
of a path through it: the best path to its start, its typing, and the commonest word below it.
"""

from math import inf
from typing import Any

import numpy as np

from sekka.composer.graph import SyllableGraph
from sekka.composer.syllables import enlarge
from sekka.lexicon.entry import ABSENT, MASK_BITS
from sekka.lexicon.lexicon import Lexicon
from sekka.models.error_model import EDIT_BITS

_PREFIX = np.dtype(
    [("estimate", "f8"), ("typing_cost", "f8"), ("path_cost", "f8"), ("edits", "u8")]
    + [(name, "i4") for name in ("trie_node", "lexicon", "start", "capitals", "symbol_count", "edit_count")]
)
_COLUMN = np.dtype([("min_estimate", "f8"), ("first", "i4"), ("stop", "i4")])
_ABSENT, _MASK_BITS, _EDIT_BITS, _INFINITY = ABSENT, MASK_BITS, EDIT_BITS, inf  # C variables once compiled
_SLOT_COUNT = 1024
_MAX_PREFIXES = 2048  # in one column
_MAX_EDITS = 2  # in one word
_INSIDE_SYLLABLE_COST = 1.5  # what a path is expected to have gained by the end of its syllable


class TrieSearch:
    """Prefixes without edits are never pruned, so every span has a path. Others must stay within `beam`."""

    def __init__(
        self, graph: SyllableGraph, lexicons: list[Lexicon], unigram_weight: float, beam: float
    ) -> None:
        self.graph = graph
        self.lexicons = lexicons
        self.beam = beam
        self._unigram_weight = unigram_weight
        self.prefixes: Any = np.empty(2 * _MAX_PREFIXES, _PREFIX)
        self.columns: Any = np.empty(128, _COLUMN)
        self._slots: Any = np.zeros(_SLOT_COUNT, np.int32)
        self._first = self._count = 0

    def start_words(self, column: int, path_cost: float) -> None:
        """Let words start at the column that was advanced to last, after a path of this cost."""
        for index in range(len(self.lexicons)):
            lexicon = self.lexicons[index]
            if lexicon.least_rarities[0] != _ABSENT:
                new = self._count
                self._count += 1
                self.prefixes[new].estimate = path_cost + lexicon.least_rarities[0] * self._unigram_weight
                self.prefixes[new].path_cost = path_cost
                self.prefixes[new].typing_cost = 0.0
                self.prefixes[new].lexicon = index
                self.prefixes[new].start = column
                self.prefixes[new].edits = 0
                self.prefixes[new].trie_node = self.prefixes[new].capitals = 0
                self.prefixes[new].symbol_count = self.prefixes[new].edit_count = 0
                self.columns[column].min_estimate = min(
                    self.columns[column].min_estimate, self.prefixes[new].estimate
                )
        self.columns[column].stop = self._count

    def advance(self, column: int) -> None:
        """Derive a column's prefixes from those of earlier columns. Those of later columns are dropped."""
        graph = self.graph
        table = graph.table
        if column == len(self.columns):
            self.columns = enlarge(self.columns, column)
        self._first = self._count = self.columns[column - 1].stop if column else 0
        if self._count + _MAX_PREFIXES + len(self.lexicons) >= len(self.prefixes):
            self.prefixes = enlarge(self.prefixes, self._count + _MAX_PREFIXES + len(self.lexicons))
        self._min_estimate = _INFINITY
        if graph.columns[column].anchor >= 0:
            self._min_estimate = self.columns[graph.columns[column].anchor].min_estimate
            self._min_estimate += _INSIDE_SYLLABLE_COST * graph.columns[column].is_inside
        for has_edits in range(2):  # exact links first, since they tighten the beam
            for link in range(graph.columns[column].first, graph.columns[column].stop):
                if (table.lists[graph.links[link].arc_list].edit_count > 0) == has_edits:
                    self._follow_link(link)
        self.columns[column].first = self._first
        self.columns[column].stop = self._count
        self.columns[column].min_estimate = self._min_estimate

    def _follow_link(self, link: int) -> None:
        graph = self.graph
        table = graph.table
        source = graph.links[link].source
        arc_list = graph.links[link].arc_list
        edit_count = table.lists[arc_list].edit_count
        min_cost = graph.links[link].cost + table.arcs[table.lists[arc_list].first].cost
        if edit_count and self.columns[source].min_estimate + min_cost > self._min_estimate + self.beam:
            return
        for old in range(self.columns[source].first, self.columns[source].stop):
            margin = _INFINITY
            if edit_count or self.prefixes[old].edit_count:
                margin = self._min_estimate + self.beam - self.prefixes[old].estimate
                if min_cost > margin or self.prefixes[old].edit_count + edit_count > _MAX_EDITS:
                    continue
            lexicon = self.lexicons[self.prefixes[old].lexicon]
            count = table.match_children(
                arc_list, lexicon, self.prefixes[old].trie_node, margin - graph.links[link].cost
            )
            for index in range(count):
                self._add_prefix(
                    old, link, lexicon, table.matches[index].child, table.matches[index].arc, edit_count
                )

    def _add_prefix(
        self, old: int, link: int, lexicon: Lexicon, trie_node: int, arc: int, edit_count: int
    ) -> None:
        graph = self.graph
        unigram = lexicon.least_rarities[trie_node]
        typing_cost = self.prefixes[old].typing_cost + graph.links[link].cost + graph.table.arcs[arc].cost
        estimate = self.prefixes[old].path_cost + typing_cost + unigram * self._unigram_weight
        edit_count += self.prefixes[old].edit_count
        if unigram == _ABSENT or (edit_count and estimate > self._min_estimate + self.beam):
            return
        start = self.prefixes[old].start
        slot = (((trie_node * 31 + start) * 7 + self.prefixes[old].lexicon) * 5 + edit_count) & (
            _SLOT_COUNT - 1
        )
        new = self._slots[slot]
        if (
            self._first <= new < self._count
            and self.prefixes[new].trie_node == trie_node
            and self.prefixes[new].start == start
            and self.prefixes[new].lexicon == self.prefixes[old].lexicon
            and self.prefixes[new].edit_count == edit_count
        ):
            if typing_cost >= self.prefixes[new].typing_cost:
                return
        elif self._count - self._first < _MAX_PREFIXES:
            new = self._slots[slot] = self._count
            self._count += 1
        else:
            return
        self.prefixes[new] = self.prefixes[old]
        symbol_count = self.prefixes[old].symbol_count
        if graph.links[link].has_capital and symbol_count < _MASK_BITS:
            # A word's first letter has its capital even if a syllable before that letter was deleted.
            is_first_letter = (
                graph.columns[graph.links[link].source].position == graph.columns[start].position
            )
            self.prefixes[new].capitals |= 1 if is_first_letter else 1 << symbol_count
        self.prefixes[new].symbol_count += trie_node != self.prefixes[old].trie_node
        self.prefixes[new].trie_node = trie_node
        self.prefixes[new].typing_cost = typing_cost
        self.prefixes[new].estimate = estimate
        self.prefixes[new].edits |= graph.table.arcs[arc].edits << _EDIT_BITS * self.prefixes[old].edit_count
        self.prefixes[new].edit_count = edit_count
        self._min_estimate = min(self._min_estimate, estimate)
