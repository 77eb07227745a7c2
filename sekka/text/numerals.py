"""SKK's numeric conversion: # in a headword stands for digits, and #n in a word for their form."""

import re
from collections.abc import Callable, Sequence
from itertools import islice, product

from sekka.text.kana import to_full_width

DIGITS = re.compile("[0-9]+")
NUMBER = re.compile(r"[0-9]+(?:,[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?")  # 1,000 and 2.5 are one each
_PLACEHOLDER = re.compile("#([0-9])")
_KANJI = "〇一二三四五六七八九"
_MYRIADS = ["", *"万億兆京垓"]
_FORMAL = str.maketrans("〇一二三五十千万", "零壱弐参伍拾阡萬")
_MOST_FORMS = 16


def _digit_by_digit(digits: str) -> str:
    return "".join(_KANJI[int(digit)] for digit in digits)


def _positional(digits: str, *, every_one: bool) -> list[str]:
    """1200 as 千二百, or with `every_one` as 一千二百. Nothing for a number past the last unit."""
    number = int(digits)
    if number >= 10_000 ** len(_MYRIADS):
        return []
    text = ""
    for myriad in _MYRIADS:
        number, group = divmod(number, 10_000)
        places = zip(f"{group:04}", ("千", "百", "十", ""), strict=True)
        written = "".join(
            ("" if digit == "1" and unit and not every_one else _KANJI[int(digit)]) + unit
            for digit, unit in places
            if digit != "0"
        )
        if written:
            text = ("一千" if written == "千" and myriad else written) + myriad + text
    return [text or _KANJI[0]]


def _forms(kind: str, number: str, look_up: Callable[[str], list[str]]) -> list[str]:
    digits = number.replace(",", "")
    match kind:
        case "0":
            return [number]
        case "1":
            return [to_full_width(number)]
        case _ if "." in digits:
            return []
        case "2":
            return [_digit_by_digit(digits)]
        case "3":
            return _positional(digits, every_one=False)
        case "4":
            return look_up(digits)
        case "5":
            return [text.translate(_FORMAL) for text in _positional(digits, every_one=True)]
        case "8":
            return [f"{int(digits):,}"]
        case "9" if len(digits) == 2 and "0" not in digits:  # a shogi square
            return [to_full_width(digits[0]) + _digit_by_digit(digits[1])]
    return []


def fill(word: str, numbers: Sequence[str], look_up: Callable[[str], list[str]]) -> list[str]:
    """The texts that `word` gives for `numbers`; none if a number has no such form.

    `look_up` gives the words of a headword, for #4.
    """
    pieces = _PLACEHOLDER.split(word)
    if len(pieces) // 2 > len(numbers):
        return []
    choices = [[pieces[0]]]
    for kind, digits, rest in zip(pieces[1::2], numbers, pieces[2::2], strict=False):
        choices += [_forms(kind, digits, look_up), [rest]]
    return ["".join(parts) for parts in islice(product(*choices), _MOST_FORMS)]


def fitted(numbers: Sequence[str], reading: str) -> Sequence[str]:
    """The numbers for a reading's #s: 3.14 is two of them for #.#."""
    return DIGITS.findall(" ".join(numbers)) if reading.count("#") > len(numbers) else numbers


def fill_reading(reading: str, numbers: Sequence[str]) -> str:
    for digits in fitted(numbers, reading):
        reading = reading.replace("#", digits, 1)
    return reading
