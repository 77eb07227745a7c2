"""The three similarities that `search` reports."""

from rapidfuzz import process
from rapidfuzz.distance import Jaro, JaroWinkler

# A score that equals the threshold on paper may miss it in floating point.
EPSILON = 1e-9

BONUS_ABOVE = 0.7  # Winkler adds his bonus only where Jaro is greater than this
BONUS_PER_LETTER = 0.1
BONUS_LETTERS = 4

jaro = Jaro.similarity


def jaro_winkler_hits(query: str, keys: list[str], threshold: float) -> list[tuple[str, float, int]]:
    """The keys that reach the threshold, each with its Jaro-Winkler similarity and its position."""
    cutoff = max(0.0, threshold - EPSILON)
    return process.extract(query, keys, scorer=JaroWinkler.similarity, score_cutoff=cutoff, limit=None)


def _count_pair(text: str, end: int, first: str, second: str) -> int:
    """How often two letters stand side by side, starting before `end`."""
    count = 0
    for at in range(end):
        count += text[at] == first and text[at + 1] == second
    return count


def pair_distance(a: str, b: str) -> float:
    """Dice's coefficient on the multisets of adjacent letter pairs. Despite the name, 1 is best.

    Texts too short to have a pair score 1 if they are equal, else 0.
    """
    if len(a) < 2 or len(b) < 2:
        return float(a == b)
    shared = 0
    for at in range(len(a) - 1):
        shared += _count_pair(a, at, a[at], a[at + 1]) < _count_pair(b, len(b) - 1, a[at], a[at + 1])
    return 2.0 * shared / (len(a) + len(b) - 2)
