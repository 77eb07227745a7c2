"""Maps between indexes into an input's letters and indexes into its kana."""

from bisect import bisect_left

from sekka.composer.input import ComposedInput

_SEARCH_RADIUS = 4  # letters; a suffix's kana count is not monotonic inside a syllable


def get_kana_index(composed: ComposedInput, letter_index: int) -> int:
    """Approximate if `letter_index` is inside a syllable."""
    if not letter_index:
        return 0
    return max(0, len(composed.kana) - len(composed.to_kana(letter_index, len(composed.letters))))


def find_letter_index(composed: ComposedInput, kana_index: int) -> int | None:
    """The index of the first letter of kana[kana_index:]; None if that starts inside a syllable."""
    length, suffix = len(composed.letters), composed.kana[kana_index:]
    if not kana_index or not suffix:
        return length if kana_index else 0
    estimate = bisect_left(range(length), kana_index, key=lambda index: get_kana_index(composed, index))
    indexes = range(max(1, estimate - _SEARCH_RADIUS), min(length, estimate + _SEARCH_RADIUS))
    return next((index for index in indexes if composed.to_kana(index, length) == suffix), None)
