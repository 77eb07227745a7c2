"""Find Latin words in input that mixes them with romaji. Compiled, with the types in latin.pxd.

A cost is -ln P(letters and casing | a Latin word in Japanese text), under a mixture of a word list, a letter
trigram model, uniform acronyms and identifiers. The cost of a span is that of its cheapest derivation.

The input is first parsed as standard romaji. A letter is *stray* if no syllable covers it, and *rare* if it
starts a syllable that Japanese seldom needs (ca, li, we). These and the casing select the spans to propose.
"""

import re
from functools import cache
from math import log
from typing import NamedTuple

import numpy as np

from sekka import arrays, resources
from sekka.errors import StoreError
from sekka.files import reason

Span = tuple[int, int, float, int]  # start, end, cost, kind

LISTED_WORD, UNLISTED_NAME, ACRONYM, IDENTIFIER = range(4)
MIN_CLEAN_WORD_LENGTH = 6  # a shorter word that is valid romaji is usually an accident
MAX_LOOKAHEAD = 5  # the number of characters after a span that can affect it

# The file's layout, which scripts/latin writes. Trie nodes are in breadth-first order, so the children of a
# node end where those of the next node start. From the high bits down, a node holds its first child (18
# bits), its letter (5), its word's usual casing (3) and its word's cost (6; 0 if no word ends there).
FORMAT_VERSION = 1
WORD_COST_BASE, WORD_COST_STEP = 3.0, 0.25
LETTER_COST_STEP = 0.0625
LOWER_CASE, CAPITALIZED, UPPER_CASE, MIXED_CASE, UNKNOWN_CASING = range(5)
COMMON_SYLLABLE, RARE_SYLLABLE = 1, 2

# Copies that are C variables once compiled.
_WORD_COST_BASE, _WORD_COST_STEP, _LETTER_COST_STEP = WORD_COST_BASE, WORD_COST_STEP, LETTER_COST_STEP
_LOWER_CASE, _CAPITALIZED, _UPPER_CASE, _MIXED_CASE = LOWER_CASE, CAPITALIZED, UPPER_CASE, MIXED_CASE
_RARE_SYLLABLE = RARE_SYLLABLE
_WORD_BOUNDARY = 26  # the letter model's symbol before and after a word
_INFINITY = float("inf")

# Priors. They are not fitted: the converter fits one offset for each kind.
_LISTED_COST, _NAME_COST, _ACRONYM_COST, _IDENTIFIER_COST = -log(0.8), -log(0.07), -log(0.06), -log(0.07)
_ACRONYM_LETTER_COST = log(26) + log(2)  # the letter, then whether another follows
_CAPITAL_COST, _SMALL_LETTER_COST = -log(0.25), -log(0.75)  # for each letter in mixed case
_LISTED_PART_COST, _UNLISTED_PART_COST, _NUMBER_PART_COST = -log(0.7), -log(0.2), -log(0.1)
_DIGIT_COST = log(10) + log(2)
_CONTINUATION_COST = log(2)  # whether another part follows, from the second part on
_SEPARATOR_COSTS = {
    separator: -log(probability)
    for separators, probability in (
        ([".", ""], 0.22),
        (["_", "-", "/"], 0.12),
        (["://", "@", "++", "#"], 0.03),
        ([":", "::", "?", "=", "&", "%", "+", "/~", "/?", "/#", "/.", "__", "--"], 0.006),
    )
    for separator in separators
}

# Limits on what is proposed.
_MAX_WORD_LENGTH = 24
_MAX_NAME_LENGTH = 14
_MIN_CLEAN_WORD_LENGTH = MIN_CLEAN_WORD_LENGTH
_MAX_TWO_LETTER_COST, _MAX_THREE_LETTER_COST = 10.0, 14.5  # most typos contain some short listed word
_MAX_SHORT_PART_COST = 13.0
_MAX_CLEAN_WORD_COST = 14.0
_MAX_FREQUENT_WORD_COST = 9.5
_MAX_UNMARKED_IDENTIFIER_LENGTH = 48
_MAX_PREFIX_COUNT = 6
_MAX_PARTICLE_COUNT = 2  # that an unlisted last part may contain or precede

