"""The cost of a path: weights times features. Compiled, with the types in scorer.pxd.

Each feature is added in one place, by `_add`. The search only needs the sum; `compute_features` runs the
same code with a vector to record into.
"""

from array import array
from collections.abc import Mapping
from typing import Any

import numpy as np

from sekka.arrays import Array
from sekka.decoder.features import FEATURE_INDEXES, FEATURE_NAMES, UNIT_FEATURES
from sekka.decoder.node import LatticeNode
from sekka.language.mixture import Mixture
from sekka.language.model import CharacterModel, extended, fold, get_history, hash_unit
from sekka.lexicon import classes, entry
from sekka.lexicon.lexicon import Lexicon
from sekka.models.error_model import EDIT_BITS, EDIT_KINDS, get_edit_kind, list_word_features

# Module variables that scorer.pxd declares are C variables once compiled.
_STEP, _MASK_BITS, _EDIT_BITS = entry.STEP, entry.MASK_BITS, EDIT_BITS
_INFLECTED, _NUMERIC, _ASCII_HEADWORD, _VERBATIM = (
    entry.INFLECTED,
    entry.NUMERIC,
    entry.ASCII_HEADWORD,
    entry.VERBATIM,
)
_COMMA, _STOP = classes.COMMA, classes.STOP
_WORD_COST, _CONNECTION, _CHARACTER_MODEL, _RARE_CHARACTER, _END_CONNECTION, _END_CHARACTER = range(
    FEATURE_INDEXES["word_cost"], FEATURE_INDEXES["end_character"] + 1
)
_WORD, _CHARACTER, _KANJI, _KATAKANA, _DEPENDENT_WORD, _DEPENDENT_KANJI, _KANA_CONTENT_WORD = range(
    FEATURE_INDEXES["word"], FEATURE_INDEXES["kana_content_word"] + 1
)
_COLLOCATION, _KANA_COLLOCATION, _AFFIX, _PROPER_NOUN, _NUMERAL, _UNKNOWN_SYMBOL, _COMPOSITE = range(
    FEATURE_INDEXES["collocation"], FEATURE_INDEXES["composite"] + 1
)
_MISPLACED_CAPITAL, _MISSING_CAPITAL, _UNMARKED_OKURIGANA, _ASCII_IN_PHRASE, _OTHER_CASE = range(
    FEATURE_INDEXES["misplaced_capital"], FEATURE_INDEXES["other_case"] + 1
)
_WHOLE_WORD, _WORD_PRIOR, _WORD_CLASS_COST, _WORD_CHARACTER_COST, _WORD_CONTEXT, _WORD_LOWER_CASE = range(
    FEATURE_INDEXES["whole_word"], FEATURE_INDEXES["word_lower_case"] + 1
)
_SHIFT_MISSED, _SHIFT_ADDED, _WORD_ENDS_IN_KANA = range(
    FEATURE_INDEXES["shift_missed"], FEATURE_INDEXES["word_ends_in_kana"] + 1
)
_SPELLING, _USER_HISTORY, _USER_WRITING = [FEATURE_INDEXES[name] for name in UNIT_FEATURES]

# Bits of a part of speech's roles.
_IS_DEPENDENT, _IS_INFLECTING, _IS_PREFIX, _IS_PARTICLE, _IS_AFFIX, _IS_PROPER, _IS_NUMERAL, _IS_SPELLED = [
    1 << bit for bit in range(8)
]
# Bits of a path's shape: it has a word; one that is not in hiragana; two of those; it is one word with
# okurigana and its dependents; its first word has a capital; a later capital marks a Japanese word.
_HAS_WORD, _HAS_WRITTEN_WORD, _IS_COMPOSITE, _IS_ONE_VERB, _STARTS_WITH_CAPITAL, _MARKS_WORDS = [
    1 << bit for bit in range(6)
]
_STARTS_WITH_CAPITAL_ON_KANA = 1 << 6  # its first word is in hiragana, but has a capital
_CACHE_SIZE = 8192
_CACHE_ITEM = np.dtype([("history", "u8"), ("next_history", "u8"), ("cost", "f4"), ("unit", "i4")])
_TWO_UNITS = (1 << 32) - 1
_RARE_CHARACTER_COST = 7.0  # the model has too little text to be trusted above this
_MAX_END_COST_AFTER_PARTICLE = 7.0  # people also convert in the middle of a clause, after a particle
# Bounds on the terms that adjust a word's prior. They let the word search go best first.
_MAX_PRIOR_ADJUSTMENT, _MAX_CONTEXT_ADJUSTMENT = 4.0, 8.0
_LONG_KANA_COLLOCATION = 6  # characters


