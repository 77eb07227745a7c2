import pytest

from sekka import InputError
from sekka.keys import DEFAULT_KEYS, bindings, canonical_key


@pytest.mark.parametrize(
    ("key", "canonical"),
    [
        *[("A", "A"), ("+", "+"), (" ", "space"), ("\n", "return"), ("Enter", "return"), ("shift+a", "A")],
        *[("Shift+Ctrl+J", "ctrl+shift+j"), ("ctrl++", "ctrl++"), ("XF86Mail", "xf86mail"), ("a+b", "a+b")],
    ],
)
def test_a_key_has_one_spelling(key, canonical):
    assert canonical_key(key) == canonical


def test_no_default_key_has_two_actions():
    assert bindings(DEFAULT_KEYS) == bindings({})


def test_a_chosen_key_leaves_its_old_action():
    actions = bindings({"convert": ["Ctrl+K"], "next_completion": []})
    assert (actions["ctrl+k"], actions["f7"]) == ("convert", "katakana")
    assert not {"ctrl+j", "tab"} & actions.keys()


@pytest.mark.parametrize(
    "chosen", [{"fly": ["a"]}, {"next": ["ctl+j"]}, {"next": [""]}, {"next": ["f1"], "hide": ["F1"]}]
)
def test_bad_bindings_are_refused(chosen):
    with pytest.raises(InputError):
        bindings(chosen)
