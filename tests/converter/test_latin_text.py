"""Acronyms, names and identifiers stay in Latin letters, and the romaji around them is converted."""

import pytest

from tests.converter.mixed_cases import list_misses
from tests.session.typist import Field
from tests.support import rows, texts

LATIN_ROWS = rows("""
    IDwonyuuryoku IDを入力 | OSwoireru OSを入れる | AInikiku AIに聞く | SQLwokaku SQLを書く
    GitHubnikaita GitHubに書いた | Zoomdekaigi Zoomで会議 | Redisnokyassyu Redisのキャッシュ
    Kubernetesnopod Kubernetesのpod | Konofairuhaconfig.yamlwoyomu. このファイルはconfig.yamlを読む。
    APIwoYoBu APIを呼ぶ | GitKanri Git管理 | QXZnoSettei QXZの設定 | LinuxdeUgoKu Linuxで動く
    C++deKaKu C++で書く | gitdekanri gitで管理
""")


@pytest.mark.parametrize(("typed", "expected"), LATIN_ROWS)
def test_latin_text_is_kept(sekka, typed, expected):
    assert sekka.convert(typed, 1)[0].text == expected
    assert Field(sekka.session()).type(typed + "{j}") == f"‹{expected}›"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("ITta", {"言った", "行った"}),
        ("OKu", {"置く"}),
        ("AU", {"合う", "会う"}),
        ("KaKu", {"書く"}),
        ("IKimasu", {"行きます"}),
        ("Computer", {"コンピュータ"}),
    ],
)
def test_skk_input_is_converted(sekka, typed, expected):
    assert sekka.convert(typed, 1)[0].text in expected


def test_kana_input_yields_no_latin_text(sekka):
    assert "Amazonで買う" in texts(sekka.convert("Amazondekau", 20))
    assert not [text for text in texts(sekka.convert("あまぞんでかう", 50)) if "amazon" in text.lower()]


def test_full_width_letters_are_latin_text(sekka):
    assert sekka.convert("Ｚｏｏｍｄｅｋａｉｇｉ", 1)[0].text == "Zoomで会議"


@pytest.mark.parametrize(
    ("category", "min_accuracy"),
    [("acronym", 0.7), ("okurigana", 0.7), ("name", 0.7), ("identifier", 0.7), ("typo", 0.6)],
)
def test_accuracy_on_unfitted_cases(sekka, category, min_accuracy):
    misses, case_count = list_misses(sekka, category)
    assert 1 - len(misses) / case_count >= min_accuracy, misses
