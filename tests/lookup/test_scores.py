from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from sekka.lookup.scores import jaro_winkler_hits, pair_distance
from tests.lookup.reference import jaro_winkler


def test_pair_distance_is_dice_on_multisets():
    random = Random(1)
    for _ in range(2000):
        a, b = ("".join(random.choices("abc", k=random.randint(2, 8))) for _ in range(2))
        shared = (Counter(pairwise(a)) & Counter(pairwise(b))).total()
        assert pair_distance(a, b) == pytest.approx(2 * shared / (len(a) + len(b) - 2))


def test_texts_without_pairs():
    assert [pair_distance("a", other) for other in ("a", "b", "ab")] == [1, 0, 0]


@pytest.mark.parametrize(
    ("a", "b"), [("u", "uaiasuasis"), ("ka", "kabcdefghijlmnopqrst"), ("abcxy", "abcdef")]
)
def test_a_jaro_of_exactly_seven_tenths_gets_no_bonus(a, b):
    # (1/1 + 1/10 + 1) / 3, (2/2 + 2/20 + 1) / 3 and (3/5 + 3/6 + 1) / 3
    assert jaro_winkler_hits(a, ["zz", b], 0.7) == [(b, pytest.approx(0.7), 1)]
    assert jaro_winkler_hits(a, [b], 0.71) == []
    assert jaro_winkler(a, b) == 0.7


def test_hits_agree_with_the_reference():
    random = Random(1)
    keys = ["".join(random.choices("aiuks", k=random.randint(1, 16))) for _ in range(400)]
    for query in keys[:100]:
        threshold = random.choice((0, 0.7, 0.73, 0.76, 0.79, 0.82, 0.9))
        scores = {place: jaro_winkler(query, key) for place, key in enumerate(keys)}
        expected = {place: score for place, score in scores.items() if score >= threshold - 1e-9}
        hits = jaro_winkler_hits(query, keys, threshold)
        assert {place: score for _, score, place in hits} == pytest.approx(expected, abs=1e-9)
