"""Word classes. They are Mozc's, with a few of our own after them, and say how words join."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from sekka import resources

EDGE = 0  # the start or the end of a sentence
CASE_PARTICLE = 369
SURU_NOUN = 1837
NOUN = 1847
COUNTER = 2004
NUMBER = 2037
SYMBOL = 2634
STOP, COMMA = 2635, 2638
MOZC_CLASSES = 2655
# Text in no dictionary is spelled a symbol at a time. Neighbours of one such class make one word.
KATAKANA, HIRAGANA, LATIN = SPELLED = range(MOZC_CLASSES, MOZC_CLASSES + 3)

# Mozc numbers its classes in order of their parts of speech.
_DEPENDENT = (
    (29, 573),  # auxiliaries, particles and the suffixes of verbs
    (853, 1836),  # auxiliary verbs
    (1932, 2036),  # the suffixes of nouns, and counters
    (2049, 2383),  # formal nouns, and the suffixes of adjectives
    (2466, 2583),  # auxiliary adjectives
    (2634, 2636),  # marks that close
    (2638, 2638),
    (HIRAGANA, HIRAGANA),
)
# A word that starts in one of these classes belongs to the segment before it.
DEPENDENT = frozenset(number for first, last in _DEPENDENT for number in range(first, last + 1))
SURU = frozenset(range(623, 635))  # so does する, straight after a word
PREFIXES = frozenset([*range(2589, 2633), 2637])  # and any word after these, or after an opening bracket
PARTICLES = range(268, 430)
PROPER_NOUNS = range(1916, 1926)
AFFIXES = frozenset([*range(1932, 2037), *range(2589, 2633)])  # of nouns
NUMERALS = range(2037, 2049)
MARKS = frozenset(range(2634, 2639))
PAUSES = frozenset([EDGE, STOP, COMMA])
INFLECTING = frozenset([*range(574, 1837), *range(2384, 2584)])  # verbs and adjectives


class Form(NamedTuple):
    """One way for a word of some part of speech to appear."""

    ending: str  # in place of the last kana of the dictionary form; empty for a word that does not inflect
    left: int
    right: int
    rarity: float  # added to the word's
    class_cost: float  # -ln P(left class)


@cache
def paradigms() -> dict[str, list[Form]]:
    """By part of speech; for five-step verbs and adjectives, by the last kana. Commonest form first."""
    forms = defaultdict(list)
    for line in resources.table_lines(resources.DICT / "classes.tsv"):
        name, ending, left, right, rarity, class_cost = line.split("\t")
        forms[name].append(Form(ending, int(left), int(right), float(rarity), float(class_cost)))
    return dict(forms)