_PARTICLES = ("de", "ga", "ha", "he", "ka", "mo", "ni", "no", "to", "wo", "ya")  # ka starts kara
_PARTICLE_TABLE = bytes(
    [chr(97 + first) + chr(97 + second) in _PARTICLES for first in range(26) for second in range(26)]
)
# A run of capitals is never split, because romaji may follow it: PDFwo is PDF and wo, not PD and Fwo.
_PART = re.compile("[A-Z]{2,}|[A-Z]?[a-z]+|[A-Z]|[0-9]+")
_MARKING_SEPARATORS = frozenset(["_", "__", "@", "://", "::"])  # Japanese has none of these between letters


def _is_upper(code: int) -> bool:
    return 65 <= code <= 90


def _is_lower(code: int) -> bool:
    return 97 <= code <= 122


def _is_digit(code: int) -> bool:
    return 48 <= code <= 57


def _get_letter_index(code: int) -> int:
    """Return 0 to 25 for an ASCII letter of either case, else -1."""
    return (code | 32) - 97 if _is_lower(code | 32) else -1


def _is_vowel(code: int) -> bool:
    code |= 32
    return code == 97 or code == 101 or code == 105 or code == 111 or code == 117


def _can_end_syllable(code: int) -> bool:
    return _is_vowel(code) or code | 32 == 110


def _get_word_cost(entry: int) -> float:
    return _WORD_COST_BASE + (entry & 63) * _WORD_COST_STEP


class _IdentifierPrefix(NamedTuple):
    """The parts of an identifier from `start` up to the current part."""

    start: int
    cost: float
    is_regular: bool  # each part is a known word, an acronym, a number or one letter
    is_marked: bool  # it has one of _MARKING_SEPARATORS
    is_url: bool


class LatinModel:
    """The word list, the letter model and the syllable table, read in place from `model_arrays`.

    Raises ValueError if the arrays have another format version or are inconsistent.
    """

    def __init__(self, model_arrays: arrays.Arrays) -> None:
        version = int(model_arrays["version"][0]) if "version" in model_arrays else None
        if version != FORMAT_VERSION:
            raise ValueError(f"expected Latin model format {FORMAT_VERSION}, got {version}")
        nodes, transitions = model_arrays["nodes"], model_arrays["syllable_transitions"]
        # Compiled lookups do not check their bounds.
        if (
            len(nodes) < 2
            or int(nodes.max()) >> 14 >= len(nodes)
            or len(transitions) != 26 * len(model_arrays["syllable_kinds"])
            or int(transitions.max()) >= len(model_arrays["syllable_kinds"])
            or len(model_arrays["letter_costs"]) != 27**3
            or len(model_arrays["casing_costs"]) != 8 * 4
        ):
            raise ValueError("the Latin model's arrays have inconsistent sizes")
        self.nodes = nodes.astype(np.uint32, copy=False).data
        self.syllable_transitions = transitions.astype(np.uint16, copy=False).data
        self.syllable_kinds = model_arrays["syllable_kinds"].data
        self.letter_costs = model_arrays["letter_costs"].data
        self.casing_costs = model_arrays["casing_costs"].data

    def find_child(self, node: int, letter: int) -> int:
        """Return the child of trie node `node` for `letter`, or 0."""
        for child in range(self.nodes[node] >> 14, self.nodes[node + 1] >> 14):
            if self.nodes[child] >> 9 & 31 == letter:
                return child
        return 0

    def find_spans(self, cased: str) -> list[Span]:
        """Return the spans of `cased` that may be Latin text, sorted, with one kind for each range.

        Appending to `cased` changes no span that ends at least MAX_LOOKAHEAD characters before its end.
        """
        return _SpanFinder(self, cased).find_spans()


