from pathlib import Path
from random import Random

import pytest

from sekka import InputError, resources
from sekka.formats.entries import is_searchable, keys_of
from sekka.formats.skk_reader import read_skk
from sekka.lookup.search import spellings_of
from tests.lookup.reference import jaro_winkler
from tests.support import add_typo

PUBLISHED = [
    line.split("\t") for line in resources.table_lines(Path(__file__).with_name("prototype-results.tsv"))
]


@pytest.fixture(scope="module")
def keys():
    return sorted(set(keys_of(list(filter(is_searchable, read_skk(resources.DICTIONARY).entries)))))


def keys_found(sekka, query, **options):
    return [match.key for match in sekka.search(query, **options)]


def test_the_prototypes_published_rows(sekka):
    assert len(PUBLISHED) == 74
    for query, key, *scores in PUBLISHED:
        (match,) = (match for match in sekka.search(query) if match.key == key)
        assert [f"{score:.5f}" for score in (match.jaro_winkler, match.jaro, match.pair_distance)] == scores


def test_gives_what_a_full_scan_gives(sekka, keys):
    random = Random(1)
    for threshold in (0.94, 0.94, 0.94, 0.9, 0.85, 0.8, 0.7, 0.55, 1.0, 0.97) * 3:
        query = add_typo(random.choice(keys), random)
        best = {}
        for spelling in spellings_of(query):
            for key in keys:
                if (score := jaro_winkler(spelling, key)) >= threshold - 1e-9:
                    best[key] = max(score, best.get(key, 0))
        matches = sekka.search(query, threshold)
        assert [match.key for match in matches] == sorted(best, key=lambda key: (-round(best[key], 9), key))
        assert all(abs(match.jaro_winkler - best[match.key]) < 1e-9 for match in matches)


def test_threshold_zero_lists_every_key(sekka, keys):
    assert sorted(keys_found(sekka, "qqq", threshold=0)) == keys


def test_slips_anywhere_are_found(sekka):
    assert sekka.search("shizengegosyori")[0].words == ("自然言語処理",)
    assert "enkan" in keys_found(sekka, "henkan")


def test_readings_that_share_a_key_are_all_kept(sekka):
    assert {"蟹", "簡易"} <= set(sekka.search("kani")[0].words)


def test_annotations_stay_apart_and_concat_is_resolved(sekka):
    match = sekka.search("funiki")[0]
    assert (match.words, match.annotations) == (("雰囲気", "氛圍氣"), ("", "「雰」別字、「囲」「気」旧字"))
    assert "I/O" in sekka.search("io")[0].words


@pytest.mark.parametrize(
    ("query", "key"),
    [
        *[("sizen", "shizen"), ("tsukue", "tukue"), ("toukyoutosho", "toukyoutosyo"), (" KanJi\n", "kanji")],
        *[("ｋａｎｊｉ", "kanji"), ("かんじ", "kanji"), ("ｶﾝｼﾞ", "kanji"), ("Tōkyō", "toukyou")],
    ],
)
def test_other_ways_to_type_a_key(sekka, query, key):
    match = sekka.search(query)[0]
    assert (match.key, match.jaro_winkler, match.jaro, match.pair_distance) == (key, 1, 1, 1)


def test_the_prefilter_keeps_nine_rows_in_ten(sekka, keys):
    random = Random(2)
    exact = kept = 0
    for key in random.sample(keys, 300):
        query = add_typo(key, random)
        rows, filtered = sekka.search(query), sekka.search(query, prefilter=True)
        assert set(keys_found(sekka, query)) >= {match.key for match in filtered}
        exact, kept = exact + len(rows), kept + len(filtered)
    assert kept >= 0.9 * exact
    assert sekka.search("henkan", prefilter=True, prefilter_size=3).scored == 3


@pytest.mark.parametrize(
    "options", [{"threshold": 1.1}, {"threshold": float("nan")}, {"limit": 0}, {"prefilter_size": -1}]
)
def test_bad_options(sekka, options):
    with pytest.raises(InputError):
        sekka.search("a", **options)


def test_a_limit_cuts_the_same_rows(sekka):
    assert sekka.search("sinkou", 0.85, limit=40) == sekka.search("sinkou", 0.85)[:40]
