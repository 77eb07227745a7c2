"""Reference implementations for the decoder's tests: plain walks over a syllable graph, without pruning."""

from functools import cache
from math import inf
from typing import NamedTuple

import numpy as np

from sekka import Settings
from sekka.composer.graph import SyllableGraph
from sekka.composer.spellings import SpellingTrie
from sekka.composer.syllables import SyllableTable
from sekka.decoder.models import DecoderModels
from sekka.decoder.vocabulary import Vocabulary
from sekka.language.model import bundled_model
from sekka.models.error_model import ErrorModel
from sekka.models.weights import load_weights


class Arc(NamedTuple):
    target: int  # a column
    symbol: int  # 0 if it reads none
    phrase_cost: float
    word_cost: float
    edit_count: int
    is_latin: bool


@cache
def create_table(**settings):
    settings, weights = Settings(**settings), load_weights()
    errors = ErrorModel(settings.table, settings.neighbours, weights.features)
    return SyllableTable(SpellingTrie(settings.table), errors, weights.input.unusual_spelling)


def create_graph(max_edits, **settings):
    return SyllableGraph(create_table(**settings), max_edits, load_weights().input.digit)


def build_graph(letters, max_edits, **settings):
    graph = create_graph(max_edits, **settings)
    graph.extend(letters, " " * len(letters), b"\1" * len(letters))
    return graph


def create_models(bundled, lexicon):
    """With `lexicon` as the only one, and no user data."""
    vocabulary = Vocabulary([lexicon], [lexicon], False)
    return DecoderModels(load_weights(), bundled, vocabulary, bundled_model(), None, {}, None)


@cache
def _read_arc_list(table, index, symbols):
    arc_list = np.asarray(table.lists)[index]
    arcs = np.asarray(table.arcs)[arc_list["first"] : arc_list["stop"]]
    return [
        (symbol, cost, word_cost, int(arc_list["edit_count"]), bool(arc_list["is_latin"]))
        for cost, word_cost, _, symbol in arcs.tolist()
        if symbols is None or not symbol or chr(symbol) in symbols
    ]


def list_arcs(graph, symbols=None):
    """The arcs of each source column. With `symbols`, only those that read one of these, or none."""
    links, by_source = np.asarray(graph.links), [[] for _ in range(graph.column_count)]
    for target, column in enumerate(np.asarray(graph.columns)[: graph.column_count]):
        selected = links[column["first"] : column["stop"]][["source", "arc_list", "cost"]]
        for source, arc_list, link_cost in selected.tolist():
            by_source[source] += [
                Arc(target, symbol, cost + link_cost, word_cost + link_cost, *rest)
                for symbol, cost, word_cost, *rest in _read_arc_list(graph.table, arc_list, symbols)
            ]
    return by_source


def list_positions(graph):
    """The number of letters before each column."""
    return np.asarray(graph.columns)[: graph.column_count]["position"].tolist()


def get_main_column(graph, position):
    return int(np.asarray(graph.positions)[position]["main"])


def walk_lexicon(arcs, lexicon, start, max_edits, cost_name, allows_arc=lambda arc, edit_count: True):
    """The lowest cost of each (column, trie node, edit count) that a word from column `start` reaches."""
    reached = [{} for _ in arcs]
    reached[start][0, 0] = 0.0
    for column in range(start, len(arcs)):
        for (trie_node, edit_count), cost in reached[column].items():
            for arc in arcs[column]:
                total = edit_count + arc.edit_count
                if total > max_edits or (arc.is_latin and lexicon.labels[trie_node] >= 0x80):
                    continue
                child = lexicon.child(trie_node, arc.symbol) if arc.symbol else trie_node
                if (child or not arc.symbol) and allows_arc(arc, total):
                    known = reached[arc.target].get((child, total), inf)
                    reached[arc.target][child, total] = min(known, cost + getattr(arc, cost_name))
    return {
        (column, *key): cost for column, costs in enumerate(reached) for key, cost in costs.items() if key[0]
    }
