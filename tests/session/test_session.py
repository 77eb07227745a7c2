"""Rows of keys, and the text that they give."""

import pytest

from sekka import InputError, Sekka, UserDataError
from tests.session.typist import Field
from tests.support import texts

PHRASE = "KaiginoShiryouwoOkuRimasu."
ROWS = [
    ("hello world", "hello ‹world›"),
    ("hello{return}", "hello\n"),
    ("hello{left}", "hello"),
    ("hello{k}", "hello"),
    ("café", "café"),
    ("Kanji{shift}", "‹Kanji›"),
    ("Kanji{j}", "‹漢字›"),
    ("Kanji{henkan}", "‹漢字›"),
    ("Kanji{j}wo", "漢字‹wo›"),
    ("Kanji{j}3", "漢字‹3›"),
    ("Kanji{j}{return}", "漢字"),
    ("Kanji{j}{return}{return}", "漢字\n"),
    ("Kanji{j} ", "漢字 "),
    ("Kanji{j}{j}{p}", "‹漢字›"),
    ("Kanji{j}{j}{escape}", "‹Kanji›"),
    ("Kanji{ctrl+g}", ""),
    ("Kanji{j}{ctrl+g}", "‹Kanji›"),
    ("Kanji{j}{escape}{escape}", "Kanji"),
    ("ihello{escape}:wq{return}", "ihello:wq\n"),
    ("tanaka{tab}hunter2", "tanaka\t‹hunter2›"),
    ("alice@example.org{tab}ls /usr/sh{tab}", "alice@example.org\tls /usr/sh\t"),
    ("Kanjj{backspace}i{j}", "‹漢字›"),
    ("Kanji{j}{backspace}", "‹Kanj›"),
    ("a b{backspace}{backspace}", "a"),
    ("Kanji{j}{k}", "‹カンジ›"),
    ("Kanji{j}{k}{u}", "‹かんじ›"),
    ("kanji{f7}", "‹カンジ›"),
    ("kaiginosiryou{j}", "‹かいぎのしりょう›"),
    ("kaiginosiryou{j}{j}", "‹会議の資料›"),
    ("kaigiwohajimeru{j}{j}{right}{k}", "‹会議をハジメル›"),
    (PHRASE + "{j}", "‹会議の資料を送ります。›"),
    (PHRASE + "{j}{k}", "‹カイギノシリョウヲオクリマス。›"),
    (PHRASE + "{j}{right}{k}", "‹会議のシリョウヲ送ります。›"),
    (PHRASE + "{j}{right}{k}{left}{u}{return}", "かいぎのシリョウヲ送ります。"),
    (PHRASE + "{j}{right}{shift+left}{escape}", f"‹{PHRASE}›"),
    ("Tokugawaie{alt+j}", "‹徳川家康›"),
    ("Tokugawaie{j}{tab}", "‹徳川家康›"),
    ("KaiginoTokugawaie{alt+j}{return}", "会議の徳川家康"),
    ("Xqzzq{alt+j}", "Xqzzq"),
    ("{tab}{j}", "\t"),
    ("(){j}", "()"),
    ("<p>Kanji{j}", "‹<p>漢字›"),
    ("<p>Kanji{j}{escape}", "‹<p>Kanji›"),
    ("[[Kanji]]{j}{k}", "‹[[カンジ]]›"),
    ("thumbs_up{j}{return}", "thumbs_up"),
    ("Domain_name{j}", "‹Domain_name›"),
    ("Konouser_idwokesu{j}", "‹このuser_idを消す›"),
    ("Konosrc/main.rswoyomu{j}", "‹このsrc/main.rsを読む›"),
    ("KonoC++nohon{j}", "‹このC++の本›"),
    ("C#dekaku{j}", "‹C#で書く›"),
    ("method/wo{j}", "‹methodを›"),
    ("Kanji{j}/Henkan{j}", "漢字‹/変換›"),
    ("1/2{j}", "‹1/2›"),
    ("/usr/Henkan{j}", "‹/usr/変換›"),
    ("Kaigi(getuyou)ha{j}", "‹会議(月曜)は›"),
    ("10:30kara{j}", "‹10:30から›"),
    ("Kanji{j}{k}{return}{ctrl+backspace}", "‹漢字›"),
    ("Kanji{j}{return}{ctrl+backspace}{escape}", "‹Kanji›"),
    ("Kanji{j}wo{ctrl+alt+j}{escape}", "‹Kanjiwo›"),
    ("Kanji{j}word{ctrl+backspace}", "漢字word"),
    ("Kanji{j} {ctrl+backspace}", "漢字 "),
    ("Kanji{j}{return}{left}{ctrl+backspace}", "漢字"),
]