class _SpanFinder:
    """The state of one call of `LatinModel.find_spans`."""

    def __init__(self, model: LatinModel, cased: str) -> None:
        self._model = model
        self._cased = cased
        self._length = len(cased)
        # One byte for each character. The padding lets every lookahead skip its bounds check.
        self._text = cased.encode("ascii", "replace") + b"\0\0\0\0\0\0"
        self._stray = bytearray(self._length + 1)
        self._rare = bytearray(self._length + 1)
        self._spans: dict[tuple[int, int], Span] = {}

    def find_spans(self) -> list[Span]:
        self._mark_anomalies()
        for start in range(self._length):
            if self._can_start_word(start):
                self._add_listed_words(start)
                self._add_unlisted_names(start)
                self._add_acronyms(start)
        if self._may_have_identifier():
            self._add_identifiers()
        return sorted(self._spans.values())

    def _add_span(self, start: int, end: int, cost: float, kind: int) -> None:
        previous = self._spans.get((start, end))
        if previous is None or cost < previous[2]:
            self._spans[start, end] = (start, end, cost, kind)

    # Romaji

    def _match_syllable(self, start: int) -> int:
        """Return 4 * length + kind for the longest syllable at `start`, or 0."""
        state = match = 0
        index = start
        while (letter := _get_letter_index(self._text[index])) >= 0:
            state = self._model.syllable_transitions[26 * state + letter]
            if not state or (
                index > start and _is_lower(self._text[index - 1]) and _is_upper(self._text[index])
            ):
                break  # a capital starts a syllable, so the t of getUser is stray
            index += 1
            if self._model.syllable_kinds[state]:
                match = 4 * (index - start) + self._model.syllable_kinds[state]
        return match

    def _mark_anomalies(self) -> None:
        index = 0
        while index < self._length:
            if match := self._match_syllable(index):
                # The t of two (とぉ) far more often ends a Latin word before the particle wo.
                precedes_wo = (
                    match >> 2 == 3 and self._text[index + 1] == 119 and self._text[index + 2] == 111
                )
                self._rare[index] = match & 3 == _RARE_SYLLABLE or precedes_wo
                index += match >> 2
                continue
            if _get_letter_index(self._text[index]) >= 0:
                code, next_code = self._text[index] | 32, self._text[index + 1] | 32
                if code == 109 and (next_code == 98 or next_code == 112):  # Hepburn's mb and mp
                    self._rare[index] = True
                elif code == 116 and next_code == 99:  # tch
                    self._stray[index] = self._text[index + 2] | 32 != 104
                else:
                    self._stray[index] = code != next_code
            index += 1

    def _count_stray_letters(self, start: int, end: int) -> int:
        count = 0
        for index in range(start, end):
            count += self._stray[index]
        return count

    def _has_anomaly(self, start: int, end: int) -> bool:
        count = 0
        for index in range(start, end):
            count += self._stray[index] + self._rare[index]
        return count > 0

    def _is_particle(self, start: int) -> bool:
        first = _get_letter_index(self._text[start])
        second = _get_letter_index(self._text[start + 1])
        return first >= 0 and second >= 0 and _PARTICLE_TABLE[26 * first + second] != 0

    def _can_start_word(self, start: int) -> bool:
        code = self._text[start]
        if _get_letter_index(code) < 0:
            return False
        if start == 0 or _get_letter_index(self._text[start - 1]) < 0:
            return True
        if _is_upper(self._text[start - 1]):
            return _is_upper(code) and _is_lower(self._text[start + 1]) and not self._is_particle(start + 1)
        return _is_upper(code) or _can_end_syllable(self._text[start - 1])

    def _is_likely_start(self, start: int) -> bool:
        """Return whether `start` is a capital, or follows a particle or a non-letter."""
        if start == 0 or _is_upper(self._text[start]) or _get_letter_index(self._text[start - 1]) < 0:
            return True
        return start >= 3 and self._is_particle(start - 2)

    def _is_likely_end(self, end: int) -> bool:
        return not _is_lower(self._text[end]) or self._is_particle(end)

    def _can_resume_romaji(self, end: int) -> bool:
        """Return whether a Japanese word, possibly incomplete, can start at `end`."""
        if not _is_lower(self._text[end]) or end + 1 == self._length:
            return True
        if end + 2 == self._length and not _is_vowel(self._text[end + 1]):
            return True
        if self._text[end] == 110 and not _is_vowel(self._text[end + 1]) and self._text[end + 1] != 121:
            return False  # no word starts with ん
        return self._match_syllable(end) != 0

    # Costs

    def _get_casing(self, start: int, end: int) -> int:
        capital_count = 0
        for index in range(start, end):
            capital_count += _is_upper(self._text[index])
        if capital_count == 0:
            return _LOWER_CASE
        if capital_count == end - start:
            return _UPPER_CASE
        return _CAPITALIZED if capital_count == 1 and _is_upper(self._text[start]) else _MIXED_CASE

    def _get_casing_cost(self, start: int, end: int, usual_casing: int) -> float:
        casing = self._get_casing(start, end)
        cost: float = self._model.casing_costs[4 * usual_casing + casing]
        if casing == _MIXED_CASE:
            for index in range(start, end):
                cost += _CAPITAL_COST if _is_upper(self._text[index]) else _SMALL_LETTER_COST
        return cost

    def _find_entry(self, start: int, end: int) -> int:
        """Return the casing and cost bits of the listed word from `start` to `end`, or 0."""
        node = 0
        for index in range(start, end):
            node = self._model.find_child(node, _get_letter_index(self._text[index]))
            if not node:
                return 0
        return self._model.nodes[node] & 511

    def _get_listed_cost(self, start: int, end: int, entry: int) -> float:
        if not entry:
            return _INFINITY
        return _get_word_cost(entry) + self._get_casing_cost(start, end, entry >> 6)

    def _get_unlisted_cost(self, start: int, end: int) -> float:
        history = 27 * _WORD_BOUNDARY + _WORD_BOUNDARY
        step_count = 0
        for index in range(start, end):
            letter = _get_letter_index(self._text[index])
            step_count += self._model.letter_costs[27 * history + letter]
            history = history % 27 * 27 + letter
        step_count += self._model.letter_costs[27 * history + _WORD_BOUNDARY]
        return step_count * _LETTER_COST_STEP + self._get_casing_cost(start, end, UNKNOWN_CASING)

    # Words

    def _add_listed_words(self, start: int) -> None:
        node = 0
        end = start
        while (letter := _get_letter_index(self._text[end])) >= 0:
            node = self._model.find_child(node, letter)
            if not node:
                return
            end += 1
            entry = self._model.nodes[node] & 511
            if entry and end - start > 1 and self._is_plausible_word(start, end, entry):
                self._add_span(
                    start, end, _LISTED_COST + self._get_listed_cost(start, end, entry), LISTED_WORD
                )

    def _is_plausible_word(self, start: int, end: int, entry: int) -> bool:
        length = end - start
        casing = self._get_casing(start, end)
        if casing == _UPPER_CASE or (_is_upper(self._text[end - 1]) and _is_upper(self._text[end])):
            return False  # a run of capitals is an acronym
        if length <= 4 and _is_upper(self._text[start]) and _is_upper(self._text[start + 1]):
            return False  # an acronym and the start of the next word
        cost = _get_word_cost(entry) + self._model.casing_costs[4 * (entry >> 6) + casing]
        if length <= 4 and not self._can_resume_romaji(end):
            return False
        if length <= 3 and cost > (_MAX_TWO_LETTER_COST if length == 2 else _MAX_THREE_LETTER_COST):
            return False
        stray_count = self._count_stray_letters(start, end)
        if length <= 3 and casing == _LOWER_CASE and stray_count < 2:
            # One typo explains it as well, so two letters need both boundaries, and three letters one.
            boundary_count = self._is_likely_start(start) + self._is_likely_end(end)
            if length + boundary_count < 4:
                return False
        if stray_count:
            return True
        if length == 2:
            return False
        is_known = entry >> 6 <= _MIXED_CASE  # not also a Japanese reading
        if self._has_anomaly(start, end):
            return self._can_resume_romaji(end) and (is_known or cost <= _MAX_CLEAN_WORD_COST)
        if casing != _LOWER_CASE and not _can_end_syllable(self._text[end - 1]):
            # The last consonant forms a syllable with the next word, as in Gitto and Redisha.
            if self._is_particle(end) or cost <= _MAX_FREQUENT_WORD_COST:
                return self._can_resume_romaji(end)
            if length >= 4 and is_known and not _is_vowel(self._text[end]):
                return self._can_resume_romaji(end)
        if casing == _MIXED_CASE and entry >> 6 == _MIXED_CASE:
            return True
        if not _can_end_syllable(self._text[end - 1]) and not self._is_likely_end(end):
            return False
        return length >= _MIN_CLEAN_WORD_LENGTH and is_known and cost <= _MAX_CLEAN_WORD_COST

    def _add_unlisted_names(self, start: int) -> None:
        if not self._is_likely_start(start):
            return
        # One stray letter in lower case is far more often a typo.
        min_stray_count = 1 if _is_upper(self._text[start]) else 2
        stray_count = self._stray[start]
        end = start + 1
        while end - start < _MAX_NAME_LENGTH and _is_lower(self._text[end]):
            stray_count += self._stray[end]
            end += 1
            if stray_count < min_stray_count or end - start < 3:
                continue
            if self._is_likely_end(end) or (self._stray[end - 1] and self._can_resume_romaji(end)):
                cost = _NAME_COST + self._get_unlisted_cost(start, end)
                self._add_span(start, end, cost, UNLISTED_NAME)
                if end - start >= 6 and self._is_particle(end):
                    min_stray_count = stray_count + 1  # a longer name needs evidence after the particle

    def _add_acronyms(self, start: int) -> None:
        if start and _is_upper(self._text[start - 1]):
            return
        end = start
        while _is_upper(self._text[end]):
            end += 1
        if end - start == 1:
            if self._stray[start] and self._can_resume_romaji(end):
                self._add_acronym(start, end)
        elif end > start and not self._is_okurigana_mark(start, end):
            self._add_acronym(start, end)
            if end - start > 2 and _is_lower(self._text[end]) and self._can_split_capital(end - 1):
                self._add_acronym(start, end - 1)  # the last capital may start a word

    def _can_split_capital(self, index: int) -> bool:
        """Return whether the capital at `index` starts a syllable, or else no romaji follows it (XMLHttp)."""
        return not self._stray[index] or not self._can_resume_romaji(index + 1)

    def _is_okurigana_mark(self, start: int, end: int) -> bool:
        """Return whether the capitals are a one-vowel stem and the start of its okurigana, as in ITta."""
        if end - start != 2 or not _is_vowel(self._text[start]) or _is_vowel(self._text[start + 1]):
            return False
        if self._has_anomaly(start, end) or self._is_likely_end(end):
            return False
        tail_length = 0
        while tail_length < 5 and _is_lower(self._text[end + tail_length]):
            tail_length += 1
        return tail_length < 5  # a longer tail can be a word, as in OSappude-to

    def _add_acronym(self, start: int, end: int) -> None:
        if end - start <= _MAX_WORD_LENGTH:
            cost = min(
                _ACRONYM_COST + (end - start) * _ACRONYM_LETTER_COST,
                _LISTED_COST + self._get_listed_cost(start, end, self._find_entry(start, end)),
                _NAME_COST + self._get_unlisted_cost(start, end),
            )
            self._add_span(start, end, cost, ACRONYM)

    # Identifiers: parts (words and numbers) with a separator, possibly empty, between each two

    def _may_have_identifier(self) -> bool:
        """Return False for most input without an identifier, to skip the slower search."""
        has_anomaly = self._has_anomaly(0, self._length)
        for index in range(1, self._length):
            code = self._text[index]
            if code == 35 or code == 43 or code == 58 or code == 64 or code == 95:  # one of #+:@_
                return True
            is_extension = code == 46 and _is_lower(self._text[index + 1])  # after a dot
            if is_extension and self._count_stray_letters(
                index, min(index + 1 + _MAX_WORD_LENGTH, self._length)
            ):
                return True
            is_part_end = not _is_lower(code) or _is_upper(self._text[index - 1])
            if (is_extension or (has_anomaly and is_part_end)) and self._has_regular_first_part(index):
                return True
        return False

    def _has_regular_first_part(self, end: int) -> bool:
        """Return False if `_find_first_parts` finds no regular part that ends at `end`."""
        start = end - 1
        while start >= max(0, end - _MAX_WORD_LENGTH) and _get_letter_index(self._text[start]) >= 0:
            if (end - start >= 4 or self._is_likely_start(start)) and self._is_regular_part(start, end):
                return True
            start -= 1
        return False

    def _get_part_cost(self, start: int, end: int) -> float:
        if _is_digit(self._text[start]):
            return _NUMBER_PART_COST + (end - start) * _DIGIT_COST
        return min(
            _LISTED_PART_COST + self._get_listed_cost(start, end, self._find_entry(start, end)),
            _UNLISTED_PART_COST + self._get_unlisted_cost(start, end),
        )

    def _is_regular_part(self, start: int, end: int) -> bool:
        if _is_digit(self._text[start]):
            return True
        if end - start == 1:
            return self._stray[start] != 0 or start == 0 or not _is_vowel(self._text[start])
        if self._get_casing(start, end) == _UPPER_CASE:
            return True
        entry = self._find_entry(start, end)
        if not entry or (end - start <= 3 and _get_word_cost(entry) > _MAX_SHORT_PART_COST):
            return False
        if self._has_anomaly(start, end):
            return True
        if end - start >= 3 and _is_upper(self._text[end]) and not _can_end_syllable(self._text[end - 1]):
            return True  # its last consonant only looks doubled, as in setTimeout
        if start > 0 and self._text[start - 1] == 45 and _is_upper(self._text[start]):
            return True  # a capital after a hyphen, as in Wi-Fi
        return end - start >= 4 and entry >> 6 <= _MIXED_CASE

    def _find_first_parts(self, start: int, end: int) -> list[_IdentifierPrefix]:
        """Return the suffixes of the letters from `start` to `end` that can start an identifier."""
        prefixes = []
        for index in range(max(start, end - _MAX_WORD_LENGTH), end):
            if index == start or self._can_start_word(index):
                is_regular = self._is_regular_part(index, end)
                if self._is_likely_start(index) or (is_regular and end - index >= 4):
                    cost = _IDENTIFIER_COST + self._get_part_cost(index, end)
                    prefixes.append(_IdentifierPrefix(index, cost, is_regular, False, False))
        return prefixes

    def _add_identifiers(self) -> None:
        prefixes: list[_IdentifierPrefix] = []
        previous_end = 0
        for match in _PART.finditer(self._cased):
            start, end = match.span()
            separator = self._cased[previous_end:start]
            previous_end = end
            prefixes = self._append_separator(prefixes, separator, start)
            if prefixes:
                self._add_last_parts(prefixes, separator, start, end)
            prefixes = self._append_part(prefixes, start, end)
            self._add_symbol_suffix(prefixes, end)

    def _append_separator(
        self, prefixes: list[_IdentifierPrefix], separator: str, end: int
    ) -> list[_IdentifierPrefix]:
        if separator not in _SEPARATOR_COSTS:
            return []
        cost = _SEPARATOR_COSTS[separator]
        is_marking, is_scheme = separator in _MARKING_SEPARATORS, separator == "://"
        return [
            _IdentifierPrefix(
                prefix.start,
                prefix.cost + cost,
                prefix.is_regular,
                prefix.is_marked or is_marking,
                prefix.is_url or is_scheme,
            )
            for prefix in prefixes
            if (prefix.is_marked or end - prefix.start <= _MAX_UNMARKED_IDENTIFIER_LENGTH)
            and (prefix.is_url or separator not in ("?", "&", "%", "/?"))
            and (prefix.is_regular or not is_scheme)
        ]

    def _append_part(
        self, prefixes: list[_IdentifierPrefix], start: int, end: int
    ) -> list[_IdentifierPrefix]:
        """Extend `prefixes` by the whole part from `start` to `end`, and add those that start within it."""
        extended = []
        is_interior = False
        if end - start <= _MAX_WORD_LENGTH:
            is_regular = self._is_regular_part(start, end)
            cost = self._get_part_cost(start, end) + _CONTINUATION_COST
            for prefix in prefixes:
                extended.append(
                    prefix._replace(cost=prefix.cost + cost, is_regular=prefix.is_regular and is_regular)
                )
                if prefix.is_url or (prefix.is_marked and is_regular):
                    is_interior = not self._cased.startswith("://", end)
        if not is_interior and not _is_digit(self._text[start]):
            extended += self._find_first_parts(start, end)
        del extended[2 : max(2, len(extended) + 2 - _MAX_PREFIX_COUNT)]  # keep the oldest two and the newest
        return extended

    def _can_end_part(self, start: int, end: int) -> bool:
        """Return whether a regular last part can end at `end`, where no particle follows."""
        if end - start < 2 or not self._can_resume_romaji(end):
            return False
        return end - start >= 3 or self._stray[end - 1] != 0

    def _is_followed_by_part(self, end: int) -> bool:
        """Return whether a separator that does not end a sentence, and then a letter, are at `end`."""
        code = self._text[end]
        return (code == 46 or code == 47 or code == 64 or code == 95) and _is_lower(
            self._text[end + 1]
        )  # ./@_

    def _add_last_parts(
        self, prefixes: list[_IdentifierPrefix], separator: str, start: int, limit: int
    ) -> None:
        """Add the identifiers that end within the part from `start` to `limit`."""
        is_number = _is_digit(self._text[start])
        is_extension = separator == "." and _is_lower(self._text[start])
        particle_count = 0
        for end in range(limit if is_number else start + 1, min(limit, start + _MAX_WORD_LENGTH) + 1):
            is_regular = self._is_regular_part(start, end)
            if end < limit:
                if self._is_particle(end):
                    particle_count += 1
                elif not (is_regular and self._can_end_part(start, end)):
                    continue
            if particle_count > _MAX_PARTICLE_COUNT and not is_regular:
                continue
            if is_regular and end - start > 1:
                particle_count += _MAX_PARTICLE_COUNT * self._is_particle(end)  # the rest is Japanese
            cost = self._get_part_cost(start, end) + _CONTINUATION_COST
            is_listed = not is_number and self._find_entry(start, end) != 0
            for prefix in prefixes:
                if prefix.is_marked:
                    is_plausible = not self._is_followed_by_part(end)
                elif is_extension and prefix.is_regular:
                    is_plausible = is_regular or (is_listed and self._is_likely_end(end))
                elif is_extension:
                    is_plausible = is_regular and self._count_stray_letters(start, end) > 0
                else:
                    is_plausible = prefix.is_regular and is_regular and self._has_anomaly(prefix.start, end)
                if is_plausible:
                    self._add_span(prefix.start, end, prefix.cost + cost, IDENTIFIER)

    def _add_symbol_suffix(self, prefixes: list[_IdentifierPrefix], end: int) -> None:
        """Add the names such as C++ and F# whose letters end at `end`."""
        for suffix in ("++", "#"):
            if self._cased.startswith(suffix, end):
                for prefix in prefixes:
                    if prefix.is_regular:
                        cost = prefix.cost + _SEPARATOR_COSTS[suffix]
                        self._add_span(prefix.start, end + len(suffix), cost, IDENTIFIER)


@cache
def load_latin_model() -> LatinModel:
    """Map the bundled model. Raises StoreError if it is missing or damaged."""
    path = resources.DICT / "latin.bin"
    try:
        return LatinModel(arrays.load(path))
    except (OSError, ValueError) as error:
        raise StoreError(f"{path} is missing or damaged ({reason(error)}); install Sekka again") from error
