"""The user's words, choices and hidden words inside phrases."""

import time
from dataclasses import replace
from random import Random

import pytest

from sekka import Candidate, Sekka
from sekka.text.kana import to_katakana
from tests.support import texts, write
from tests.user.test_user_data import choose, first, listed, offered

SENTENCE = "KaiginoShiryouwoOkuRimasu."


def with_segment(sekka, typed, index, text, **options):
    """The first candidate, with another text for one of its segments, as a frontend would make it."""
    segments = list(sekka.convert(typed, **options)[0].segments)
    span = segments[index].start, segments[index].end
    segments[index : index + 1] = offered(sekka, typed, text, span=span, **options).segments
    return Candidate.of(segments)


def stored(home):
    return b"".join(path.read_bytes() for path in home.glob("user*/*")) + (home / "user.sqlite").read_bytes()


@pytest.mark.parametrize(
    "as_sent", [lambda chosen: chosen, lambda chosen: Candidate(chosen.text, chosen.reading)]
)
def test_only_the_changed_segment_is_learned(own, home, as_sent):
    own.learn(as_sent(with_segment(own, SENTENCE, 1, "試料を", before="先日の")))
    assert listed(own) == [("しりょう", "試料")]
    assert first(own, SENTENCE) == "会議の試料を送ります。"
    assert "新しい試料が必要です" in texts(own.convert("AtaraShiiShiryougaHitsuyoudesu"))[:5]
    assert [text for text in ("先日", "会議", "かいぎ", "送") if text.encode() in stored(home)] == []


def test_the_text_before_the_cursor_is_never_stored(own, home):
    choose(own, "Shiryouwo", "試料を", before="極秘")
    assert [text for text in "極秘" if text.encode() in stored(home)] == []


def test_homophones_are_told_apart_by_their_neighbours(own):
    own.learn(with_segment(own, "KinounoShiryouwo", 1, "飼料を"))
    own.learn(with_segment(own, "KaiginoShiryouwo", 1, "史料を"))
    assert [first(own, "KinounoShiryouwo"), first(own, "KaiginoShiryouwo")] == [
        "昨日の飼料を",
        "会議の史料を",
    ]
    assert [first(own, "Shiryou"), first(own, "Shiryou", before="昨日の")] == ["史料", "飼料"]


def test_a_spelling_can_be_changed_and_changed_back(own):
    for text in ("読む事が好きだ", "読むことが好きだ"):
        own.learn(Candidate(text, "よむことがすきだ"))
        assert first(own, "Yomukotogasukida") == text
    assert listed(own) == [("こと", "こと"), ("こと", "事")]


def test_a_short_word_is_first_alone_but_stays_out_of_other_phrases(own):
    others = ["KoregaIidesuka", "NanikaTaBemasuka", "HonkaZasshiwoKaU"]
    before = [first(own, typed) for typed in others]
    choose(own, "Ka", "蚊")
    choose(own, "Hashi", "箸")
    assert [first(own, typed) for typed in ("Ka", "Hashiwo", "Hashira")] == ["蚊", "箸を", "柱"]
    assert [first(own, typed) for typed in others] == before


@pytest.mark.parametrize(
    ("typed", "text", "entry"),
    [
        ("Kaihatsusha", "開発車", ("かいはつしゃ", "開発車")),
        ("Kaihatsushaga", "開発車が", ("かいはつしゃ", "開発車")),
        ("Kanrisha", "管理社", ("かんりしゃ", "管理社")),
    ],
)
def test_a_compound_chosen_over_a_dictionarys_word_is_first_next_time(own, typed, text, entry):
    choose(own, typed, text)
    assert (first(own, typed), listed(own)) == (text, [entry])
    assert own.forget_segment(own.convert(typed)[0].segments[0])
    assert listed(own) == []


@pytest.mark.parametrize(
    ("typed", "chosen", "phrase", "expected"),
    [
        ("Koukaishita", ["後悔した", "航海した"], "Koukaishite", "航海して"),
        ("Ishiga", ["石が", "意志が", "意思が"], "Ishiga", "意思が"),
        ("Kikaiwo", ["機械を"], "Kikaiga", "機械が"),
        ("Hashiwo", ["箸を"], "Hashide", "箸で"),
    ],
)
def test_the_latest_choice_of_a_reading_leads(own, typed, chosen, phrase, expected):
    for text in chosen:
        own.learn(with_segment(own, typed, 0, text))
    assert first(own, phrase) == expected


def test_hiragana_displaces_a_word_that_was_chosen_once(own):
    choose(own, "Kanji", "幹事")
    choose(own, "Kanji", "かんじ")
    assert texts(own.convert("Kanji"))[0] == "かんじ"


def test_accepting_a_phrase_stores_nothing(own, home):
    assert not own.learn_undoably(own.convert(SENTENCE)[0])
    assert not (home / "user.sqlite").exists()


