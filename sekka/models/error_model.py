"""The noisy channel: which edits turn intended romaji into typed romaji, and what each costs.

An edit is one integer: its kind, the typed letter and the intended letter (0 where there is none). A node's
edits are packed into one integer, EDIT_BITS each. Compiled, with the types in error_model.pxd.
"""

from array import array
from collections.abc import Mapping
from itertools import permutations
from string import ascii_lowercase
from typing import NamedTuple

from sekka.text.punctuation import MARKS
from sekka.text.symbols import NUMBER, to_reading, to_symbols
from sekka.text.tables import VOWELS, RomajiTable

# Each kind is a feature of that name. Kind 0 is no edit.
EDIT_KINDS = (
    *("", "deletion", "duplication", "transposition", "adjacent_key", "vowel_substitution"),
    *("consonant_substitution", "likely_insertion", "unrelated_key", "sokuon_mismatch", "voicing"),
    *("long_vowel", "adjacent_voicing"),
)
DELETION, DUPLICATION, TRANSPOSITION, ADJACENT_KEY, VOWEL_SUBSTITUTION = range(1, 6)
CONSONANT_SUBSTITUTION, LIKELY_INSERTION, UNRELATED_KEY, SOKUON_MISMATCH, VOICING, LONG_VOWEL = range(6, 12)
ADJACENT_VOICING = 12  # h and b, or s and z
EDIT_BITS = 18
UNKNOWN_EDIT = UNRELATED_KEY << 14  # packed; for a guess whose typo was not recorded
ASCII_SIZE = 128
_EDIT_BITS = EDIT_BITS  # a C variable once compiled

_CONSONANTS = "bcdfghjkmnprstwyz"  # those of everyday Japanese
_VOICED_PAIRS = ("kg", "sz", "sj", "td", "hb", "hp", "bp", "fb", "fp", "bv", "dz")
# Kana that differ only in voicing. Some differ by more than a letter in romaji: shi and ji.
_VOICING_GROUPS = ("しじ", "ちじぢ", "つずづ", "すず", "ふぶぷ")
_GEMINATING = "kstpcgdb"  # the consonants that commonly follow っ
# By the preceding vowel: the kana that lengthen it, and the keys that are typed for those.
_LONG_VOWELS = {
    "a": ("あー", "a-"),
    "i": ("いー", "i-"),
    "u": ("うー", "u-"),
    "e": ("いえー", "ie-"),
    "o": ("うおー", "uo-"),
}
_LENGTHENED_VOWELS = frozenset(["ou", "uu", "ei", *[vowel + "-" for vowel in VOWELS]])
_INSERTED_KANA = {
    "ん": LIKELY_INSERTION,
    "っ": DUPLICATION,
    "い": LONG_VOWEL,
    "う": LONG_VOWEL,
    "ー": LONG_VOWEL,
}


class Edit(NamedTuple):
    kind: str
    typed: str  # empty for a deletion
    intended: str  # empty for an insertion, and where a kana was intended that has no single letter


def encode_edit(kind: int, typed: int, intended: int) -> int:
    return kind << 14 | typed << 7 | intended


def get_edit_kind(edits: int) -> int:
    """The kind of the edit in the low bits of `edits`."""
    return edits >> 14 & 15


def decode_edits(edits: int) -> list[Edit]:
    """Packed edits, in the order of the input."""
    decoded = []
    while edits:
        typed, intended = chr(edits >> 7 & 0x7F).strip("\0"), chr(edits & 0x7F).strip("\0")
        decoded.append(Edit(EDIT_KINDS[get_edit_kind(edits)], typed, intended))
        edits >>= EDIT_BITS
    decoded.reverse()
    return decoded


def list_word_features(kind: int) -> list[str]:
    """The features that an edit adds in a whole-input word.

    People convert a single word when they are unsure of it, so errors of reading are likelier there.
    """
    is_reading_edit = kind in (VOICING, ADJACENT_VOICING, LONG_VOWEL)
    return ["word_edit"] + ["word_deletion"] * (kind == DELETION) + ["word_reading_edit"] * is_reading_edit


