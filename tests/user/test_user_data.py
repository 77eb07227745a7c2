import os
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from sekka import Candidate, FileError, InputError, Sekka, UserDataError
from tests.support import texts, write

WRITER = """
import sys
from sekka import Sekka
sekka = Sekka()
for number in range(int(sys.argv[2])):
    sekka.register("ためし", f"{sys.argv[1]}{number}")
    print(number, flush=True)
"""


def offered(sekka, typed, text, **options):
    return next(candidate for candidate in sekka.convert(typed, None, **options) if candidate.text == text)


def choose(sekka, typed, text, **options):
    sekka.learn(offered(sekka, typed, text, **options))


def first(sekka, typed, **options):
    return sekka.convert(typed, **options)[0].text


def listed(sekka):
    return [(word.headword, word.word) for word in sekka.user_words()]


def test_looking_up_stores_nothing(own, home):
    own.convert("Kanji"), own.search("kanji"), own.complete("Kan"), own.user_words(), own.forget("あ", "亜")
    assert [path.name for path in home.iterdir()] == ["store"]


def test_the_last_choice_comes_first_and_frequent_ones_next(own, sekka):
    for text in ("幹事", "幹事", "監事", "完治"):
        choose(own, "Kanji", text)
        assert first(own, "Kanzi") == text
    assert texts(own.convert("Kanji"))[:4] == ["完治", "幹事", "監事", first(sekka, "Kanji")]
    assert first(own, "kanji") == "かんじ"


def test_old_choices_fade(own, monkeypatch):
    with monkeypatch.context() as patch:
        year_ago = time.time() - 365 * 86_400
        patch.setattr(time, "time", lambda: year_ago)
        for _ in range(5):
            choose(own, "Kanji", "幹事")
    choose(own, "Kanji", "監事")
    choose(own, "Kanji", "完治")
    assert texts(own.convert("Kanji"))[:3] == ["完治", "監事", "幹事"]


def test_a_guess_is_learned_under_its_true_reading(own):
    assert "氛圍氣" not in texts(own.convert("Fuinki"))[:2]
    choose(own, "Fuinki", "氛圍氣")
    assert listed(own) == [("ふんいき", "氛圍氣")]
    assert first(own, "Fun'iki") == "氛圍氣"
    assert own.convert("Fuinki")[0].guess
    assert "氛圍氣" in texts(own.convert("Funikk"))[:2]


def test_a_learned_guess_never_displaces_what_was_typed(own):
    for _ in range(20):
        choose(own, "Kanji", "漢字")
    assert not own.convert("Kenji")[0].guess


def test_a_choice_carries_over_to_other_endings(own):
    choose(own, "KaKu", "掻く")
    assert [first(own, typed) for typed in ("KaKu", "KaKanai", "KaIta", "KaU")] == [
        "掻く",
        "掻かない",
        "掻いた",
        "買う",
    ]


@pytest.mark.parametrize(
    ("typed", "chosen", "others", "firsts"),
    [
        ("KaU", "買う", "KaIta KaIte KaItai", "書いた 書いて 買いたい"),
        ("OKu", "置く", "OKiru OKita OKoru OKinai OKimasu", "起きる 起きた 起こる 起きない 置きます"),
        ("KaU", "買う", "KaItemo", "書いても"),
        ("OIru", "老いる", "OIyatta OInakatta", "追いやった 老いなかった"),
        ("IRu", "要る", "IReru IRimasen", "入れる 要りません"),
        ("KiRu", "着る", "KiRanai KiRou KiRareru", "切らない 切ろう 着られる"),
        ("KaKu", "掻く", "KaKanakereba KaIteiru KaKukoto", "掻かなければ 掻いている 掻くこと"),
    ],
)
def test_a_choice_carries_over_only_to_endings_of_its_own(own, typed, chosen, others, firsts):
    own.learn(replace(offered(own, typed, chosen), segments=()))  # as a choice, even where it was first
    assert [first(own, one) for one in others.split()] == firsts.split()


