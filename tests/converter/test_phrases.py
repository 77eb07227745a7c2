from datetime import date, datetime

import pytest

from sekka import InputError, Sekka, Settings, import_dictionaries
from sekka.session.output import PAGE_SIZE
from sekka.text import dates
from tests.support import rows, texts, write

SENTENCE = "KaiginoShiryouwoOkuRimasu."


@pytest.mark.parametrize(
    ("typed", "text"),
    rows("""
    KaiginoShiryouwoOkuRimasu. 会議の資料を送ります。 | Kaiginoshiryouwookurimasu. 会議の資料を送ります。
    Honbankankyou 本番環境 | Shougaitaiou 障害対応 | Kanrishakengen 管理者権限 | Tanakabuchou 田中部長
    oJikanwo お時間を | goRenrakuwo ご連絡を | oCha お茶 | HaTaraku 働く | UtagaTtyau 疑っちゃう
    OkigaruniGorenrakukudasai. お気軽にご連絡ください。 | GofumeinaTenga ご不明な点が
    YoroshikuOnegaishimasu よろしくお願いします | Yoroshikuonegaishimasu よろしくお願いします
    Depuroi デプロイ | Sumaho スマホ | Kubanetesu クバネテス | KubanetesuwoTsukaU クバネテスを使う
    Terafo-mu テラフォーム | Gurafana グラファナ | Supabeisu スパベイス
    3ko 3個 | 5nin 5人 | 15nichi 15日 | 5fungo 5分後 | 1,000enwoHaraU 1,000円を払う
    APIwoYoBu APIを呼ぶ | GitKanri Git管理 | 1.Junbi 1.準備 | QXZnoSettei QXZの設定 | LinuxdeUgoKu Linuxで動く
    C++deKaKu C++で書く | 99999999999999999999 99999999999999999999 | ゔぁ ヴァ
    kaiginosiryou かいぎのしりょう | sitekudasia してくだしあ | 会議noShiryou 会議の資料
    かいぎのしりょう 会議の資料
    """),
)
def test_correct_typing(sekka, typed, text):
    best = sekka.convert(typed)[0]
    assert (best.text, best.guess) == (text, False)


@pytest.mark.parametrize(
    ("typed", "segments"),
    rows("""
    KaiginoShiryouwoOkuRimasu. 会議の/資料を/送ります。
    kaiginoshiryouwookurimasu. 会議の/資料を/送ります。
    KaiginoSjiryouwoOkuRimasu. 会議の/資料を?/送ります。
    kaiginosjiryouwookurimasu. 会議の/資料を?/送ります。
    Kaignoshiryouwookurimasu 会議の?/資料を/送ります | Fuinkiga 雰囲気が?
    arigatougozaimsu ありがとうございます?
    """),
)
def test_only_the_mistyped_segment_is_a_guess(sekka, typed, segments):
    best = sekka.convert(typed, kana_first=False)[0]
    assert "/".join(part.text + "?" * part.guess for part in best.segments) == segments
    assert best.guess == ("?" in segments)


def test_segments_point_into_the_text_as_given(sekka):
    for typed, pieces in (
        (SENTENCE, ["Kaigino", "Shiryouwo", "OkuRimasu."]),
        (" [Ｋａｉｇｉno]Shiryō ", [" [Ｋａｉｇｉno]", "Shiryō "]),
        ("きょうのしりょう", ["きょうの", "しりょう"]),
    ):
        assert [typed[part.start : part.end] for part in sekka.convert(typed)[0].segments] == pieces


def test_lower_case_gives_kana_first_unless_told_otherwise(sekka, shell):
    assert texts(sekka.convert("kaiginosiryou"))[:2] == ["かいぎのしりょう", "会議の資料"]
    assert texts(sekka.convert("kaiginosiryou", 1, kana_first=False))[:2] == [
        "会議の資料",
        "かいぎのしりょう",
    ]
    assert shell.words("kaiginosiryou", "--no-kana-first")[0] == "会議の資料"
    assert texts(sekka.convert("sitekudasia"))[:2] == ["してくだしあ", "してください"]
    assert [(one.text, one.guess) for one in sekka.convert("kaiginosjiryou")[:2]] == [
        ("かいぎのしりょう", True),
        ("会議の資料", True),
    ]


@pytest.mark.parametrize(
    ("before", "typed", "text"), rows("新聞 Kisha 記者 | 夏は AtsuI 暑い | 交通 Kikan 機関 | 有効 Kikan 期間")
)
def test_the_text_before_chooses_among_homophones(sekka, shell, before, typed, text):
    assert sekka.convert(typed, before=before)[0].text == text
    assert shell.words(typed, "--before", before)[0] == text


