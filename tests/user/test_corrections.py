"""The last correction wins in its own phrase, and only competes in others."""

from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from sekka import Candidate, InputError, Sekka
from sekka.composer.input import InputParser
from sekka.converter.kana_offsets import find_letter_index
from sekka.text.tables import STANDARD
from sekka.user import database, rule_index
from tests.session.typist import Field
from tests.user.test_phrases import stored, with_segment
from tests.user.test_user_data import choose, execute, first, listed

PHRASES = [
    "Hiyouhazeinuki120mannenn",
    "Konkainokaihatunikakaruhiyouhazeinuki120mannennwoyoteisiteimasu.",
    "Michinoekideyasumu",
    "KaiginoShiryouwoOkuRimasu.",
    "Kensyuugonisiharaimasu",
    "Kinouhatomodatitoeigawominiitta",
    "Konokikainikikaiwokaikaeru",
    "Kisyanokisyagakisyadekisyasita",
    "Atarasiiseidonoseidowotakameru",
    "3kainokaigisitude,12jinihajimemasu",
    "Hasiwomottehasiwowatatta",
    "Karehakaitouwokaitekaetta",
    "[Kousei]nosiyouwokakuninsitekudasai",
    "Kyouhaamegahuttanodeienikaerimasita",
    "GitHubnikousinwohanneisuru",
    "Kanjiwo",
    "Kousyou",
    "KaIta",
    "Kaiginosiryuowookurimasu",
]


def is_learnable(text, offered_text):
    """False for a date and for romaji, which are documented as not learned."""
    new_characters = set(text) - set(offered_text)
    has_date = bool(set("年月/-:") & new_characters) and any(map(str.isdigit, new_characters))
    return not has_date and not any(c.isascii() or "Ａ" <= c <= "ｚ" for c in new_characters if c.isalpha())


def convert_by_keys(sekka, typed):
    field = Field(sekka.session())
    field.type(typed + "{j}")
    return field


def select_text(field, text):
    """Choose candidates, from the first segment on, until the preedit is `text`. Returns whether it is."""
    for _ in range(3 * len(text)):
        if field.output.preedit == text:
            return True
        prefix = "".join(field.segments[: field.output.focus])
        for _ in range(field.press("down").total):
            if text.startswith(prefix + field.segments[field.output.focus]):
                break
            field.press("down")
        else:
            return False
        field.press("right")
    return False


@pytest.mark.parametrize("seed", range(3))
def test_session_correction_is_first_next_time_and_reversible(own, seed):
    random, correction_count = Random(seed), 0
    for typed in random.sample(PHRASES, len(PHRASES)):
        field = convert_by_keys(own, typed)
        original, segment_count = field.output.preedit, len(field.segments)
        field.type("{right}" * random.randrange(segment_count))
        field.type(random.choice(["", "", "", "{shift+left}", "{shift+right}"]))
        field.type("{down}" * random.choice([1, 1, 2, 3, 5, 12]))
        committed = field.output.preedit
        is_whole_kana = len(field.segments) == 1 and not any("一" <= c <= "鿿" for c in committed)
        if is_whole_kana or not is_learnable(committed, original):
            continue
        assert field.press("return").message == ""
        field = convert_by_keys(own, typed)
        assert field.output.preedit == committed, (typed, original)
        correction_count += committed != original
        if select_text(field, original):
            field.press("return")
        else:  # it has other boundaries
            own.learn(next(one for one in own.convert(typed, None) if one.text == original))
        assert convert_by_keys(own, typed).output.preedit == original, (typed, committed)
    assert correction_count >= len(PHRASES) // 2


@pytest.mark.parametrize("has_segments", [True, False])
@pytest.mark.parametrize("seed", range(2))
def test_library_correction_is_first_next_time_and_reversible(own, seed, has_segments):
    random = Random(seed)
    for typed in random.sample(PHRASES, len(PHRASES)):
        original, *others = own.convert(typed, 12)
        segments = list(original.segments)
        index = random.randrange(len(segments))
        for other in own.convert(typed, 12, span=(segments[index].start, segments[index].end))[1:]:
            if len(segments) > 1 or not other.script:
                others.append(Candidate.of([*segments[:index], *other.segments, *segments[index + 1 :]]))
        others = [one for one in others if not one.script and is_learnable(one.text, original.text)]
        if not has_segments:  # a reading has no typo
            others = [] if original.guess else [one for one in others if one.reading == original.reading]
        for chosen in (random.choice(others), original) if others else ():
            if not has_segments:
                own.learn(Candidate(chosen.text, chosen.reading))
            elif chosen is original:
                own.learn(Candidate.of([replace(segment, changed=True) for segment in original.segments]))
            else:
                own.learn(chosen)
            assert first(own, typed) == chosen.text, (typed, original.text)


