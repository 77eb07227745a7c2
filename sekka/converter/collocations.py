"""Mozc lists common phrases, such as 会議の資料, as single words. A user needs them as two segments."""

import re

from rapidfuzz.distance import OSA

from sekka.composer.input import ComposedInput
from sekka.decoder.node import Word
from sekka.lexicon.classes import CASE_PARTICLE, NOUN
from sekka.text.symbols import to_reading, to_symbols

# After one character, の and が are more often part of a name: 日の出.
_search_particle = re.compile("(?:(?<=[^ぁ-ゖ]{2})[のがにとはでもへ]|(?<=[^ぁ-ゖ])を)(?=[^ぁ-ゖ])").search


def split_collocation(word: Word, mask: int) -> tuple[Word, Word, Word] | None:
    """The word before the particle, the particle, and the rest. `mask` is that of the word's entry."""
    match = _search_particle(word.text)
    if match is None:
        return None
    symbols, particle_index = to_symbols(word.reading), match.start()
    in_kana = [index for index in range(len(symbols)) if not mask >> index & 1]
    earlier = len(to_symbols("".join(re.findall("[ぁ-ゖ]", word.text[:particle_index]))))
    if earlier >= len(in_kana) or symbols[index := in_kana[earlier]] != match[0]:
        return None
    first, rest = to_reading(symbols[:index]), to_reading(symbols[index + 1 :])
    return (
        Word(word.text[:particle_index], first, word.left, NOUN, first, word.text[:particle_index]),
        Word(match[0], match[0], CASE_PARTICLE, CASE_PARTICLE, match[0], match[0]),
        Word(word.text[particle_index + 1 :], rest, NOUN, word.right, rest, word.text[particle_index + 1 :]),
    )


def find_boundary(
    composed: ComposedInput, start: int, end: int, first: str, rest: str
) -> tuple[int, bool, bool]:
    """Where the letters of one reading end and those of the next start, and whether each is mistyped."""
    expected = start + (end - start) * len(first) / (len(first) + len(rest))
    best = (end - start) * 4, start, 0, 0
    for position in sorted(range(start + 1, end), key=lambda position: abs(position - expected)):
        before = OSA.distance(composed.to_kana(start, position), first)
        after = OSA.distance(composed.to_kana(position, end), rest)
        best = min(best, (before + after, position, before, after))
        if not best[0]:
            break
    return best[1], best[2] > 0, best[3] > 0