def test_a_span_has_its_own_candidates(sekka):
    found = sekka.convert(SENTENCE, span=(7, 16))
    assert found[0].text == "資料を"
    assert {"史料を", "飼料を", "しりょうを"} <= set(texts(found))
    assert {(one.segments[0].start, one.segments[-1].end) for one in found} == {(7, 16)}
    assert [one.segments[0].changed for one in found[:2]] == [False, True]
    assert sekka.convert(SENTENCE, span=(7, 14))[0].text == "資料"
    assert all(text.endswith(" ") for text in texts(sekka.convert("Kanji Desu", span=(0, 6))))
    assert texts(sekka.convert("Kanji Desu", span=(5, 6))) == [" "]
    for span in ((3, 3), (-1, 2), (0, 99)):
        with pytest.raises(InputError, match="span"):
            sekka.convert(SENTENCE, span=span)


def test_an_ending_can_be_written_in_kanji(sekka):
    assert "見て下さい" in texts(sekka.convert("MiTekudasai"))


@pytest.mark.parametrize("rescore", [False, True])
def test_the_reading_as_typed_is_among_the_first_three(sekka, cases, rescore):
    """It is the lattice's best one, unless the rescorer has ranked another that high."""
    guessed = 0
    for case in cases:
        found = sekka.convert(case.typed, 3, kana_first=False, rescore=rescore)
        exact = sekka.convert(case.typed, 10, False, kana_first=False, rescore=False)
        assert not any(one.guess for one in exact), case
        if found[0].guess and case.kind != "word":
            guessed += 1
            has_other_exact = not found[1].guess or (rescore and not found[2].guess)
            assert exact[0].text in texts(found[:3]) or has_other_exact, case
    assert guessed > 50
    assert "老いなかった" in texts(sekka.convert("OInakatta", 3))


def test_plausible_exact_phrase_is_on_the_first_page(sekka):
    assert "検収後" in texts(sekka.convert("Kensyuugo"))[:PAGE_SIZE]


def test_the_longest_text(sekka):
    best = sekka.convert((SENTENCE * 39)[:988], 1)[0]
    assert best.text == "会議の資料を送ります。" * 38
    scored = [sekka.convert(SENTENCE * times, 1).scored for times in (4, 36)]
    assert scored[1] < 10 * scored[0]


def test_other_numerals_follow(sekka):
    assert {"１５日", "十五日"} <= set(texts(sekka.convert("15nichi")))
    assert {"５分後", "五分後"} <= set(texts(sekka.convert("5fungo")))


def test_punctuation_and_digits_follow_the_settings(built_home):
    with Sekka(built_home, user=False, settings=Settings(punctuation="，．", digits="full-width")) as sekka:
        assert sekka.convert("Ashita,3jiniAU.Yoroshiku.")[0].text.startswith("明日，３時に会う．")
        assert sekka.convert("hai,soudesu.")[0].text == "はい，そうです．"
        assert sekka.convert("12kai")[0].text == "１２回"
        assert "12回" in texts(sekka.convert("12kai"))


def test_a_symbol_is_not_cut_out_of_a_syllable(built_home):
    with Sekka(built_home, user=False, settings=Settings(romaji="azik")) as sekka:
        assert sekka.convert("Jikz.")[0].text == "時間。"


def test_dates_follow_the_ordinary_word(sekka):
    days = {date.today()}
    found, with_particle = texts(sekka.convert("Kyou")), texts(sekka.convert("Kyouha", None))
    days.add(date.today())
    assert found[0] == "今日"
    assert any(day.isoformat() in found and f"{day:%Y/%m/%d}は" in with_particle for day in days)
    assert any(text.startswith("令和") for text in texts(sekka.convert("Ashita")))
    assert any(text.endswith("分") and "時" in text for text in texts(sekka.convert("Ima")))


@pytest.mark.parametrize(
    ("reading", "form"),
    rows("""
    きょう 2019年4月30日 | きょう 平成31年4月30日 | きょう 4月30日(火) | あした 令和元年5月1日
    きのう 2019/04/29 | いま 13:05 | いま 午後1時5分
    """),
)
def test_the_forms_of_a_date(reading, form):
    assert form in dates.spelled_out(reading, lambda: datetime(2019, 4, 30, 13, 5))


def test_half_width_katakana_comes_last(sekka):
    last = sekka.convert("Gakkou", None)[-1]
    assert (last.text, last.script) == ("ｶﾞｯｺｳ", "half-width")


def test_imported_words_take_part(own, home, tmp_path):
    lines = [
        *("ほげらっちょ /歩下楽著;造語/", "ぴよr /ピヨ/", "1000001 /東京都千代田区千代田/"),
        *("delta /δ/", "Delta /Δ/"),
    ]
    import_dictionaries([write(tmp_path / "d", "\n".join(lines))], home=home)
    best = own.convert("HogeratchonoShiryou")[0]
    assert (best.text, best.segments[0].annotation) == ("歩下楽著の資料", "造語")
    assert own.convert("KinouPiyoTteshimatta")[0].text == "昨日ピヨってしまった"
    assert own.convert("PiyoRanai")[0].text == "ピヨらない"
    assert own.convert("1000001")[0].text == "東京都千代田区千代田"
    assert own.convert("Delta")[0].text == "Δ"
    assert texts(own.convert("delta")).index("δ") < texts(own.convert("delta", None)).index("Δ")
