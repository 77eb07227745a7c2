"""The A* search for whole-input words against a walk of the whole trie, and the signatures that guide it."""

from itertools import count, pairwise, takewhile
from math import inf
from random import Random

import pytest

from sekka.composer.input import InputParser
from sekka.decoder.word_search import WordSearch
from sekka.lexicon.build import build_lexicon, compute_signatures
from sekka.lexicon.entry import ABSENT, ASCII_HEADWORD, NEVER, PLAIN
from sekka.lexicon.lexicon import Lexicon, get_signature_bit
from sekka.text.kana import is_hiragana
from sekka.text.romaji import to_key
from sekka.text.tables import STANDARD
from tests.decoder import naive
from tests.support import add_typo

TOLERANCE = 1e-3
THIRD_EDIT_POSITION = 6

PARSER = InputParser(STANDARD)


@pytest.fixture(scope="module")
def entries(bundled):
    """Runs of neighbouring entries, so that many readings are similar."""
    random, skk = Random(1), bundled.skk
    entry_ids = {start + offset for start in random.sample(range(len(skk) - 6), 120) for offset in range(6)}
    return [
        entry
        for entry in map(skk.entry, sorted(entry_ids))
        if (entry.kind == PLAIN and is_hiragana(entry.reading))
        or (entry.kind == ASCII_HEADWORD and entry.reading.isalpha())
    ]


@pytest.fixture(scope="module")
def models(bundled, entries):
    return naive.create_models(bundled, Lexicon(build_lexicon(entries)))


def start_search(search, letters, context, max_edits):
    search.start(PARSER.parse(letters), " " * len(letters), (0, len(letters)), context, max_edits, inf)


def find_words_naively(models, letters, context, max_edits):
    """The lowest cost of each entry."""
    graph, (lexicon,) = naive.build_graph(letters, 2), models.vocabulary.dictionaries
    positions, last_column = naive.list_positions(graph), naive.get_main_column(graph, len(letters))

    def allows_arc(arc, edit_count):
        return edit_count < 3 or not arc.edit_count or positions[arc.target] >= THIRD_EDIT_POSITION

    exact_search = WordSearch(naive.create_graph(0), models.create_scorer(), models.vocabulary, inf)
    reached = naive.walk_lexicon(naive.list_arcs(graph), lexicon, 0, max_edits, "word_cost", allows_arc)
    costs = {}
    for (column, trie_node, _), typing_cost in reached.items():
        if column >= last_column and lexicon.entries_at(trie_node):
            reading = lexicon.entry(lexicon.entries_at(trie_node)[0]).reading
            start_search(exact_search, reading if reading.isascii() else to_key(reading), context, 0)
            for word in exact_search.list_exact_words():
                (node,) = word.nodes
                if node.trie_node == trie_node:
                    cost = word.cost - node.spelling_cost + typing_cost
                    costs[node.entry_id] = min(cost, costs.get(node.entry_id, inf))
    return costs


@pytest.mark.parametrize(("max_edits", "margin"), [(1, inf), (2, inf), (3, inf), (2, 8.0)])
def test_search_equals_exhaustive_walk(models, entries, max_edits, margin):
    """Up to `margin` above the cheapest word."""
    random, word_count = Random(max_edits), 0
    search = WordSearch(naive.create_graph(2), models.create_scorer(), models.vocabulary, margin)
    for entry in random.sample([entry for entry in entries if entry.alone < NEVER], 40):
        letters = entry.reading if entry.reading.isascii() else to_key(entry.reading)
        for _ in range(random.randint(0, max_edits)):
            letters = add_typo(letters, random)
        context = models.create_context(random.choice(["", "先日の"]), "")
        start_search(search, letters, context, max_edits)
        words = list(takewhile(bool, (search.get(index, inf) for index in count())))
        assert all(first.cost <= second.cost + TOLERANCE for first, second in pairwise(words)), letters
        costs = {word.nodes[0].entry_id: word.cost for word in reversed(words)}
        expected = find_words_naively(models, letters, context, max_edits)
        max_cost = min(expected.values(), default=0) + margin - TOLERANCE
        costs, expected = (
            {entry_id: cost for entry_id, cost in found.items() if cost < max_cost}
            for found in (costs, expected)
        )
        assert costs == pytest.approx(expected, abs=TOLERANCE), letters
        word_count += len(expected)
    assert word_count > 30


def test_signatures_have_the_symbols_below_each_node(entries):
    phrase_only = [entry._replace(alone=NEVER) for entry in entries[::3]]
    arrays = build_lexicon([*phrase_only, *entries[1::3], *entries[2::3]])
    lexicon = Lexicon(arrays)
    expected = [0] * len(lexicon.labels)
    for trie_node in range(len(expected)):
        if any(lexicon.alones[entry_id] != ABSENT for entry_id in lexicon.entries_at(trie_node)):
            symbols = lexicon.symbols(trie_node)
            for depth in range(len(symbols)):
                for symbol in symbols[depth:]:
                    expected[lexicon.follow(0, symbols[:depth])] |= get_signature_bit(ord(symbol))
    assert compute_signatures(arrays).tolist() == expected
    assert not len(compute_signatures(build_lexicon(phrase_only)))
