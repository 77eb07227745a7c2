"""The spelling that the user last chose for a word holds in every context."""

from collections.abc import Iterator

from sekka.converter.rewriters.streams import chain_distinct
from sekka.converter.scope import Scope
from sekka.decoder.hypothesis import Hypothesis
from sekka.decoder.node import LatticeNode, Word
from sekka.text.kana import is_hiragana
from sekka.user.forms import INFLECTING_GROUPS, PROPER_NOUN_GROUP, get_pos_group
from sekka.user.rules import SpellingRule

_WORD_FINAL_KANA = "のをにがはとでもへてたるういなだ"  # that may precede a word inside a collocation
_DISTINCTIVE_LENGTH = 4  # kana; so long a reading is hardly part of another word
_PARTICLE_INITIALS = "のをにがはとでもへかやだな"


def _is_occurrence(rule: SpellingRule, node: LatticeNode, word: Word, start: int) -> bool:
    """Whether the rule's source, which the node's text has at index `start`, is the rule's word there."""
    prefix, suffix = word.text[:start], word.text[start + len(rule.source) :]
    left_group, right_group = get_pos_group(node.left_id), get_pos_group(node.right_id)
    is_inflecting, has_kanji = rule.pos_group in INFLECTING_GROUPS, not is_hiragana(rule.source)
    if not prefix and not suffix:  # a whole-input word has no reliable part of speech
        return word.reading == rule.reading and (node.is_whole_input or left_group == rule.pos_group)
    if prefix[-1:] + rule.reading not in word.reading or left_group == PROPER_NOUN_GROUP:
        return False
    is_collocation = node.left_id != node.right_id
    if prefix:
        starts_word = is_collocation and (
            prefix[-1] in _WORD_FINAL_KANA or len(rule.reading) >= _DISTINCTIVE_LENGTH
        )
    else:
        starts_word = word.reading.startswith(rule.reading) and (
            left_group == rule.pos_group or (node.is_whole_input and has_kanji)
        )
    if not suffix:
        return starts_word and right_group == rule.pos_group
    if not starts_word or not is_hiragana(suffix[0]):
        return False
    if is_inflecting:
        return (is_collocation and (has_kanji or len(rule.source) > 1)) or (node.is_whole_input and has_kanji)
    return (is_collocation and suffix[0] in _PARTICLE_INITIALS) or (has_kanji and len(rule.source) > 1)


def _replace_text(scope: Scope, node: LatticeNode, word: Word, text: str) -> LatticeNode:
    """A lexicon's entry with `text`, in a like part of speech if there is one; else a generated node."""
    vocabulary = scope.vocabulary
    homophones = vocabulary.list_homophones(node, scope.span.composed.cased, vocabulary.lexicons)
    if entries := [other for other in homophones if other.text == text]:
        return min(entries, key=lambda other: get_pos_group(other.left_id) != get_pos_group(node.left_id))
    new_word = Word(text, word.reading, word.left, word.right, word.reading, text)
    return LatticeNode(node.begin, node.end, new_word, edits=node.edits)


def _respell(scope: Scope, rules: dict[str, list[SpellingRule]], node: LatticeNode) -> LatticeNode:
    text = node.text
    for start in reversed(range(len(text))):
        matches = [rule for rule in rules.get(text[start], ()) if text.startswith(rule.source, start)]
        for rule in sorted(matches, key=lambda rule: -len(rule.source)):
            word = scope.vocabulary.get_word(node)
            if _is_occurrence(rule, node, word._replace(text=text), start):
                text = text[:start] + rule.text + text[start + len(rule.source) :]
                break
    return node if text == node.text else _replace_text(scope, node, scope.vocabulary.get_word(node), text)


def _prepend_respelled(
    scope: Scope, rules: dict[str, list[SpellingRule]], hypotheses: Iterator[Hypothesis]
) -> Iterator[Hypothesis]:
    if (best := next(hypotheses, None)) is not None:
        nodes = tuple(
            [
                node if rules.keys().isdisjoint(node.text) else _respell(scope, rules, node)
                for node in best.nodes
            ]
        )
        if nodes == best.nodes:
            yield best
            yield from hypotheses
        else:
            yield from chain_distinct((best.with_nodes(nodes), best), hypotheses)


def apply_user_spellings(scope: Scope, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis]:
    """Put first the first hypothesis in the user's spellings."""
    rules = scope.user.rules and scope.user.rules.spellings_by_initial
    return _prepend_respelled(scope, rules, hypotheses) if rules else hypotheses
