"""Romaji tables: the standard one, AZIK on top of it, and a user's own as Mozc exports it."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from sekka import resources
from sekka.errors import FileError
from sekka.text.kana import to_hiragana
from sekka.text.plain import UNPRINTABLE

TABLE_NAMES = ("standard", "azik")
VOWELS = "aiueo"
CONSONANTS = "bcdfghjklmpqrstvwxyz"  # but n, which doubles to ん rather than っ
MOST_ROWS = 5000
LONGEST_SPELLING = 8
LONGEST_OUTPUT = 32
_SMALL_KANA = "ぁぃぅぇぉゃゅょゎゕゖっ"
_STATE = re.compile(r"\{[^{}]+\}")  # Mozc's name for a state or a special key, which is never shown


class Rule(NamedTuple):
    kana: str  # one kana or several, or a symbol
    usual: tuple[str, ...]  # may be empty
    rare: tuple[str, ...]  # read when typed correctly, but no slip is mended towards them


def any_of(spellings: Iterable[str]) -> str:
    """A pattern for the longest of `spellings`, grouped by first letter so that it fails fast."""
    ordered = sorted(spellings, key=lambda spelling: (spelling[0], -len(spelling)))
    return "|".join(
        f"{re.escape(first)}(?:{'|'.join(re.escape(spelling[1:]) for spelling in group)})"
        for first, group in groupby(ordered, key=lambda spelling: spelling[0])
    )


@dataclass(frozen=True, eq=False)
class RomajiTable:
    rules: list[Rule]  # no spelling is in two of them
    doubles: str  # the letters that make っ when doubled

    @cached_property
    def kana_of(self) -> dict[str, str]:
        return {spelling: rule.kana for rule in self.rules for spelling in rule.usual + rule.rare}

    def _compile(self, hepburn: bool) -> re.Pattern[str]:
        has_n = self.kana_of.get("n") == "ん"
        choices = {
            "(?P<kept>w{3,})": self.kana_of.get("www") == "www",
            f"(?P<first_n>(?<!n)n(?=n[{VOWELS}]))": hepburn and has_n,
            any_of(self.kana_of): True,
            f"(?P<doubled>[{re.escape(self.doubles)}])(?=(?P=doubled))": bool(self.doubles),
            "(?P<tch>t(?=ch))": "t" in self.doubles,
            "(?P<m>m(?=[bp]))": has_n,
        }
        return re.compile("|".join(pattern for pattern, applies in choices.items() if applies))

    @cached_property
    def _skk_pattern(self) -> re.Pattern[str]:
        return self._compile(hepburn=False)

    @cached_property
    def _hepburn_pattern(self) -> re.Pattern[str]:
        return self._compile(hepburn=True)

    def _read(self, match: re.Match[str]) -> str:
        if match.lastgroup is None:
            return self.kana_of[match[0]]
        if match.lastgroup == "kept":
            return match[0]
        return "っ" if match.lastgroup in ("doubled", "tch") else "ん"

    def to_kana(self, text: str, hepburn: bool = False) -> str:
        """Read lower-case romaji, longest spelling first; what no rule covers passes through.

        As in SKK, nn is always ん. With `hepburn`, nna is んな.
        """
        return (self._hepburn_pattern if hepburn else self._skk_pattern).sub(self._read, text)

    def list_kana_offsets(self, text: str, hepburn: bool = False) -> list[int]:
        """The offset in `text` of each character of `to_kana`'s result; -1 for the ゃ of kya and the like."""
        offsets: list[int] = []
        end = 0
        for match in (self._hepburn_pattern if hepburn else self._skk_pattern).finditer(text):
            offsets += range(end, match.start() + 1)
            offsets += [-1] * (len(self._read(match)) - 1)
            end = match.end()
        return [*offsets, *range(end, len(text))]


def _bundled_rules(path: Path, usual_columns: int) -> list[Rule]:
    def spellings(columns: list[str]) -> tuple[str, ...]:
        return tuple(spelling.replace("␣", " ") for spelling in " ".join(columns).split())

    rows = [line.split("\t") for line in resources.table_lines(path)]
    return [Rule(kana, spellings(row[:usual_columns]), spellings(row[usual_columns:])) for kana, *row in rows]


def _rules_of(kana_of: Mapping[str, str], rare: set[str]) -> list[Rule]:
    spellings: dict[str, list[str]] = {}
    for spelling, kana in kana_of.items():
        spellings.setdefault(kana, []).append(spelling)
    return [
        Rule(
            kana,
            tuple(spelling for spelling in group if spelling not in rare),
            tuple(spelling for spelling in group if spelling in rare),
        )
        for kana, group in spellings.items()
    ]


def _rare_in(rules: list[Rule]) -> set[str]:
    return {spelling for rule in rules for spelling in rule.rare}


STANDARD = RomajiTable(_bundled_rules(resources.ROMAJI, usual_columns=2), CONSONANTS)


