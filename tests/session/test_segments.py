"""A conversion reuses the preview's lattice, agrees with it, and keeps the segments that the user chose."""

import pytest

from sekka import Sekka, Settings
from sekka.evaluation import PhraseCases
from tests.session.typist import Field
from tests.support import ROOT, rows


@pytest.fixture(scope="module")
def phrases(sekka):
    """With and without simulated typos."""
    lines = (ROOT / "scripts/fitting/text/mail.txt").read_text("utf-8").splitlines()
    return [case.typed for case in PhraseCases(sekka, lines, 30, 2, ["clean", "slip", "capitals"])]


@pytest.fixture(scope="module", params=[False, True], ids=["lattice", "rescored"])
def engine(request, built_home):
    with Sekka(built_home, user=False, settings=Settings(kana_first=False, rescore=request.param)) as opened:
        yield opened


def test_converting_moving_and_resizing_do_not_decode_again(engine):
    field = Field(engine.session(), "先日の")
    field.type("KaiginoSjiryouwoOkuRimasu.")
    state = field.session._client._state
    decoder, scored_count = state.decoder, state.decoder.get_scored_count()
    assert scored_count > 0
    for action in ("convert", "next_segment", "next", "shorten", "lengthen", "lengthen", "previous_segment"):
        assert field.session.perform(action).segments
        assert field.session._client._state.decoder is decoder
        assert decoder.get_scored_count() == scored_count, action


def test_preview_conversion_and_segment_lists_agree(engine, phrases):
    for typed in phrases:
        field = Field(engine.session(), "先日、")
        field.type(typed)
        preview = field.output.preview
        output = field.session.perform("convert")
        assert output.preedit == preview == engine.convert(typed, 1, before="先日、")[0].text
        for _ in output.segments:
            assert output.candidates[0].text == output.segments[output.focus].text, typed
            output = field.session.perform("next_segment")
            assert output.preedit == preview, typed


def test_alternating_sessions_give_the_previews_of_separate_ones(engine, phrases):
    first, second = engine.session(), engine.session()
    for key, other_key in zip("".join(phrases[:2]), "".join(phrases[2:]), strict=False):
        output = first.press(key)
        second.press(other_key)
        assert output.preview == engine.convert(output.preedit, 1)[0].text


def choose_candidate(session, text):
    for _ in range(60):
        output = session.perform("next")
        if output.segments[output.focus].text == text:
            return [segment.text for segment in output.segments]
    raise AssertionError(f"{text} is not a candidate")


def test_later_segments_follow_a_change(engine):
    """The character model alone makes some of these verbs and nouns depend on the word before."""
    changed_count = 0
    for first, rest in rows(
        "Fukuwo Kiru | Kamiwo Kiru | Kishano Kisha | Kikaiga Aru | Kouenwo Kiku | Kagaku Hannou"
    ):
        field = Field(engine.session())
        field.type(first + rest + "{j}")
        if len(field.segments) < 2:
            continue
        for _ in range(6):
            _, *later = [segment.text for segment in field.session.perform("next").segments]
            changed_count += later != field.segments[1:]
    assert changed_count > 0


def test_returning_to_the_first_candidate_restores_later_segments(engine, phrases):
    for typed in phrases[:12]:
        field = Field(engine.session())
        field.type(typed + "{j}")
        field.session.perform("next")
        assert field.session.perform("previous").segments == field.output.segments, typed


def test_chosen_segment_stays_when_an_earlier_one_changes(engine):
    session = engine.session()
    Field(session).type("KaiginoShiryouwoOkuRimasu{j}")
    session.perform("next_segment")
    choose_candidate(session, "飼料を")
    session.perform("previous_segment")
    for _ in range(5):
        assert session.perform("next").segments[1].text == "飼料を"
