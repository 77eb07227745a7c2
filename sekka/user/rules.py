"""The rules that rewriters apply to the first hypothesis: corrections, and preferred spellings."""

import json
import time
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple
lazy from hashlib import blake2s

from sekka.formats.entries import is_okuri_ari
from sekka.models.weights import load_weights
from sekka.text.kana import is_hiragana

CONTEXT_LENGTH = 4  # kana on each side of a correction
MAX_RULE_COUNT = 5000  # of each type; the oldest are deleted
_HASH_SIZE = 4  # bytes, so that a great many contexts have each hash


class Correction(NamedTuple):
    """`reading` is converted to `text` where the kana around it have `context_hash`."""

    reading: str  # as typed, so with its typo if `is_guess`
    context_hash: int
    has_inner_capital: bool  # a capital was typed inside it, as on okurigana
    text: str
    words_json: str  # the fields of each `Word` of the text
    classes_version: str  # of the bundled data that the words' part-of-speech ids belong to
    is_guess: bool
    clock: int = 0  # the same for all rules of a commit, so that it does not give their order
    created_at: float = 0.0  # Unix time


class SpellingRule(NamedTuple):
    """One inflected form of a word is written `text`, and not `source`, in every context."""

    reading: str
    source: str
    pos_group: int  # see `get_pos_group`
    text: str
    stem: str  # of `text`; the same for all forms of the word
    clock: int = 0
    created_at: float = 0.0


type Rule = Correction | SpellingRule

# The first KEY_LENGTH fields of a rule are its primary key.
KEY_LENGTH = 3
TABLE_NAMES: dict[type[Rule], str] = {Correction: "corrections", SpellingRule: "spelling_rules"}


def get_context(kana: str, start: int, end: int) -> str:
    """kana[start:end] with the kana around it. A side is shorter than CONTEXT_LENGTH at the input's edge."""
    return "\n".join(
        (kana[max(0, start - CONTEXT_LENGTH) : start], kana[start:end], kana[end : end + CONTEXT_LENGTH])
    )


def hash_context(salt: bytes, context: str) -> int:
    return int.from_bytes(blake2s(context.encode(), digest_size=_HASH_SIZE, key=salt).digest())


def get_min_creation_time() -> float:
    """A correction that was created before this Unix time has expired."""
    return time.time() - load_weights().user.correction_lifetime_days * 86_400


def _contains_word(stem_reading: str, stem: str, reading: str, text: str) -> bool:
    """Whether one of a stem and a rule's text is part of the other."""
    if stem in text:
        return stem_reading in reading or not is_hiragana(stem)
    return text in stem and reading in stem_reading


def list_rules_with_word(rules: Iterable[Rule], headword: str, word: str) -> list[Rule]:
    """The rules that hold a user dictionary's word, with those for the other forms of the same spelling."""
    contains_word = partial(_contains_word, headword[:-1] if is_okuri_ari(headword) else headword, word)
    matches: list[Rule] = []
    spellings = []
    for rule in rules:
        if isinstance(rule, SpellingRule):
            spellings.append(rule)
        elif (
            contains_word(rule.reading, rule.text)
            or (rule.is_guess and any(contains_word(one[1], one[0]) for one in json.loads(rule.words_json)))
            or ("#" in word and word in rule.words_json)
        ):
            matches.append(rule)
    stems = {
        rule.stem
        for rule in spellings
        if contains_word(rule.reading, rule.text) or contains_word(rule.reading, rule.source)
    }
    return matches + [rule for rule in spellings if rule.stem in stems]
