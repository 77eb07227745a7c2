"""The order of the dictionaries, among the words of one reading."""

from collections.abc import Iterator

from sekka.converter.rewriters.streams import chain_distinct
from sekka.converter.rewriters.suppression import is_shown
from sekka.converter.scope import Scope
from sekka.decoder.hypothesis import Hypothesis
from sekka.lexicon.entry import ASCII_HEADWORD


def _get_priority(word: Hypothesis) -> tuple[bool, int, int]:
    """Lower goes first: an ASCII headword in the typed case, the earlier dictionary, its own order."""
    node = word.nodes[0]
    assert node.lexicon is not None
    ranks = node.lexicon.ranks
    is_other_case = node.lexicon.kinds[node.entry_id] == ASCII_HEADWORD and "other_case" in word.features
    return (
        (is_other_case, 0, 0)
        if ranks is None
        else (is_other_case, ranks.item(node.entry_id), node.lexicon.alones[node.entry_id])
    )


def _get_group(word: Hypothesis) -> str | None:
    """The symbols of the reading, for an exact word of a system dictionary."""
    node = word.nodes[0]
    if not word.is_exact_word or node.lexicon is None or node.lexicon.is_personal:
        return None
    return node.lexicon.symbols(node.trie_node)


def _promote_priors(scope: Scope, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis]:
    for hypothesis in hypotheses:
        if (group := _get_group(hypothesis)) is not None and any(priority := _get_priority(hypothesis)):
            words = [word for word in scope.span.list_exact_words() if _get_group(word) == group]
            earlier = [word for word in words if _get_priority(word) < priority and is_shown(scope, word)]
            yield from sorted(earlier, key=_get_priority)
        yield hypothesis


def order_by_dictionary_priority(scope: Scope, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis]:
    """An import's word follows those that earlier dictionaries have under its reading."""
    if len(scope.vocabulary.dictionaries) - len(scope.user.lexicons) == 1:
        return hypotheses
    return chain_distinct(_promote_priors(scope, hypotheses))
