"""The paths of a decoded span with distinct texts, cheapest first. Compiled, with the types in nbest.pxd.

This is a backward A* search whose heuristic, the forward cost, is exact. An item is a suffix of a hypothesis
and the path before it. Two suffixes with the same text after the same state give the same hypotheses, so
only the cheaper is continued.
"""

from typing import Any

import numpy as np

from sekka.composer.syllables import enlarge
from sekka.decoder.heap import CostHeap
from sekka.decoder.hypothesis import Hypothesis
from sekka.decoder.scorer import Context
from sekka.decoder.viterbi import Viterbi
from sekka.language.model import hash_unit

_ITEM = np.dtype([("suffix_hash", "u8"), ("path", "i4"), ("next", "i4")])


class NBestGenerator:
    """For the paths to the main column `last_column` and to the next. Valid until `viterbi` decodes again."""

    def __init__(self, viterbi: Viterbi, context: Context, last_column: int) -> None:
        self._heap = CostHeap()
        self._items: Any = np.empty(256, _ITEM)
        self._viterbi = viterbi
        self._context = context
        self._item_count = 0
        self._visited: set[int] = set()
        self._push_final_paths(viterbi, context, last_column)

    def _push_final_paths(self, viterbi: Viterbi, context: Context, last_column: int) -> None:
        for index in range(viterbi.columns[last_column].first, viterbi.columns[last_column + 1].stop):
            path = viterbi.heads[index]
            self._heap.push(viterbi.get_final_cost(path, context), self._add_item(path, -1, 1))

    def _add_item(self, path: int, following: int, suffix_hash: int) -> int:
        item = self._item_count
        if item == len(self._items):
            self._items = enlarge(self._items, item)
        self._item_count += 1
        self._items[item].path = path
        self._items[item].next = following
        self._items[item].suffix_hash = suffix_hash
        return item

    def _hash_suffix(self, suffix_hash: int, path: int) -> int:
        """The hash of a suffix's text, with the text of the last node of `path` before it."""
        viterbi = self._viterbi
        prefix = viterbi.paths[path].prefix
        if prefix >= 0:
            lexicon = viterbi.search.lexicons[viterbi.search.prefixes[prefix].lexicon]
            entry_id = viterbi.paths[path].entry_id
            if lexicon.has_fixed_text(entry_id):
                first = lexicon.text_starts[entry_id]
                for index in range(first + lexicon.text_sizes[entry_id] - 1, first - 1, -1):
                    suffix_hash = hash_unit(suffix_hash, lexicon.units[index])
                return suffix_hash
        text = viterbi.get_node(path).text
        for index in range(len(text) - 1, -1, -1):
            suffix_hash = hash_unit(suffix_hash, ord(text[index]))
        return suffix_hash

    def _trace_back(self, item: int, cost: float) -> int:
        """Extend an item to the span's start. Returns its first node's item, or -1 if its text is not new."""
        viterbi = self._viterbi
        while True:
            path = self._items[item].path
            other = viterbi.paths[path].recombined
            if other >= 0:
                alternative = self._add_item(other, self._items[item].next, self._items[item].suffix_hash)
                self._heap.push(cost + viterbi.paths[other].cost - viterbi.paths[path].cost, alternative)
            suffix_hash = self._hash_suffix(self._items[item].suffix_hash, path)
            previous = viterbi.paths[path].previous
            key = hash_unit(suffix_hash, previous) >> 4
            if key in self._visited:
                return -1
            self._visited.add(key)
            if viterbi.paths[previous].previous < 0:
                return item
            item = self._add_item(previous, item, suffix_hash)

    def pop(self, max_cost: float) -> Hypothesis | None:
        """The next hypothesis, unless it costs more than `max_cost`."""
        while self._heap.size and self._heap.get_min_cost() <= max_cost:
            cost = self._heap.get_min_cost()
            item = self._trace_back(self._heap.pop(), cost)
            if item >= 0:
                nodes = []
                while item >= 0:
                    nodes.append(self._viterbi.get_node(self._items[item].path))
                    item = self._items[item].next
                return Hypothesis(tuple(nodes), cost, self._viterbi.scorer, self._context)
        return None
