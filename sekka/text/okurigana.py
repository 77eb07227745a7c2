"""Stems and endings, and the letter under which an SKK dictionary files an ending."""

from functools import lru_cache
from itertools import takewhile

from sekka import resources
from sekka.text import romaji
from sekka.text.kana import is_hiragana

OKURI_MARK = "*"  # between a stem and its ending, as SKK shows it

# By the kana's row, not by the key that was pressed.
_ROW_LETTERS = {"ち": "t", "ふ": "h", "じ": "j", "ん": "n"}
# Engines disagree on these, and dictionaries list some stems under only one of the two.
_TWINS = {"ち": "c", "じ": "z"}

_ENDINGS = {line[0]: tuple(line[1:].split()) for line in resources.table_lines(resources.ENDINGS)}
DEFAULT_ENDINGS = {letter: endings for letter, endings in _ENDINGS.items() if letter.isascii()}
_CONJUGATED = {kana: endings for kana, endings in _ENDINGS.items() if not kana.isascii()}


@lru_cache(maxsize=1024)
def okuri_letters(ending: str) -> str:
    """The letters to look `ending` up under, the usual one first. っ takes the next kana's letter."""
    kana = ending.lstrip("っ")[:1] or "た"
    return (_ROW_LETTERS.get(kana) or romaji.to_key(kana)[0]) + _TWINS.get(kana, "")


@lru_cache(maxsize=1024)
def conjugated(used: str) -> tuple[str, ...]:
    """More endings for a stem that was used with these, given between spaces: った for る, べた for べる."""
    found: list[str] = []
    for ending in used.split():
        is_one_step = romaji.to_key(ending).endswith(("iru", "eru"))
        tails = ("た", "て", "ない", "ます") if is_one_step else _CONJUGATED.get(ending[-1], ())
        found += [ending[:-1] + tail for tail in tails]
    return tuple(found)


def assumed_endings(used: str, letter: str) -> list[str]:
    """For a user's stem, likeliest first: the endings used, those usual for its letter, and more forms."""
    return list(dict.fromkeys((*used.split(), *DEFAULT_ENDINGS.get(letter, ()), *conjugated(used))))


def headword_of(reading: str) -> str:
    """The usual headword for a reading with a marked ending: かk for か*く. Any other is its own."""
    stem, ending = split_reading(reading)
    return stem + okuri_letters(ending)[0] if ending else reading


def split_reading(reading: str) -> tuple[str, str]:
    """The stem and the ending; the ending is empty if none is marked."""
    stem, _, ending = reading.rpartition(OKURI_MARK)
    return (stem, ending) if stem and not ending.isascii() else (reading, "")


def common_endings(reading: str, text: str) -> list[str]:
    """Each ending in hiragana that leaves a stem on both sides, shortest first."""
    sizes = range(1, min(len(reading), len(text)))
    endings = (reading[-size:] for size in sizes)
    return list(takewhile(lambda ending: is_hiragana(ending) and text.endswith(ending), endings))
