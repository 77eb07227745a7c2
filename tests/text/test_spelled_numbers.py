import random
from itertools import product

import pytest

from sekka.text.numerals import fill
from sekka.text.spelled_numbers import find_spelled_numbers

DIGIT_READINGS = ["", "いち", "に", "さん", "よん", "ご", "ろく", "なな", "はち", "きゅう"]
SOUND_CHANGES = {
    "いちじゅう": "じゅう",
    "いちひゃく": "ひゃく",
    "さんひゃく": "さんびゃく",
    "ろくひゃく": "ろっぴゃく",
    "はちひゃく": "はっぴゃく",
    "いちせん": "せん",
    "さんせん": "さんぜん",
    "はちせん": "はっせん",
    "いちちょう": "いっちょう",
    "はちちょう": "はっちょう",
    "じゅうちょう": "じゅっちょう",
}


def generate_reading(value):
    reading = ""
    for exponent, myriad in ((12, "ちょう"), (8, "おく"), (4, "まん"), (0, "")):
        if group := value // 10**exponent % 10_000:
            for digit, unit in zip(f"{group:04}", ("せん", "ひゃく", "じゅう", ""), strict=True):
                if digit != "0":
                    reading += DIGIT_READINGS[int(digit)] + unit
            reading += myriad
    for regular, changed in SOUND_CHANGES.items():
        reading = reading.replace(regular, changed)
    return reading


def find_whole_numbers(kana):
    return [number for number in find_spelled_numbers(kana) if (number.start, number.end) == (0, len(kana))]


def find_counted_texts(kana):
    return {
        number.digit_text + counter.text
        for number in find_spelled_numbers(kana)
        for counter in number.counters
        if (number.start, counter.end) == (0, len(kana))
    }


def test_generated_readings_parse_to_their_values():
    generator = random.Random(1)
    values = [*range(11, 1200)]
    for _ in range(1500):
        digits = [generator.choice("0000123456789") for _ in range(generator.randint(3, 15))]
        values.append(int(generator.choice("123456789") + "".join(digits)))
    for value in set(values) - {100, 1000}:
        (number,) = find_whole_numbers(generate_reading(value))
        assert number.value == value
        (expected_kanji,) = fill("#3", [str(value)], lambda digits: [])
        assert number.kanji_text == expected_kanji.replace("一千", "千")
        assert number.morpheme_count == len(number.kanji_text)


def test_only_generated_readings_are_accepted():
    morphemes = [
        *DIGIT_READINGS[1:],
        "ろっ",
        "はっ",
        "じゅう",
        "ひゃく",
        "びゃく",
        "ぴゃく",
        "せん",
        "ぜん",
        "まん",
        "おく",
    ]
    accepted_count = 0
    for length in (2, 3):
        for sequence in product(morphemes, repeat=length):
            kana = "".join(sequence)
            for number in find_whole_numbers(kana):
                assert generate_reading(number.value) == kana
                accepted_count += 1
    assert accepted_count > 400


@pytest.mark.parametrize(
    ("kana", "value", "digit_text", "kanji_text"),
    [
        ("にじゅうご", 25, "25", "二十五"),
        ("さんぜん", 3000, "3000", "三千"),
        ("いっせん", 1000, "1000", "一千"),
        ("ひゃくにじゅうまん", 1_200_000, "120万", "百二十万"),
        ("いちおくにせんまん", 120_000_000, "1億2000万", "一億二千万"),
        ("にまんご", 20_005, "2万5", "二万五"),
        ("いっちょう", 10**12, "1兆", "一兆"),
        ("さんてんご", 3.5, "3.5", "三点五"),
        ("れいてんぜろご", 0.05, "0.05", "〇点〇五"),
        ("いってんごまん", 15_000, "1.5万", "一点五万"),
    ],
)
def test_number_texts(kana, value, digit_text, kanji_text):
    (number,) = find_whole_numbers(kana)
    assert (number.value, number.digit_text, number.kanji_text) == (value, digit_text, kanji_text)


@pytest.mark.parametrize(
    "kana",
    [
        *[
            "",
            "に",
            "せん",
            "じゅうひゃく",
            "いちまんにおく",
            "いちおくまん",
            "にさん",
            "さんてん",
            "ぜろまん",
        ],
        *[
            "じゅうよ",
            "じゅうし",
            "じゅうく",
            "じゅういっ",
            "いちちょう",
            "いってんごまんに",
            "いってんにてんさん",
        ],
    ],
)
def test_invalid_or_single_morpheme_reading_is_rejected(kana):
    assert [number for number in find_whole_numbers(kana) if not number.counters] == []


@pytest.mark.parametrize(
    ("kana", "expected"),
    [
        ("にじゅうごさい", "25歳"),
        ("ろっぴゃくよんじゅうえん", "640円"),
        ("いっぽん", "1本"),
        ("さんぼん", "3本"),
        ("さんびゃっぽん", "300本"),
        ("さんぜんぼん", "3000本"),
        ("さんじっぷん", "30分"),
        ("ごふん", "5分"),
        ("さんがい", "3階"),
        ("じゅうよっか", "14日"),
        ("にじゅうよっか", "24日"),
        ("はつか", "20日"),
        ("ふたり", "2人"),
        ("にじゅうよじかん", "24時間"),
        ("しがつ", "4月"),
        ("じゅうくじ", "19時"),
        ("ろっかげつ", "6ヶ月"),
        ("にてんごぱーせんと", "2.5パーセント"),
    ],
)
def test_counter_agrees_with_number(kana, expected):
    assert expected in find_counted_texts(kana)


@pytest.mark.parametrize(
    "kana",
    [
        "いちほん",
        "にぽん",
        "さんほん",
        "ろっさい",
        "よんじ",
        "しえん",
        "くまい",
        "じゅうさんがつ",
        "じゅうふつか",
    ],
)
def test_disagreeing_counter_is_rejected(kana):
    assert find_counted_texts(kana) == set()


@pytest.mark.parametrize(
    ("kana", "is_found"),
    [("じゅういっせ", True), ("じゅういっま", False), ("じゅうろっけ", True), ("じゅうろっせ", False)],
)
def test_geminated_final_depends_on_next_consonant(kana, is_found):
    assert any((number.start, number.end) == (0, 5) for number in find_spelled_numbers(kana)) == is_found


def test_prefixes_and_suffixes_are_found_among_other_characters():
    numbers = find_spelled_numbers("A、にひゃくさんじゅう!")
    assert [(number.start, number.end, number.value) for number in numbers] == [
        (2, 6, 200),
        (2, 8, 203),
        (2, 11, 230),
        (3, 8, 103),
        (3, 11, 130),
        (6, 11, 30),
    ]


def test_requires_counter_marks_bound_forms():
    numbers = find_spelled_numbers("にじゅうよにん")
    assert {number.value: number.requires_counter for number in numbers if number.start == 0} == {
        20: False,
        24: True,
    }


def test_result_count_is_linear_in_input_length():
    assert len(find_spelled_numbers("さんてん" + "ご" * 1000)) < 20
