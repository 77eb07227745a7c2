"""The syllable graph: every way to read the letters, exactly or with edits. Compiled, with graph.pxd.

Its vertices are *columns*, and a *link* is an arc list from one column to a later one. Each position has a
main column, followed by one that a deleted syllable leads to. Before the main column come one for the middle
of a transposition, and one for each pending tail of a spelling.

A position's columns depend on no letter past the next one, so the graph can be truncated and extended.
"""

from typing import Any

import numpy as np

from sekka.composer.spellings import MAX_EDITED_SPAN
from sekka.composer.syllables import SyllableTable, enlarge
from sekka.models.error_model import ASCII_SIZE

_LINK = np.dtype([("cost", "f8")] + [(name, "i4") for name in ("source", "arc_list", "has_capital", "tail")])
_COLUMN = np.dtype([(name, "i4") for name in ("position", "first", "stop", "anchor", "is_main", "is_inside")])
_POSITION = np.dtype([("main", "i4"), ("transposition", "i4")])
_ASCII_SIZE = ASCII_SIZE  # a C variable once compiled
_MAX_EDITED_SPAN = MAX_EDITED_SPAN
_RANGE_BITS = 24  # as SyllableTable packs a range


class SyllableGraph:
    """`max_edits` bounds the edits of one syllable. A link's cost is for spelling and digits, not edits."""

    def __init__(self, table: SyllableTable, max_edits: int, digit_cost: float) -> None:
        self.table = table
        self._max_edits = max_edits
        self._digit_cost = digit_cost
        spellings = table.spellings
        self._letter_pairs = spellings.letter_pairs
        self._tail_remainders = spellings.tail_remainders
        self._long_spellings = spellings.long_spellings
        self.links: Any = np.empty(512, _LINK)
        self.columns: Any = np.empty(128, _COLUMN)
        self.positions: Any = np.empty(64, _POSITION)
        self._pending: Any = np.empty(64, _LINK)  # links whose target column does not exist yet
        self._has_pending_tail = bytearray(len(spellings.tail_remainders))
        self.truncate(0)

    def truncate(self, position: int) -> None:
        """Keep only the columns of the positions before `position`."""
        self.last_position = position - 1
        self.column_count = self._link_count = self._pending_count = 0
        if position:
            self.column_count = self.positions[position - 1].main + 2
            self._link_count = self.columns[self.column_count - 1].stop

    def extend(self, letters: str, capitals: str, edit_mask: bytes) -> None:
        """Add the remaining positions. `capitals` has ^ for a capital; `edit_mask` is 1 where edits apply."""
        if len(letters) >= len(self.positions):
            self.positions = enlarge(self.positions, len(letters))
        for position in range(self.last_position + 1, len(letters) + 1):
            max_edits = self._max_edits if letters and edit_mask[max(0, position - 1)] else 0
            self.positions[position].transposition = -1
            if position:
                if max_edits and position > 1:
                    self._add_transposition(letters, capitals, position)
                self._add_main_column(letters, capitals, position, max_edits)
            else:
                self._add_column(0, -1, False, 0)
            main = self.positions[position].main = self.column_count - 1
            self.columns[main].is_main = True
            if max_edits:
                self._add_links(
                    main, self.table.get_span_lists("", 0, 0, False, False, max_edits), "", 0, 0, 1
                )
            self._add_column(position, main, False, 0)
            self.last_position = position

    def _add_links(
        self, source: int, lists: int, capitals: str, start: int, end: int, max_edits: int
    ) -> None:
        """Add a pending link for each arc list in the packed range, for the letters from `start` to `end`."""
        has_capital = False
        cost = 0.0
        for index in range(start, end):
            if capitals[index] == "^":
                has_capital = True
                cost += self.table.unusual_spelling_cost * (index > start)
        for arc_list in range(lists >> _RANGE_BITS, lists & ((1 << _RANGE_BITS) - 1)):
            if self.table.lists[arc_list].edit_count <= max_edits:
                self._add_link(source, arc_list, has_capital, cost, self.table.lists[arc_list].tail)

    def _add_link(self, source: int, arc_list: int, has_capital: bool, cost: float, tail: int) -> None:
        if self._pending_count == len(self._pending):
            self._pending = enlarge(self._pending, self._pending_count)
        link = self._pending_count
        self._pending_count += 1
        self._pending[link].source = source
        self._pending[link].arc_list = arc_list
        self._pending[link].has_capital = has_capital
        self._pending[link].cost = cost
        self._pending[link].tail = tail
        self._has_pending_tail[tail] = True

    def _add_column(self, position: int, anchor: int, is_inside: int, tail: int) -> None:
        """Add the target of the pending links that have this `tail`. Tail 0 comes last.

        Paths to it are pruned against those to the `anchor` column, unless that is -1.
        """
        column = self.column_count
        if column == len(self.columns):
            self.columns = enlarge(self.columns, column)
        if self._link_count + 2 * self._pending_count > len(self.links):
            self.links = enlarge(self.links, self._link_count + 2 * self._pending_count)
        self.columns[column].position = position
        self.columns[column].anchor = anchor
        self.columns[column].is_inside = is_inside
        self.columns[column].is_main = False
        self.columns[column].first = self._link_count
        for index in range(self._pending_count):
            if self._pending[index].tail == tail:
                self.links[self._link_count] = self._pending[index]
                self._link_count += 1
                # Whatever follows a main column may also follow a syllable that was deleted after it.
                deletion = self._pending[index].source + 1
                if (
                    self.columns[deletion - 1].is_main
                    and deletion < column
                    and self.columns[deletion].stop > self.columns[deletion].first
                ):
                    self.links[self._link_count] = self._pending[index]
                    self.links[self._link_count].source = deletion
                    self._link_count += 1
        self.columns[column].stop = self._link_count
        self.column_count += 1
        self._has_pending_tail[tail] = False
        if not tail:
            self._pending_count = 0

    def _add_transposition(self, letters: str, capitals: str, position: int) -> None:
        """Add the column at which the letter before `position` has been read, but not the one before that."""
        first = ord(letters[position - 2])
        second = ord(letters[position - 1])
        if first == second or max(first, second) >= _ASCII_SIZE:
            return
        if self.table.errors.is_editable[first] and self.table.errors.is_editable[second]:
            self.positions[position].transposition = self.column_count
            for start in range(max(0, position - _MAX_EDITED_SPAN), position - 1):
                lists = self.table.get_span_lists(letters, start, position - 1, False, True, self._max_edits)
                self._add_links(
                    self.positions[start].main, lists, capitals, start, position - 1, self._max_edits
                )
            self._add_column(position - 1, self.positions[position - 1].main, False, 0)

    def _add_main_column(self, letters: str, capitals: str, position: int, max_edits: int) -> None:
        table = self.table
        previous = ord(letters[position - 2]) if position > 1 else 0x20
        letter = ord(letters[position - 1])
        following = ord(letters[position]) if position < len(letters) else 0x20
        previous_main = self.positions[position - 1].main
        lists = table.get_context_lists(previous, letter, following)
        self._add_links(previous_main, lists, capitals, position - 1, position, max_edits)
        transposition = self.positions[position].transposition
        if transposition >= 0 and previous == following:  # the transposed letter may spell っ
            lists = table.get_context_lists(0x20, following, following)
            self._add_links(transposition, lists, capitals, position - 1, position, max_edits)
        for start in range(max(0, position - _MAX_EDITED_SPAN), position):
            first = self._pending_count
            lists = table.get_span_lists(letters, start, position, False, False, max_edits)
            self._add_links(self.positions[start].main, lists, capitals, start, position, max_edits)
            if start == position - 1 and letter == 0x6E and chr(following) in "aiueoy":  # ん as a single n
                for index in range(first, self._pending_count):
                    if not table.lists[self._pending[index].arc_list].edit_count:
                        self._pending[index].cost += table.unusual_spelling_cost
            transposition = self.positions[start + 1].transposition
            if transposition >= 0 and position - start < _MAX_EDITED_SPAN:
                lists = table.get_span_lists(letters, start, position, True, False, max_edits)
                self._add_links(transposition, lists, capitals, start, position, max_edits)
        if position > _MAX_EDITED_SPAN:
            for length in self._long_spellings.get(letters[position - _MAX_EDITED_SPAN - 1 : position], ()):
                if length <= position:
                    start = position - length
                    lists = table.get_span_lists(letters, start, position, False, False, 0)
                    self._add_links(self.positions[start].main, lists, capitals, start, position, 0)
        if 0x30 <= letter <= 0x39 and not 0x30 <= following <= 0x39:
            start = len(letters[:position].rstrip("0123456789"))
            self._add_link(self.positions[start].main, 0, False, self._digit_cost * (position - start), 0)

        for tail in range(len(self._tail_remainders) - 1, 0, -1):
            if self._has_pending_tail[tail]:
                self._add_column(position, previous_main, True, tail)
                self._add_link(self.column_count - 1, tail, False, 0.0, self._tail_remainders[tail])
                if max_edits and table.tail_insertions[tail]:
                    self._add_link(
                        self.column_count - 1,
                        table.tail_insertions[tail],
                        False,
                        0.0,
                        self._tail_remainders[tail],
                    )
        # Only unlikely paths end inside a syllable, so they must not set the beam for each other.
        is_inside = (
            max(letter, following) < _ASCII_SIZE and self._letter_pairs[letter * _ASCII_SIZE + following]
        )
        self._add_column(position, previous_main if is_inside else -1, is_inside, 0)
