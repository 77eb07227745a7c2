"""Which part of a stretch of ASCII is romaji, and which is markup or code that must stay as it is."""

import re
from dataclasses import dataclass
from string import ascii_letters, digits

from sekka.models.latin import IDENTIFIER, load_latin_model
from sekka.text.kana import is_hiragana
from sekka.text.tables import RomajiTable

_WORD = ascii_letters + digits
_PUNCTUATION = "-'.,!?[]~"
_OPENER_OF = {")": "(", '"': '"'}
# Marks that belong to the romaji only here: 10:30, 1/2, 50%, and z/ for ・ (but not quiz/wo).
_INSIDE = re.compile(r"(?<=[0-9])(?:[:/](?=[0-9])|%)|(?<=z)/(?![a-z])|(?<=(?<![a-zA-Z])z)/")
# Marks that end it only here: a dash of two hyphens, and an apostrophe that no spelling has.
_OUTSIDE = re.compile(r"(?<!z)--+(?=[A-Z>])|(?<![a-zA-Z])'|(?<![nN])'(?![a-z])")
_SQUARE_BRACKET = re.compile(r"(?<!z)[\[\]]")  # z[ and z] spell 『 and 』
_LINK_DESTINATION = re.compile(r"\((?:[^()]*\))?")
_IDENTIFIER_MARK = re.compile("[+#_@/:]")
# A capitalised Japanese phrase up to a particle, after which an identifier may start.
_search_phrase_end = re.compile("(?<![!-~])[A-Z][a-zA-Z0-9'-]*?(?:no|ha|ga|wo|ni|de|to|mo|ya|kara)$").search
_is_fraction_or_time = re.compile("[0-9]+(?:[/:][0-9]+)+").fullmatch
_has_capital = re.compile("[A-Z]").search
_has_capitalised_word = re.compile("[A-Z][a-z]").search


@dataclass(frozen=True, slots=True)
class Extent:
    lead: str  # stays
    romaji: str
    trail: str = ""  # stays
    verbatim: bool = False  # like thumbs_up or 1/2: it stays too, unless the user goes on to other candidates


def romaji_characters(table: RomajiTable) -> str:
    """The characters that romaji is made of. AZIK adds ; and : to them."""
    spelling_kana = (spelling for spelling, kana in table.kana_of.items() if is_hiragana(kana))
    return _WORD + _PUNCTUATION + "".join(spelling for spelling in spelling_kana if len(spelling) == 1)


def _start_of_run(text: str, end: int, characters: str) -> int:
    return len(text[:end].rstrip(characters))


def _start(text: str, end: int, characters: str) -> int:
    """Where the romaji that reaches `end` starts. Capitals carry it across a pair of brackets or quotes."""
    start = _start_of_run(text, end, characters)
    while start and (opener := _OPENER_OF.get(text[start - 1])):
        inner = _start_of_run(text, start - 1, characters)
        if not text.endswith(opener, 0, inner):
            break
        outer = _start_of_run(text, inner - 1, characters)
        if not _has_capital(text, outer, inner):
            return inner if _has_capital(text, inner, start) else start
        start = outer
    return start


def _end(text: str, characters: str) -> int:
    end = len(text)
    while end and text[end - 1] not in characters:
        end -= 1
    return end


def _mask_markup_brackets(typed: str, before: str, after: str) -> str:
    """Return `typed` with spaces over Markdown link syntax, so that it is not converted to 「 and 」."""
    masked = list(typed)
    open_indexes: list[int] = []
    has_open_link = before.rfind("[") > before.rfind("]")
    for bracket in _SQUARE_BRACKET.finditer(typed):
        index = bracket.start()
        if bracket[0] == "[":
            open_indexes.append(index)
            continue
        open_index = open_indexes.pop() if open_indexes else None
        destination = _LINK_DESTINATION.match(typed + after[:1], index + 1)
        if destination or (open_index is None and has_open_link):
            end = min(destination.end(), len(typed)) if destination else index + 1
            masked[index:end] = " " * (end - index)
            if open_index is not None:
                masked[open_index] = " "
    for index in open_indexes:
        # An unclosed bracket opens a quotation only if it is last, or inside a capitalised phrase.
        phrase_start = _start_of_run(typed, index, _WORD + "-'.,!?~")
        is_quotation = index == len(typed) - 1 or _has_capital(typed, phrase_start, index)
        if after.startswith("]") or not is_quotation:
            masked[index] = " "
    return "".join(masked)


def _mask_identifiers(typed: str) -> str:
    """Return `typed` with digits over the marks of each identifier inside a phrase: KonoC++nohon."""
    masked = typed
    for begin, end, _, kind in load_latin_model().find_spans(typed) if _IDENTIFIER_MARK.search(typed) else ():
        is_language_name = not begin and typed[0].isupper() and typed[end - 1] in "+#"
        if (
            kind == IDENTIFIER
            and end < len(typed)
            and (is_language_name or _search_phrase_end(masked, 0, begin))
        ):
            masked = masked[:begin] + _IDENTIFIER_MARK.sub("0", masked[begin:end]) + masked[end:]
    return masked


def find_romaji(typed: str, before: str, characters: str, after: str = "") -> Extent | None:
    """The romaji at the end of `typed`, between `before` and `after`; None if there is none.

    A slash that only parts it from ASCII text, as in method/wo, is in no field of the result.
    """
    if typed.isalnum():
        return Extent("", typed)
    if "[[" in typed or "]]" in typed:  # a link of Org or a wiki
        characters = characters.replace("[", "").replace("]", "")
    masked = _INSIDE.sub("0", _mask_markup_brackets(_mask_identifiers(typed), before, after))
    masked = _OUTSIDE.sub(lambda marks: " " * len(marks[0]), masked)
    end = _end(masked, characters)
    start = _start(masked, end, characters)
    if typed[end : end + 1] in _OPENER_OF:
        start = min(start, _start(masked, end + 1, characters))
    follows_japanese = not before[-1:].isascii()
    if start or not follows_japanese or _has_capital(typed.lstrip("-")[:1]):  # else it makes a vowel long
        start = end - len(typed[start:end].lstrip("-"))
    if start >= end:
        return None

    lead = typed[:start]
    if lead == ">" and follows_japanese and typed[start].islower():  # a suffix, and no quotation
        lead, start = "", 0
    elif typed[end:] == ">" and typed[end - 1].isalpha() and "<" not in lead:  # a prefix, and no tag
        end += 1
    elif lead.endswith("_") and lead.rstrip("_")[-1:].isalnum() and not _has_capitalised_word(typed, start):
        start = _start_of_run(typed, start, _WORD + "_")
        return Extent(typed[:start], typed[start:end], typed[end:], verbatim=True)
    elif lead.endswith("/") and lead.count("/") == 1:  # a path has more
        previous = (before + lead)[-2:-1]
        if previous.isascii() and (previous.isalnum() or previous in tuple(")]}>+#'\"`")):
            lead = lead[:-1]
    return Extent(lead, typed[start:end], typed[end:], bool(_is_fraction_or_time(typed, start, end)))
