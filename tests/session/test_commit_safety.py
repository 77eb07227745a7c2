"""A commit arrives exactly once, and stores neither sentences nor private text."""

import ctypes
import gc
import sys
from contextlib import suppress
from pathlib import Path
from random import Random
from types import FunctionType, ModuleType

import pytest

from sekka.engine import Engine
from tests.session.typist import Field
from tests.support import texts

SENTENCES = "Watashihagandesu Bokuhautuda Gandesu Kaneganai Rikonsitai Asitayameru Hahagasinda Kyouhaame"
FUZZ_FRAGMENTS = "1 12 2.5 . , ! - kai gatu Kanji KaKu wo desu Hogera API [ ] # / z. Sj".split()  # noqa: SIM905


def test_katakana_sentences_are_not_registered(own):
    for sentence in SENTENCES.split():
        assert Field(own.session()).type(sentence + "{j}{k}{return}")
        assert own.user_words() == [], sentence


@pytest.mark.parametrize(("typed", "expected"), [("Depuroi", "デプロイ"), ("Kuberunetesu", "クベルネテス")])
def test_new_loanword_is_learned(own, typed, expected):
    assert Field(own.session()).type(typed + "{j}{k}{return}") == expected
    assert [entry.word for entry in own.user_words()] == [expected]


def find_compiled_str_attributes(instance):
    """Return the str fields of a Cython instance's struct, which the garbage collector does not report."""
    if sys.platform != "linux" or not hasattr(type(instance), "__pyx_vtable__"):
        return []
    pointer_size = ctypes.sizeof(ctypes.c_void_p)
    fields = (ctypes.c_size_t * (type(instance).__basicsize__ // pointer_size)).from_address(id(instance))
    strings = []
    with Path("/proc/self/mem").open("rb", buffering=0) as memory:
        for address in fields:
            with suppress(OSError, OverflowError, ValueError):  # the field is not a pointer
                memory.seek(address + pointer_size)  # ob_type
                if int.from_bytes(memory.read(pointer_size), sys.byteorder) == id(str):
                    strings.append(ctypes.cast(address, ctypes.py_object).value)
    return strings


def find_reachable_strings(root):
    """Return every str that the garbage collector reaches from `root`, without entering code or modules."""
    visited, pending = {}, [root]
    while pending:
        current = pending.pop()
        if id(current) not in visited and not isinstance(current, type | ModuleType | FunctionType):
            visited[id(current)] = current
            pending += gc.get_referents(current) + find_compiled_str_attributes(current)
            if isinstance(current, dict):  # str keys are not reported as referents
                pending += current.keys()
    return [value for value in visited.values() if isinstance(value, str)]


@pytest.mark.parametrize("final_keys", [" ", "{ctrl+g}", "{j}{return}", "{j}{j}{right}{k} ", "{alt+j} "])
def test_private_text_is_unreachable_afterwards(own, final_keys):
    own.hide("かんじ", "幹事")
    session = own.session(private=True)
    field = Field(session)

    def find_private_strings():
        fragments = ("himitunoaikotoba", "ひみつのあいことば", "秘密の合")
        strings = find_reachable_strings([own, session])
        return [text for text in strings if any(fragment in text.lower() for fragment in fragments)]

    field.type("HimitunoAikotoba")
    assert find_private_strings()
    field.type(final_keys)
    assert find_private_strings() == []


@pytest.mark.parametrize("typed", ["1", "1.", "25", "3kai"])
def test_number_sign_is_not_a_conversion_of_a_number(sekka, typed):
    assert [text for text in texts(sekka.convert(typed, None)) if set(text) & set("#＃♯")] == []


@pytest.mark.parametrize("error_type", [IndexError, OSError, MemoryError, KeyboardInterrupt])
def test_failure_in_learning_commits_exactly_once(own, monkeypatch, error_type):
    def raise_error(engine, candidate, wait):
        raise error_type("Kanji")

    monkeypatch.setattr(Engine, "learn", raise_error)
    field = Field(own.session())
    field.type("Kanji{j}")
    if error_type is KeyboardInterrupt:
        with pytest.raises(KeyboardInterrupt):
            field.press("return")
    else:
        message = field.press("return").message
        assert (error_type.__name__ in message, "Kanji" in message) == (True, False)
    assert field.type("{escape}{escape}a ") == "漢字a "


def commit_every_candidate(sekka, typed):
    """Commit each candidate of the first segment, undoing the learning so that the list stays the same."""
    candidate_index, candidate_count = 0, 1
    while candidate_index < candidate_count:
        field = Field(sekka.session())
        field.type(typed + "{j}{down}{up}" + "{down}" * candidate_index)
        shown = field.output
        if not shown.segments:
            return
        output = field.press("return")
        assert (output.commit, output.preedit, output.message) == (shown.preedit, "", ""), typed
        assert field.press("ctrl+backspace").delete == len(shown.preedit)
        candidate_index, candidate_count = candidate_index + 1, shown.total


@pytest.mark.parametrize("typed", ["1.", "12,", "3!"])
def test_every_candidate_of_a_number_commits(own, typed):
    commit_every_candidate(own, typed)


@pytest.mark.parametrize("seed", range(3))
def test_every_candidate_of_random_input_commits(own, seed):
    random = Random(seed)
    for _ in range(6):
        commit_every_candidate(own, "".join(random.choices(FUZZ_FRAGMENTS, k=random.randint(1, 3))))
