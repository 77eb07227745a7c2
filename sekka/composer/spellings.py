"""A romaji table as a trie that is read backwards, from a syllable's last letter to its first."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from string import ascii_lowercase

from sekka.models.error_model import ASCII_SIZE
from sekka.text.kana import is_hiragana
from sekka.text.symbols import PAIR_SYMBOLS, to_symbols
from sekka.text.tables import LONGEST_SPELLING, RomajiTable

KANA_ROOT, LATIN_ROOT = 0, 1  # under LATIN_ROOT each letter spells itself, for ASCII headwords
MAX_EDITED_SPAN = 4  # letters of one syllable; longer spellings are only read exactly


@dataclass
class _Node:
    letter: str = "\0"
    children: dict[str, _Node] = field(default_factory=dict)
    symbols: str = ""  # of the spelling that ends at this node
    is_usual: bool = False  # of that spelling
    usual_depth: int = 0  # the number of further letters in the longest usual spelling


def _list_spellings(table: RomajiTable) -> Iterator[tuple[str, str, bool]]:
    """Each spelling, its symbols, and whether typos are corrected towards it."""
    by_kana: dict[str, list[str]] = {}
    for rule in table.rules:
        for spelling in rule.usual + rule.rare:
            if spelling == spelling.lower():
                by_kana.setdefault(rule.kana, []).append(spelling)
                yield spelling, to_symbols(rule.kana), spelling in rule.usual and bool(is_hiragana(rule.kana))
    for pair, symbol in PAIR_SYMBOLS.items():  # a syllable may also be typed a kana at a time: kixya
        for first in by_kana.get(pair[0], ()):
            yield from ((first + second, symbol, False) for second in by_kana.get(pair[1], ()))
    if table.kana_of.get("nn") == "ん":
        yield "nn'", "ん", False


class SpellingTrie:
    """Nodes are numbered so that the children of each are consecutive.

    A spelling gives one symbol, and then perhaps a *tail* of more: AZIK's kz is か, then ん. Tails are
    numbered from 1, shortest first.
    """

    def __init__(self, table: RomajiTable) -> None:
        nodes = [_Node(), _Node(usual_depth=1)]
        self.long_spellings: dict[
            str, set[int]
        ] = {}  # their lengths, by their last MAX_EDITED_SPAN + 1 letters
        self.letter_pairs = bytearray(ASCII_SIZE**2)  # whether two letters are adjacent in a usual spelling
        for letter in ascii_lowercase:
            nodes[LATIN_ROOT].children[letter] = _Node(letter, {}, letter, True)
        for spelling, symbols, is_usual in _list_spellings(table):
            if len(spelling) > LONGEST_SPELLING or max(symbols) > "\uffff":
                continue
            node = nodes[KANA_ROOT]
            if len(spelling) > MAX_EDITED_SPAN:
                self.long_spellings.setdefault(spelling[-MAX_EDITED_SPAN - 1 :], set()).add(len(spelling))
            for depth, letter in enumerate(reversed(spelling)):
                node.usual_depth = max(node.usual_depth, (len(spelling) - depth) * is_usual)
                node = node.children.get(letter) or node.children.setdefault(letter, _Node(letter))
            if not node.symbols:
                node.symbols, node.is_usual = symbols, is_usual
            for first, second in pairwise(spelling if is_usual else ""):
                self.letter_pairs[ord(first) * ASCII_SIZE + ord(second)] = True
        self.first_children = array("i")
        for node in nodes:  # breadth first, so the list grows
            self.first_children.append(len(nodes))
            nodes += node.children.values()
        self.first_children.append(len(nodes))

        tails = {node.symbols[start:] for node in nodes for start in range(1, len(node.symbols))}
        tail_ids = {tail: index for index, tail in enumerate(["", *sorted(sorted(tails), key=len)])}
        self.tail_symbols = array("i", [ord(tail[:1] or "\0") for tail in tail_ids])
        self.tail_remainders = array("i", [tail_ids[tail[1:]] for tail in tail_ids])
        self.letters = array("i", [ord(node.letter) for node in nodes])
        self.symbols = array("i", [ord(node.symbols[:1] or "\0") for node in nodes])
        self.tails = array("i", [tail_ids[node.symbols[1:]] for node in nodes])
        self.is_usual = bytes(node.is_usual for node in nodes)
        self.usual_depths = bytes(node.usual_depth for node in nodes)
