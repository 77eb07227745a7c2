import pytest

from sekka import FileError
from sekka.evaluation import KINDS, Case, CaseFiles, GeneratedCases, write_cases
from tests.support import write

CASES = [Case("Fuinki", "雰囲気", "ふんいき", "swap"), Case("Kanji", "漢字", "かんじ", "clean")]
BODY = "Fuinki\t雰囲気\tふんいき\tswap\nKanji\t漢字\tかんじ\tclean\n"
HEADER = "typed\texpected\treading\tkind\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize(
    "text",
    [
        BODY,
        HEADER + BODY,
        (HEADER + BODY).replace("\t", ",").replace("\n", "\r\n"),
        (HEADER + BODY).replace("\t", "; "),
        "My cases, March\n\n" + HEADER + "\t\t\t\n" + BODY + HEADER,
        "打ち間違いの一覧\n" + BODY.rstrip(),
        "# Typos, March 2026\n" + BODY.replace("\t", ","),
        "Typos, March 2026\n" + (HEADER + BODY).replace("\t", ","),
        "input,output,yomi,type\n" + BODY.replace("\t", ","),
        BODY.replace("\t", "\t\t", 3),
        (HEADER + BODY).replace("\t", "\t\t", 5),
        BODY.replace("\t", "\u3000", 1).replace("\t", "  "),
        "sep=;\n" + (HEADER + BODY).replace("\t", ";"),
        'No.,Kind,"Expected word",Reading,Typed text,Note\n'
        '1,swap,雰囲気,ふんいき,Fuinki,"a, b\nc"\n2,clean,漢字,かんじ,Kanji,\n',
        "".join(f",{line},,\n" for line in BODY.replace("\t", ",").splitlines()),
    ],
)
def test_files_as_people_save_them(tmp_path, text, encoding):
    assert list(CaseFiles([write(tmp_path / "c", text, encoding)])) == CASES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + BODY + "\nKanji\n", "line 5: a case needs"),
        ("Kanji\n" + BODY, "line 1: a case needs"),
        (BODY + "a\tb\tc\td\te\n", "line 3: more than 4 cells"),
        (BODY + '"Kanji\t漢字\n' + BODY, "line 3"),
        (BODY + "a" * 1001 + "\t亜\n", "line 3: .* longer"),
        (BODY + "a\t\x1b[31m\n", "line 3: .* control"),
        (HEADER[:-1] + "\tnote\n" + BODY.replace("swap", 'swap\t"oops'), "line 2: a quotation mark"),
        ("Fuinki 雰囲気\n" + BODY, "line 1: a case needs"),
        ("typed\t結果\nKanji\t漢字\n", "line 1: a header needs"),
        ("input,gold\nKanji,漢字\n", "line 1: a header needs"),
        ("PK\x03\x04", "save it as CSV"),
        ("漢字\tKanji\n", "line 1: the typed text has kanji"),
        ("typed\tresult\nKanji\t漢字\n", "line 1: a header needs"),
        ("Kanji\tかんじ\t漢字\n", "line 1: the reading has kanji"),
        ("Typos, March 2026\n" + BODY.replace("\t", ","), "line 1 may be a title or a case"),
        (BODY + HEADER + BODY, "line 1: a case above the header"),
        (BODY + "Kanji\t\tかんじ\n", "line 3: a case needs"),
        (HEADER, "no cases"),
        ("", "no cases"),
    ],
)
def test_a_bad_row_is_named(tmp_path, text, message):
    with pytest.raises(FileError, match=message):
        CaseFiles([write(tmp_path / "c", text)])


@pytest.mark.parametrize("delimiter", ",\t;")
@pytest.mark.parametrize("rest", [(), ("かんじ",), ("かんじ", "clean")])
def test_a_first_case_in_ascii_is_not_taken_for_a_title(tmp_path, delimiter, rest):
    rows = [("Vb", "Visual Basic"), ("Kanji", "漢字", *rest)]
    path = write(tmp_path / "c", "\n".join(map(delimiter.join, rows)))
    assert list(CaseFiles([path])) == [Case(*row) for row in rows]


def test_the_text_before_has_a_column(tmp_path):
    path = write(tmp_path / "c", "Before\ttyped\texpected\n洗濯\tKi\t機\n\thai,sou\tはい、そう\n")
    assert list(CaseFiles([path])) == [
        Case("Ki", "機", before="洗濯"),
        Case("hai,sou", "はい、そう", before=""),
    ]


def test_an_empty_cell_is_not_taken_for_padding(tmp_path):
    path = write(tmp_path / "c", "typed\treading\texpected\nKanji\t\t漢字\n")
    assert list(CaseFiles([path])) == [Case("Kanji", "漢字")]


@pytest.mark.parametrize("name", ["c.tsv", "c.csv"])
def test_saved_cases_read_back(tmp_path, name):
    cases = [*CASES, Case("-a", '="x",1', "'a", "+"), Case("007", "1-2"), Case("#", "＃")]
    write_cases(cases, tmp_path / name)
    assert list(CaseFiles([tmp_path / name])) == cases
    assert "'=" in (tmp_path / name).read_text("utf-8")
    phrases = [Case("hai", "はい", before=""), Case("Ki", "機", before="=洗濯")]
    write_cases(iter(phrases), tmp_path / name)
    assert list(CaseFiles([tmp_path / name])) == phrases


def test_generated_cases_are_seeded(sekka):
    cases = list(GeneratedCases(sekka, 600, seed=1))
    assert cases == list(GeneratedCases(sekka, 600, seed=1)) != list(GeneratedCases(sekka, 600, seed=2))
    assert {kind for case in cases for kind in case.kind.removeprefix("okuri-").split("+")} == set(KINDS)


def test_clean_cases_spell_their_reading_and_slips_do_not(sekka):
    for case in GeneratedCases(sekka, 1500):
        exact = {(one.text, one.reading) for one in sekka.convert(case.typed, None, False) if not one.literal}
        if case.kind.endswith("clean"):
            assert (case.expected, case.reading) in exact, case
        elif "okuri" not in case.kind:
            assert (case.expected, case.reading) not in exact, case


@pytest.mark.parametrize("kind", KINDS)
def test_one_kind_alone(sekka, kind):
    assert all(
        set(case.kind.removeprefix("okuri-").split("+")) == {kind}
        for case in GeneratedCases(sekka, 40, 0, [kind])
    )


@pytest.mark.parametrize("name", ["c.tsv", "c.csv"])
@pytest.mark.parametrize("separator", [";", ",", " ", '";'])
def test_a_cell_with_any_separator_is_quoted_and_read_back(tmp_path, name, separator):
    cell = f"a{separator}=1+1"
    cases = [Case(cell, cell)] * 3
    write_cases(cases, tmp_path / name)
    quoted = '"' + cell.replace('"', '""') + '"'
    assert (tmp_path / name).read_text("utf-8").count(quoted) == 6
    assert list(CaseFiles([tmp_path / name])) == cases
