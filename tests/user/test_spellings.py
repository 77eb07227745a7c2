"""One choice between spellings of a word holds in every context and form."""

import pytest

from sekka import Candidate
from tests.session.typist import Field
from tests.user.test_phrases import stored
from tests.user.test_user_data import first

# A phrase's reading and template, two spellings, and other phrases with the stems that each spelling gives.
CASES = [
    (
        "よむことがすきだ",
        "読む{}が好きだ",
        "こと 事",
        "こと 事",
        "Sonnakotohasiranai Mirukotogadekiru Ittakotogaaru",
    ),
    (
        "よやくができる",
        "予約が{}",
        "できる 出来る",
        "でき 出来",
        "Kakunindekimasen Ryourigadekita Mirukotogadekireba",
    ),
    (
        "かくにんしてください",
        "確認して{}",
        "ください 下さい",
        "くださ 下さ",
        "Okosikudasai Mizuwokudasai Kitekudasatta",
    ),
    (
        "ひようはぜいぬきです",
        "費用は{}です",
        "税抜き 税抜",
        "税抜き 税抜",
        "Hiyouhazeinuki120mannenn Zeinukinokakaku",
    ),
    (
        "こどもがあそぶ",
        "{}が遊ぶ",
        "子供 子ども",
        "子供 子ども",
        "Kodomonokoronoyume Kodomotatigakita Kodomo",
    ),
    ("かいぎをおこなう", "会議を{}", "行う 行なう", "行 行な", "Tyousawookonaimasita Sikengaokonawareru"),
    ("いみがわかる", "意味が{}", "わかる 分かる", "わか 分か", "Riyuugawakaranai Yokuwakarimasita"),
]


@pytest.mark.parametrize(("reading", "template", "spellings", "stems", "phrases"), CASES)
def test_spelling_holds_everywhere_and_is_reversible(own, reading, template, spellings, stems, phrases):
    texts, stems = [template.format(spelling) for spelling in spellings.split()], stems.split()
    index = int(spellings.split()[0] in first(own, reading, kana_first=False))
    for _ in range(3):
        own.learn(Candidate(texts[index], reading))
        expected, other = stems[index], stems[1 - index]
        for converted in [first(own, typed) for typed in phrases.split()]:
            assert expected in converted
            assert other in expected or other not in converted
        index = 1 - index


def test_spelling_leaves_other_words(own):
    phrases = [
        "Sigotogaowatta",
        "Kotobawooboeru",
        "Kotosinonatu",
        "Ikengakotonaru",
        "Jikogaokita",
        "Kotogara",
    ]
    expected = [first(own, typed) for typed in phrases]
    for text in ("読む事が好きだ", "読むことが好きだ"):
        own.learn(Candidate(text, "よむことがすきだ"))
        assert [first(own, typed) for typed in phrases] == expected
    own.learn(Candidate("琴を弾く", "ことをひく"))
    assert [first(own, "Kotowohiku"), first(own, "Sonnakotowoiu")] == ["琴を弾く", "そんなことを言う"]


@pytest.mark.parametrize(
    ("typed", "phrase"),
    [
        ("Kaigi", "Asitanokaiginideru"),
        ("Hasi", "Ookinahasiwowataru"),
        ("Kodomo", "Kodomogaasondeiru"),
        ("Neko", "Nekogasukidesu"),
        ("Tomodati", "Tomodatitoasobu"),
        ("KaKu", "Tegamiwokaku"),
        ("MiRu", "Eigawomiru"),
        ("TaBeru", "Gohanwotaberu"),
    ],
)
def test_hiragana_as_a_fallback_does_not_ban_kanji(own, typed, phrase):
    expected = first(own, phrase)
    Field(own.session()).type(typed + "{j}{u}{return}")
    assert first(own, phrase) == expected


@pytest.mark.parametrize(
    ("reading", "text", "phrase"),
    [
        ("おかねがいる", "お金が要る", "Heyaninekogairu"),
        ("べるがなる", "ベルが鳴る", "Otonaninaru"),
        ("わかいものがくる", "若い者が来る", "Oisiimonowotaberu"),
    ],
)
def test_homophone_of_a_kana_word_is_no_spelling(own, reading, text, phrase):
    expected = first(own, phrase)
    own.learn(Candidate(text, reading))
    assert first(own, phrase) == expected


@pytest.mark.parametrize("method", ["forget", "hide", "unlearn"])
def test_spelling_is_removed(own, home, method):
    expected = first(own, "Ryourigadekita")
    lesson = own.learn_undoably(Candidate("予約が出来る", "よやくができる"))
    assert first(own, "Ryourigadekita") != expected
    getattr(own, method)(*([lesson] if method == "unlearn" else ["できる", "出来る", "る"]))
    assert first(own, "Ryourigadekita") == expected
    assert ("出来".encode() in stored(home)) == (method == "hide")
