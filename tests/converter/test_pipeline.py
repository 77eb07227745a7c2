"""What holds for every input: costs, list prefixes, incremental decoding, and spans."""

import re
from itertools import islice, pairwise, zip_longest
from random import Random

import pytest

from scripts.explanation import list_terms
from sekka import Sekka, Settings
from sekka.converter.converter import ConversionState, Converter
from sekka.converter.request import ConversionRequest
from sekka.decoder.hypothesis import Hypothesis
from sekka.lexicon.bundled import Bundled
from sekka.models.weights import load_weights
from tests.support import add_typo, texts

UNUSUAL_INPUTS = [
    *("1,000.5en", "APIwo[Git]de.", "12kai", "漢字.", "Kan'i", "[Kanji]wo", "かいぎのしりょう", "Kanji Desu"),
    *("Nijuugosai", "IDwonyuuryoku", "config.yamlwoyomu.", "UgoKasuu", "Supabeisu", "Compter", "Kyou"),
]
PIECES = [
    *"aiueoknstzKTNSZ'-#*>.,[]/~!?:; 019　んっーゃ漢𠮷😀İßōｶﾞＡ\u3099",
    *(
        "ka",
        "Shi",
        "nn",
        "kai",
        "Tta",
        "z.",
        "zh",
        "xtu",
        "kz",
        "Kanji",
        "wo",
        "API",
        "かい",
        "ヴ",
        "㍿",
        "ni",
    ),
]


@pytest.fixture(scope="module")
def converter(sekka):
    return Converter(Bundled(sekka.store.bundled_arrays), [], Settings(), load_weights())


@pytest.fixture(scope="module")
def inputs(cases):
    return [case.typed for case in cases[:60]] + UNUSUAL_INPUTS


@pytest.mark.parametrize("rescore", [False, True])
def test_cost_equals_weights_times_features(converter, inputs, rescore):
    random, state, hypothesis_count = Random(1), ConversionState(), 0
    for typed in inputs:
        before, after = random.choice([("", ""), ("先日の", ""), ("彼は", "を見た")])
        scope = converter.decode(state, ConversionRequest(typed, before, after, 20, rescore=rescore))
        for hypothesis in converter.rank(state, scope):
            if isinstance(hypothesis, Hypothesis):
                total = sum(term.cost for term in list_terms(hypothesis, load_weights()))
                assert hypothesis.cost == pytest.approx(total, abs=1e-3), (typed, hypothesis.text)
                hypothesis_count += 1
    assert hypothesis_count > 500


def test_nbest_is_sorted_and_distinct_and_covers_the_input(converter, inputs):
    state = ConversionState()
    for typed in inputs:
        span = converter.decode(state, ConversionRequest(typed)).span
        hypotheses = list(islice(span.generate_nbest(), 30))
        assert len(set(texts(hypotheses))) == len(hypotheses) > 0, typed
        assert all(first.cost <= second.cost + 1e-3 for first, second in pairwise(hypotheses)), typed
        for hypothesis in hypotheses:
            edges = [0, *(edge for node in hypothesis.nodes for edge in (node.begin, node.end)), span.end]
            assert edges[::2] == edges[1::2], typed


@pytest.mark.parametrize("rescore", [False, True])
def test_short_list_is_prefix_of_longer_list(converter, inputs, rescore):
    def rank_texts(typed, limit):
        request = ConversionRequest(typed, limit=limit, kana_first=True, rescore=rescore)
        return texts(converter.rank(state, converter.decode(state, request)))

    state = ConversionState()
    for typed in ["Hangaku", *inputs]:
        short_lists = {limit: rank_texts(typed, limit) for limit in (1, 2, 5, 6, 10)}
        state.clear_input()
        longest = rank_texts(typed, 40)
        assert short_lists == {limit: longest[:limit] for limit in short_lists}, typed


def test_limit_does_not_reorder_candidates(sekka):
    longest = texts(sekka.convert("Hangaku", None))
    for limit in range(1, 8):
        assert texts(sekka.convert("Hangaku", limit))[:limit] == longest[:limit]


