"""Find the numbers that a hiragana reading spells out, such as ろっぴゃくよんじゅう, and their counters.

Compiled, with the types in spelled_numbers.pxd.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from sekka import resources

_COUNTERS_PATH = resources.PACKAGE / "text" / "counters.tsv"
_MAX_FRACTION_LENGTH = 10
_MYRIAD = 10_000
_DECIMAL_POINT = -1  # in place of a morpheme's value


class CounterMatch(NamedTuple):
    text: str
    end: int  # the index after the counter's reading


class SpelledNumber(NamedTuple):
    start: int
    end: int
    value: int | float
    digit_text: str  # 640, 1億2000万, 3.5
    kanji_text: str  # 六百四十, 一億二千万, 三点五
    morpheme_count: int
    counters: tuple[CounterMatch, ...]  # those whose reading follows at `end`, and agrees with the number
    requires_counter: bool  # the number is valid only together with one of `counters`


class _Morpheme(NamedTuple):
    reading: str
    value: int
    kanji: str
    form: str  # the reading under which the tables list it: ひゃく for びゃく
    is_regular: bool  # any word can follow
    is_native: bool  # it is a whole number by itself, as in ふつか


class _ParserState(NamedTuple):
    """The morphemes that were read so far."""

    total: int = 0  # of the groups that 万, 億 or 兆 closed
    total_text: str = ""
    last_myriad: int = _MYRIAD**4
    group: int = 0  # the value below 万, with a pending digit
    last_unit: int = _MYRIAD
    fraction: str | None = None  # the digits after the decimal point
    kanji_text: str = ""
    morpheme_count: int = 0


# Value, kanji, regular readings, other readings. A reading is followed by its form, if that differs.
_MORPHEME_ROWS = (
    (0, "〇", "ぜろ れい", ""),
    (1, "一", "いち", "いっ"),
    (2, "二", "に", ""),
    (3, "三", "さん", ""),
    (4, "四", "よん", "よ し よっ"),
    (5, "五", "ご", ""),
    (6, "六", "ろく", "ろっ"),
    (7, "七", "なな", "しち"),
    (8, "八", "はち", "はっ"),
    (9, "九", "きゅう", "く"),
    (10, "十", "じゅう", "じゅっ じっ:じゅっ"),
    (100, "百", "ひゃく びゃく:ひゃく ぴゃく:ひゃく", "ひゃっ びゃっ:ひゃっ ぴゃっ:ひゃっ"),
    (1000, "千", "せん ぜん:せん", ""),
    (_MYRIAD, "万", "まん", ""),
    (_MYRIAD**2, "億", "おく", ""),
    (_MYRIAD**3, "兆", "ちょう", ""),
    (_DECIMAL_POINT, "点", "てん", ""),
)
_NATIVE_ROWS = (
    (1, "一", "ひと"),
    (2, "二", "ふた ふつ"),
    (3, "三", "みっ"),
    (5, "五", "いつ"),
    (6, "六", "むい"),
    (7, "七", "なの"),
    (8, "八", "よう"),
    (9, "九", "ここの"),
    (10, "十", "とお"),
    (20, "二十", "はつ"),
)
# The digits that can multiply 十, 百 and 千, by the unit's first kana. "" stands for no digit.
_MULTIPLIERS = {
    "じ": ("", "に", "さん", "よん", "ご", "ろく", "なな", "はち", "きゅう"),
    "ひ": ("", "に", "よん", "ご", "なな", "きゅう"),
    "び": ("さん",),
    "ぴ": ("ろっ", "はっ"),
    "せ": ("", "いっ", "に", "よん", "ご", "ろく", "なな", "はっ", "きゅう"),
    "ぜ": ("さん",),
}
_K_AND_P_KANA = frozenset("かきくけこぱぴぷぺぽ")
_VOICELESS_KANA = _K_AND_P_KANA | frozenset("さしすせそたちつてと")
# The kana that can follow each geminated form.
_GEMINATION_CONTEXTS = {
    "いっ": _VOICELESS_KANA,
    "はっ": _VOICELESS_KANA,
    "じゅっ": _VOICELESS_KANA,
    "ろっ": _K_AND_P_KANA,
    "ひゃっ": _K_AND_P_KANA,
}
_SMALL_KANA = tuple("ぁぃぅぇぉゃゅょ")
_INITIAL_STATE = _ParserState()


def _index_morphemes() -> dict[str, list[_Morpheme]]:
    morphemes = [
        _Morpheme(entry.partition(":")[0], value, kanji, entry.rpartition(":")[2], is_regular, False)
        for value, kanji, regular_entries, other_entries in _MORPHEME_ROWS
        for entries, is_regular in ((regular_entries, True), (other_entries, False))
        for entry in entries.split()
    ]
    for value, kanji, readings in _NATIVE_ROWS:
        morphemes += [_Morpheme(reading, value, kanji, reading, False, True) for reading in readings.split()]
    index: dict[str, list[_Morpheme]] = {}
    for morpheme in morphemes:
        index.setdefault(morpheme.reading[0], []).append(morpheme)
    return index


_MORPHEMES_BY_FIRST_KANA = _index_morphemes()


class _Counter(NamedTuple):
    text: str
    reading: str
    max_value: float
    forms: frozenset[str]  # of the morphemes that this reading follows


@cache
def _load_counters() -> dict[str, list[_Counter]]:
    """Return the counters by the first kana of their readings."""
    morphemes = [morpheme for group in _MORPHEMES_BY_FIRST_KANA.values() for morpheme in group]
    values = {morpheme.form: morpheme.value for morpheme in morphemes if not morpheme.is_native}
    regular_forms = {morpheme.form for morpheme in morphemes if morpheme.is_regular}
    index: dict[str, list[_Counter]] = {}
    for line in resources.table_lines(_COUNTERS_PATH):
        text, default_reading, max_value, exceptions = f"{line}\t\t".split("\t")[:4]
        pairs = [exception.split("+") for exception in exceptions.split()]
        replaced_values = {values.get(form) for form, _ in pairs}
        forms = {default_reading: {form for form in regular_forms if values[form] not in replaced_values}}
        for form, reading in pairs:
            forms.setdefault(reading, set()).add(form)
        for reading, reading_forms in forms.items():
            counter = _Counter(text, reading, float(max_value or "inf"), frozenset(reading_forms))
            index.setdefault(reading[0], []).append(counter)
    return index


@cache
def _get_start_table() -> dict[str, list[tuple[_Morpheme, frozenset[str]]]]:
    """Return, by first kana, each morpheme that can start a number, and the kana that can follow it."""
    morphemes = [morpheme for group in _MORPHEMES_BY_FIRST_KANA.values() for morpheme in group]
    next_kana: dict[str, set[str]] = {morpheme.form: set() for morpheme in morphemes}
    for kana, counters in _load_counters().items():
        for form in frozenset().union(*[counter.forms for counter in counters]):
            next_kana[form].add(kana)
    table: dict[str, list[tuple[_Morpheme, frozenset[str]]]] = {}
    for morpheme in morphemes:
        if _can_append(_INITIAL_STATE, None, morpheme):
            # A digit is followed only by a unit or by the decimal point.
            successors: Iterable[str] = (
                "じひびぴせぜまおちて" if morpheme.value < 10 else _MORPHEMES_BY_FIRST_KANA
            )
            allowed_kana = frozenset(next_kana[morpheme.form]).union("" if morpheme.is_native else successors)
            table.setdefault(morpheme.reading[0], []).append((morpheme, allowed_kana))
    return table


def _has_reading(kana: str, start: int, reading: str) -> bool:
    """Return whether `reading` is at `start` and ends with a whole mora: じゅう does not start with じ."""
    return kana.startswith(reading, start) and not kana.startswith(_SMALL_KANA, start + len(reading))


def _can_append(state: _ParserState, previous: _Morpheme | None, morpheme: _Morpheme) -> bool:
    """Return whether `morpheme` can follow `previous`, by numeric order and by the sound changes."""
    value = morpheme.value
    if previous is None:
        if morpheme.is_native or 0 <= value < 10:
            return True
        return 10 <= value < _MYRIAD and "" in _MULTIPLIERS[morpheme.reading[0]]
    if morpheme.is_native or previous.is_native:
        return False
    if value == _DECIMAL_POINT or value >= _MYRIAD:
        if value == _DECIMAL_POINT:
            if state.fraction is not None or state.total:
                return False
        elif value >= state.last_myriad or state.fraction == "" or not (state.group or state.fraction):
            return False
        if morpheme.reading[0] not in _VOICELESS_KANA:
            return previous.is_regular
        if previous.form in ("いっ", "はっ", "じゅっ"):
            return True
        # Gemination is obligatory in いっちょう and じゅっちょう, but いちてんご is also said.
        return previous.is_regular and (value == _DECIMAL_POINT or previous.form not in ("いち", "じゅう"))
    if state.fraction is not None:
        return value < 10 and previous.is_regular and len(state.fraction) < _MAX_FRACTION_LENGTH
    if value < 10:
        return value > 0 and previous.value >= 10 and previous.is_regular
    if value >= state.last_unit:
        return False
    if previous.value < 10:
        return previous.reading in _MULTIPLIERS[morpheme.reading[0]]
    return previous.is_regular and "" in _MULTIPLIERS[morpheme.reading[0]]


def _get_scale(fraction: str) -> int:
    """Return 10 ** len(fraction), which as compiled code would be a float."""
    return int("1" + "0" * len(fraction))


def _format_group(state: _ParserState) -> str:
    return f"{state.group}.{state.fraction}" if state.fraction else str(state.group)


def _append_morpheme(state: _ParserState, morpheme: _Morpheme) -> _ParserState:
    total, total_text, last_myriad, group, last_unit, fraction, kanji_text, morpheme_count = state
    value = morpheme.value
    if value == _DECIMAL_POINT:
        fraction = ""
    elif value >= _MYRIAD:
        digits = fraction or ""
        total += int(f"{group}{digits}") * value // _get_scale(digits)
        total_text += _format_group(state) + morpheme.kanji
        last_myriad, group, last_unit, fraction = value, 0, _MYRIAD, None
    elif fraction is not None:
        fraction += str(value)
    elif value < 10 or morpheme.is_native:
        group += value
    else:
        digit = group % 10
        group += (digit or 1) * value - digit
        last_unit = value
    kanji_text += morpheme.kanji
    return _ParserState(
        total, total_text, last_myriad, group, last_unit, fraction, kanji_text, morpheme_count + 1
    )


def _add_number(
    kana: str, start: int, end: int, state: _ParserState, last: _Morpheme, numbers: list[SpelledNumber]
) -> None:
    """Append the number that `state` holds to `numbers`, if it can end at `end` with the morpheme `last`."""
    value = float(_format_group(state)) if state.fraction else state.total + state.group
    next_kana = kana[end : end + 1]
    counters = tuple(
        CounterMatch(counter.text, end + len(counter.reading))
        for counter in _load_counters().get(next_kana, ())
        if last.form in counter.forms
        and _has_reading(kana, end, counter.reading)
        and value <= counter.max_value
    )
    can_end = last.is_regular or next_kana in _GEMINATION_CONTEXTS.get(last.form, ())
    requires_counter = state.morpheme_count == 1 or not can_end
    if counters or not requires_counter:
        digit_text = state.total_text + (_format_group(state) if state.group or not state.total else "")
        numbers.append(
            SpelledNumber(
                start,
                end,
                value,
                digit_text,
                state.kanji_text,
                state.morpheme_count,
                counters,
                requires_counter,
            )
        )


def _parse_number(
    kana: str, start: int, end: int, state: _ParserState, morpheme: _Morpheme, numbers: list[SpelledNumber]
) -> None:
    """Append `morpheme`, which ends at `end`, to `state`, and add every number that continues from there."""
    is_last = morpheme.value >= _MYRIAD and state.fraction is not None  # nothing follows 1.5万
    if is_last and _get_scale(state.fraction or "") > morpheme.value:
        return
    state = _append_morpheme(state, morpheme)
    if morpheme.value != _DECIMAL_POINT:
        _add_number(kana, start, end, state, morpheme, numbers)
    if not is_last:
        for successor in _MORPHEMES_BY_FIRST_KANA.get(kana[end : end + 1], ()):
            if _has_reading(kana, end, successor.reading) and _can_append(state, morpheme, successor):
                _parse_number(kana, start, end + len(successor.reading), state, successor, numbers)


def _has_continuation(kana: str, end: int, form: str) -> bool:
    """Return whether a morpheme, or a counter that agrees with `form`, starts at `end`."""
    for morpheme in _MORPHEMES_BY_FIRST_KANA.get(kana[end], ()):
        if kana.startswith(morpheme.reading, end):
            return True
    for counter in _load_counters().get(kana[end], ()):
        if kana.startswith(counter.reading, end) and form in counter.forms:
            return True
    return False


def find_spelled_numbers(kana: str) -> list[SpelledNumber]:
    """Return every number in `kana`, in order of `start`, including those within a longer number.

    A number of one morpheme is returned only with a counter, because the lexicon has it as a word.
    """
    numbers: list[SpelledNumber] = []
    start_table = _get_start_table()
    for start in range(len(kana)):
        character = kana[start : start + 1]
        if character in start_table:
            for morpheme, next_kana in start_table[character]:
                reading = morpheme.reading
                end = start + len(reading)
                if (
                    kana.startswith(reading, start)
                    and kana[end : end + 1] in next_kana
                    and _has_continuation(kana, end, morpheme.form)
                ):
                    _parse_number(kana, start, end, _INITIAL_STATE, morpheme, numbers)
    return numbers
