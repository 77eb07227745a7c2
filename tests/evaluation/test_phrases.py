import json

import pytest

from sekka import InputError, Sekka
from sekka.evaluation import PHRASE_KINDS, Case, CaseFiles, GeneratedCases, PhraseCases, evaluate
from sekka.settings import Settings
from sekka.text.tables import STANDARD
from tests.ranking.pinned import read_pins
from tests.support import ROOT, write

TEXTS = sorted({pin.text for pin in read_pins(ROOT / "tests/ranking/phrases.tsv") if pin.kind == "clean"})
SENTENCE = "さて、会議の資料を部長に送ります。"


def test_a_sentence_is_typed_once_in_each_kind(sekka):
    cases = {case.kind: case for case in PhraseCases(sekka, [SENTENCE])}
    assert set(cases) == set(PHRASE_KINDS)
    word = cases.pop("word")
    assert SENTENCE.startswith(word.before + word.expected)
    for case in cases.values():
        assert case[1:] == (
            "会議の資料を部長に送ります",
            "かいぎのしりょうをぶちょうにおくります",
            case.kind,
            "さて、",
        )
        assert (STANDARD.to_kana(case.typed.lower()) == case.reading) == (case.kind == "clean")
        assert sum(map(str.isupper, case.typed)) == (5 if case.kind == "capitals" else 0)


def test_what_cannot_be_read_is_only_context(sekka):
    lines = ["# 見出し", "Gitの設定を変更してください。", "\x1b[31m", "雨が降るので傘を持っていく" * 9]
    cases = list(PhraseCases(sekka, lines, kinds=["clean"]))
    assert ("設定を変更してください", "Gitの") in {(case.expected, case.before) for case in cases}
    assert len(cases) > 3
    assert all(8 <= len(case.reading) <= 40 for case in cases)


def test_cases_are_seeded_and_drawn_from_the_whole_text(sekka):
    cases = list(PhraseCases(sekka, TEXTS, 10, 1, ["clean"]))
    assert cases == list(PhraseCases(sekka, iter(TEXTS), 10, 1, ["clean"]))
    assert len(cases) == 10
    assert any(case.expected in TEXTS[40:] for case in cases)


def test_a_text_without_japanese_is_refused(sekka):
    with pytest.raises(InputError, match="no Japanese clause"):
        PhraseCases(sekka, ["Only English.", "はい。"])


def test_phrase_cases_are_converted_in_full_and_in_their_context(sekka):
    cases = [
        Case("kaiginoshiryou", "会議の資料", before=""),
        Case("Jishin", "地震", before="大きな"),
        Case("Jishin", "自身", before="自分"),
        Case("kaiginoshiryou", "会議の飼料だ", before=""),
    ]
    report = evaluate(sekka, cases, ["convert"])
    figures = report.rankers["convert"].overall
    assert (figures.top1, figures.character_error_rate) == (75, pytest.approx(100 * 2 / 15))
    assert report.not_in_dictionary == 0


def test_a_long_phrase_is_a_miss_for_the_rankers_of_words(sekka):
    report = evaluate(sekka, [Case("nekogasuki" * 12, "猫が好き" * 12, before="")], sweep=[0.9])
    assert report.rankers["jaro-winkler"].overall.no_answer == report.sweep["0.9"].no_answer == 100


def test_the_command_makes_saves_and_reads_phrase_cases(shell, tmp_path):
    text, saved = write(tmp_path / "essay", "\r\n".join(TEXTS), "cp932"), tmp_path / "cases.csv"
    made = json.loads(
        shell.output("sekka", "eval", "--text", text, "--count", 60, "--save-cases", saved, "--json")
    )
    assert (made["cases"], made["seed"], list(made["rankers"])) == (60, 0, ["convert"])
    assert {case.kind for case in CaseFiles([saved])} == set(PHRASE_KINDS)
    figures = made["rankers"]["convert"]["overall"]
    row = next(
        line for line in shell.output("sekka", "eval", saved).splitlines() if line.startswith("convert")
    )
    assert row.split()[1::8] == [f"{figures[name]:.1f}" for name in ("top1", "character_error_rate")]
    assert "named twice" in shell.refusal("sekka", "eval", "--text", text, "--misses", text)


def test_azik_comes_within_five_points_of_the_standard_table(built_home):
    texts = [pin.text for pin in read_pins(ROOT / "tests/ranking/phrases.tsv")]
    shares = {}
    for romaji in ("standard", "azik"):
        with Sekka(built_home, user=False, settings=Settings(romaji=romaji)) as sekka:
            runs = GeneratedCases(sekka, 1500), PhraseCases(sekka, texts)
            shares[romaji] = [
                evaluate(sekka, cases, ["convert"]).rankers["convert"].overall.top1 for cases in runs
            ]
    assert all(azik >= standard - 5 for standard, azik in zip(*shares.values(), strict=True)), shares


def test_workers_use_the_table_that_was_named(shell, tmp_path):
    cases = write(tmp_path / "c", "Szkp\t参考\n" * 300)
    options = ("--ranker", "convert", "--jobs", 2, "--fail-under", 100)
    shell.output("sekka", "eval", cases, "--romaji", "azik", *options)
    assert "nonesuch" in shell.refusal("sekka", "eval", cases, "--romaji", "nonesuch", *options)


def test_a_fault_in_the_settings_stops_only_the_commands_that_depend_on_them(shell):
    write(shell.home / "settings.toml", "romaji = 3\n")
    for command in (["sekka", "eval"], ["sekka", "convert", "a"], ["aimai", "a"]):
        assert "romaji must be" in shell.refusal(*command)
    shell.output("sekka", "info")
    shell.output("sekka", "serve")
