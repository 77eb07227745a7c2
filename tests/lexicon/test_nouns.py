"""The bundled nouns that neither Mozc nor SKK-JISYO.L has."""

from random import Random

import numpy as np
import pytest

from sekka.lexicon.build import build_lexicon
from sekka.lexicon.bundled import Bundled, read_nouns
from sekka.lexicon.entry import NEVER, Entry
from sekka.lexicon.lexicon import Lexicon
from sekka.lexicon.merge import concatenate_lexicons


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Bekitou", "冪等"),
        ("Kussakusen", "掘削船"),
        ("Gobyuuritsu", "誤謬率"),
        ("Genbanken", "原盤権"),
        ("Shuuiwakashuu", "拾遺和歌集"),
        ("Dhisudefure", "ディスデフレ"),
    ],
)
def test_added_noun_is_the_first_candidate(sekka, typed, expected):
    first = sekka.convert(typed, limit=1)[0]
    assert (first.text, first.guess) == (expected, False)


def test_added_nouns_cost_more_than_their_bundled_homophones(sekka):
    lexicon = Bundled(sekka.store.bundled_arrays).skk
    nouns = list(read_nouns())
    added_texts = {noun.text for noun in nouns}
    pairs = [
        (noun, entry)
        for noun in nouns
        for entry in lexicon.entries(noun.reading)
        if entry.text not in added_texts and entry.alone < NEVER
    ]
    assert pairs
    assert [(noun, entry) for noun, entry in pairs if noun.alone <= entry.alone] == []


def generate_entry(random):
    reading = "".join(random.choices(["か", "しゃ", "ん"], k=random.randint(1, 3)))
    text = "".join(random.choices("亜𠀋", k=random.randint(1, 2)))
    costs = (random.randint(5, 7) for _ in range(3))
    return Entry(reading, text, 1, 1, *costs, 1, annotation=random.choice(["", "註"]))


def test_concatenation_equals_a_build_of_all_entries():
    random = Random(1)
    lexicons = [build_lexicon(generate_entry(random) for _ in range(size)) for size in (300, 0, 50)]
    expected = build_lexicon(entry for arrays in lexicons for entry in Lexicon(arrays))
    actual = concatenate_lexicons(lexicons)
    assert actual.keys() == expected.keys()
    for name, array in expected.items():
        np.testing.assert_array_equal(actual[name], array, name, strict=True)