def test_a_choice_makes_no_impossible_ending_certain(own):
    choose(own, "KaU", "買う")
    assert first(own, "KaEtta") == "帰った"


def test_an_imported_stem_keeps_to_its_own_endings(own, tmp_path):
    own.import_user(write(tmp_path / "d", "かi /飼/書/\n"))
    assert [first(own, "KaIta"), first(own, "KaImasu")] == ["書いた", "飼います"]


def test_a_registered_stem_is_conjugated(own):
    own.register("ぐぐる", "ググる", "る")
    own.register("えもい", "エモい", "い")
    firsts = [first(own, typed) for typed in ("GuguTta", "GuguRanai", "EmoKatta", "GuguRy")]
    assert firsts == ["ググった", "ググらない", "エモかった", "ググる"]
    for typed, word in (("Gugutta", "ググった"), ("GuguRnai", "ググらない"), ("EmoKata", "エモかった")):
        assert word in texts(own.convert(typed))[:2]
    assert "ググ" not in [candidate.word for candidate in own.convert("GuguIta", None, False)]


def test_a_choice_carries_over_to_other_numbers(own):
    choose(own, "12kai", "十二階")
    assert first(own, "3kai") == "三階"


def test_a_word_is_learned_without_its_particle(own):
    choose(own, "Kanjiwo", "幹事を")
    assert listed(own) == [("かんじ", "幹事")]
    assert [first(own, "Kanjino"), first(own, "Kanji")] == ["幹事の", "幹事"]


def test_one_kanji_digit_is_learned_as_the_usual_numerals(own):
    choose(own, "3kai", "三階")
    assert first(own, "20kai") == "二十階"


@pytest.mark.parametrize(
    ("typed", "reading", "text"),
    [
        ("12kai", "12かい", "十二階"),
        ("1000", "1000", "千"),
        ("[Kanji]", "かんじ", "「幹事」"),
        ("Computer", "Computer", "コンピューター"),
    ],
)
def test_a_choice_is_forgotten_by_the_text_that_was_shown(own, typed, reading, text):
    choose(own, typed, text)
    assert own.forget(reading, text)
    assert listed(own) == []


def test_a_reading_with_a_digit_is_found_through_a_slip(own):
    own.register("3ごうき", "参号機")
    assert "参号機" in texts(own.convert("3goukki"))[:3]
    assert "参号機" not in texts(own.convert("4goukki", None))


def test_a_reading_that_may_or_may_not_include_its_okurigana_is_refused(own):
    with pytest.raises(InputError, match=r"ぐぐ\*る or ぐぐる\*る"):
        own.register("ぐぐる", "ググ", "る")


def test_text_and_reading_are_enough_to_learn(own):
    for text, reading, typed in (
        ("幹事", "かんじ", "Kanji"),
        ("欠く", "かく", "KaKu"),
        ("5階", "5かい", "5kai"),
        ("掻く。", "かく", "KaKu."),
        ("「監事」", "かんじ", "[Kanji]"),
        ("1、完治", "かんじ", "Kanji"),
    ):
        own.learn(Candidate(text, reading))
        assert first(own, typed) == text.removeprefix("1、")


def test_of_the_ways_out_only_chosen_kana_is_learned(own):
    for typed, text in (("ha", "は"), ("Kajni", "Kajni"), ("Kanji", "Ｋａｎｊｉ"), ("Kanjx", "カンjx")):
        choose(own, typed, text)
    assert listed(own) == []
    choose(own, "Hogerafuga", "ホゲラフガ")
    assert first(own, "Hogerafuga") == first(own, "Hogerfuga") == "ホゲラフガ"


