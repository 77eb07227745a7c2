"""Recognises a choice between two spellings of one word, and derives a rule for each of its forms."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from sekka.decoder.node import Word
from sekka.learning.diff import Region, join_texts
from sekka.lexicon.entry import NEVER
from sekka.lexicon.lexicon import Lexicon
from sekka.models.weights import load_weights
from sekka.text.kana import is_hiragana, to_katakana
from sekka.user.forms import (
    COMMON_NOUN_GROUP,
    INFLECTING_GROUPS,
    PROPER_NOUN_GROUP,
    get_pos_group,
    list_inflected_endings,
)
from sekka.user.rules import SpellingRule

_MAX_SHARED_LENGTH = 6  # characters of a word, on each side of those in which its spellings differ


class SpellingChoice(NamedTuple):
    reading: str
    offered: str
    committed: str
    pos_group: int


def _get_kanji(text: str) -> str:
    """The characters other than hiragana."""
    return "".join([character for character in text if not is_hiragana(character)])


def _are_variants(first: str, second: str) -> bool:
    """Whether the kanji of one text are a subsequence of the other's."""
    shorter, longer = sorted(map(_get_kanji, (first, second)), key=len)
    remaining = iter(longer)
    return all(character in remaining for character in shorter)


class SpellingLearner:
    """`lexicon` has the parts of speech and the unigram costs of words in running text."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._weights = load_weights().user

    def _get_costs(self, reading: str) -> dict[int, dict[str, float]]:
        """The unigram cost of each single word of `reading`, by part-of-speech group and text."""
        costs: dict[int, dict[str, float]] = {}
        for entry in self._lexicon.entries(reading):
            if entry.left == entry.right and entry.rarity < NEVER:  # in ascending order of cost
                costs.setdefault(get_pos_group(entry.left), {}).setdefault(entry.text, entry.rarity)
        costs.pop(PROPER_NOUN_GROUP, None)
        return costs

    def find_choice(self, region: Region) -> SpellingChoice | None:
        """The longest pair of variants of one reading and part of speech that accounts for the region."""
        offered, committed = map(join_texts, region)
        words = [word for aligned in (*region.offered, *region.committed) for word in aligned.words]
        prefix_length = Prefix.similarity(offered, committed)
        suffix_length = Postfix.similarity(offered[prefix_length:], committed[prefix_length:])
        for start in range(max(0, prefix_length - _MAX_SHARED_LENGTH), prefix_length + 1):
            for trimmed in range(max(0, suffix_length - _MAX_SHARED_LENGTH), suffix_length + 1):
                old, new = (text[start : len(text) - trimmed] for text in (offered, committed))
                if old and new and _are_variants(old, new) and (choice := self._look_up(old, new, words)):
                    return choice
        return None

    def _look_up(self, offered: str, committed: str, words: list[Word]) -> SpellingChoice | None:
        words = [word for word in words if word.text in (offered, committed)]
        for reading in (*filter(is_hiragana, (offered, committed)), *(word.reading for word in words)):
            costs = self._get_costs(reading) if len(reading) > 1 else {}
            if groups := [group for group, texts in costs.items() if offered in texts and committed in texts]:
                # A whole-input word is a common noun by default, so only another group is evidence.
                used_groups = {get_pos_group(word.left) for word in words} - {COMMON_NOUN_GROUP}
                group = min(groups, key=lambda group: (group not in used_groups, costs[group][offered]))
                return SpellingChoice(reading, offered, committed, group)
        return None

    def _is_same_word(self, costs: dict[str, float], source: str, target: str) -> bool:
        """Hiragana spells every homophone, so it only stands for one that is far commoner than the rest."""
        if not is_hiragana(source) and not is_hiragana(target):
            return True
        written = target if is_hiragana(source) else source
        katakana = to_katakana(source if is_hiragana(source) else target)
        homophone_costs = [
            cost for text, cost in costs.items() if not _are_variants(text, written) and text != katakana
        ]
        return costs[written] + self._weights.spelling_margin <= min(homophone_costs, default=inf)

    def _list_sources(self, choice: SpellingChoice) -> Iterator[tuple[int, str]]:
        """Each part-of-speech group and spelling that the committed one replaces."""
        target, margin = choice.committed, self._weights.spelling_margin
        costs_by_group = self._get_costs(choice.reading)
        chosen_costs = costs_by_group[choice.pos_group]
        chosen_excess = chosen_costs[target] - chosen_costs[choice.offered]
        # Hiragana for a content word is often a fallback, unless it is a usual spelling of that word.
        max_excess = 0.0 if choice.pos_group == COMMON_NOUN_GROUP else margin
        if is_hiragana(target) and chosen_excess > max_excess:
            return
        if not self._is_same_word(chosen_costs, choice.offered, target):
            return
        written = choice.offered if is_hiragana(target) else target
        for group, costs in costs_by_group.items():
            # In another group it must be about as usual: してみる says nothing of 映画を見る.
            excess = costs.get(target, inf) - costs.get(choice.offered, -inf)
            is_alike = (group in INFLECTING_GROUPS) == (choice.pos_group in INFLECTING_GROUPS)
            if is_alike and excess <= max(0.0, chosen_excess) + margin / 2:
                for source in costs:
                    is_variant = source != target and _are_variants(source, written)
                    if is_variant and self._is_same_word(costs, source, target):
                        yield group, source

    def _inflect(self, reading: str, source: str, target: str, group: int) -> Iterator[SpellingRule]:
        ending = (
            source[len(source) - Postfix.similarity(source, target) :] if group in INFLECTING_GROUPS else ""
        )
        while ending and not is_hiragana(ending):
            ending = ending[1:]
        stem_reading, source_stem, stem = (text.removesuffix(ending) for text in (reading, source, target))
        endings = [ending]
        if group in INFLECTING_GROUPS:
            written_stem = source_stem if is_hiragana(stem) else stem
            endings += list_inflected_endings([self._lexicon], stem_reading, written_stem, ending)
        for form in dict.fromkeys(endings):
            yield SpellingRule(stem_reading + form, source_stem + form, group, stem + form, stem)

    def list_rules(self, choice: SpellingChoice) -> list[SpellingRule]:
        """Empty if the two texts may be different words, or the committed one a mere fallback."""
        return [
            rule
            for group, source in self._list_sources(choice)
            for rule in self._inflect(choice.reading, source, choice.committed, group)
        ]


def list_reversed_rules(rules: list[SpellingRule], choice: SpellingChoice) -> list[SpellingRule]:
    """The stored rules, for all forms, that prefer the spelling which `choice` rejects."""
    stems = {
        (rule.stem, rule.clock)
        for rule in rules
        if (rule.reading, rule.text) == (choice.reading, choice.offered)
    }
    return [rule for rule in rules if (rule.stem, rule.clock) in stems]
