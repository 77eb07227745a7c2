import re
from random import Random

import pytest

from sekka import InputError, resources
from sekka.evaluation import GeneratedCases, evaluate
from sekka.evaluation.typos import Typist
from sekka.formats.entries import is_okuri_ari
from sekka.formats.skk_reader import read_skk
from sekka.text import romaji
from sekka.text.kana import is_hiragana
from sekka.text.okurigana import DEFAULT_ENDINGS
from tests.support import rows, texts


@pytest.fixture(scope="module")
def entries():
    return read_skk(resources.DICTIONARY).entries


@pytest.mark.parametrize(
    ("typed", "word"),
    rows("""
    Kanji 漢字 | kanji かんじ | wo を | desu です | desu. です。
    KANJI 漢字 | Ｋａｎｊｉ 漢字 | かんじ 漢字
    kaKu 書く | KaKu 書く | kanJi 感じ | OkonaTta 行った | ITta 言った | ICcha 言っちゃ
    ItTa 言った | KaKu! 書く！ | [Kanji] 「漢字」 | ,Ashita 、明日 | desu.KaKu です。書く | ,desu 、です
    Sou~ 総〜 | Hon,wo 本、を | [Kanji]wo 「漢字」を | oKane お金 | oNegai お願い | goHan ご飯 | oKu 置く
    Suma-tofon スマートフォン | 2.5kiro 2.5キロ
    desu.1000 です。1000 | desu.sorede です。それで | 3.14 3.14
    Kan'i 簡易 | Kanni 簡易 | Shashin 写真 | Syasinn 写真 | Shimbun 新聞 | Gaxtukou 学校 | ShiNda 死んだ
    10gatu10niti 10月10日 | Computer コンピュータ | computer コンピュータ | Konpyu-ta コンピュータ
    TabeNai 食べない | OkiNai 起きない | TabeSaseru 食べさせる | AtsuKau 扱う | Hataraku 働く | HatarAku 働く
    30ni 30に | 100enno 100円の | Watashiha 私は | Tanakasan 田中さん | BenkyouSuru 勉強する | Kyouha 今日は
    1000 1000 | 1/2 1/2 | 12:30kara 12:30から | z[Honz]desuz. 『本』です… | Ja-ji ジャージ | Kixyaku 客
    Chou> 超 | >teki 的 | minna みんな | kanni かんい | konnichiha こんにちは | konnnichiha こんにちは
    """),
)
def test_correct_typing(sekka, typed, word):
    best = sekka.convert(typed)[0]
    assert (best.text, best.guess) == (word, False)


@pytest.mark.parametrize(
    ("typed", "word"),
    rows("""
    TaBesaserareta 食べさせられた | KaKeba 書けば | KaKanakereba 書かなければ | YoNdara 読んだら
    YoMou 読もう
    UtsukuShikereba 美しければ | UtsukuShisugiru 美しすぎる | TakaSugiru 高すぎる | TaBechau 食べちゃう
    HashiRinagara 走りながら | KaKya 書きゃ | TaBetagaru 食べたがる | OmoWazu 思わず
    MiTeshimatta 見てしまった
    HanaShiteoku 話しておく | YoMerukamo 読めるかも | TanoShisouni 楽しそうに | OyoIdeiru 泳いでいる
    KaItemo 書いても | KaItekudasai 書いてください | IKiteiku 生きていく | NaIteshimau 泣いてしまう
    OShimanai 惜しまない | OIboreru 老いぼれる
    WaKaran 分からん | TsukaIkonasu 使いこなす | OoKina 大きな | SukoShizutsu 少しずつ
    """),
)
def test_an_ending_typed_correctly_is_never_displaced(sekka, typed, word):
    best = sekka.convert(typed)[0]
    assert (best.text, best.guess) == (word, False)


@pytest.mark.parametrize(
    ("typed", "word", "reading"),
    rows("""
    Fuinki 雰囲気 ふんいき | Kajinhenkan 漢字変換 かんじへんかん | Kanjihekan 漢字変換 かんじへんかん
    Shizengegosyori 自然言語処理 しぜんげんごしょり | Sizenngennogsyori 自然言語処理 しぜんげんごしょり
    TbaeRarenakatta 食べられなかった たべられなかった | NanoTtta 名乗った なのった | 12kia 12回 12かい
    Ken'isoku 計測 けいそく | [Fuinki 「雰囲気 ふんいき | Na,ae 名前 なまえ
    Compter コンピュータ computer | desy です です | gozaimsau ございます ございます
    """),
)
def test_first_guess(sekka, typed, word, reading):
    best = sekka.convert(typed)[0]
    assert (best.text, best.reading, best.guess) == (word, reading, True)
    assert not any(one.guess for one in sekka.convert(typed, fuzzy=False))


@pytest.mark.parametrize(
    ("typed", "word"),
    rows("""
    Tokyoto 東京都 | Kanakenji かな漢字 | Jenkan 変換
    OknaU 行う | HataraKy 働く | KakaNai 書かない
    """),
)
def test_guess_in_the_first_five(sekka, typed, word):
    assert word in texts(sekka.convert(typed))[:5]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("Kani", "蟹 簡易"),
        ("12kai", "12回 １２回 十二回"),
        ("1,000en", "1,000円 千円"),
        ("1.5bai", "1.5倍 1.5ばい"),
        ("3.14", "3.14 3月14日"),
        ("1000", "千 1,000 一〇〇〇 壱阡"),
        ("KanZiru", "感じる 観じる"),
    ],
)
def test_offered_and_not_as_guesses(sekka, typed, words):
    assert set(words.split()) <= {one.text for one in sekka.convert(typed) if not one.guess}


