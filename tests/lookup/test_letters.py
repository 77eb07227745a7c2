from random import Random

from sekka.lookup.letters import LetterIndex
from tests.lookup.reference import jaro_winkler
from tests.support import add_typo


def index_of(keys):
    return LetterIndex(LetterIndex.build(keys))


def test_no_similar_key_is_lost():
    random = Random(1)
    sizes = [*random.choices(range(1, 18), k=2000), *[6] * 5000, 40, 100, 300, 301]
    keys = sorted({"".join(random.choices("aiuoksnh-2", k=size)) for size in sizes})
    index = index_of(keys)
    for key in (*random.sample(keys, 150), *sorted(keys, key=len)[-4:] * 3, "aaaaaaaa", "222漢字22"):
        query = add_typo(add_typo(key, random), random)
        threshold = random.choice((0, 0.5, 0.7, 0.8, 0.94, 1, random.uniform(0.6, 1)))
        expected = {key for key in keys if jaro_winkler(query, key) >= threshold - 1e-9}
        kept = index.similar_keys(query, threshold)
        assert expected <= set(kept) <= set(keys), (query, threshold)
        assert len(kept) == len(set(kept))


def test_several_indexes_keep_what_one_would():
    random = Random(2)
    keys = sorted({"".join(random.choices("aiuoksnh", k=random.randint(3, 9))) for _ in range(20_000)})
    whole, several = index_of(keys), [index_of(keys[::2]), index_of([]), index_of(keys[1::2] + keys[::4])]
    for query in random.sample(keys, 200):
        assert {key for index in several for key in index.similar_keys(query, 0.94)} == set(
            whole.similar_keys(query, 0.94)
        )


def test_unlike_keys_are_left_out():
    index = index_of(["kanji", "kanja", "sushi", "k", "kanjihenkanenjin"])
    assert index.similar_keys("kanij", 0.94) == ["kanji"]
    assert index.similar_keys("9999999999kanji", 0.8) == []