@pytest.mark.parametrize(
    ("typed", "span", "text"),
    [("Kaiginosiryouwookurimasu", (7, 15), "飼料を"), ("Michinoekideyasumu", (0, 7), "未知の")],
)
def test_candidate_of_a_span_is_learned_with_its_phrase(own, typed, span, text):
    choose(own, typed, text, span=span)
    assert text in first(own, typed)


def test_correction_with_other_boundaries_wins(own):
    typed, reading = "Michinoekideyasumu", "みちのえきでやすむ"
    for text in ("未知の駅で休む", "道の駅で休む", "未知の液で休む"):
        own.learn(Candidate(text, reading))
        assert first(own, typed) == text


def test_correction_applies_in_a_longer_phrase_and_through_a_typo(own):
    own.learn(with_segment(own, "Kinounokaiginosiryouwookurimasu", 2, "飼料を"))
    assert first(own, "Asitanokaiginoshiryouwookurimasita").endswith("会議の飼料を送りました")
    assert first(own, "Kinounokaiginosiryouwookurimsu") == "昨日の会議の飼料を送ります"


def test_correction_respects_okurigana_capitals(own):
    inflected = first(own, "KanJiwo")
    choose(own, "Kanjiwo", "幹事を")
    own.learn(with_segment(own, "KanJiwo", 0, inflected))
    assert [first(own, "Kanjiwo"), first(own, "KanJiwo")] == ["幹事を", inflected]


HOMOPHONES = [
    ("Kensyuu", "検収", "Kensyuunisankasimasu", "研修"),
    ("Siryou", "飼料", "Kaiginosiryouwookurimasu", "資料"),
    ("Kaigi", "懐疑", "Asitanokaiginisyussekisuru", "会議"),
    ("Kikai", "奇怪", "Kikaigaarebaikitai", "機会"),
    ("Kousyou", "考証", "Kakakunokousyouwosuru", "交渉"),
    ("Kanji", "監事", "Muzukasiikanjiwoyomu", "漢字"),
    ("Seikou", "精巧", "Jikkenniseikousita", "成功"),
    ("Kouen", "後援", "Kouendeasobimasita", "公園"),
    ("Sensei", "専制", "Senseinisitumonsuru", "先生"),
    ("Densya", "田舎", "Densyaninotteiku", "電車"),
    ("Kagaku", "歌学", "Kagakunosinpohahayai", "科学"),
    ("Tenki", "転記", "Asitanotenkihaharedesu", "天気"),
    ("Jikan", "次官", "Jikangaarimasen", "時間"),
    ("Kaisya", "膾炙", "Kaisyaniikimasu", "会社"),
    ("Koukai", "航海", "Jouhouwokoukaisuru", "公開"),
    ("Isi", "遺志", "Isinosinsatuwoukeru", "医師"),
    ("Hasi", "箸", "Ookinahasiwowataru", "橋"),
    ("Ame", "飴", "Amegahutteimasu", "雨"),
    ("KaKu", "掻く", "Tegamiwokakimasita", "書"),
    ("KiKu", "効く", "Hanasiwokiitekudasai", "聞"),
    ("Kakunin", "各人", "Naiyouwokakuninsimasu", "確認"),
    ("Syoukai", "哨戒", "Tomodatiwosyoukaisuru", "紹介"),
    ("Kitai", "気体", "Kekkanikitaisiteimasu", "期待"),
    ("Kanou", "化膿", "Henkouhakanoudesu", "可能"),
]


def test_one_choice_does_not_overrule_other_phrases(own):
    checked_count, regressions = 0, []
    for typed, text, phrase, expected in HOMOPHONES:
        chosen = [candidate for candidate in own.convert(typed, None) if candidate.text == text]
        if chosen and expected in (original := first(own, phrase)):
            lesson = own.learn_undoably(chosen[0])
            assert first(own, typed) == text
            checked_count += 1
            regressions += [converted] if (converted := first(own, phrase)) != original else []
            own.unlearn(lesson)
    assert (regressions, checked_count >= 18) == ([], True)


def test_repeated_choices_gain_more(own):
    def get_rank():
        return next(
            i for i, one in enumerate(own.convert("Kensyuugaowarimasita", None)) if "検収" in one.text
        )

    choose(own, "Kensyuu", "検収")
    assert 0 < get_rank() < 9
    for _ in range(11):
        choose(own, "Kensyuu", "検収")
    assert get_rank() == 0


SENTENCE = "Kinounokaiginosiryouwookurimasu"