def generate_requests(text, random):
    """As `text` is typed, with backspaces, edits in the middle, and changes of context."""
    before = after = ""
    for end in range(1, len(text) + 1):
        if random.random() < 0.1:
            before, after = random.choice(("", "先日の", "夏は")), random.choice(("", "です"))
        versions = [text[:end]]
        if random.random() < 0.15:
            versions += [text[: random.randint(1, end)], add_typo(text[:end], random)]
        yield from (ConversionRequest(version, before, after, 3) for version in versions)


@pytest.mark.parametrize("romaji", ["standard", "azik"])
def test_incremental_states_equal_fresh_state(sekka, inputs, romaji):
    """Two states take turns on one converter."""
    converter = Converter(Bundled(sekka.store.bundled_arrays), [], Settings(romaji=romaji), load_weights())
    random, states = Random(1), (ConversionState(), ConversionState())
    for pair in zip(inputs[: len(UNUSUAL_INPUTS)], UNUSUAL_INPUTS, strict=True):
        for requests in zip_longest(*(generate_requests(text, random) for text in pair)):
            for state, request in zip(states, requests, strict=True):
                if request is not None:
                    expected = converter.convert(ConversionState(), request)
                    assert list(converter.convert(state, request)) == list(expected), request


def assert_segments_cover(candidate, start, end, typed):
    edges = [start, *(edge for segment in candidate.segments for edge in (segment.start, segment.end)), end]
    assert edges[::2] == edges[1::2], (typed, start, end, candidate)
    assert "".join(segment.text for segment in candidate.segments) == candidate.text, (typed, start, end)


@pytest.mark.parametrize(
    "settings",
    [Settings(), Settings(romaji="azik", kana_first=False), Settings(sticky_shift=";", digits="full-width")],
    ids=["default", "azik", "sticky_shift"],
)
def test_any_span_of_any_text_has_candidates_that_cover_it(built_home, settings):
    random = Random(3)
    with Sekka(built_home, user=False, settings=settings) as sekka:
        for _ in range(300):
            typed = "".join(random.choices(PIECES, k=random.randint(1, 9)))
            start, end = sorted(random.sample(range(len(typed) + 1), 2))
            candidates = sekka.convert(typed, random.choice([1, 5, None]), span=(start, end))
            assert len(set(texts(candidates))) == len(candidates) > 0, (typed, start, end)
            for candidate in candidates:
                assert_segments_cover(candidate, start, end, typed)
            if typed.strip():
                assert sekka.preview(typed) == sekka.convert(typed, 1)[0], typed


@pytest.mark.parametrize("unit", ["っ", "k", "n", "1", "-", ".", "A", "😀", "a ", "Ka", "1,", "xtu"])
def test_longest_repeated_input_is_converted(sekka, unit):
    typed = (unit * 1000)[:1000]
    candidates = sekka.convert(typed, 3)
    assert typed.strip() in texts(candidates)
    assert_segments_cover(candidates[0], 0, len(typed), unit)


def test_sticky_shift_applies_to_convert(built_home):
    with Sekka(built_home, user=False, settings=Settings(sticky_shift=";")) as sekka:
        assert sekka.convert(";kanji")[0].text == sekka.preview(";kanji").text == "漢字"
        best = sekka.convert(";kaigino;shiryouwo;oku;ru")[0]
        assert [(segment.text, segment.end) for segment in best.segments] == [
            ("会議の", 8),
            ("資料を", 18),
            ("送る", 25),
        ]
        assert sekka.complete(";tokugawaie")[0].text == "徳川家康"


def test_rescore_follows_the_setting_unless_it_is_given(sekka, shell, cases):
    typed = [case.typed for case in cases[:30]]
    plain, rescored = ([sekka.convert(text, rescore=rescore) for text in typed] for rescore in (False, True))
    assert [sekka.convert(text) for text in typed] == rescored != plain
    with Sekka(shell.home, user=False, settings=Settings(rescore=False)) as other:
        assert [other.convert(text) for text in typed] == plain
        assert [other.preview(text) for text in typed] == [candidates[0] for candidates in plain]
        assert [other.convert(text, rescore=True) for text in typed] == rescored
    lines = shell.output("sekka", "convert", "--no-rescore", *typed).splitlines()
    assert [re.sub(r"\? \(.*?\)", "", line).split("\t") for line in lines] == list(map(texts, plain))