def test_an_accepted_word_does_not_overrule_the_context(own):
    assert first(own, "Kikai", before="絶好の") == "機会"
    own.learn(own.convert("Kikai", before="工作")[0])
    assert listed(own) == [("きかい", "機械")]
    assert first(own, "Kikai", before="絶好の") == "機会"


def test_hiragana_chosen_once_does_not_displace_a_habit(own):
    for _ in range(20):
        choose(own, "Kanji", "幹事")
    choose(own, "Kanji", "かんじ")
    assert texts(own.convert("Kanji"))[0] == "幹事"
    choose(own, "Kanji", "かんじ")
    assert texts(own.convert("Kanji"))[:2] == ["かんじ", "幹事"]


@pytest.mark.parametrize(
    "reading", ["かいぎのしりょうをおくります", "きょうはいいてんきですね", "あいうえお" * 30]
)
def test_a_sentence_taken_whole_is_not_stored(own, reading):
    for text in (to_katakana(reading), reading):
        own.learn(offered(own, reading, text, kana_first=False))
    own.learn(Candidate("全く別の文です", reading))
    assert [headword for headword, _ in listed(own) if len(headword) > 8] == []


def test_a_date_is_not_learned(own):
    own.learn(next(candidate for candidate in own.convert("Kyou", None) if "年" in candidate.text))
    assert listed(own) == []


def test_a_counter_in_a_phrase_is_learned_with_its_number(own):
    choose(own, "3kaide", "3階で")
    assert [first(own, "5kai"), first(own, "5kaide")] == ["5階", "5階で"]
    assert first(own, "Kai") != "階"


def test_a_lesson_is_taken_back(own):
    before = own.convert(SENTENCE)
    own.unlearn(own.learn_undoably(with_segment(own, SENTENCE, 1, "試料を")))
    assert (own.convert(SENTENCE), listed(own)) == (before, [])


def test_a_choice_fades_in_phrases(own, monkeypatch):
    with monkeypatch.context() as patch:
        year_ago = time.time() - 365 * 86_400
        patch.setattr(time, "time", lambda: year_ago)
        own.learn(with_segment(own, SENTENCE, 1, "試料を"))
        for number in range(40):  # so that it is in a saved tier
            own.register("ためし", f"語{number}")
        assert first(own, SENTENCE) == "会議の試料を送ります。"
    with Sekka(own.home) as later:
        assert first(later, SENTENCE) == "会議の資料を送ります。"


@pytest.mark.parametrize("others", [0, 9000])
def test_registered_words_take_part_in_phrases(own, tmp_path, others):
    own.register("せっかどう", "雪華堂")
    own.register("ぴよる", "ピヨる", "る")
    own.register("もふい", "モフい", "い")
    own.import_user(write(tmp_path / "l", "ばびる\tバビる\t動詞一段\nとどろき\t轟木\t姓\n"))
    if others:
        own.import_user(write(tmp_path / "d", "".join(f"word{number} /語/\n" for number in range(others))))
    for typed, text in (
        ("AshitaSekkadouniIKimasu", "明日雪華堂に行きます"),
        ("AshitaSekkadpuniIKimasu", "明日雪華堂に行きます"),
        ("KarehaPiyoRanakatta", "彼はピヨらなかった"),
        ("NekogaMofuKatta", "猫がモフかった"),
        ("KarehaBabiNai", "彼はバビない"),
        ("TodorokisanniAU", "轟木さんに会う"),
    ):
        assert first(own, typed) == text


@pytest.mark.parametrize(
    ("entry", "typed", "text"),
    [
        (("しりょう", "資料"), f"Shiryou Shiryouwo Sjiryou {SENTENCE}", "資料"),
        (("かんじへんかん", "漢字変換"), "Kanjihenkan KanjihenkanwoTsukaU", "漢字変換"),
        (("かく", "書く", "く"), "KaKu KaIta KaKanakereba TegamiwoKaKimasu", "書"),
        (("みる", "見る", "る"), "MiRu MiTa EigawoMiTakatta EigawoMiMasenka", "見"),
        (("おねがい", "お願い"), "Onegai KakuninwoOnegaishimasu", "お願い"),
        (("computer", "コンピューター"), "Computer", "コンピューター"),
        (("12かい", "12回"), "12kai 12kaimo", "12回"),
    ],
)
def test_a_hidden_word_is_never_offered(own, entry, typed, text):
    def offers(one):
        return any(text in candidate.text for candidate in own.convert(one, 5, False))

    inputs = [one for one in typed.split() if one != "Sjiryou"]
    assert all(map(offers, inputs))
    own.hide(*entry)
    assert [one for one in inputs if offers(one)] == []
    assert all(entry[1] not in texts(own.convert(one, None)) for one in typed.split())
    assert entry[1] not in texts(own.complete(inputs[0][:-2], 50))
    assert own.unhide(*entry)
    assert all(map(offers, inputs))