@pytest.mark.parametrize("others", [0, 600])
def test_a_new_word_is_found_at_once_everywhere(own, home, tmp_path, others):
    with Sekka(home) as other:
        own.register("へんしゅうきょり", "編集巨離", annotation="note")
        if others:
            own.import_user(
                write(tmp_path / "d", "".join(f"word{number} /語/\n" for number in range(others)))
            )
        for sekka in (own, other):
            assert sekka.convert("Henshuukyori")[0].annotation == "note"
            assert first(sekka, "Hensyuukyroi") == first(sekka, "Hnshuukyoti") == "編集巨離"
            assert sekka.complete("Henshuuky")[0].text == "編集巨離"
            assert sekka.search("henshuukyoro")[0].words[0] == "編集巨離"
        assert own.forget("へんしゅうきょり", "編集巨離")
        assert "編集巨離" not in repr([other.convert("Henshuukyori"), other.convert("Hensyuukyroi")])
        assert "編集巨離" not in repr([other.search("henshuukyori"), other.complete("Henshuuky")])
        assert not own.forget("へんしゅうきょり", "編集巨離")


@pytest.mark.parametrize(
    "entry", [("ぐぐる", "ググる", "る"), ("ぐぐ", "ググ", "る"), ("ぐぐ*る", "ググる"), ("ぐぐr", "ググ")]
)
def test_a_word_with_okurigana(own, entry):
    before = own.convert("GuguRu")
    own.register(*entry)
    assert listed(own) == [("ぐぐr", "ググ")]
    assert [first(own, typed) for typed in ("GuguRu", "GuguRanai", "GuguRy", "GguRu")] == [
        "ググる",
        "ググらない",
        "ググる",
        "ググる",
    ]
    assert own.search("guguru")[0].words == ("ググる",)
    assert own.complete("Gugu")[0].text == "ググる"
    assert own.forget(*entry)
    assert own.convert("GuguRu") == before


@pytest.mark.parametrize(
    "entry",
    [
        ("", "a"),
        ("あ", ""),
        ("あ い", "a"),
        ("あ", "a\nb"),
        ("あ", "\udcff"),
        ("あ", "a" * 2000),
        ("あ", "a", "x"),
    ],
)
def test_bad_words_are_refused(own, entry):
    with pytest.raises(InputError):
        own.register(*entry)


@pytest.mark.parametrize("reading", ["あ" * 101, "あ\x1bい"])
def test_a_bad_reading_is_called_a_reading(own, reading):
    with pytest.raises(InputError, match=r"^the reading "):
        own.register(reading, "語")


def test_import_keeps_the_order_and_the_file(own, sekka, tmp_path):
    path = write(tmp_path / "d", "かk /掻/欠/[く/掻/]/\r\nかんじ /莞爾/幹事/新語/\r\n", "utf-16")
    before = path.read_bytes()
    assert own.import_user(path).word_count == 5
    assert texts(own.convert("Kanji"))[:4] == ["莞爾", "幹事", "新語", first(sekka, "Kanji")]
    assert texts(own.convert("KaKu"))[:3] == ["掻く", "欠く", "書く"]
    assert path.read_bytes() == before


def test_export_and_import_round_trip(own, tmp_path):
    for word in ("Fate/Zero", "[x]", "(+ 1 2)", "a;b", "'); DROP TABLE words; --"):
        own.register("ためし", word, annotation=word)
    own.register("ぐぐ*る", "ググる")
    before = own.user_words()
    own.export_user(tmp_path / "out")
    with pytest.raises(FileError, match="exists"):
        own.export_user(tmp_path / "out")
    with pytest.raises(FileError, match="itself"):
        own.export_user(own.home / "user.sqlite", overwrite=True)
    (own.home / "user.sqlite").unlink()
    assert own.user_words() == []
    own.import_user(tmp_path / "out")
    assert own.user_words() == before


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions")
def test_only_the_owner_can_read_it(own, tmp_path):
    own.register("あ", "亜")
    own.export_user(tmp_path / "out")
    assert {path.stat().st_mode & 0o777 for path in (own.home / "user.sqlite", tmp_path / "out")} == {0o600}


