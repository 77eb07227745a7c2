"""The beam search and the N-best search against an enumeration of all paths, on a small lexicon."""

from functools import cache
from itertools import islice, pairwise
from math import inf
from random import Random

import msgspec
import pytest

from sekka.decoder.lattice import Lattice
from sekka.lexicon.build import build_lexicon
from sekka.lexicon.entry import NEVER
from sekka.lexicon.lexicon import Lexicon
from sekka.models.error_model import decode_edits
from sekka.text.romaji import to_key
from tests.decoder import naive
from tests.support import add_typo, rows

(READINGS,) = rows("か かい かいぎ ぎ の し しりょう りょう を い いっ た て き きって は ん ほん")
CONTEXTS = [("", ""), ("先日の", ""), ("", "です"), ("彼は", "を見た")]
TOLERANCE = 1e-3
NO_BEAMS = {"prefix_beam": 1e3, "word_beam": 1e3, "path_beam": 1e3, "word_count": 10**4, "path_count": 10**4}
# With edits and no beams at all, a column would overflow its fixed number of choices.
WIDE_BEAMS = NO_BEAMS | {"prefix_beam": 24.0, "word_beam": 20.0, "path_beam": 16.0}


@pytest.fixture(scope="module")
def models(bundled):
    entries = (entry for reading in READINGS for entry in bundled.mozc.entries(reading)[:2])
    lexicon = Lexicon(build_lexicon(entry for entry in entries if entry.rarity < NEVER))
    return naive.create_models(bundled, lexicon)


def decode(models, letters, context, allows_edits, **limits):
    limits = msgspec.structs.replace(models.weights.search, **limits)
    lattice = Lattice(naive.create_graph(1), models.create_scorer(), models.vocabulary, None, limits)
    lattice.update(letters, letters, " " * len(letters), bytes([allows_edits]) * len(letters), [], context)
    return lattice


def generate_hypotheses(generator):
    return iter(lambda: generator.pop(inf), None)


def enumerate_paths(models, lattice, letters, begin, end, max_edits):
    """The nodes and the typing cost of each path over letters[begin:end] with up to `max_edits` in all."""
    graph, (lexicon,) = lattice.graph, models.vocabulary.lexicons
    arcs, positions = naive.list_arcs(graph), naive.list_positions(graph)
    last_column = naive.get_main_column(graph, end)

    @cache
    def list_paths(start, edit_budget):
        paths = [((), 0.0)] if start >= last_column else []
        words = naive.walk_lexicon(arcs, lexicon, start, edit_budget, "phrase_cost")
        for (column, trie_node, edit_count), cost in words.items():
            for entry_id in lexicon.entries_at(trie_node) if column <= last_column + 1 else ():
                node = models.vocabulary.create_node(
                    lexicon, trie_node, entry_id, positions[start], positions[column], letters
                )
                suffixes = list_paths(column, edit_budget - edit_count)
                paths += [((node, *nodes), cost + suffix_cost) for nodes, suffix_cost in suffixes]
        return paths

    return list_paths(naive.get_main_column(graph, begin), max_edits)


def score_texts(models, context, paths):
    """The lowest cost of each text."""
    scorer, costs = models.create_scorer(), {}
    for nodes, typing_cost in paths:
        text = "".join(node.text for node in nodes)
        costs[text] = min(costs.get(text, inf), typing_cost + scorer.score_path(context, nodes))
    return costs


def assert_sorted_and_distinct(hypotheses):
    assert len({hypothesis.text for hypothesis in hypotheses}) == len(hypotheses)
    assert all(first.cost <= second.cost + TOLERANCE for first, second in pairwise(hypotheses))


def assert_nbest_equals(generator, expected):
    hypotheses = list(generate_hypotheses(generator))
    assert_sorted_and_distinct(hypotheses)
    assert {one.text: one.cost for one in hypotheses} == pytest.approx(expected, abs=TOLERANCE)


def generate_inputs(models, count, word_count):
    """Letters, the positions of their word boundaries, and a context."""
    random = Random(1)
    for _ in range(count):
        keys = [
            to_key(reading) for reading in random.choices([*READINGS[:10], "た", "て", "き"], k=word_count)
        ]
        boundaries = [len("".join(keys[:index])) for index in range(word_count + 1)]
        yield "".join(keys), boundaries, models.create_context(*random.choice(CONTEXTS))


def test_nbest_without_beams_equals_enumeration(models):
    text_count = 0
    for letters, _, context in generate_inputs(models, 25, 3):
        lattice = decode(models, letters, context, False, **NO_BEAMS)
        expected = score_texts(models, context, enumerate_paths(models, lattice, letters, 0, len(letters), 0))
        assert_nbest_equals(lattice.generate_nbest(context), expected)
        text_count += len(expected)
    assert text_count > 200


def test_span_nbest_equals_enumeration(models):
    text_count = 0
    for letters, (_, begin, _, end, _), context in generate_inputs(models, 25, 4):
        lattice = decode(models, letters, models.create_context("", ""), False, **NO_BEAMS)
        expected = score_texts(models, context, enumerate_paths(models, lattice, letters, begin, end, 0))
        assert_nbest_equals(lattice.generate_span_nbest(begin, end, context), expected)
        text_count += len(expected)
    assert text_count > 100


def generate_mistyped_inputs(models, count, max_length):
    """Every second one has a typo."""
    random = Random(2)
    for index, (letters, _, context) in enumerate(generate_inputs(models, count, 3)):
        yield add_typo(letters[:max_length], random) if index % 2 else letters[:max_length], context


def test_search_with_edits_and_wide_beams_finds_the_best_paths(models):
    compared_count = 0
    for letters, context in generate_mistyped_inputs(models, 20, 4):
        lattice = decode(models, letters, context, True, **WIDE_BEAMS)
        expected = score_texts(models, context, enumerate_paths(models, lattice, letters, 0, len(letters), 2))
        hypotheses = list(islice(generate_hypotheses(lattice.generate_nbest(context)), 5))
        assert_sorted_and_distinct(hypotheses)
        for hypothesis in hypotheses:
            if sum(len(decode_edits(node.edits)) for node in hypothesis.nodes) <= 2:
                assert hypothesis.cost == pytest.approx(expected[hypothesis.text], abs=TOLERANCE), letters
                compared_count += 1
        max_cost = hypotheses[-1].cost - TOLERANCE if len(hypotheses) == 5 else inf
        cheaper_texts = {text for text, cost in expected.items() if cost < max_cost}
        assert cheaper_texts <= {hypothesis.text for hypothesis in hypotheses}, letters
    assert compared_count > 50


def test_beams_rarely_prune_the_best_path(models):
    is_found = []
    for letters, context in generate_mistyped_inputs(models, 40, 6):
        pruned, exact = (
            decode(models, letters, context, True, **limits).get_min_cost(context)
            for limits in ({}, WIDE_BEAMS)
        )
        assert pruned > exact - TOLERANCE, letters
        if exact < 25:
            is_found.append(pruned < exact + TOLERANCE)
    assert sum(is_found) >= 0.9 * len(is_found) > 10
