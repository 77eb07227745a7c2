import gc
import os
import sys
from random import Random

import pytest

from sekka.keys import bindings
from tests.session.typist import Field

PIECES = ["Kaigi", "no", "Shiryou", "wo", "OkuRi", "masu", "Kou", "nn", "tt", "Sj", "12", "3", "z", "x"]
MARKS = [*".,-'/_<>[]();:\"!é😀", "\0", "\ud800", "nosuchkey", "shift", "ctrl+é", "+"]
ACTIONS = bindings({})
NAMES = [*ACTIONS, "space", *["ctrl+j"] * 12, "shift+left", "shift+right", "right"]


def random_keys(random, count):
    for _ in range(count):
        kind = random.random()
        yield from random.choice(PIECES) if kind < 0.35 else [random.choice(MARKS if kind < 0.47 else NAMES)]


def assert_well_formed(output):
    assert output.guess or not any(segment.guess for segment in output.segments)
    if output.segments:
        assert "".join(segment.text for segment in output.segments) == output.preedit
        assert output.candidates[output.selected].text == output.segments[output.focus].text
        assert output.page_start + len(output.candidates) <= output.total
    else:
        assert (output.candidates, output.selected, output.listed) == ((), None, False)


@pytest.mark.parametrize("seed", range(4))
def test_typed_text_is_lost_only_to_a_key_that_deletes(own, seed):
    """Beside the session runs the plainest account of the romaji that it must still hold."""
    field, romaji, committed = Field(own.session()), "", ("", "")
    last = field.press("shift")
    for key in random_keys(Random(seed), 700):
        action = ACTIONS.get(key)
        if action in ("register", "toggle_direct"):
            continue
        output = field.press(key)
        assert_well_formed(output)
        if output.commit:
            assert output.commit == last.preedit
            committed, romaji = (romaji, output.commit), ""
        if output.delete:
            assert action == "reconvert" or (action == "undo_commit" and not romaji)
            assert output.delete == len(committed[1])
            romaji = committed[0] + romaji
        if action == "backspace":
            romaji = romaji[:-1]
        elif action == "cancel" and not last.segments:
            romaji = ""
        elif len(key) == 1 and output.consumed and not output.segments:
            romaji += key
        assert bool(output.preedit) == bool(romaji)
        if not output.segments:
            assert output.preedit == romaji
        last = output


@pytest.mark.parametrize("seed", range(3))
def test_segments_cover_the_romaji_however_they_are_resized(sekka, seed):
    random, field = Random(seed), Field(sekka.session())
    field.type("KyouhaGakkoudeShashinwoTottekita.{j}")
    for _ in range(150):
        field.press(random.choice(["left", "right", "shift+left", "shift+right", "ctrl+j"]))
    for _ in field.segments:
        field.type("{right}{u}")
    assert field.output.preedit == "きょうはがっこうでしゃしんをとってきた。"


@pytest.mark.parametrize("settings", ["", 'sticky_shift = ";"\nspace_converts = true\nromaji = "azik"'])
def test_any_keys_give_an_orderly_output(own, settings):
    (own.home / "settings.toml").write_text(settings)
    random, session = Random(5), own.session()
    for key in random_keys(random, 1200):
        output = session.press(key)
        assert_well_formed(output)
        assert output.consumed or not output.preedit or key == "shift"
        if random.random() < 0.03:
            session.set_context("".join(random.choices([*MARKS, "漢字", "\n"], k=3)), random.choice(MARKS))
            session.direct = False
            session.private = random.random() < 0.2
            assert_well_formed(random.choice([session.flush, session.reset, lambda: session.pick(1)])())


def test_typing_leaves_memory_flat(sekka):
    """A day of typing, which takes minutes, is SEKKA_TEST_PRESSES=200000."""
    session, random, total = sekka.session(), Random(6), int(os.environ.get("SEKKA_TEST_PRESSES", "15000"))

    def blocks_after(presses):
        while presses > 0:
            keys = [*"".join(random.choices(PIECES[:7], k=4)), *random.choice([["ctrl+j"], ["space"]])]
            presses -= len([session.press(key) for key in keys])
        gc.collect()
        return sys.getallocatedblocks()

    settled = blocks_after(total // 3)
    assert blocks_after(total - total // 3) - settled < total // 30  # bounded caches are still filling
