"""The user's order, where the input is one word or one segment: the word last preferred comes first.

In a longer phrase the user's words only cost less, and the rest of the phrase can outweigh that.
"""

import time
from collections.abc import Iterator
from typing import NamedTuple

from sekka.converter.rewriters.streams import chain_distinct
from sekka.converter.scope import Scope
from sekka.converter.segmenter import find_head
from sekka.decoder.hypothesis import Hypothesis
from sekka.decoder.node import LatticeNode
from sekka.formats.entries import is_okuri_ari
from sekka.lexicon import classes
from sekka.lexicon.entry import ABSENT, INFLECTED, STEP
from sekka.text import numerals, romaji
from sekka.text.okurigana import OKURI_MARK
from sekka.text.symbols import to_reading
from sekka.user.rows import FULL_STRENGTH, Row

_MAX_CONNECTION_LOSS = 3.0  # by which the user's word may fit a segment's endings worse, and still lead


class _UserWord(NamedTuple):
    row: Row
    ending: str
    hypothesis: Hypothesis  # whose first node spells the row's word with this okurigana

    def get_precedence(self) -> tuple[bool, bool, bool, int]:
        """Higher goes first: typed in its case, chosen after this very text, with this ending, and last."""
        row, preceding_text = self.row, self.hypothesis.context.preceding_text
        return (
            not row.headword.isascii() or "other_case" not in self.hypothesis.features,
            any(
                preceding_text.endswith(before)
                for before, text in row.neighbours
                if text == row.word + self.ending
            ),
            not self.ending or self.ending in row.okurigana,
            row.preferred,
        )


def _is_inflected(node: LatticeNode) -> bool:
    return node.right_id in classes.INFLECTING or (
        node.lexicon is not None and node.lexicon.kinds[node.entry_id] == INFLECTED
    )


def _match_rows(scope: Scope, hypotheses: list[Hypothesis]) -> Iterator[_UserWord]:
    """The preferred rows that the hypotheses' first nodes spell."""
    by_reading: dict[str, dict[str, list[Hypothesis]]] = {}
    stems = set()
    for hypothesis in hypotheses:
        node = hypothesis.nodes[0]
        if (lexicon := node.lexicon) is not None and (lexicon.is_personal or _is_inflected(node)):
            symbols = lexicon.symbols(node.trie_node)
            by_reading.setdefault(to_reading(symbols), {}).setdefault(lexicon.text(node.entry_id), []).append(
                hypothesis
            )
            if _is_inflected(node):
                stems.add(to_reading(symbols[: lexicon.masks[node.entry_id].bit_length()]) + OKURI_MARK)
    if scope.user.database is None or not by_reading:
        return
    # The newest lexicon has the right annotation.
    ages: dict[object, int] = {lexicon: age for age, lexicon in enumerate(scope.user.lexicons)}
    for row in scope.user.database.under([romaji.to_key(reading) for reading in (*by_reading, *stems)]):
        is_stem = is_okuri_ari(row.headword)
        stem = row.headword[:-1] if is_stem else row.headword.lower()
        for reading, by_text in by_reading.items() if row.preferred else ():
            ending = reading.removeprefix(stem)
            if reading.startswith(stem) and (is_stem or not ending):
                matches = [
                    one
                    for one in by_text.get(row.word + ending, ())
                    if not is_stem or _is_inflected(one.nodes[0])
                ]
                if matches:
                    yield _UserWord(
                        row,
                        ending,
                        min(matches, key=lambda one: (ages.get(one.nodes[0].lexicon, len(ages)), one.cost)),
                    )


def _list_user_words(scope: Scope) -> list[Hypothesis]:
    """The one with the highest precedence, and then the others by strength and age."""
    words = list(_match_rows(scope, [word for word in scope.span.list_exact_words() if word.is_exact_word]))
    now, first = time.time(), max(words, key=_UserWord.get_precedence, default=None)
    words.sort(key=lambda word: (word is first, word.row.strength_at(now), word.row.preferred), reverse=True)
    return [word.hypothesis for word in words]


def _find_user_counter(scope: Scope, best: Hypothesis) -> Hypothesis | None:
    """If `best` is a number, its counter and particles, the same with the user's word for that counter."""
    words = [scope.vocabulary.get_word(node) for node in best.nodes]
    length = 2 if words[0].reading.isdigit() else 1  # a lexicon may have the two as one entry
    rest = best.nodes[length:]
    if not rest or any(node.left_id not in classes.DEPENDENT for node in rest):
        return None
    reading = numerals.NUMBER.sub("#", "".join([word.reading for word in words[:length]]))
    begin, end, cased = best.nodes[0].begin, rest[0].begin, scope.span.composed.cased
    replacements = [
        best.with_nodes(
            (scope.vocabulary.create_node(lexicon, trie_node, entry_id, begin, end, cased), *rest)
        )
        for lexicon in scope.user.lexicons
        for trie_node in [lexicon.find(reading)]
        for entry_id in lexicon.entries_at(trie_node)
    ]
    return _select_preferred(scope, replacements)


def _select_preferred(scope: Scope, hypotheses: list[Hypothesis]) -> Hypothesis | None:
    """The one whose first node has the highest precedence, among registered and recently chosen words."""
    now = time.time()
    words = [
        word
        for word in _match_rows(scope, hypotheses)
        if word.row.registered or word.row.strength_at(now) >= FULL_STRENGTH
    ]
    return max(words, key=_UserWord.get_precedence).hypothesis if words else None


def _find_user_segment(scope: Scope) -> Hypothesis | None:
    """If the best path is one segment as typed, that segment with the user's word at its head."""
    best = next(scope.span.generate_paths(True), None)
    if best is None or best.is_guess or len(best.nodes) < 2 or find_head(best.nodes) != 0:
        return None
    head, *rest = best.nodes
    if scope.span.composed.letters[head.begin].isdigit():
        return _find_user_counter(scope, best)
    connections = scope.span.state.models.bundled.connections
    max_connection = connections.item(head.right_id, rest[0].left_id) + _MAX_CONNECTION_LOSS / STEP
    replacements = [
        best.with_nodes((node, *rest))
        for node in scope.vocabulary.list_homophones(head, scope.span.composed.cased, scope.user.lexicons)
        if node.lexicon is not None
        and node.lexicon.rarities[node.entry_id] != ABSENT
        and (node.right_id in classes.INFLECTING) == (head.right_id in classes.INFLECTING)
        and connections.item(node.right_id, rest[0].left_id) <= max_connection
    ]
    if preferred := _select_preferred(scope, replacements):
        return preferred
    return best if head.lexicon is not None and head.lexicon.is_personal else None


def _prepend_user_words(scope: Scope, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis]:
    if words := _list_user_words(scope):
        yield from words
    elif (segment := _find_user_segment(scope)) is not None:
        best = next(hypotheses, segment)
        # The dictionaries have 書かなければ as a word, but the user's 掻かなければ is only a segment.
        # That is no reason to put 老い-やった ahead of 追いやった, which starts in another form.
        head = segment.nodes[0]
        leads = not best.nodes[0].is_whole_input or (
            _is_inflected(head) and (not best.is_exact_word or best.nodes[0].left_id == head.left_id)
        )
        yield from (segment, best) if leads else (best, segment)
    yield from hypotheses


def put_user_words_first(scope: Scope, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis]:
    return chain_distinct(_prepend_user_words(scope, hypotheses)) if scope.user.lexicons else hypotheses
