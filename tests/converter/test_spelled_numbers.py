"""Numbers that are spelled out in romaji are written in digits, and their other forms are listed."""

import re
from random import Random

import pytest

from sekka import Sekka, Settings
from sekka.composer.input import InputParser
from sekka.text.tables import load_table
from tests.converter.mixed_cases import list_misses
from tests.session.typist import Field
from tests.support import rows, texts


@pytest.mark.parametrize(
    ("typed", "digits", "kanji"),
    rows("""
        Nijuugosai 25歳 二十五歳 | Roppyakuyonjuuen 640円 六百四十円 | にじゅうごさい 25歳 二十五歳
        Dainijuugokai 第25回 第二十五回 | Sanbyaku 300 三百 | NijuugoSaino 25歳の 二十五歳の
    """),
)
def test_digits_are_first_and_kanji_is_listed(sekka, typed, digits, kanji):
    first, *others = texts(sekka.convert(typed, 5))
    assert first == digits
    assert kanji in others


def test_session_converts_number(sekka):
    assert Field(sekka.session()).type("Nijuugosai{j}{return}Roppyakuyonjuuen{j}") == "25歳‹640円›"


def test_full_width_setting_applies(built_home):
    with Sekka(built_home, user=False, settings=Settings(digits="full-width")) as sekka:
        first, *others = texts(sekka.convert("Nijuugosai", 5))
    assert first == "２５歳"
    assert {"25歳", "二十五歳"} <= set(others)


@pytest.mark.parametrize(
    ("typed", "expected"),
    rows("Nihon 日本 | Jissai 実際 | Hitori 一人 | Juubun 十分 | Issyo 一緒 | Chiyoda 千代田 | Sengo 戦後"),
)
def test_word_that_sounds_like_number_is_kept(sekka, typed, expected):
    assert sekka.convert(typed, 1)[0].text == expected


def test_lexicon_number_lists_digits(sekka):
    assert {"三人", "3人", "３人"} <= set(texts(sekka.convert("Sannin", 5)))


@pytest.mark.parametrize("typed", ["Titihanijuugosaidekekkonsita", "Titiha25saidekekkonsita"])
def test_segment_lists_numeral_forms(sekka, typed):
    expected = {"25歳で", "２５歳で", "二十五歳で"}
    segment = sekka.convert(typed, 1)[0].segments[1]
    assert expected <= set(texts(sekka.convert(typed, 6, span=(segment.start, segment.end))))


@pytest.mark.parametrize(
    ("typed", "expected"),
    rows("Gosennenn 5000円 | Gosen'en 5000円 | GosenEn 5000円 | Nijuusannnenn 23年 | Nijuusannen 23年"),
)
def test_spelling_of_n_selects_counter(sekka, typed, expected):
    assert sekka.convert(typed, 1)[0].text == expected


def test_typed_digits_are_not_joined_to_spelled_number(sekka):
    assert not [text for text in texts(sekka.convert("3nihyakuen", 50)) if re.match("3200", text)]


def test_chosen_form_is_learned(own):
    (kanji,) = [candidate for candidate in own.convert("Nijuugosai", 5) if candidate.text == "二十五歳"]
    own.learn(kanji)
    assert own.convert("Nijuugosai", 1)[0].text == "二十五歳"


@pytest.mark.parametrize("table_name", ["standard", "azik"])
def test_kana_offsets_split_input_into_its_spellings(table_name):
    parser, random = InputParser(load_table(table_name)), Random(1)
    pieces = ["a", "kya", "n", "nn", "ppya", "En", "kz", "q", "12", "1.5", "-", "漢", "tchi", "mba", "Ki"]
    for _ in range(500):
        composed = parser.parse("".join(random.choices(pieces, k=random.randint(1, 8))))
        for hepburn in (True, False):
            kana = composed.to_kana(0, len(composed.letters), hepburn)
            offsets = composed.list_kana_offsets(hepburn)
            assert len(offsets) == len(kana) + 1
            for index, offset in enumerate(offsets):
                # Whether n is doubled, or a mark is inside a number, depends on the preceding letter too.
                if offset > 0 and composed.letters[offset - 1] not in "n0123456789":
                    assert composed.to_kana(offset, len(composed.letters), hepburn) == kana[index:]


@pytest.mark.parametrize(("category", "min_accuracy"), [("number", 0.75), ("number-like", 0.7)])
def test_accuracy_on_unfitted_cases(sekka, category, min_accuracy):
    misses, case_count = list_misses(sekka, category)
    assert 1 - len(misses) / case_count >= min_accuracy, misses


def test_span_may_divide_typed_digits(sekka):
    typed = "Hiyouha120mannenndesu"
    boundary = typed.index("0")
    assert sekka.convert(typed, 1, span=(0, boundary))[0].text == "費用は12"
    assert sekka.convert(typed, 1, span=(boundary, len(typed)))[0].text == "0万円です"