@pytest.fixture
def field(own):
    return Field(own.session())


def configured(own, settings):
    (own.home / "settings.toml").write_text(settings)
    return Field(own.session())


@pytest.mark.parametrize(("keys", "expected"), ROWS)
def test_keys_and_their_text(sekka, keys, expected):
    assert Field(sekka.session()).type(keys) == expected


@pytest.mark.parametrize(
    ("settings", "keys", "expected"),
    [
        ('sticky_shift = ";"', ";ka;ku", "‹KaKu›"),
        ('sticky_shift = ";"', "a;;b; ;1", "a;b; ‹;1›"),
        ('sticky_shift = ";"', ";{backspace}k", "‹k›"),
        ("space_converts = true", "Kanji ", "‹漢字›"),
        ("space_converts = true", "Kanji  {shift+space}{return} ", "漢字 "),
        ("kana_first = false", "kaiginosiryou{j}", "‹会議の資料›"),
        ('punctuation = "，．"', "hai,soudesu.{j}", "‹はい，そうです．›"),
        ('romaji = "azik"', "Ga;kp{j}", "‹学校›"),
        ('[keys]\nconvert = "ctrl+o"', "Kanji{ctrl+o}a{j}", "漢字a"),
        ('[keys]\nkatakana = "@"', "Kanji{j}@ @", "カンジ ‹@›"),
        ("[keys]\nnext_completion = []", "Kanji{j}{tab}", "漢字\t"),
        ('[keys]\ncomplete = ["tab"]', "Tokugawaie{tab}", "‹徳川家康›"),
        ('[keys]\ncancel = ["escape"]', "Kanji{escape}", ""),
        ('[keys]\nreconvert = ["ctrl+backspace"]', "Kanji{j}wo{ctrl+backspace}", "‹漢字を›"),
        ('[keys]\ntoggle_direct = "eisu"', "a{eisu}b{eisu}c", "ab‹c›"),
    ],
)
def test_settings(own, settings, keys, expected):
    assert configured(own, settings).type(keys) == expected


def test_bad_settings_are_reported_once_and_the_last_good_ones_stay(own):
    field = configured(own, "space_converts = true")
    (own.home / "settings.toml").write_text("space_converts = 3")
    assert "space_converts" in field.press("K").message
    assert (field.type("anji "), field.output.message) == ("‹漢字›", "")


def test_the_preview_is_what_converting_gives(sekka):
    typed = "<p>KaiginoSjiryouwo(Asita)OkuRimasu."
    for end in range(1, len(typed) + 1):
        field = Field(sekka.session(), "先日の")
        field.type(typed[:end])
        previewed, converted = field.output, field.press("ctrl+j")
        assert (previewed.preview, previewed.guess) == (converted.commit + converted.preedit, converted.guess)


def test_a_guess_shows_in_the_preview_the_segment_and_the_list(field):
    field.type("KaiginoSjiryouwoOkuRimasu.")
    assert field.output.guess
    field.type("{j}{right}")
    assert [segment.text for segment in field.output.segments if segment.guess] == ["資料を"]
    assert field.output.candidates[0] == field.output.segments[field.output.focus]


def test_context_comes_from_the_frontend_or_the_last_commit(sekka):
    assert Field(sekka.session(), "精密").type("Kikai{j}") == "精密‹機械›"
    assert Field(sekka.session(), "\tまたの").type("Kikai{j}") == "\tまたの‹機会›"
    assert Field(sekka.session()).type("Seimitu{j}Kikai{j}") == "精密‹機械›"
    assert Field(sekka.session()).type("OK matano{j}Kikai{j}").endswith(" またの‹機会›")