@pytest.mark.parametrize("method", ["forget", "hide", "unlearn"])
def test_correction_is_removed(own, home, method):
    original = first(own, SENTENCE)
    lesson = own.learn_undoably(with_segment(own, SENTENCE, 2, "飼料を"))
    assert "飼料" in first(own, SENTENCE)
    getattr(own, method)(*([lesson] if method == "unlearn" else ["しりょう", "飼料"]))
    assert first(own, SENTENCE) == original
    assert ("飼料".encode() in stored(home)) == (method == "hide")


def test_unlearn_restores_the_earlier_correction_unless_its_word_was_forgotten(own, home):
    own.learn(with_segment(own, SENTENCE, 2, "飼料を"))
    own.unlearn(own.learn_undoably(with_segment(own, SENTENCE, 2, "史料を")))
    assert "飼料" in first(own, SENTENCE)
    lesson = own.learn_undoably(with_segment(own, SENTENCE, 2, "史料を"))
    own.forget("しりょう", "飼料")
    own.unlearn(lesson)
    assert "飼料".encode() not in stored(home)


def test_context_is_stored_only_as_a_hash(own, home):
    field = Field(own.session(), "極秘")
    field.type(SENTENCE + "{j}{right}{right}{down}{return}")
    assert len(listed(own)) == 1
    fragments = ["極秘", "昨日", "会議", "かいぎ", "おく", "送", "kaigi"]
    assert [text for text in fragments if text.encode() in stored(home)] == []


def test_private_session_uses_corrections_and_stores_none(own, home):
    own.learn(with_segment(own, SENTENCE, 2, "飼料を"))
    content = stored(home)
    field = Field(own.session(private=True))
    assert "飼料" in field.type(SENTENCE + "{j}")
    assert "飼料" not in field.type("{right}{right}{down}{return}")
    assert stored(home) == content


def test_completion_is_no_correction_of_its_prefix(own):
    original = first(own, "Tokugawa")
    assert Field(own.session()).type("Tokugawa{alt+j}{tab}{return}") != original
    assert first(own, "Tokugawa") == original


def test_oldest_corrections_are_deleted(own, monkeypatch):
    monkeypatch.setattr(database, "MAX_RULE_COUNT", 2)
    phrases = [prefix + "nosiryouwookurimasu" for prefix in ("Kaigi", "Kinou", "Kensa")]
    for typed in phrases:
        own.learn(with_segment(own, typed, 1, "死霊を"))
    rules = own._engine.get_converter().user.rules
    readings = [own.convert(typed)[0].reading for typed in phrases]
    assert [any(rules.find_corrections(reading)) for reading in readings] == [False, True, True]


def test_invalid_part_of_speech_id_is_rejected(own):
    (segment,) = own.convert("Kanji")[1].segments
    segment = replace(segment, words=(segment.words[0]._replace(left=10**6),))
    with pytest.raises(InputError, match="part-of-speech ids"):
        own.learn(Candidate.of([segment]))


def test_letter_index_equals_that_of_a_linear_search():
    random, parser = Random(1), InputParser(STANDARD)
    syllables = ["ka", "shi", "tta", "nn", "n", "kyo", "a", "ltsu", "N", "12", ",", "ssya", "x", "ni"]
    for _ in range(200):
        composed = parser.parse("ka" + "".join(random.choices(syllables, k=random.randint(1, 12))))
        length = len(composed.letters)
        for kana_index in range(1, len(composed.kana)):
            suffix = composed.kana[kana_index:]
            expected = next((i for i in range(1, length) if composed.to_kana(i, length) == suffix), None)
            assert find_letter_index(composed, kana_index) == expected, composed.raw


def test_file_of_format_3_opens(home, monkeypatch):
    execute(home / "user.sqlite", Path(__file__).with_name("user-format-3.sql").read_text("utf-8"))
    monkeypatch.setattr(rule_index, "get_min_creation_time", lambda: 0)  # the fixture's correction ages
    with Sekka(home) as sekka:
        rules = sekka._engine.get_converter().user.rules
        matches = rules.find_corrections("かいぎのしりょうをおくります")
        assert [match.correction.text for match in matches] == ["飼料"]
        assert first(sekka, "Kaiginosiryouwookurimasu") == "会議の飼料を送ります"
        assert first(sekka, "Sonnakotohanai").startswith("そんな事は")
        assert [word for _, word in listed(sekka)] == ["莞爾", "事", "飼料", "雪華"]


def test_file_of_format_2_takes_corrections(home):
    execute(home / "user.sqlite", Path(__file__).with_name("user-format-2.sql").read_text("utf-8"))
    with Sekka(home) as sekka:
        sekka.learn(with_segment(sekka, SENTENCE, 2, "飼料を"))
        assert "飼料" in first(sekka, SENTENCE)
        assert first(sekka, "Sekka") == "雪華"
