"""The input, split into letters, capitals and the marks around them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase, ascii_uppercase

from sekka.text.kana import is_hiragana, to_hiragana
from sekka.text.plain import MAX_TEXT_LENGTH, folded, normalise_query
from sekka.text.punctuation import MARKS
from sekka.text.tables import STANDARD, RomajiTable, any_of

_TO_LOWER_CASE = str.maketrans(ascii_uppercase, ascii_lowercase)
_NOT_CAPITAL = re.compile("[^A-Z]")
_TO_CARETS = str.maketrans(ascii_uppercase, "^" * 26)
_CLUSTER = re.compile(".[\u0300-\u036f\u3099-\u309cﾞﾟ]*")
_CAPITAL_AFTER_SOKUON = re.compile("|".join(letter + letter.upper() for letter in "bcdfghjkprstz"))
_AFTER_FINAL_N = re.compile("(?<=n)(?=[AIUEOY])")  # KanI is かんい
_MARK_IN_NUMBER = re.compile("(?<=[0-9])[、。：・](?=[0-9])")
_TYPED_MARKS = {"、": ",", "。": ".", "：": ":", "・": "/"}
_search_conversion_request = re.compile("[A-Z0-9>]").search


@dataclass(slots=True)
class ComposedInput:
    raw: str  # as the caller gave it
    text: str  # normalised, without surrounding spaces
    leading_marks: str  # converted
    trailing_marks: str
    cased: str  # what lies between the marks, with kana respelled as romaji
    letters: str  # `cased` in lower case
    capitals: str  # ^ for each capital after the first letter, else a space
    offsets: Sequence[int]  # of each letter in `raw`
    starts_with_capital: bool  # true of kana input too, which also asks for conversion
    prefers_kana: bool  # without a capital, a number or an affix mark, SKK just types hiragana
    table: RomajiTable
    _kana: str | None = field(default=None, repr=False)

    @property
    def kana(self) -> str:
        """All the letters, as the romaji table reads them."""
        if self._kana is None:
            self._kana = self._read_letters(0, len(self.letters), True)
        return self._kana

    def to_kana(self, start: int, end: int, hepburn: bool = True) -> str:
        """letters[start:end] as the romaji table reads them. With `hepburn`, nna is んな."""
        return (
            self.kana
            if hepburn and end - start == len(self.letters)
            else self._read_letters(start, end, hepburn)
        )

    def list_kana_offsets(self, hepburn: bool = True) -> list[int]:
        """The letter index of each character of all the letters' kana, and then the number of letters.

        The index is -1 for a character that continues a spelling, such as the ゃ of kya.
        """
        offsets: list[int] = []
        start = 0
        for piece in _AFTER_FINAL_N.split(self.cased) if "^" in self.capitals else (self.cased,):
            piece_offsets = self.table.list_kana_offsets(self.letters[start : start + len(piece)], hepburn)
            offsets += [offset if offset < 0 else start + offset for offset in piece_offsets]
            start += len(piece)
        return [*offsets, start]

    def has_respelled_kana(self, start: int, end: int) -> bool:
        """Whether any of letters[start:end] was given as kana, and not as a Latin letter."""
        return not self.text.isascii() and not all(
            folded(self.raw[offset]).isascii() for offset in self.offsets[start:end]
        )

    def _read_letters(self, start: int, end: int, hepburn: bool) -> str:
        if "^" in self.capitals:
            pieces = _AFTER_FINAL_N.split(self.cased[start:end])
            kana = "".join([self.table.to_kana(piece.translate(_TO_LOWER_CASE), hepburn) for piece in pieces])
        else:
            kana = self.table.to_kana(self.letters[start:end], hepburn)
        return kana if kana.isalpha() else _MARK_IN_NUMBER.sub(lambda mark: _TYPED_MARKS[mark[0]], kana)


class InputParser:
    """Parses input that is typed with one romaji table."""

    def __init__(self, table: RomajiTable) -> None:
        self._table = table
        self._marks = "".join(mark for mark in MARKS if mark in table.kana_of)
        # A symbol such as z. or zL is never a typo, so it is replaced before the graph is built.
        self._replacements = {
            spelling: output
            for spelling, output in table.kana_of.items()
            if (len(spelling) > 1 or spelling not in STANDARD.kana_of)
            and not (spelling.isalpha() and spelling.islower())
            and not is_hiragana(output)
        }
        self._search_symbol = re.compile(any_of(self._replacements) or "(?!)").search
        # Kana is replaced by its romaji, so that its typos are corrected too.
        for rule in reversed(table.rules):
            if "ぁ" <= rule.kana[0] <= "ゖ" or rule.kana == "ー":
                spellings = rule.usual + rule.rare
                self._replacements[rule.kana] = max(spellings, key=len) if rule.kana == "ん" else spellings[0]
        self._piece_pattern: re.Pattern[str] | None = None

    def _respell(self, raw: str, sticky_shift: str) -> tuple[str, list[int]]:
        """`raw` in ASCII as far as possible, and the offset in `raw` of each resulting character."""
        self._piece_pattern = self._piece_pattern or re.compile(
            f"{any_of(self._replacements)}|(?i:{any_of(self._table.kana_of)})|."
        )
        clusters: list[tuple[int, str]] = []
        is_shifted = False
        for match in _CLUSTER.finditer(raw, len(raw) - len(raw.lstrip()), len(raw.rstrip())):
            cluster = to_hiragana(folded(match[0]))
            if is_shifted and (cluster == sticky_shift or (cluster.isascii() and cluster.isalpha())):
                clusters[-1], is_shifted = (clusters[-1][0], cluster.upper()), False
            else:
                clusters.append((match.start(), cluster))
                is_shifted = cluster == sticky_shift
        sources = [start for start, cluster in clusters for _ in cluster]
        text, offsets = "", []
        for piece in self._piece_pattern.finditer("".join([cluster for _, cluster in clusters])):
            # Ordinary spellings are matched too, so that AZIK's kz. is かん。 and holds no z.
            replacement = self._replacements.get(piece[0])
            text += replacement or piece[0]
            offsets += (
                [sources[piece.start()]] * len(replacement) if replacement else sources[slice(*piece.span())]
            )
        return text, offsets

    def parse(self, raw: str, sticky_shift: str = "") -> ComposedInput | None:
        """None for blank input. Raises InputError if `raw` is too long, or is not plain text.

        `sticky_shift` is the mark that capitalises the next letter, or empty.
        """
        text = normalise_query(raw, MAX_TEXT_LENGTH)
        if not text.strip():
            return None
        table = self._table
        offsets: Sequence[int]
        if raw.isascii() and not self._search_symbol(text) and not (sticky_shift and sticky_shift in text):
            start = raw.index(text)
            respelled, offsets = text, range(start, start + len(text))
        else:
            respelled, offsets = self._respell(raw, sticky_shift)
        start, end = len(respelled) - len(respelled.lstrip(self._marks)), len(respelled.rstrip(self._marks))
        if start >= end:
            start, end = 0, len(respelled)
        cased = respelled[start:end]
        letters = cased.lower() if cased.isascii() else cased.translate(_TO_LOWER_CASE)
        capitals = " " * len(cased)
        if cased[1:] != letters[1:] and not (len(cased) > 2 and cased.isupper()):  # or Caps Lock is on
            shifted = _CAPITAL_AFTER_SOKUON.sub(lambda pair: pair[0].swapcase(), cased)  # ItTa is ITta
            capitals = " " + _NOT_CAPITAL.sub(" ", shifted[1:]).translate(_TO_CARETS)
        leading, trailing = respelled[:start], respelled[end:]
        starts_with_capital = cased[0] != letters[0] or not text.isascii()
        return ComposedInput(
            raw,
            text,
            leading and table.to_kana(leading),
            trailing and table.to_kana(trailing),
            cased,
            letters,
            capitals,
            offsets[start:end],
            starts_with_capital,
            not starts_with_capital and _search_conversion_request(cased) is None,
            table,
        )