@cache
def _azik() -> RomajiTable:
    rules = _bundled_rules(resources.AZIK, usual_columns=1)
    extensions = [rule for rule in rules if rule.kana[0] in VOWELS]
    listed = RomajiTable([rule for rule in rules if rule not in extensions], "").kana_of
    rare = _rare_in(STANDARD.rules) - listed.keys() | _rare_in(rules)
    extended = {
        spelling[:-1] + key: kana + extension.kana[1:]
        for spelling, kana in (STANDARD.kana_of | listed).items()
        if len(spelling) > 1 and spelling not in rare and kana[0] not in _SMALL_KANA
        for extension in extensions
        if spelling[-1] == extension.kana[0]
        for key in extension.usual
    }
    hiding = (extended.keys() | listed.keys()) - {"n"}
    kana_of = listed | {
        spelling: kana
        for spelling, kana in (STANDARD.kana_of | extended).items()
        if spelling not in listed and not any(spelling[:end] in hiding for end in range(1, len(spelling)))
    }
    taken = {spelling[:2] for spelling in hiding}
    doubles = "".join(letter for letter in CONSONANTS if not {letter, letter * 2} & taken)
    return RomajiTable(_rules_of(kana_of, rare - (extended.keys() - listed.keys())), doubles)


def user_lines(path: Path) -> list[tuple[int, str]]:
    """The lines of a user's table that are not blank, with their numbers. Raises FileError."""
    from sekka.files import read_text

    lines = [(number, line) for number, line in enumerate(read_text(path).split("\n"), 1) if line.strip()]
    if len(lines) > MOST_ROWS:
        raise FileError(f"{path}: longer than the limit of {MOST_ROWS} rows")
    return lines


class _Row(NamedTuple):
    output: str
    pending: str  # stands as typed, at the start of the next spelling


def _read_rows(path: Path) -> dict[str, _Row]:
    rows = {}
    for number, line in user_lines(path):
        if line.startswith("#") and not line.startswith("#\t"):
            continue
        typed, output, pending = [*unicodedata.normalize("NFC", line).split("\t"), "", ""][:3]
        output, pending = output.strip(" "), pending.strip(" ")
        typed = typed if output.isspace() else typed.strip(" ")  # "z " is the full-width space
        if len(typed) > 2 and typed[0] == typed[-1] == '"':
            raise FileError(f"{path}: line {number}: the columns are in quotes; save the table without them")
        if not typed or not (output or pending) or UNPRINTABLE.search(typed + output + pending):
            raise FileError(f"{path}: line {number}: expected the letters, a tab, and their kana")
        if len(_STATE.sub("", typed)) > LONGEST_SPELLING or max(map(len, (output, pending))) > LONGEST_OUTPUT:
            limits = f"{LONGEST_SPELLING} letters and {LONGEST_OUTPUT} kana"
            raise FileError(f"{path}: line {number}: a row has at most {limits}")
        rows[typed] = _Row(output, pending)
    starts = {typed[: end + 1] for typed in rows for end in range(len(typed))}
    for typed, (_, pending) in rows.items():
        if len(pending) > 1 and pending.isascii() and pending not in starts and not _STATE.search(pending):
            raise FileError(f"{path}: the third column of {typed} is {pending}, but no row begins with that")
    return rows


def _spelled_out(rows: Mapping[str, _Row]) -> Iterator[tuple[str, str]]:
    """Spellings and their kana, shortest chains first, with each pending text joined to what completes it."""
    going_on: dict[str, list[str]] = {}
    for typed in rows:
        for end in range(1, len(typed)):
            going_on.setdefault(typed[:end], []).append(typed)
    chains = [(typed, row) for typed, row in rows.items() if typed.isascii() and not _STATE.search(typed)]
    for spelling, (output, pending) in chains:  # which grows
        left = rows[pending].output if pending in rows and not rows[pending].pending else pending
        yield spelling, _STATE.sub("", output + left)
        for typed in going_on.get(pending, ()):
            longer = spelling + typed[len(pending) :]
            if len(longer) <= LONGEST_SPELLING and longer.isascii() and not _STATE.search(longer):
                chains.append((longer, _Row(output + rows[typed].output, rows[typed].pending)))


def _read_table(path: Path) -> RomajiTable:
    rows = _read_rows(path)
    doubles = "".join(
        typed[0] for typed, row in rows.items() if row == ("っ", typed[0]) and typed == typed[0] * 2
    )
    rows = {typed: row for typed, row in rows.items() if not (typed[0] in doubles and typed == typed[0] * 2)}
    kana_of: dict[str, str] = {}
    for count, (spelling, kana) in enumerate(_spelled_out(rows)):
        if count >= MOST_ROWS:
            raise FileError(f"{path}: its third column makes more than the limit of {MOST_ROWS} spellings")
        if kana:
            kana_of.setdefault(spelling, to_hiragana(kana))
    if not kana_of:
        raise FileError(f"{path}: holds no romaji rule")
    # People use what they added themselves, and the only spelling that their table has for a kana.
    rare = {typed for typed in _rare_in(STANDARD.rules) if kana_of.get(typed) == STANDARD.kana_of[typed]}
    rare |= {typed for typed, kana in kana_of.items() if any(letter.isascii() for letter in kana)}
    needed = {rule.kana for rule in STANDARD.rules if rule.usual}
    rules = [
        Rule(rule.kana, rule.rare, ()) if rule.kana in needed and not rule.usual else rule
        for rule in _rules_of(kana_of, rare)
    ]
    return RomajiTable(rules, doubles)


def load_table(name_or_path: str | os.PathLike[str]) -> RomajiTable:
    """A table in TABLE_NAMES, or one that Mozc exported: letters, kana and pending text. Raises FileError."""
    if name_or_path in TABLE_NAMES:
        return STANDARD if name_or_path == "standard" else _azik()
    return _read_table(Path(name_or_path))
