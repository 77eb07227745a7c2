"""The forms of the user's words: which okurigana go together, and which the dictionaries have."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sekka.formats.entries import is_okuri_ari
from sekka.lexicon import classes
from sekka.lexicon.entry import Entry
from sekka.lexicon.headwords import conjugate
from sekka.lexicon.lexicon import Lexicon
from sekka.text.okurigana import assumed_endings, okuri_letters
from sekka.user.rows import Row

_LAST_KANA = "うくぐすつぬぶむるい"  # of a dictionary form
_LONGEST_FIXED_PART = 4  # of okurigana, before the kana that inflects
_AFTER_BARE_STEM = ("た", "て", "な", "ま", "ず", "られ", "させ", "そう", "ちゃ")  # 見た, 見ない

# Parts of speech that are alike enough for one spelling preference to cover them. The values are stored.
COMMON_NOUN_GROUP, PROPER_NOUN_GROUP, AFFIX_GROUP, FUNCTION_WORD_GROUP, OTHER_GROUP = range(5)
INFLECTING_GROUP, AUXILIARY_GROUP = INFLECTING_GROUPS = (5, 6)


def get_pos_group(pos_id: int) -> int:
    if pos_id in classes.INFLECTING:
        return AUXILIARY_GROUP if pos_id in classes.DEPENDENT else INFLECTING_GROUP
    if pos_id in classes.AFFIXES:
        return AFFIX_GROUP
    if pos_id in classes.DEPENDENT:
        return FUNCTION_WORD_GROUP
    if pos_id in classes.PROPER_NOUNS:
        return PROPER_NOUN_GROUP
    return COMMON_NOUN_GROUP if classes.SURU_NOUN <= pos_id <= classes.NOUN else OTHER_GROUP


class _Lemma(NamedTuple):
    ending: str  # of the dictionary form
    forms: tuple[str, ...]


def entries_with(lexicons: Sequence[Lexicon], reading: str, text: str) -> Iterator[Entry]:
    for lexicon in lexicons:
        for number in lexicon.entries_at(lexicon.find(reading)):
            if lexicon.text(number) == text:
                yield lexicon.entry(number)


def _has_form(lemma: _Lemma, ending: str) -> bool:
    return any(ending.startswith(form or _AFTER_BARE_STEM) or ending == form for form in lemma.forms)


@lru_cache(maxsize=1024)
def _lemmas(ending: str) -> list[_Lemma]:
    """The ways to conjugate that could give this okurigana: く, う and いる are among those for いた."""
    lemmas = []
    for size in range(min(len(ending), _LONGEST_FIXED_PART) + 1):
        for kana in _LAST_KANA:
            for kind in ("five-step-verb", "one-step-verb") if kana == "る" else ("",):
                plain = ending[:size] + kana
                lemma = _Lemma(plain, tuple(dict.fromkeys(form.ending for form in conjugate(plain, kind))))
                if _has_form(lemma, ending):
                    lemmas.append(lemma)
    return lemmas


def usual_endings(row: Row) -> list[str]:
    """The endings that a stem is shown with: those it was used with, or else the usual one for its letter."""
    return row.okurigana or assumed_endings("", row.headword[-1])[:1]


def takes_ending(row: Row, ending: str) -> bool:
    """Whether okurigana may belong to the row's word: た and ない to 見る, but not せる. It may be empty."""
    if ending and row.headword[-1] in okuri_letters(ending):
        return True
    return any(_has_form(lemma, ending) for known in usual_endings(row) for lemma in _lemmas(known))


def list_inflected_endings(lexicons: Sequence[Lexicon], reading: str, stem: str, ending: str) -> list[str]:
    """The endings of all forms that `lexicons` have of the verb or adjective `stem` + `ending`."""

    def has_form(form: str) -> bool:
        entries = entries_with(lexicons, reading + form, stem + form)
        return any(entry.right in classes.INFLECTING for entry in entries)

    # The imperative of an honorific verb is irregular: 下さる gives 下さい.
    lemmas = _lemmas(ending) + (_lemmas(ending[:-1] + "る") if ending.endswith(("さい", "ゃい")) else [])
    forms = [form for lemma in lemmas if has_form(lemma.ending) for form in lemma.forms]
    forms += [form[:-1] + "い" for form in forms if form.endswith(("さる", "ゃる"))]
    return [form for form in dict.fromkeys(forms) if has_form(form)]


def known_entries(lexicons: Sequence[Lexicon], row: Row) -> list[Entry]:
    """The entries for the row's word; for a stem, those for all the forms of its verb or adjective."""
    if not is_okuri_ari(row.headword):
        return list(entries_with(lexicons, row.headword.lower(), row.word))

    def with_ending(ending: str) -> list[Entry]:
        found = entries_with(lexicons, row.headword[:-1] + ending, row.word + ending)
        return [entry for entry in found if entry.right in classes.INFLECTING]

    endings = row.okurigana or assumed_endings("", row.headword[-1])
    lemmas = dict.fromkeys(lemma for ending in endings for lemma in _lemmas(ending))
    forms = dict.fromkeys(form for lemma in lemmas if with_ending(lemma.ending) for form in lemma.forms)
    return [entry for form in forms for entry in with_ending(form)]
