import pytest

from sekka.session.extent import find_romaji, romaji_characters
from sekka.text.tables import load_table


def parts(typed, before="", table="standard", after=""):
    extent = find_romaji(typed, before, romaji_characters(load_table(table)), after)
    return extent and f"{extent.lead}‹{extent.romaji}›{extent.trail}"


@pytest.mark.parametrize(
    "marked",
    [
        *[
            "‹Kanji›",
            "‹Kan'i›",
            "‹Kan'I›",
            "‹Hon'›",
            "‹Konpyu-ta-›",
            "‹[Kanji]wo›",
            "‹desu.Kanji›",
            "‹,Ashita›",
        ],
        *[
            "‹Chou>›",
            "‹1.5bai›",
            "‹2024/10gatu›",
            "‹10:30kara›",
            "‹50%no›",
            "‹z/›",
            "‹Aisuz/Kuri-mu›",
            "‹z-›",
        ],
        *["‹Kaigi(getuyou)ha›", "‹Kaigi(getuyou›)", '"‹Kanji"desu›', "(‹Kanji›)", "f(x)‹wo›", "‹Kenmei›:"],
        *["<p>‹Kanji›", "<p>‹kanji›", "</‹p›>", "<‹b›>", ">‹Kanji›", ">‹kanji›", ">>‹Kanji›", "Re:‹Kanji›"],
        *[
            "'‹Kanji›",
            "'‹Kanji›'",
            "x='‹kanji›",
            "--‹Kanji›",
            "-‹Kanji›",
            "-‹1do›",
            "see--‹Kanji›",
            "<!--‹Kanji›-->",
        ],
        *["[[‹Kanji›", "[[‹Kanji›]]", "[[file:a.org][‹Kanji›", "‹Kanji›]]", "[[x]]‹woMiru›", "*‹Kanji›*"],
        *["[‹Tejunsyo›", "![‹Gazou›", "a[‹i›", "[‹Tejunsyo›](https://example.org/a)", "[‹Tejunsyo›]("],
        *["[text](url)‹woMiru›", "[text](#‹Midasi›", "‹[›", "‹Kareha[›", "‹Kareha[Ohayou›", "‹z[Kanji›"],
        *["file_‹Kanji›", "_‹kanji›_", "/‹Kanji›", "//‹Kanji›", "/usr/‹Kanji›", "~/‹Kanji›", "#‹Kanji›"],
    ],
)
def test_which_part_is_romaji(marked):
    assert parts(marked.replace("‹", "").replace("›", "")) == marked


@pytest.mark.parametrize(
    ("before", "typed", "expected"),
    [
        ("", "method/wo", "method‹wo›"),
        ("", "quiz/wo", "quiz‹wo›"),
        ("", "f()/wo", "f()‹wo›"),
        ("Git", "/wo", "‹wo›"),
        ("漢字", "/Henkan", "/‹Henkan›"),
        ("a ", "/Henkan", "/‹Henkan›"),
        ("具体", ">teki", "‹>teki›"),
        ("具体", ">Teki", ">‹Teki›"),
        ("すご", "-i", "‹-i›"),
        ("すご", "-Kanji", "-‹Kanji›"),
        ("[手順", "Syo]", "‹Syo›]"),
        ("[手順書", "](url)", None),
        ("「おはよう", "]toitta", "‹]toitta›"),
        ("", "()", None),
        ("", "--", None),
        ("", "'", None),
    ],
)
def test_what_depends_on_the_text_before(before, typed, expected):
    assert parts(typed, before) == expected


@pytest.mark.parametrize(
    ("typed", "after", "expected"),
    [
        ("[Kanji", "]", "[‹Kanji›"),
        ("See[Kanji", "]", "See[‹Kanji›"),
        ("[", "]", None),
        ("[Kanji]", "(url)", "[‹Kanji›]"),
    ],
)
def test_link_syntax_after_the_cursor_keeps_the_brackets(typed, after, expected):
    assert parts(typed, after=after) == expected


@pytest.mark.parametrize("name", ["thumbs_up", "MAX_SIZE", "a_b_c2", "1/2", "10:30"])
def test_a_name_or_a_number_with_marks_is_kept_whole(name):
    extent = find_romaji(name, "", romaji_characters(load_table("standard")))
    assert (extent.romaji, extent.verbatim) == (name, True)


def test_the_table_says_which_marks_spell_kana():
    assert (parts("Ga;kou"), parts("Ga;kou", table="azik")) == ("Ga;‹kou›", "‹Ga;kou›")