def _list_roles() -> bytes:
    roles = bytearray(classes.LATIN + 1)
    for role, pos_ids in (
        (_IS_DEPENDENT, classes.DEPENDENT),
        (_IS_INFLECTING, classes.INFLECTING),
        (_IS_PREFIX, classes.PREFIXES),
        (_IS_PARTICLE, classes.PARTICLES),
        (_IS_AFFIX, classes.AFFIXES),
        (_IS_PROPER, classes.PROPER_NOUNS),
        (_IS_NUMERAL, classes.NUMERALS),
        (_IS_SPELLED, (classes.KATAKANA, classes.HIRAGANA)),
    ):
        for pos_id in pos_ids:
            roles[pos_id] |= role
    return bytes(roles)


_ROLES = _list_roles()


def count_bits(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


def _clip(value: float, bound: float) -> float:
    return max(-bound, min(value, bound))


class Context:
    """The text on both sides of a span, with the part-of-speech ids that touch it."""

    def __init__(self, preceding_text: str, right_id: int, following_text: str, left_id: int) -> None:
        self.preceding_text = preceding_text
        self.following_text = following_text
        self.history = get_history(preceding_text)
        self.right_id = right_id
        self.left_id = left_id
        self.has_words = False
        for character in preceding_text[max(0, len(preceding_text) - 4) :] + following_text[:2]:
            self.has_words |= character.isalnum()


class PathScorer:
    """A path's *state* is its `history` for the character model, its last right id, and its `shape`.

    The `score_` methods return a cost, and leave the state after it in those attributes. `bonuses` are the
    user's, by `get_neighbour_key`.
    """

    def __init__(
        self,
        weights: Mapping[str, float],
        connections: Array,
        model: CharacterModel,
        mixture: Mixture | None,
        bonuses: dict[int, float],
    ) -> None:
        self._weights = array(
            "d", [1.0 if name in UNIT_FEATURES else weights[name] for name in FEATURE_NAMES]
        )
        self._connections = connections.data
        self._model = model
        self._mixture = mixture
        self._bonuses = bonuses
        self._roles = _ROLES
        self._cache: Any = np.zeros(_CACHE_SIZE, _CACHE_ITEM)
        # Without the user's models, a history is cut to what the bundled model can tell apart.
        self._min_history_length = 4 if mixture is not None else 2 if bonuses else 1
        self._features = array("d", bytes(8 * len(FEATURE_NAMES)))
        self._is_recording = False
        self._word_edit_features = [
            [FEATURE_INDEXES[name] for name in list_word_features(kind)] for kind in range(len(EDIT_KINDS))
        ]
        self.word_cost_weight = self._weights[_WORD_COST] * _STEP
        self.unigram_weight = self._weights[_CHARACTER_MODEL] * _STEP
        self.prior_weight = self._weights[_WORD_PRIOR] * _STEP
        self.history = self.shape = 0
        self.is_exact_case: int = False  # of the last whole-input word

    def _add(self, feature: int, value: float) -> float:
        if self._is_recording:
            self._features[feature] += value
        return self._weights[feature] * value

    def _read_unit(self, unit: int) -> float:
        """The character model's cost of a folded unit. Advances `history`."""
        history = self.history
        slot = (hash_unit(history, unit) >> 32) & (_CACHE_SIZE - 1)
        if self._cache[slot].history != history or self._cache[slot].unit != unit:
            self._cache[slot].history = history
            self._cache[slot].unit = unit
            if self._mixture is None:
                self._cache[slot].cost = self._model.cost(history, unit)
            else:
                self._cache[slot].cost = self._mixture.cost(history, unit)
            history = extended(history, unit)
            length = max(self._model.matched_length, self._min_history_length)
            self._cache[slot].next_history = (
                history if length >= 4 else history ^ history >> 16 * length << 16 * length
            )
        self.history = self._cache[slot].next_history
        return self._cache[slot].cost

    def _read_text(self, text: str) -> float:
        cost = 0.0
        for character in text:
            cost += self._read_unit(fold(min(ord(character), 0xFFFF)))
        return cost

    def _read_entry(self, lexicon: Lexicon, entry_id: int) -> float:
        cost = 0.0
        first = lexicon.text_starts[entry_id]
        for index in range(first, first + lexicon.text_sizes[entry_id]):
            if lexicon.units[index] != 0x23 or lexicon.kinds[entry_id] != _NUMERIC:
                cost += self._read_unit(fold(lexicon.units[index]))
        return cost

    def compute_text_cost(self, preceding_text: str, text: str) -> float:
        """-ln P(text | preceding_text), by the character model alone."""
        self.history = get_history(preceding_text)
        return self._read_text(text)

    def _score_unit(self, unit: int) -> float:
        unit = fold(unit)
        model_cost = self._read_unit(unit)
        self._model_cost += model_cost
        cost = self._add(_CHARACTER, 1.0)
        if model_cost > _RARE_CHARACTER_COST:
            cost += self._add(_RARE_CHARACTER, model_cost - _RARE_CHARACTER_COST)
        if unit >= 0x3400:
            cost += self._add(_KANJI, 1.0)
        elif 0x30A1 <= unit <= 0x30FC:
            cost += self._add(_KATAKANA, 1.0)
        return cost

    def score_connection(self, right_id: int, left_id: int) -> float:
        return self._add(_CONNECTION, _STEP * self._connections[right_id, left_id])

    def score_part_of_speech(self, left_id: int) -> float:
        roles = self._roles[left_id]
        cost = self._add(_WORD, 1.0)
        if roles & _IS_DEPENDENT:
            cost += self._add(_DEPENDENT_WORD, 1.0)
        if roles & _IS_AFFIX:
            cost += self._add(_AFFIX, 1.0)
        elif roles & _IS_PROPER:
            cost += self._add(_PROPER_NOUN, 1.0)
        elif roles & _IS_NUMERAL:
            cost += self._add(_NUMERAL, 1.0)
        elif roles & _IS_SPELLED:
            cost += self._add(_UNKNOWN_SYMBOL, 1.0)
        return cost

    def score_capitals(
        self, right_id: int, lexicon: Lexicon, entry_id: int, capitals: int, symbol_count: int
    ) -> float:
        """Of the capitals that were typed on an entry's symbols, and of those that were left out."""
        mask = lexicon.masks[entry_id]
        kind = lexicon.kinds[entry_id]
        symbols = (1 << min(symbol_count, _MASK_BITS)) - 1
        capitals &= symbols
        is_first = not self.shape & _HAS_WORD
        if is_first and capitals & 1:
            self.shape |= _STARTS_WITH_CAPITAL
        if kind in (_ASCII_HEADWORD, _VERBATIM):  # a Latin word's capitals say nothing about the other words
            cost = self._add(_ASCII_IN_PHRASE, kind == _ASCII_HEADWORD)
            return cost + self._add(_OTHER_CASE, symbol_count > 1 and capitals != mask)
        if capitals > is_first:
            self.shape |= _MARKS_WORDS
        if not capitals and not self.shape & _MARKS_WORDS:
            return 0.0
        mask &= symbols
        starts = mask & ~(mask << 1)
        okurigana = ~mask & mask << 1 & symbols
        misplaced = count_bits(capitals & mask & ~starts) + 2 * count_bits(capitals & ~mask & ~okurigana & ~1)
        if capitals & ~mask & 1:
            if self._roles[lexicon.lefts[entry_id]] & _IS_DEPENDENT:  # MiTa and TabeNai are common
                misplaced += 1 if self._roles[right_id] & _IS_INFLECTING else 2
            elif not mask and not self._roles[lexicon.rights[entry_id]] & _IS_PREFIX:  # but Onegai
                self.shape |= _STARTS_WITH_CAPITAL_ON_KANA * is_first
                misplaced += not is_first
        missing = 0
        if self.shape & _MARKS_WORDS:  # whoever marks one word is expected to mark all
            continues_word = self.history & 0xFFFF > 0x30A0 or self._roles[right_id] & _IS_PREFIX
            missing += mask & ~capitals & 1 and (is_first or not continues_word)
            missing += okurigana != 0 and not okurigana & capitals
        return self._add(_MISPLACED_CAPITAL, misplaced) + self._add(_MISSING_CAPITAL, missing)

    def _update_shape(self, left_id: int, right_id: int, is_written: int) -> None:
        if not self._roles[left_id] & _IS_DEPENDENT:
            self.shape &= ~_IS_ONE_VERB
        if is_written and not self._roles[right_id] & _IS_PREFIX:
            self.shape |= _IS_COMPOSITE if self.shape & _HAS_WRITTEN_WORD else _HAS_WRITTEN_WORD
        self.shape |= _HAS_WORD

    def score_entry(
        self, right_id: int, lexicon: Lexicon, entry_id: int, capitals: int, symbol_count: int
    ) -> float:
        """Of a lexicon's word in running text, after the state (`history`, `right_id`, `shape`)."""
        left_id = lexicon.lefts[entry_id]
        next_right_id = lexicon.rights[entry_id]
        kind = lexicon.kinds[entry_id]
        mask = lexicon.masks[entry_id]
        size = lexicon.text_sizes[entry_id]
        first = lexicon.text_starts[entry_id]
        roles = self._roles[left_id]
        cost = self.score_connection(right_id, left_id) + self.score_part_of_speech(left_id)
        cost += self._add(_WORD_COST, _STEP * lexicon.costs[entry_id])
        cost += self.score_capitals(right_id, lexicon, entry_id, capitals, symbol_count)
        if roles & _IS_DEPENDENT:
            cost += self._add(_DEPENDENT_KANJI, mask and not roles & _IS_AFFIX)
        elif not mask and kind <= _INFLECTED and not roles & _IS_PREFIX:
            cost += self._add(_KANA_CONTENT_WORD, 1.0)
        if left_id != next_right_id:
            cost += self._add(_COLLOCATION, 1.0)
            cost += self._add(_KANA_COLLOCATION, not mask and size >= _LONG_KANA_COLLOCATION)
        is_first = not self.shape & _HAS_WORD
        self._update_shape(left_id, next_right_id, mask or kind == _VERBATIM)
        if is_first and mask & 1 and kind <= _INFLECTED:
            ends_in_hiragana = 0x3041 <= lexicon.units[first + size - 1] <= 0x3096
            if ends_in_hiragana or self._roles[next_right_id] & _IS_INFLECTING:
                self.shape |= _IS_ONE_VERB

        key = self.history & _TWO_UNITS
        self._model_cost = 0.0
        for index in range(first, first + size):
            unit = lexicon.units[index]
            key = hash_unit(key, unit)
            if kind != _NUMERIC or unit != 0x23:  # #3 counts as one digit
                cost += self._score_unit(unit)
        if lexicon.is_personal:  # the character model knows nothing of the user's preference
            self._model_cost = min(self._model_cost, _STEP * lexicon.rarities[entry_id])
        cost += self._add(_CHARACTER_MODEL, self._model_cost)
        if self._mixture is not None and kind != _NUMERIC:
            cost += self._add(_USER_WRITING, -self._mixture.bonus(self.history, size))
        if self._bonuses:
            cost += self._add(_USER_HISTORY, -self._bonuses.get(key, 0.0))
        return cost

    def _score_features(self, node: LatticeNode) -> float:
        cost = 0.0
        for name, value in node.features:
            cost += self._add(FEATURE_INDEXES[name], value)
        return cost

    def score_generated(self, right_id: int, node: LatticeNode) -> float:
        """Of a generated node in running text, after the state (`history`, `right_id`, `shape`)."""
        cost = self.score_connection(right_id, node.left_id) + self.score_part_of_speech(node.left_id)
        self._update_shape(node.left_id, node.right_id, True)
        self._model_cost = 0.0
        previous = 0
        for character in node.text:
            unit = fold(min(ord(character), 0xFFFF))
            # The node's own features pay for which digits or letters it has, and for how many.
            if unit >= 0x80 or not previous:
                cost += self._score_unit(unit)
            elif unit == 0x61:
                self._read_unit(unit)
            previous = unit < 0x80
        return cost + self._add(_CHARACTER_MODEL, self._model_cost) + self._score_features(node)

    def _score_word_capitals(
        self, lexicon: Lexicon, entry_id: int, capitals: int, symbol_count: int
    ) -> float:
        """SKK's capitals on a whole-input word: one on its start, and one on its okurigana."""
        mask = lexicon.masks[entry_id]
        symbols = (1 << min(symbol_count, _MASK_BITS)) - 1
        self.is_exact_case = True
        if lexicon.kinds[entry_id] == _ASCII_HEADWORD:
            return self._add(_OTHER_CASE, capitals & symbols != mask)
        if not capitals:
            return self._add(_WORD_LOWER_CASE, mask and lexicon.kinds[entry_id] != _NUMERIC)
        okurigana = (mask + 1) & symbols & ~1
        capitals &= symbols & ~1
        self.is_exact_case = mask and capitals == okurigana
        if not mask:
            return self._add(_SHIFT_ADDED, 2.0)
        is_moved = capitals and okurigana and capitals in (okurigana << 1, okurigana >> 1)
        cost = self._add(_SHIFT_MISSED, okurigana & ~capitals != 0)
        last_unit = lexicon.units[lexicon.text_starts[entry_id] + lexicon.text_sizes[entry_id] - 1]
        cost += self._add(
            _WORD_ENDS_IN_KANA, not okurigana and 0x3041 <= last_unit <= 0x3096
        )  # the noun 感じ
        return cost + self._add(_SHIFT_ADDED, capitals & ~okurigana != 0 and not is_moved)

    def get_min_word_cost(self, context: Context) -> float:
        """A lower bound on what `score_word` adds to a word's weighted prior."""
        weights = abs(self._weights[_WORD_CLASS_COST]) + abs(self._weights[_WORD_CHARACTER_COST])
        context_weight = abs(self._weights[_WORD_CONTEXT]) * context.has_words
        return (
            self._weights[_WHOLE_WORD]
            - _MAX_PRIOR_ADJUSTMENT * weights
            - _MAX_CONTEXT_ADJUSTMENT * context_weight
        )

    def score_word(
        self, context: Context, lexicon: Lexicon, entry_id: int, capitals: int, symbol_count: int
    ) -> float:
        """Of a dictionary's word as the whole input, where content words are likelier than elsewhere."""
        prior = _STEP * lexicon.alones[entry_id]
        cost = self._add(_WHOLE_WORD, 1.0) + self._add(_WORD_PRIOR, prior)
        cost += self._score_word_capitals(lexicon, entry_id, capitals, symbol_count)
        steps = self._connections[context.right_id, lexicon.lefts[entry_id]] + lexicon.costs[entry_id]
        if context.following_text:
            steps += self._connections[lexicon.rights[entry_id], context.left_id]
        cost += self._add(_WORD_CLASS_COST, _clip(_STEP * steps - prior, _MAX_PRIOR_ADJUSTMENT))
        self.history = 0
        unigram_cost = self._read_entry(lexicon, entry_id)
        cost += self._add(_WORD_CHARACTER_COST, _clip(unigram_cost - prior, _MAX_PRIOR_ADJUSTMENT))
        if context.has_words:
            self.history = context.history
            difference = self._read_entry(lexicon, entry_id) - unigram_cost
            difference += self._compute_following_cost(context)
            cost += self._add(_WORD_CONTEXT, _clip(difference, _MAX_CONTEXT_ADJUSTMENT))
        return cost

    def _compute_following_cost(self, context: Context) -> float:
        """How much `history` changes the character model's cost of the following text."""
        cost = self._read_text(context.following_text[:3])
        self.history = 0
        return cost - self._read_text(context.following_text[:3])

    def score_end(self, context: Context, right_id: int) -> float:
        """Of the span's ending after the state (`history`, `right_id`, `shape`)."""
        cost = 0.0
        if self.shape & _STARTS_WITH_CAPITAL:
            # One capital more likely starts one word. SKK's Kanji is 漢字, since 感じ is KanJi.
            cost += self._add(_COMPOSITE, self.shape & _IS_COMPOSITE != 0)
            cost += self._add(_UNMARKED_OKURIGANA, self.shape & (_IS_ONE_VERB | _MARKS_WORDS) == _IS_ONE_VERB)
        if self.shape & _STARTS_WITH_CAPITAL_ON_KANA:
            # A first capital only asks for conversion, unless nothing is converted or others mark words.
            count = 0.5 * (self.shape & _MARKS_WORDS != 0) if self.shape & _HAS_WRITTEN_WORD else 1.0
            cost += self._add(_MISPLACED_CAPITAL, count)
        if context.following_text:
            cost += self.score_connection(right_id, context.left_id)
            return cost + self._add(_CHARACTER_MODEL, self._compute_following_cost(context))
        connection = _STEP * min(self._connections[right_id, _COMMA], self._connections[right_id, _STOP])
        history = self.history
        pause = self._read_unit(0x3001)  # 、
        self.history = history
        pause = min(pause, self._read_unit(0x3002))  # 。
        scale = 1.0
        if self._roles[right_id] & _IS_PARTICLE and connection + pause > _MAX_END_COST_AFTER_PARTICLE:
            scale = _MAX_END_COST_AFTER_PARTICLE / (connection + pause)
        return (
            cost + self._add(_END_CONNECTION, scale * connection) + self._add(_END_CHARACTER, scale * pause)
        )

    def _score_typing(self, node: LatticeNode) -> float:
        cost = self._add(_SPELLING, node.spelling_cost)
        edits = node.edits
        while edits:
            kind = get_edit_kind(edits)
            cost += self._add(kind - 1, 1.0)  # the edit kinds are the first features
            if node.is_whole_input:
                for feature in self._word_edit_features[kind]:
                    cost += self._add(feature, 1.0)
            edits >>= _EDIT_BITS
        return cost

    def score_path(self, context: Context, nodes: tuple[LatticeNode, ...]) -> float:
        """The cost of any nodes that cover a span."""
        self.history = context.history
        self.shape = 0
        right_id = context.right_id
        cost = 0.0
        for node in nodes:
            cost += self._score_typing(node)
            lexicon = node.lexicon
            if node.is_whole_input:
                if lexicon is None:
                    return cost + self._add(_WHOLE_WORD, 1.0) + self._score_features(node)
                return cost + self.score_word(
                    context, lexicon, node.entry_id, node.capitals, node.symbol_count
                )
            if lexicon is None:
                cost += self.score_generated(right_id, node)
            else:
                cost += self.score_entry(right_id, lexicon, node.entry_id, node.capitals, node.symbol_count)
            right_id = node.right_id
        return cost + self.score_end(context, right_id)

    def compute_features(self, context: Context, nodes: tuple[LatticeNode, ...]) -> list[float]:
        """The feature vector behind `score_path`, in the order of FEATURE_NAMES."""
        for index in range(len(self._features)):
            self._features[index] = 0.0
        self._is_recording = True
        try:
            self.score_path(context, nodes)
        finally:
            self._is_recording = False
        return [self._features[index] for index in range(len(self._features))]

    def score_with_weights(
        self, context: Context, paths: list[tuple[LatticeNode, ...]], weights: list[float]
    ) -> list[float]:
        """As `score_path` for each path, with other weights in the order of FEATURE_NAMES."""
        own_weights = self._weights
        self._weights = array("d", weights)
        try:
            return [self.score_path(context, nodes) for nodes in paths]
        finally:
            self._weights = own_weights
