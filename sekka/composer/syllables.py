"""The syllables that a few letters may spell, by weighted edit distance to the romaji table's spellings.

They depend on those letters alone, so each *span* of letters is computed once and cached as arc lists. A
transposition may cross two syllables: a span that *ends in a transposition* has the second of the two
letters and pays for the edit, and the next span then *starts in* it. Compiled, with syllables.pxd.
"""

from typing import Any

import numpy as np

from sekka.composer.spellings import KANA_ROOT, LATIN_ROOT, MAX_EDITED_SPAN, SpellingTrie
from sekka.lexicon.lexicon import Lexicon
from sekka.models import error_model
from sekka.models.error_model import ErrorModel, encode_edit
from sekka.text.symbols import NUMBER

_ARC = np.dtype([("cost", "f8"), ("word_cost", "f8"), ("edits", "u8"), ("symbol", "i8")])
_ARC_LIST = np.dtype(
    [("min_word_cost", "f8")]
    + [(name, "i4") for name in ("first", "stop", "edit_count", "tail", "is_latin", "index")]
)
_MATCH = np.dtype([("arc", "i4"), ("child", "i4")])
# Copies that are C variables once compiled.
_KANA_ROOT, _LATIN_ROOT, _ASCII_SIZE = KANA_ROOT, LATIN_ROOT, error_model.ASCII_SIZE
_EDIT_BITS, _DELETION, _TRANSPOSITION = error_model.EDIT_BITS, error_model.DELETION, error_model.TRANSPOSITION
_RANGE_BITS = 24  # a range of arc lists is packed as first << _RANGE_BITS | stop
_MAX_CACHED_SPANS = 30_000
_MAX_TWO_EDIT_COST = 16.0  # of two edits in one syllable of a whole-input word
_CHILDREN_PER_LOOKUP = 6  # a binary search for a child takes as long as scanning this many
_MAX_ARCS = 255  # in one list, so that a byte indexes them


def enlarge(records: Any, size: int) -> Any:
    """A copy of an array of records, with capacity for twice `size` of them."""
    old = np.asarray(records)
    enlarged = np.empty(2 * size, old.dtype)
    enlarged[: len(old)] = old
    return enlarged


def _hash_symbol(symbol: int) -> int:
    """A byte that differs between any two kana syllables, and between any two letters."""
    return (symbol + 0xA0 * (symbol >> 15)) & 0xFF


