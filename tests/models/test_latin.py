import random
import re
from itertools import product
from math import exp, log
from string import ascii_lowercase

import pytest

from scripts.latin.tables import build_model_arrays
from scripts.latin.vocabulary import Word
from sekka import resources
from sekka.errors import StoreError
from sekka.models import latin
from sekka.models.latin import ACRONYM, IDENTIFIER, LISTED_WORD, UNLISTED_NAME, LatinModel, load_latin_model

FRAGMENTS = [
    *["wo", "no", "ha", "kaku", "Kanji", "shi", "tta", "nn", "kyo", "de-ta", "ITta", "k", "s", "a", "U"],
    *[
        "ID",
        "SQL",
        "Git",
        "config",
        "yaml",
        "user",
        "https://",
        "12",
        "漢",
        "é",
        "\0",
        " ",
        "++",
        *".._-/@#:",
    ],
]


def find_texts(cased):
    return {cased[start:end]: (cost, kind) for start, end, cost, kind in load_latin_model().find_spans(cased)}


def generate_inputs(seed, count):
    generator = random.Random(seed)
    return ["".join(generator.choices(FRAGMENTS, k=generator.randint(0, 12))) for _ in range(count)]


@pytest.mark.parametrize(
    ("cased", "expected", "kind"),
    [
        ("IDwonyuuryoku", "ID", ACRONYM),
        ("IDNyuuryoku", "ID", ACRONYM),
        ("OSwoireru", "OS", ACRONYM),
        ("OSappude-to", "OS", ACRONYM),
        ("AInikiku", "AI", ACRONYM),
        ("SQLwokaku", "SQL", ACRONYM),
        ("XMLHttpRequestwo", "XML", ACRONYM),
        ("konopcde", "pc", LISTED_WORD),
        ("Tsyatu", "T", ACRONYM),
        ("GitHubnikaita", "GitHub", LISTED_WORD),
        ("Zoomdekaigi", "Zoom", LISTED_WORD),
        ("Zoommi-thingu", "Zoom", LISTED_WORD),
        ("Redisnokyassyu", "Redis", LISTED_WORD),
        ("Redishahayai", "Redis", LISTED_WORD),
        ("Kubernetesnopod", "Kubernetes", LISTED_WORD),
        ("Kubernetesnopod", "pod", LISTED_WORD),
        ("AtarasiiiPhonewokau", "iPhone", LISTED_WORD),
        ("Webapuri", "Web", LISTED_WORD),
        ("Amazondekau", "Amazon", LISTED_WORD),
        ("Zorblaxwotukau", "Zorblax", UNLISTED_NAME),
        ("kubectldekakunin", "kubectl", UNLISTED_NAME),
        ("Konofairuhaconfig.yamlwoyomu.", "config.yaml", IDENTIFIER),
        ("hogehoge.txtwokesu", "hogehoge.txt", IDENTIFIER),
        ("Node.jsdekaku", "Node.js", IDENTIFIER),
        ("README.mdwoyomu", "README.md", IDENTIFIER),
        ("C++dekaku", "C++", IDENTIFIER),
        ("KonoC#no", "C#", IDENTIFIER),
        ("user_idtogroup_idwo", "user_id", IDENTIFIER),
        ("user_idtogroup_idwo", "group_id", IDENTIFIER),
        ("getUserNamewoyobu", "getUserName", IDENTIFIER),
        ("Wi-Finitunagu", "Wi-Fi", IDENTIFIER),
        ("Atesakihataro.yamada@example.co.jpdesu", "taro.yamada@example.co.jp", IDENTIFIER),
        ("Kotirahahttps://example.com/a1?q=3womiru", "https://example.com/a1?q=3", IDENTIFIER),
    ],
)
def test_latin_span_is_found(cased, expected, kind):
    assert find_texts(cased)[expected][1] == kind


@pytest.mark.parametrize(
    "cased",
    [
        *["", "make", "date", "Kanji", "KaKu", "ITta", "ItTa", "OkuRi", "OSu", "Watashi", "Nagoya", "karate"],
        *["Yoroshikuonegaishimasu", "sa-ba-node-tawokesu.sorede", "Zeinuki120mannenn", "漢字とかな"],
    ],
)
def test_standard_romaji_has_no_span(cased):
    assert find_texts(cased) == {}


