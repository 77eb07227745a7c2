"""Every rule that orders candidates other than by cost. A new rule is one more function in REWRITERS.

A rewriter maps a lazy stream of hypotheses to another. It may drop, insert and reorder them, but changes
no cost, and reads no further ahead than it must. An inserted hypothesis supersedes a later one with its text.
"""

from collections.abc import Callable, Iterator

from sekka.converter.literals import LiteralForm
from sekka.converter.rewriters.composites import defer_composites
from sekka.converter.rewriters.dictionary_priority import order_by_dictionary_priority
from sekka.converter.rewriters.exact_match import (
    list_exact_words_early,
    put_exact_word_first,
    show_exact_phrase,
)
from sekka.converter.rewriters.homophones import append_homophones
from sekka.converter.rewriters.suppression import drop_suppressed
from sekka.converter.rewriters.transliteration import put_kana_first
from sekka.converter.rewriters.user_corrections import apply_user_corrections
from sekka.converter.rewriters.user_spellings import apply_user_spellings
from sekka.converter.rewriters.user_words import put_user_words_first
from sekka.converter.rewriters.variants import insert_dates, insert_numeral_forms
from sekka.converter.scope import Scope
from sekka.decoder.hypothesis import Hypothesis

type Rewriter = Callable[[Scope, Iterator[Hypothesis]], Iterator[Hypothesis]]

# In order of application, so a later rewriter overrules an earlier one.
REWRITERS: list[Rewriter] = [
    append_homophones,
    drop_suppressed,
    defer_composites,
    put_exact_word_first,
    show_exact_phrase,
    list_exact_words_early,
    order_by_dictionary_priority,
    put_user_words_first,
    apply_user_spellings,
    apply_user_corrections,
    insert_numeral_forms,
    insert_dates,
    drop_suppressed,
]


def apply_rewriters(scope: Scope, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis | LiteralForm]:
    for rewrite in REWRITERS:
        hypotheses = rewrite(scope, hypotheses)
    return put_kana_first(scope, hypotheses)  # last, since it may insert a literal form