def test_resizing_goes_by_syllables_and_keeps_later_choices(sekka):
    field = Field(sekka.session())
    field.type(PHRASE + "{j}{right}{right}{k}{left}")
    last, seen = field.segments[2:], []
    for _ in range(5):
        field.type("{shift+left}{u}")
        seen.append(field.segments[1])
        assert field.segments[-len(last) :] == last
    assert seen == ["しりょう", "しりょ", "し", "し", "し"]
    assert field.type("{shift+right}" * 20 + "{u}") == "‹会議のしりょうをおくります。›"


def test_paging_reaches_every_candidate_and_digits_pick(sekka):
    field = Field(sekka.session())
    field.type("Kou{j}")
    assert not field.output.listed
    field.type("{j}")
    seen = []
    while field.output.page_start == len(seen):
        seen += field.candidates
        field.press("pagedown")
    assert seen == texts(sekka.convert("Kou", None))
    assert field.type("{pagedown}{pagedown}{pageup}3") == f"‹{seen[11]}›"
    assert field.type("3") == f"{seen[11]}‹3›"


def test_a_click_picks_and_goes_on_to_the_next_segment(field):
    field.type(PHRASE + "{j}{j}")
    third = field.candidates[2]
    assert not field.session.pick(9).consumed
    output = field.session.pick(2)
    assert (output.segments[0].text, output.focus, output.listed) == (third, 1, False)


def choose(field, typed, wanted):
    field.type(typed + "{j}")
    for _ in range(50):
        if field.segments[field.output.focus] == wanted:
            return
        field.press("ctrl+j")
    raise AssertionError(wanted)


def test_a_choice_is_learned_and_can_be_taken_back(own, field):
    before = texts(own.convert("Kanji"))
    choose(field, "Kanji", "幹事")
    assert own.user_words() == []
    assert (field.type("{return}"), own.convert("Kanji")[0].text) == ("幹事", "幹事")
    assert field.type("{ctrl+backspace}") == "‹漢字›"
    assert (texts(own.convert("Kanji")), own.user_words()) == (before, [])


def test_a_changed_segment_is_learned(own, field):
    field.type(PHRASE + "{j}{right}")
    while field.segments[1] != "飼料を":
        assert field.press("ctrl+j").selected
    assert field.type("{return}" + PHRASE + "{j}") == "会議の飼料を送ります。‹会議の飼料を送ります。›"


def test_a_commit_is_not_taken_back_from_under_other_text(field):
    field.type("Kanji{j}{return}")
    field.session.set_context("別の文")
    assert (field.press("ctrl+backspace").consumed, field.text) == (False, "漢字")


def test_registering_a_word(own, field):
    assert (field.type("Hogera{j}{r}"), field.output.prompt) == ("", "Word for ほげら: ")
    assert field.type("Yuki{j}Hana{j}") == "‹雪花›"
    assert (field.segments, field.output.focus) == (["雪", "花"], 1)
    assert field.type(" 12{backspace}{backspace}{backspace}!{return}") == "‹雪花!›"
    assert (field.output.prompt, field.output.message) == ("", "registered 雪花!")
    assert own.convert("Hogera")[0].text == "雪花!"


@pytest.mark.parametrize("word", ["hoge{f7}", "hoge{f7}ru{j}"])
def test_registering_keeps_okurigana_and_punctuation(field, word):
    assert field.type("HogeRu.{j}{r}" + word + "{return}{return}") == "‹ホゲる。›"
    assert field.type(" HogeRanai{j}") == "ホゲる。 ‹ホゲらない›"


@pytest.mark.parametrize(
    "keys", ["{return}", "{escape}", "{ctrl+g}", "abc{escape}", "abc{j}{escape}{escape}"]
)
def test_registering_can_be_given_up(own, field, keys):
    shown = field.type("Hogera{j}")
    assert (field.type("{r}" + keys), field.output.prompt, own.user_words()) == (shown, "", [])