def test_hiding_a_verb_leaves_other_words_of_its_stem(own):
    own.hide("くだる", "下る", "る")
    own.hide("みる", "見る", "る")
    own.hide("かく", "書く", "く")
    assert first(own, "KaKikomu") == "書き込む"
    assert "下さい" in texts(own.convert("KudaSai"))
    assert [first(own, "MiSeru"), first(own, "Mitame"), first(own, "Mihon")] == ["見せる", "見た目", "見本"]


def test_a_segment_is_forgotten_and_hidden_by_its_main_word(own):
    choose(own, "KaKu", "掻く")
    choose(own, "KaIta", "掻いた")
    assert own.forget_segment(offered(own, "KaIteiru", "掻いている").segments[0])
    assert listed(own) == []
    assert own.hide_segment(own.convert("oCha")[0].segments[0])
    assert first(own, "oCha") != "お茶"


def test_previews_follow_the_choices(own):
    random = Random(1)
    for typed in ("Shiryouwo", "KaItemo", "Kanjino", SENTENCE):
        own.learn(random.choice(own.convert(typed)[1:3]))
        for size in range(1, len(typed) + 1):
            assert own.preview(typed[:size]) == own.convert(typed[:size], 1)[0]


def test_a_forgotten_word_leaves_every_file(own, home, tmp_path):
    own.import_user(write(tmp_path / "d", "ひみつ /秘蜜/\n" + "".join(f"w{n} /語/\n" for n in range(300))))
    assert first(own, "Himitsu") == own.search("himitu")[0].words[0] == "秘蜜"
    traces = ["秘蜜".encode(), "秘蜜".encode("utf-16-le"), b"himitu"]
    assert all(trace in stored(home) for trace in traces)
    own.forget("ひみつ", "秘蜜")
    assert not any(trace in stored(home) for trace in traces)
    assert first(own, "Himitsu") == "秘密"


def test_a_candidate_whose_text_was_edited_teaches_that_text(own):
    own.learn(replace(Candidate("幹事", "かんじ"), segments=own.convert("Kanji")[1].segments[:1] * 2))
    assert listed(own) == [("かんじ", "幹事")]


def test_a_large_import_is_indexed_by_the_command(shell, home, tmp_path):
    path = write(tmp_path / "d", "".join(f"word{number} /語/\n" for number in range(6000)))
    shell.output("sekka", "user", "import", path)
    built = {path: path.stat().st_ino for path in (home / "user.cache").iterdir()}
    assert "語" in shell.words("word5999")
    assert {path: path.stat().st_ino for path in (home / "user.cache").iterdir()} == built != {}


TYPIST = """
import itertools, sys
from sekka import Sekka
session = Sekka().session()
for syllables in itertools.product("ba bi bu be bo pa pi pu pe po".split(), repeat=3):
    for key in (*sys.argv[1], *"".join(syllables), "ctrl+j", sys.argv[2]):
        session.press(key)
    print(session.press("return").commit, flush=True)
"""


def test_what_sessions_committed_survives_their_kills(shell, own):
    typists = [shell.start("python", "-X", "utf8", "-c", TYPIST, lead, "f7") for lead in ("Zo", "Ge", "Nu")]
    committed = []
    for typist, count in zip(typists, (3, 12, 30), strict=True):
        with typist:
            committed += [typist.stdout.readline() for _ in range(count)]
            typist.kill()
            committed += typist.stdout.readlines()
    words = {line.decode().strip() for line in committed}
    assert len(words) >= 45
    assert words <= {word for _, word in listed(own)}
    assert all(word in texts(own.complete(word[:-1], None)) for word in words)


def test_any_candidate_can_be_learned_and_then_forgotten(own):
    random = Random(2)
    pieces = [
        "Ka",
        "Ku",
        "Kanji",
        "wo",
        "no",
        "Mi",
        "Ta",
        "o",
        "Cha",
        "3",
        "12",
        "kai",
        ".",
        "[",
        "]",
        "API",
        ";",
        "*",
        "#",
        ">",
        "~",
        "'",
        "Depuroi",
        "n",
        "x",
        "漢",
        "😀",
        ",",
        "Computer",
    ]
    for _ in range(150):
        typed = "".join(random.choices([*pieces, " "], k=random.randint(1, 4)))
        for chosen in random.sample(found := own.convert(typed, 6), min(1, len(found))):
            sent = random.choice([chosen, Candidate(chosen.text, chosen.reading or "あ")])
            lesson = own.learn_undoably(sent)
            assert own.convert(typed), typed
            assert all(own.forget(row.headword, row.word) for _, row in lesson.rows), typed
            assert listed(own) == []