class SyllableTable:
    """An *arc* reads one symbol, or none. An *arc list* has equal edit counts and tails, cheapest first.

    Lists are only ever added, so graphs can share a table. List n reads the first symbol of tail n, and
    list 0 a number.
    """

    def __init__(self, spellings: SpellingTrie, errors: ErrorModel, unusual_spelling_cost: float) -> None:
        self.spellings = spellings
        self.errors = errors
        self.unusual_spelling_cost = unusual_spelling_cost
        self._first_children = spellings.first_children
        self._trie_letters = spellings.letters
        self._symbols = spellings.symbols
        self._tails = spellings.tails
        self._is_usual = spellings.is_usual
        self._usual_depths = spellings.usual_depths
        self.arcs: Any = np.empty(4096, _ARC)
        self.lists: Any = np.empty(1024, _ARC_LIST)
        self.matches: Any = np.empty(_MAX_ARCS, _MATCH)  # the output of `match_children`
        self._arc_indexes: Any = np.zeros(
            256 * 64, np.uint8
        )  # for each long list, 1 + an arc's offset, by hash
        self._arc_count = self._list_count = self._index_count = 0
        self._cache: dict[int, int] = {}
        self._letters = ""
        for symbol in [ord(NUMBER), *spellings.tail_symbols[1:]]:
            self._add_list([(0.0, symbol, 0)], 0, 0, False)
        # For each tail, the list that skips its first symbol, or 0.
        self.tail_insertions = []
        for symbol in spellings.tail_symbols:
            edit = errors.get_kana_insertion(chr(symbol))
            self.tail_insertions.append(self._list_count if edit else 0)
            self._add_list([(errors.get_phrase_cost(edit), 0, edit)] if edit else [], 1, 0, False)

    def is_full(self) -> bool:
        """Whether the table should be replaced by an empty one, to bound memory."""
        return len(self._cache) > _MAX_CACHED_SPANS

    def _add_list(
        self, arcs: list[tuple[float, int, int]], edit_count: int, tail: int, is_latin: bool
    ) -> None:
        """Each arc is its cost in a phrase, its symbol and its edits."""
        if not arcs:
            return
        arcs.sort()
        del arcs[_MAX_ARCS:]
        if self._list_count == len(self.lists):
            self.lists = enlarge(self.lists, self._list_count)
        if self._arc_count + len(arcs) > len(self.arcs):
            self.arcs = enlarge(self.arcs, self._arc_count + len(arcs))
        new = self._list_count
        self._list_count += 1
        self.lists[new].first = self._arc_count
        self.lists[new].edit_count = edit_count
        self.lists[new].tail = tail
        self.lists[new].is_latin = is_latin
        self.lists[new].min_word_cost = 1e9
        self.lists[new].index = -1
        if len(arcs) > 2:
            if self._index_count == len(self._arc_indexes):
                self._arc_indexes = np.append(self._arc_indexes, np.zeros(self._index_count, np.uint8))
            self.lists[new].index = self._index_count
            self._index_count += 256
        for cost, symbol, edits in arcs:
            arc = self._arc_count
            self._arc_count += 1
            self.arcs[arc].cost = cost
            self.arcs[arc].word_cost = (
                cost - self.errors.get_phrase_cost(edits) + self.errors.get_word_cost(edits)
            )
            self.arcs[arc].symbol = symbol
            self.arcs[arc].edits = edits
            self.lists[new].min_word_cost = min(self.lists[new].min_word_cost, self.arcs[arc].word_cost)
            if len(arcs) > 2:
                self._arc_indexes[self.lists[new].index + _hash_symbol(symbol)] = (
                    arc - self.lists[new].first + 1
                )
        self.lists[new].stop = self._arc_count

    def match_children(self, arc_list: int, lexicon: Lexicon, node: int, max_cost: float) -> int:
        """Fill `matches` with the arcs up to `max_cost` that `node` has a child for. Returns their count."""
        first = self.lists[arc_list].first
        stop = self.lists[arc_list].stop
        if self.lists[arc_list].is_latin and lexicon.labels[node] >= _ASCII_SIZE:
            return 0
        count = 0
        first_child = lexicon.first_children[node]
        child_stop = lexicon.first_children[node + 1]
        last_lookup = first + (child_stop - first_child) // _CHILDREN_PER_LOOKUP
        index = self.lists[arc_list].index
        if index < 0 or last_lookup >= stop or self.arcs[last_lookup].cost > max_cost:
            for arc in range(first, stop):
                if self.arcs[arc].cost > max_cost:
                    break
                child = lexicon.child(node, self.arcs[arc].symbol) if self.arcs[arc].symbol else node
                if child or not self.arcs[arc].symbol:
                    self.matches[count].arc = arc
                    self.matches[count].child = child
                    count += 1
            return count
        for child in range(first_child, child_stop):
            label = lexicon.labels[child]
            arc = first - 1 + self._arc_indexes[index + _hash_symbol(label)]
            if arc >= first and self.arcs[arc].symbol == label and self.arcs[arc].cost <= max_cost:
                self.matches[count].arc = arc
                self.matches[count].child = child
                count += 1
        return count

    def get_context_lists(self, previous: int, letter: int, following: int) -> int:
        """The packed range of the lists for `letter` between two others, besides the table's spellings."""
        key = -1 - (min(previous, 127) << 28 | min(following, 127) << 21 | letter)
        lists = self._cache.get(key)
        if lists is None:
            first = self._list_count
            errors = self.errors
            context = chr(min(previous, 127)), chr(letter), chr(min(following, 127))
            cheapest: dict[int, tuple[float, int, int]] = {}
            for text, edit in errors.list_contextual_symbols(*context):
                arc = errors.get_phrase_cost(edit), ord(text), edit
                cheapest[arc[1]] = min(arc, cheapest.get(arc[1], arc))
            self._add_list([arc for arc in cheapest.values() if not arc[2]], 0, 0, False)
            self._add_list([arc for arc in cheapest.values() if arc[2]], 1, 0, False)
            edit = errors.get_insertion(context[0], context[1], context[2])
            self._add_list([(errors.get_phrase_cost(edit), 0, edit)] if edit else [], 1, 0, False)
            lists = self._cache[key] = first << _RANGE_BITS | self._list_count
        return lists

    def get_span_lists(
        self,
        letters: str,
        start: int,
        end: int,
        starts_transposed: bool,
        ends_transposed: bool,
        max_edits: int,
    ) -> int:
        """The packed range of the lists for letters[start:end], which are at most eight."""
        key = 16 + 4 * max_edits + 2 * starts_transposed + ends_transposed
        for index in range(start, end):
            letter = ord(
                letters[
                    index + (ends_transposed and index == end - 1) - (starts_transposed and index == start)
                ]
            )
            if letter >= _ASCII_SIZE:
                return 0
            key = key << 7 | letter
        lists = self._cache.get(key)
        if lists is None:
            first = self._list_count
            self._letters = "".join(
                [chr(key >> 7 * index & 0x7F) for index in range(end - start - 1, -1, -1)]
            )
            self._max_edits = max_edits if end - start < MAX_EDITED_SPAN else min(max_edits, 1)
            self._starts_transposed = starts_transposed
            # A tail needs a column of its own, and none follows a transposition or a deleted syllable.
            self._allows_tails = end > start and not ends_transposed
            edit = (
                encode_edit(_TRANSPOSITION, ord(letters[end - 1]), ord(letters[end]))
                if ends_transposed
                else 0
            )
            self._add_span(edit)
            lists = self._cache[key] = first << _RANGE_BITS | self._list_count
        return lists

    def _add_span(self, edit: int) -> None:
        """Add the lists of `_letters`. `edit` is the transposition that ends them, or 0."""
        letters = self._letters
        self._found: dict[int, dict[int, tuple[float, int, int]]] = {}  # by tail, script and edit count
        self._is_latin = False
        self._walk(_KANA_ROOT, len(letters), edit, edit != 0)
        if len(letters) < 2 and self._max_edits > 1:  # ASCII headwords are corrected as whole words only
            self._is_latin = True
            self._walk(_LATIN_ROOT, len(letters), edit, edit != 0)
        if not letters:
            self._record_arc(ord("っ"), 0, 0.0, encode_edit(_DELETION, 0, 0), 1, False)
        for symbol in self._found.get(0, ()) if self._max_edits > 1 and len(letters) > 1 else ():
            for variant in self.errors.list_voicing_variants(chr(symbol)):
                self._record_arc(ord(variant), 0, 0.0, encode_edit(error_model.VOICING, 0, 0), 1, False)
        found, self._found, self._letters = self._found, {}, ""
        for key, arcs in found.items():
            fewer_edits = found.get(key - 1, {})
            useful = [
                arc for symbol, arc in arcs.items() if symbol not in fewer_edits or arc < fewer_edits[symbol]
            ]
            self._add_list(useful, key & 3, key >> 3, key & 4 != 0)
        # A kana that only lengthens a syllable is one insertion, however many letters spell it.
        for symbol in found.get(0, ()) if len(letters) > 1 and self._max_edits else ():
            edit = self.errors.get_kana_insertion(chr(symbol))
            self._add_list([(self.errors.get_phrase_cost(edit), 0, edit)] if edit else [], 1, 0, False)

    def _record_arc(
        self, symbol: int, tail: int, cost: float, edits: int, edit_count: int, is_latin: bool
    ) -> None:
        arcs = self._found.setdefault(tail << 3 | is_latin << 2 | edit_count, {})
        cost += self.errors.get_phrase_cost(edits)
        if symbol not in arcs or cost < arcs[symbol][0]:
            arcs[symbol] = cost, symbol, edits

    def _apply_edit(self, node: int, remaining: int, edits: int, edit_count: int, edit: int) -> None:
        """Walk on from `node` with `edit` added, if the limits allow it."""
        edits |= edit << _EDIT_BITS * edit_count
        if not edit_count or self.errors.get_word_cost(edits) <= _MAX_TWO_EDIT_COST:
            self._walk(node, remaining, edits, edit_count + 1)

    def _walk(self, node: int, remaining: int, edits: int, edit_count: int) -> None:
        """Continue from a node of the spelling trie, with `remaining` letters still unread before it."""
        is_usual = self._is_usual[node]
        if not remaining and self._symbols[node] and (is_usual or not edit_count):
            # The context lists already read each letter as itself.
            is_redundant = self._is_latin and not edit_count and not self._starts_transposed
            if not is_redundant and (self._allows_tails or not self._tails[node]):
                cost = self.unusual_spelling_cost * (not is_usual and len(self._letters) > 1)
                self._record_arc(
                    self._symbols[node], self._tails[node], cost, edits, edit_count, self._is_latin
                )
        allows_edit = edit_count < self._max_edits
        if edit_count and remaining > self._usual_depths[node] + allows_edit:
            return
        self._match_letter(node, remaining, edits, edit_count)
        letters = self._letters
        if allows_edit and node > _LATIN_ROOT and 1 < remaining < len(letters):
            edit = self.errors.get_insertion(
                letters[remaining - 2], letters[remaining - 1], letters[remaining]
            )
            edits |= edit << _EDIT_BITS * edit_count
            if edit and (not edit_count or self.errors.get_word_cost(edits) <= _MAX_TWO_EDIT_COST):
                self._match_letter(node, remaining - 1, edits, edit_count + 1)

    def _match_letter(self, node: int, remaining: int, edits: int, edit_count: int) -> None:
        errors = self.errors
        typed = ord(self._letters[remaining - 1]) if remaining else 0
        transposed = ord(self._letters[remaining - 2]) if remaining > 1 else 0
        for child in range(self._first_children[node], self._first_children[node + 1]):
            intended = self._trie_letters[child]
            is_correctable = self._usual_depths[child] or self._is_usual[child]
            if intended == typed and (is_correctable or not edit_count):
                self._walk(child, remaining - 1, edits, edit_count)
            if not is_correctable or edit_count >= self._max_edits or not errors.is_editable[intended]:
                continue
            self._apply_edit(child, remaining, edits, edit_count, encode_edit(_DELETION, 0, intended))
            kind = errors.substitution_kinds[typed * _ASCII_SIZE + intended]
            if kind:
                self._apply_edit(child, remaining - 1, edits, edit_count, encode_edit(kind, typed, intended))
            if intended == transposed and intended != typed and errors.is_editable[typed]:
                for second in range(self._first_children[child], self._first_children[child + 1]):
                    if self._trie_letters[second] == typed:
                        edit = encode_edit(_TRANSPOSITION, transposed, typed)
                        self._apply_edit(second, remaining - 2, edits, edit_count, edit)
