"""The longer words that begin with the input."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count

from sekka.converter.builder import CandidateBuilder
from sekka.converter.candidate import Candidate
from sekka.converter.converter import ConversionState, Converter
from sekka.converter.request import ConversionRequest
from sekka.converter.rewriters.suppression import is_shown
from sekka.converter.scope import Scope
from sekka.lexicon.entry import ABSENT, ASCII_HEADWORD, INFLECTED, PLAIN
from sekka.lexicon.lexicon import Lexicon
from sekka.text.symbols import to_symbols
from sekka.text.tables import RomajiTable

_MAX_PENDING_LETTERS = 3  # of a syllable that is not finished
type _Subtree = tuple[Lexicon, int, bool]  # a trie node, and whether its own words are longer than the input


@lru_cache(maxsize=256)
def _list_continuations(table: RomajiTable, pending: str) -> list[str]:
    """The symbols that a half-typed syllable may become."""
    symbols = {
        to_symbols(kana) for spelling, kana in table.kana_of.items() if spelling[:-1].startswith(pending)
    }
    if len(pending) == 1 and pending in table.doubles:
        symbols |= {"っ" + syllable for syllable in symbols}
    if pending == "m":  # Hepburn's ん
        symbols |= {"ん" + syllable for letter in "bp" for syllable in _list_continuations(table, letter)}
    return sorted(symbols)


def _find_subtrees(scope: Scope) -> Iterator[_Subtree]:
    letters = scope.part.letters
    for position in range(max(0, len(letters) - _MAX_PENDING_LETTERS), len(letters) + 1):
        for lexicon, node in scope.span.words.list_exact_prefixes(position):
            if position == len(letters):
                yield lexicon, node, False
            else:
                children = (
                    lexicon.follow(node, symbols)
                    for symbols in _list_continuations(scope.part.table, letters[position:])
                )
                yield from ((lexicon, child, True) for child in children if child)


def _generate_entries(subtrees: list[_Subtree], kinds: tuple[int, ...]) -> Iterator[tuple[Lexicon, int, int]]:
    """The lexicon, trie node and id of each entry in the subtrees, commonest first."""
    heap: list[tuple[int, int, Lexicon, int, int]] = []
    tiebreakers = count(0, -1)  # of equal costs, the deepest goes first

    def expand_node(lexicon: Lexicon, node: int, with_entries: bool) -> None:
        for child in lexicon.children(node):
            if (min_cost := lexicon.least_alones[child]) != ABSENT:
                heappush(heap, (min_cost, next(tiebreakers), lexicon, child, -1))
        for entry_id in reversed(lexicon.entries_at(node) if with_entries else ()):
            if (cost := lexicon.alones[entry_id]) != ABSENT and lexicon.kinds[entry_id] in kinds:
                heappush(heap, (cost, next(tiebreakers), lexicon, node, entry_id))

    for subtree in subtrees:
        expand_node(*subtree)
    while heap:
        _, _, lexicon, node, entry_id = heappop(heap)
        if entry_id < 0:
            expand_node(lexicon, node, True)
        else:
            yield lexicon, node, entry_id


def complete_text(
    converter: Converter, state: ConversionState, request: ConversionRequest
) -> list[Candidate]:
    """Up to the request's `limit`: the user's words, then the dictionaries', commonest first."""
    if (scope := converter.decode(state, replace(request, fuzzy=False))) is None:
        return []
    composed, subtrees = scope.part, list(_find_subtrees(scope))
    by_word: dict[str, Candidate] = {}
    for is_personal in (True, False) if not composed.trailing_marks else ():
        kinds = (PLAIN, ASCII_HEADWORD, INFLECTED) if is_personal else (PLAIN, ASCII_HEADWORD)
        selected = [subtree for subtree in subtrees if subtree[0].is_personal == is_personal]
        for lexicon, trie_node, entry_id in _generate_entries(selected, kinds):
            # です and ありがとう are there for text without a capital, which asks for kana.
            is_kana_word = lexicon.kinds[entry_id] == PLAIN and not lexicon.masks[entry_id]
            if (is_kana_word and not (composed.prefers_kana or is_personal)) or ">" in lexicon.symbols(
                trie_node
            ):
                continue
            node = scope.vocabulary.create_node(
                lexicon, trie_node, entry_id, 0, len(composed.letters), composed.cased
            )
            if is_shown(scope, hypothesis := scope.span.create_hypothesis((node,))):
                # Without `typed`, it is learned under its own reading, and not as a correction of the prefix.
                segments = CandidateBuilder(scope).build(hypothesis).segments
                candidate = Candidate.of(replace(segment, typed="") for segment in segments)
                by_word.setdefault(candidate.word if candidate.okurigana else candidate.text, candidate)
                if len(by_word) == scope.request.limit:
                    return list(by_word.values())
    return list(by_word.values())