def test_typo_yields_only_costly_spans():
    assert all(cost > 12 for cost, _ in find_texts("Kaiginoshiryouwookurimsu").values())


def test_usual_casing_is_cheaper():
    assert find_texts("SQLwo")["SQL"][0] < find_texts("sqlwo")["sql"][0]
    assert find_texts("filewo")["file"][0] < find_texts("FILEwo")["FILE"][0]


def test_spans_are_sorted_and_within_input():
    span_count = 0
    for cased in generate_inputs(1, 2000):
        spans = load_latin_model().find_spans(cased)
        assert [span[:2] for span in spans] == sorted({span[:2] for span in spans})
        for start, end, cost, _ in spans:
            assert 0 <= start < end <= len(cased)
            assert re.fullmatch("[A-Za-z][!-~]*", cased[start:end])
            assert 0 < cost < 1000
        span_count += len(spans)
    assert span_count > 2000


def test_identifier_prefilter_drops_no_span():
    model = load_latin_model()
    for cased in generate_inputs(4, 5000):
        # The underscore always passes the prefilter, and the spaces keep it out of every span.
        assert model.find_spans(f"{cased}  ") == model.find_spans(f"{cased} _"), cased


def test_appending_keeps_earlier_spans():
    model = load_latin_model()
    for cased in generate_inputs(2, 600):
        final_spans = model.find_spans(cased)
        for length in range(len(cased)):
            max_end = length - latin.MAX_LOOKAHEAD
            expected = [span for span in final_spans if span[1] <= max_end]
            assert [span for span in model.find_spans(cased[:length]) if span[1] <= max_end] == expected, (
                cased
            )


@pytest.mark.parametrize("unit", ["a", "k", "A", "Ab", "a.", "a_", "git.", "x/", "https://", "C++"])
def test_span_count_is_linear_in_input_length(unit):
    cased = unit * (1000 // len(unit))
    assert len(load_latin_model().find_spans(cased)) <= 8 * len(cased)


def test_probabilities_of_short_words_sum_to_under_one():
    words = ["".join(letters) for length in (1, 2, 3) for letters in product(ascii_lowercase, repeat=length)]
    spellings = {spelling for word in words for spelling in (word, word.title(), word.upper())}
    total = sum(
        exp(-texts[spelling][0]) for spelling in spellings if spelling in (texts := find_texts(spelling))
    )
    assert 0.1 < total < 1


def test_trie_search_matches_substring_search():
    generator = random.Random(3)
    # Every word starts after a vowel and has a stray letter, so each occurrence is proposed.
    words = {"kx" + "".join(generator.choices("abkx", k=generator.randint(3, 5))) for _ in range(200)}
    words = sorted(word for word in words if word[2] in "bk")
    vocabulary = {word: Word(exp(-generator.uniform(6, 15)), latin.LOWER_CASE) for word in words}
    model = LatinModel(build_model_arrays(vocabulary))
    for _ in range(200):
        cased = "o".join(generator.choices(words, k=3))
        expected = {
            (match.start(), match.start() + len(word)): -log(0.8 * 0.55 * vocabulary[word].probability)
            for word in words
            for match in re.finditer(f"(?<![bkx])(?={word})", cased)
        }
        actual = {span[:2]: span[2] for span in model.find_spans(cased) if span[3] == LISTED_WORD}
        assert actual == pytest.approx(expected, abs=latin.WORD_COST_STEP)


def test_inconsistent_arrays_are_rejected():
    model_arrays = build_model_arrays({"git": Word(0.01, latin.LOWER_CASE)})
    with pytest.raises(ValueError, match="inconsistent sizes"):
        LatinModel(model_arrays | {"nodes": model_arrays["nodes"][:-1]})
    with pytest.raises(ValueError, match="expected Latin model format 1, got 2"):
        LatinModel(model_arrays | {"version": model_arrays["version"] + 1})


def test_missing_file_raises_store_error(tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "DICT", tmp_path)
    with pytest.raises(StoreError, match=r"latin\.bin"):
        load_latin_model.__wrapped__()