def test_forgetting_and_hiding(own, field):
    own.register("かんじ", "寒時")
    assert field.type("Kanji{j}") == "‹寒時›"
    assert (field.type("{ctrl+delete}"), field.output.message) == ("‹漢字›", "forgot 寒時")
    assert (field.type("{ctrl+delete}"), field.output.message) == ("‹漢字›", "漢字 is not a word of yours")
    field.type("{shift+delete}")
    assert "漢字" not in field.candidates + texts(own.convert("Kanji", None))
    assert own.unhide("かんじ", "漢字")


def test_a_name_that_a_dictionary_has_is_the_next_candidate(own, field):
    own.register("thumbs_up", "👍")
    assert [field.type("thumbs_up{j}"), field.type("{j}")] == ["‹thumbs_up›", "‹👍›"]


def test_a_completion_and_a_segment_can_be_registered_and_learned(own, field):
    assert field.type("Tokugawa{alt+j}{tab}{return}") == own.user_words()[0].word
    field.type("KaiginoHogera{j}{right}" + "{shift+right}" * 3 + "{r}Yuki{j}{return}{return}")
    assert (field.output.preedit, field.output.message) == ("会議の雪", "registered 雪")


def test_losing_the_focus_commits_what_is_shown(field):
    for keys, committed in [("Kanji", "Kanji"), ("Kanji{j}", "漢字"), ("Kanji{j}{r}ab", "漢字ab")]:
        field.type(keys)
        output = field.session.flush()
        assert (output.commit, output.preedit, output.prompt) == (committed, "", "")


def test_a_private_session_learns_and_keeps_nothing(own):
    field = Field(own.session(private=True), "秘密")
    assert field.type("Kanji{j}{k}{r}{shift+delete}{return}{ctrl+backspace}") == "秘密カンジ"
    assert (own.user_words(), own.convert("Kanji")[0].text) == ([], "漢字")
    assert not any(text in repr(vars(field.session)) for text in ("Kanji", "カンジ", "秘密"))


@pytest.mark.parametrize("at_first", [False, True])
def test_a_preedit_is_private_if_any_of_it_was(own, at_first):
    field = Field(own.session(private=at_first))
    field.type("Kan")
    field.session.private = not at_first
    assert (field.type("ji{j}{k}{return}"), own.user_words()) == ("カンジ", [])


def test_sessions_are_independent(sekka):
    first, second = Field(sekka.session()), Field(sekka.session())
    for left, right in zip("Kanjiwo", "Henkann", strict=True):
        first.press(left)
        second.press(right)
    assert (first.output.preview, second.type("{j}"), first.type("{j}")) == ("漢字を", "‹変換›", "‹漢字を›")


def test_a_failed_save_still_commits(own, field, monkeypatch):
    def fail(candidate, **options):
        raise UserDataError("the disk is full")

    monkeypatch.setattr(own._engine, "learn", fail)
    assert (field.type("Kanji{j}{return}"), field.output.message) == ("漢字", "the disk is full")


def test_a_closed_engine_loses_no_text(home):
    with Sekka(home) as closing:
        field = Field(closing.session())
    assert (field.type("Kanji{j}"), "closed" in field.output.message) == ("‹Kanji›", True)
    assert field.type(" ") == "Kanji "


def test_a_preedit_past_the_limit_is_committed(sekka):
    field = Field(sekka.session())
    field.session.adopt("ka" * 499)
    assert field.type("kaki") == "ka" * 500 + "‹ki›"


def test_adopting_text_from_a_document(sekka):
    session = sekka.session()
    output = session.adopt("some text, 精密Kikai")
    assert (output.delete, output.preedit, output.preview) == (5, "Kikai", "機械")
    assert (session.adopt("a ").preedit, session.perform("convert").consumed) == ("", False)


def test_what_is_no_key_or_action_is_refused(field):
    field.type("Kan")
    for call, name in [
        (field.session.press, ""),
        (field.session.press, "x" * 65),
        (field.session.perform, "x"),
    ]:
        with pytest.raises(InputError):
            call(name)
    assert field.type("ji") == "‹Kanji›"
