"""One word of a hypothesis. Compiled, with the types in node.pxd, which make its attributes read-only."""

from typing import NamedTuple

from sekka.lexicon.classes import NOUN, NUMBER
from sekka.lexicon.lexicon import Lexicon

Features = tuple[tuple[str, float], ...]


class Word(NamedTuple):
    """A word of a segment, as `learn` needs it."""

    text: str
    reading: str
    left: int = 0  # part-of-speech ids
    right: int = 0
    # As an SKK dictionary would have it: かk, 書 and く for 書く; #かい and #0回 for 12回.
    # They are empty for what no dictionary would hold, such as a mark or a date.
    headword: str = ""
    stem: str = ""
    okurigana: str = ""


class LatticeNode:
    """Covers the letters from `begin` to `end`. The constructor makes a *generated* node.

    `Vocabulary.create_node` makes the nodes of lexicon entries.
    """

    def __init__(
        self,
        begin: int,
        end: int,
        word: Word,
        features: Features = (),
        is_whole_input: bool = False,
        is_exact_word: bool = False,
        edits: int = 0,
        script: str = "",
    ) -> None:
        self.begin = begin
        self.end = end
        self.text = word.text  # empty for a numeric entry that cannot write the typed digits
        self.left_id = word.left
        self.right_id = word.right
        self.features = features
        self.is_whole_input = is_whole_input  # scored by the word prior, not as a word in running text
        self.is_exact_word = is_exact_word  # a dictionary has the whole input just as it was typed
        self.edits = edits  # packed, as the error model describes
        self.script = script  # as in Candidate, if the text is the whole input in one script
        self.lexicon: Lexicon | None = None
        self.trie_node = self.entry_id = 0
        self.capitals = 0  # a bit for each symbol that was typed with a capital
        self.symbol_count = 0
        self.spelling_cost = 0.0  # of unusual spellings and of digits
        self.word: Word | None = word  # for an entry, None until `Vocabulary.get_word` has derived it


def create_word(text: str, reading: str, pos_id: int = NOUN, is_learnable: bool = False) -> Word:
    """A word in no dictionary, with one part-of-speech id on both sides."""
    return Word(text, reading, pos_id, pos_id, reading * is_learnable, text * is_learnable)


def clip_digits(node: LatticeNode, letters: str, begin: int, end: int) -> LatticeNode | None:
    """If `node` is a typed number that `begin` or `end` divides, a node for its digits between them."""
    start, stop = max(begin, node.begin), min(end, node.end)
    if node.left_id != NUMBER or stop - start == node.end - node.begin or not letters[start:stop].isdigit():
        return None
    text = node.text[start - node.begin : stop - node.begin]
    return LatticeNode(start, stop, create_word(text, letters[start:stop], NUMBER), node.features)