class ErrorModel:
    """`weights` has the cost of each edit feature. Digits and marks are typed on purpose, so never edited."""

    def __init__(
        self, table: RomajiTable, adjacent_keys: Mapping[str, str], weights: Mapping[str, float]
    ) -> None:
        self._table = table
        self._adjacent_keys = adjacent_keys
        # By kind.
        self.phrase_costs = array("d", [0.0] + [weights[name] for name in EDIT_KINDS[1:]])
        self.word_costs = array("d", self.phrase_costs)
        for kind in range(1, len(EDIT_KINDS)):
            self.word_costs[kind] += sum([weights[name] for name in list_word_features(kind)])
        kana_keys = [key for key, kana in table.kana_of.items() if len(key) == 1 and kana in "っんー"]
        self._letters = "".join(sorted({*ascii_lowercase, "'", *kana_keys}))
        self.is_editable = bytes([chr(code) in self._letters for code in range(ASCII_SIZE)])
        self.substitution_kinds = bytearray(ASCII_SIZE * ASCII_SIZE)  # by typed * ASCII_SIZE + intended
        for kind, pairs in (
            (UNRELATED_KEY, permutations(self._letters, 2)),
            (CONSONANT_SUBSTITUTION, permutations(_CONSONANTS, 2)),
            (VOICING, [ordered for pair in _VOICED_PAIRS for ordered in permutations(pair)]),
            (VOWEL_SUBSTITUTION, permutations(VOWELS, 2)),
            (
                ADJACENT_KEY,
                [(key, letter) for letter in self._letters for key in adjacent_keys.get(letter, "")],
            ),
        ):
            for typed, intended in pairs:
                index = ord(typed) * ASCII_SIZE + ord(intended)
                is_both = kind == ADJACENT_KEY and self.substitution_kinds[index] == VOICING
                self.substitution_kinds[index] = (
                    ADJACENT_VOICING
                    if is_both
                    else self._choose_likelier(
                        self.substitution_kinds[index], UNRELATED_KEY if typed in MARKS else kind
                    )
                )

    def _choose_likelier(self, first: int, second: int) -> int:
        """Of two kinds that explain the same letters. Either may be 0."""
        if not first or not second:
            return first or second
        difference = self.phrase_costs[first] - self.phrase_costs[second]
        return first if difference + self.word_costs[first] - self.word_costs[second] <= 0 else second

    def get_phrase_cost(self, edits: int) -> float:
        cost = 0.0
        while edits:
            cost += self.phrase_costs[get_edit_kind(edits)]
            edits >>= _EDIT_BITS
        return cost

    def get_word_cost(self, edits: int) -> float:
        cost = 0.0
        while edits:
            cost += self.word_costs[get_edit_kind(edits)]
            edits >>= _EDIT_BITS
        return cost

    def get_kana_insertion(self, kana: str) -> int:
        """The edit that adds `kana` to lengthen a syllable; 0 for other kana."""
        return encode_edit(_INSERTED_KANA.get(kana, 0), 0, 0)

    def list_voicing_variants(self, symbol: str) -> list[str]:
        """The symbols that a misremembered voicing turns into `symbol`, where no one letter does so."""
        kana = to_reading(symbol)
        others = {other for group in _VOICING_GROUPS if kana[0] in group for other in group} - {kana[0]}
        return [variant for other in sorted(others) if len(variant := to_symbols(other + kana[1:])) == 1]

    def get_insertion(self, previous: str, letter: str, following: str) -> int:
        """The edit that inserts `letter` between two others; 0 if it is never typed by mistake."""
        if letter not in self._letters:
            return 0
        is_adjacent = letter in self._adjacent_keys.get(previous, "") + self._adjacent_keys.get(following, "")
        kind = LIKELY_INSERTION if letter in VOWELS or is_adjacent else UNRELATED_KEY
        if letter == previous:
            kind = DUPLICATION
        if letter not in VOWELS:  # a key of its own for ん, っ or ー
            kind = self._choose_likelier(kind, _INSERTED_KANA.get(self._table.kana_of.get(letter, ""), 0))
        if previous + letter in _LENGTHENED_VOWELS:
            kind = self._choose_likelier(kind, LONG_VOWEL)
        return encode_edit(kind, ord(letter), 0)

    def list_contextual_symbols(self, previous: str, letter: str, following: str) -> list[tuple[str, int]]:
        """The symbols that `letter` may stand for besides the table's spellings, each with its edit or 0."""
        doubles, code = self._table.doubles, ord(letter)
        symbols = [(letter, 0)] if letter != NUMBER and code <= 0xFFFF else []
        if letter in doubles and (letter == following or letter + following == "tc"):
            symbols.append(("っ", encode_edit(DUPLICATION, code, 0) if letter == previous else 0))
        elif letter in self._letters and following in self._letters:
            if following in doubles and following in _GEMINATING and letter != following:
                kind = self.substitution_kinds[code * ASCII_SIZE + ord(following)]
                symbols.append(("っ", encode_edit(kind, code, ord(following))))
            if letter in doubles and letter in _GEMINATING:  # the next syllable pays for its first letter
                symbols.append(("っ", encode_edit(SOKUON_MISMATCH, code, 0)))
        if letter == "m" and following in "bp" and self._table.kana_of.get("n") == "ん":
            symbols.append(("ん", 0))
        long_vowels, keys = _LONG_VOWELS.get(previous, ("", ""))
        if letter in keys:
            symbols += [(kana, encode_edit(LONG_VOWEL, code, 0)) for kana in long_vowels]
        return symbols