def test_acknowledged_writes_survive_a_kill(shell, own):
    for round_number, count in enumerate((1, 7, 40)):
        with shell.start("python", "-c", WRITER, f"r{round_number}-", 10**6) as writer:
            seen = [writer.stdout.readline() for _ in range(count)]
            writer.kill()
            seen += writer.stdout.readlines()
        assert {("ためし", f"r{round_number}-{int(number)}") for number in seen} <= set(listed(own))


def test_processes_that_write_at_once_lose_nothing(shell, own):
    writers = [shell.start("python", "-c", WRITER, name, 40) for name in "abcd"]
    assert [writer.communicate()[1] for writer in writers] == [b""] * 4
    assert len(listed(own)) == 160


def test_threads_share_one_sekka(own):
    def work(number):
        own.register("ためし", f"語{number}")
        return f"語{number}" in texts(own.convert("Tameshi", None)), own.search("fuinki")[0].key

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(work, range(80))) == {(True, "funiki")}


@pytest.mark.skipif(os.name != "posix", reason="POSIX limits")
def test_a_full_disk_loses_nothing(shell, own, tmp_path):
    import resource

    own.register("あ", "亜")
    path = write(tmp_path / "d", "".join(f"word{number} /語/\n" for number in range(5000)))
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))}
    assert "user dictionary" in shell.refusal("sekka", "user", "import", path, **full)
    assert listed(own) == [("あ", "亜")]


def execute(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"not a database" * 100),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        lambda path: path.write_bytes(path.read_bytes()[:8192]),
        lambda path: path.write_bytes(path.read_bytes()[:4096] + b"\xff" * 4096 + path.read_bytes()[8192:]),
        lambda path: execute(path, "PRAGMA application_id = 0"),
        lambda path: execute(path, "PRAGMA user_version = 4"),
    ],
)
def test_a_damaged_or_newer_file_is_reported_and_left(shell, home, damage):
    shell.output("sekka", "user", "add", "あ", "亜")
    damage(home / "user.sqlite")
    before = (home / "user.sqlite").read_bytes()
    assert "user.sqlite" in shell.refusal("sekka", "user", "add", "い", "伊")
    with pytest.raises(UserDataError):
        Sekka(home).convert("A")
    with Sekka(home, user=False) as sekka:
        assert first(sekka, "Nihongo") == "日本語"
    assert (home / "user.sqlite").read_bytes() == before


def test_a_file_of_format_1_opens(home):
    execute(home / "user.sqlite", Path(__file__).with_name("user-format-1.sql").read_text("utf-8"))
    with Sekka(home) as sekka:
        assert [first(sekka, typed) for typed in ("Kanji", "KaIta", "Henshuukyoro")] == [
            "幹事",
            "掻いた",
            "編集巨離",
        ]
        sekka.register("あ", "亜")
        assert len(listed(sekka)) == 4


def test_without_user_data_nothing_can_be_saved(sekka):
    with pytest.raises(UserDataError):
        sekka.register("あ", "亜")


def test_a_file_that_holds_overlong_okurigana_still_serves(own, home, tmp_path):
    own.import_user(write(tmp_path / "d", "".join(f"word{number} /語/\n" for number in range(3000))))
    own.register("ぐぐる", "ググる", "る")
    execute(home / "user.sqlite", f"UPDATE words SET endings = '{'る' * 70_000}' WHERE word = 'ググ'")
    execute(home / "user.sqlite", f"UPDATE words SET word = '{'語' * 70_000}' WHERE headword = 'word7'")
    execute(
        home / "user.sqlite",
        f"UPDATE words SET stem = '{'a' * 70_000}', headword = '{'あ' * 70_000}' WHERE stem = 'word8'",
    )
    with Sekka(home) as sekka:
        assert len(sekka.user_words()) == 3001
        assert first(sekka, "GuguRu") == sekka.search("guguru")[0].words[0] == "ググる"