def test_an_apostrophe_rules_out_the_other_reading(sekka):
    assert "蟹" not in texts(sekka.convert("Kan'i", None, False)) + texts(sekka.convert("Kanni", None, False))


def test_an_impossible_ending_is_still_among_the_first_three(sekka):
    first, *others = ((one.text, one.guess) for one in sekka.convert("UgoKasuu")[:3])
    assert first == ("動かす", True)
    assert ("動かすう", False) in others


@pytest.mark.parametrize("pair", [("ICcha", "ITtya"), ("KanJiru", "KanZiru")])
def test_spellings_of_okurigana_give_the_same_list(sekka, pair):
    one, other = (
        [(one.text, one.reading) for one in sekka.convert(typed, None, False) if not one.literal]
        for typed in pair
    )
    assert one == other


def test_keys_with_literal_digits(sekka, entries):
    headwords = [
        one for one in entries if any(map(str.isdigit, one)) and "#" not in one and not is_okuri_ari(one)
    ]
    assert len(headwords) > 20
    for headword in headwords:
        assert entries[headword][0].text in texts(sekka.convert(romaji.to_key(headword), None, False)), (
            headword
        )


def test_every_word_of_a_reading_is_reached_and_no_guess_comes_first(sekka, entries):
    random = Random(1)
    for headword in random.sample(list(entries), 2500):
        stem, ending = headword, ""
        if is_okuri_ari(headword):
            stem, ending = headword[:-1], DEFAULT_ENDINGS.get(headword[-1], ["ち"])[0]
        if is_hiragana(stem):
            typed = Typist().spell(stem, random).capitalize() + Typist().spell(ending, random).capitalize()
            candidates = sekka.convert(typed, None)
            assert not candidates[0].guess, typed
            exact = {one.text for one in candidates if not one.guess}
            assert {word.text + ending for word in entries[headword]} <= exact, typed


def test_convert_always_lists_literal_forms(sekka):
    assert texts(sekka.convert("Kou", limit=1))[1:] == ["こう", "コウ", "Ｋｏｕ", "Kou"]
    assert [one.script for one in sekka.convert("Tesuto", limit=1)] == [
        "katakana",
        "hiragana",
        "full-width",
        "typed",
    ]


def test_literal_forms_keep_all_typed_characters(sekka):
    assert texts(sekka.convert("[Kou]", limit=1))[1:] == ["「こう」", "「コウ」", "［Ｋｏｕ］", "[Kou]"]
    assert "Tōkyō" in texts(sekka.convert("Tōkyō", limit=1))


def test_invariants_on_any_text(sekka):
    random = Random(2)
    pieces = [*"aiueoknstKTNS'-#*>.,[]/ 019;ん漢😀İß", "ka", "Shi", "nn", "kai", "Tta"]
    for _ in range(2500):
        typed = "".join(random.choices(pieces, k=random.randint(1, 7)))
        all_candidates = sekka.convert(typed, None)
        assert len(set(texts(all_candidates))) == len(all_candidates), typed
        assert not typed.strip() or typed.strip() in texts(all_candidates), typed
        placeholders = (re.findall("#[0-9]", one.text) for one in all_candidates)
        assert all(len(found) <= typed.count("#") for found in placeholders), (
            typed
        )  # a typed # passes through
        for candidate in all_candidates:
            boundaries = [
                0,
                *(boundary for part in candidate.segments for boundary in (part.start, part.end)),
                len(typed),
            ]
            assert boundaries[::2] == boundaries[1::2], typed
            assert "".join(part.text for part in candidate.segments) == candidate.text, typed
        assert sekka.convert(typed, 3)[:1] == all_candidates[:1], typed
        assert len(sekka.complete(typed, 3)) <= 3
        assert all(match.words for match in sekka.search(typed))


@pytest.mark.parametrize(
    "typed", ["asdfghjkl", "Qwrtpsdf", "jkljkl", "Zxcvbnm", "zzzz", "Fjfjdkdk", "x" * 100]
)
def test_random_keys_get_no_guess(sekka, typed):
    assert not any(one.guess for one in sekka.convert(typed))


def test_recovery_on_simulated_typos(sekka):
    overall = evaluate(sekka, GeneratedCases(sekka, 1000, seed=7), ["convert"]).rankers["convert"].overall
    assert overall.top1 > 70
    assert overall.top5 > 91


@pytest.mark.parametrize(("method", "max_length"), [("convert", 1000), ("complete", 1000), ("search", 100)])
def test_empty_and_bad_input(sekka, method, max_length):
    assert getattr(sekka, method)(" \n") == []
    for text, cause in (
        ("a" * (max_length + 1), f"longer than {max_length} "),
        ("a\x1b[0m", "control"),
        ("a\udcff", "UTF-8"),
        ("㍿" * (max_length // 2), "longer"),
    ):
        with pytest.raises(InputError, match=cause):
            getattr(sekka, method)(text)
