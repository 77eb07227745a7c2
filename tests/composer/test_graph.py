"""The syllable graph against plain edit distance, and the cost of each kind of typo in each romaji table."""

from itertools import product
from random import Random

import pytest
from rapidfuzz.distance import OSA

from sekka import Settings
from sekka.evaluation.typos import Typist
from sekka.lexicon.build import build_lexicon
from sekka.lexicon.entry import Entry
from sekka.lexicon.lexicon import Lexicon
from sekka.models.weights import load_weights
from sekka.text.symbols import to_symbols
from tests.decoder import naive
from tests.support import add_typo, rows

(SYLLABLES,) = rows("か き こう しゃ しょう ちゅ つ ふ じょ さん けん ない せい ら べ てぃ ふぁ ご")
WEIGHTS = load_weights().features | {"unusual_spelling": load_weights().input.unusual_spelling, "none": 0}


def read_letters(letters, reading, **settings):
    """For each number of edits, the lowest cost with which the graph of `letters` spells `reading`."""
    graph = naive.build_graph(letters, 2, **settings)
    lexicon = Lexicon(build_lexicon([Entry(reading, "語", 0, 0, 0, 0, 0, 0)]))
    last_column, costs = naive.get_main_column(graph, len(letters)), {}
    reached = naive.walk_lexicon(naive.list_arcs(graph, to_symbols(reading)), lexicon, 0, 2, "phrase_cost")
    for (column, trie_node, edit_count), cost in reached.items():
        if column >= last_column and trie_node == lexicon.find(reading):
            costs[edit_count] = min(cost, costs.get(edit_count, cost))
    return costs


def get_typo_cost(letters, reading, **settings):
    return min(read_letters(letters, reading, **settings).values(), default=None)


def test_edit_count_equals_edit_distance():
    """These syllables have one usual spelling each, and no っ, ん or long vowel."""
    spellings = dict(rows("が ga | べ be | ら ra | も mo | ぎ gi | きゃ kya | りょ ryo | ぷ pu | で de"))
    random, counts = Random(1), [0, 0, 0]
    for typo_count, _ in product(range(3), range(60)):
        syllables = random.choices(list(spellings), k=3)
        letters = spelling = "".join(spellings[syllable] for syllable in syllables)
        for _ in range(typo_count):
            letters = add_typo(letters, random, "aeoksrhmz")
        distance = OSA.distance(letters, spelling)
        edit_count = min(read_letters(letters, "".join(syllables)), default=None)
        if distance < 2:
            assert edit_count == distance, (letters, spelling)
        else:  # two unlikely edits in one syllable are pruned
            assert edit_count in (2, None), (letters, spelling)
        counts[min(distance, 2)] += edit_count == distance
    assert min(counts) >= 30, counts


def test_extended_graph_equals_fresh_graph():
    random, graph, letters = Random(1), naive.create_graph(1), ""
    for _ in range(60):
        shared = random.randint(max(0, len(letters) - 4), len(letters))
        letters = (letters[:shared] + "".join(random.choices("aiukstnnyh-'1", k=random.randint(1, 3))))[:12]
        graph.truncate(shared)
        graph.extend(letters, " " * len(letters), b"\1" * len(letters))
        assert naive.list_arcs(graph) == naive.list_arcs(naive.build_graph(letters, 1)), letters


def generate_typos(letters, adjacent_keys):
    for index, letter in enumerate(letters):
        start, rest = letters[:index], letters[index + 1 :]
        yield start + rest, "deletion"
        yield start + letter * 2 + rest, "duplication"
        yield start + rest[:1] + letter + rest[1:], "transposition"
        for key in filter(str.isalpha, adjacent_keys[letter]):
            yield start + key + rest, "adjacent_key"
            yield start + letter + key + rest, "likely_insertion"


@pytest.mark.parametrize("keyboard", ["qwerty", "dvorak"])
def test_each_typo_costs_at_most_its_weight(keyboard):
    random, settings = Random(1), Settings(keyboard=keyboard)
    typist = Typist(settings.table, settings.neighbours)
    for _ in range(25):
        reading = "".join(random.choices(SYLLABLES, k=3))
        letters = typist.spell(reading, random)
        assert get_typo_cost(letters, reading, keyboard=keyboard) == 0, letters
        typos = list(generate_typos(letters, settings.neighbours)) if "'" not in letters else []
        for mistyped, kind in random.sample(typos, min(12, len(typos))):
            cost = get_typo_cost(mistyped, reading, keyboard=keyboard)
            assert cost is not None, (letters, mistyped)
            # An adjacent key that changes the voicing has its own weight.
            # A typo may leave an n before a vowel, which is an unusual spelling of ん.
            weight = max(WEIGHTS[kind], WEIGHTS["adjacent_voicing"] * (kind == "adjacent_key"))
            max_cost = weight + WEIGHTS["unusual_spelling"] * ("n" in letters)
            assert cost <= max_cost + 1e-4, (letters, mistyped)


@pytest.mark.parametrize(
    ("romaji", "letters", "reading", "kind"),
    rows("""
    standard kudasia ください transposition | standard gakou がっこう deletion
    standard gajkou がっこう adjacent_key | standard gkakou がっこう transposition
    standard ousaka おおさか long_vowel | standard kenkyuuzyo けんきゅうしょ voicing
    standard matcha まっちゃ none | standard shimbun しんぶん none | standard kani かんい unusual_spelling
    azik kzji かんじ none | azik kz;ji かんじ duplication | azik kzjk かんじ adjacent_key
    azik kzjiq かんじ likely_insertion | azik kxji かんじ adjacent_key | azik zkji かんじ transposition
    azik khki くき long_vowel
    """),
)
def test_typo_costs_at_most_the_weight_of_its_kind(romaji, letters, reading, kind):
    """Another kind may explain the same letters for less, depending on the weights."""
    cost = get_typo_cost(letters, reading, romaji=romaji)
    assert cost <= WEIGHTS[kind] + 1e-4
    assert (cost == 0) == (kind == "none")
