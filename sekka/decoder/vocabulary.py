"""The lexicons of a conversion, and the nodes and words of their entries. Compiled, with vocabulary.pxd."""

from sekka.decoder.node import LatticeNode, Word
from sekka.lexicon import classes, entry
from sekka.lexicon.lexicon import Lexicon
from sekka.text import numerals
from sekka.text.okurigana import okuri_letters
from sekka.text.symbols import to_reading, to_symbols

# Copies that are C variables once compiled.
_INFLECTED, _NUMERIC, _ASCII_HEADWORD, _VERBATIM = (
    entry.INFLECTED,
    entry.NUMERIC,
    entry.ASCII_HEADWORD,
    entry.VERBATIM,
)
_INFLECTING, _MARKS = classes.INFLECTING, classes.MARKS


class Vocabulary:
    """`dictionaries` have whole-input words and annotations, by priority. `lexicons` include them."""

    def __init__(
        self, lexicons: list[Lexicon], dictionaries: list[Lexicon], has_full_width_digits: bool
    ) -> None:
        self.lexicons = lexicons
        self.dictionaries = dictionaries
        self.has_full_width_digits = has_full_width_digits

    def _list_texts(self, reading: str) -> list[str]:
        return [found.text for lexicon in self.dictionaries for found in lexicon.entries(reading)]

    def create_node(
        self, lexicon: Lexicon, trie_node: int, entry_id: int, begin: int, end: int, cased: str
    ) -> LatticeNode:
        """The node of an entry that was typed exactly, as cased[begin:end]."""
        node = LatticeNode.__new__(LatticeNode)
        node.begin = begin
        node.end = end
        node.lexicon = lexicon
        node.trie_node = trie_node
        node.entry_id = entry_id
        node.left_id = lexicon.lefts[entry_id]
        node.right_id = lexicon.rights[entry_id]
        node.features = ()
        node.script = ""
        node.is_whole_input = node.is_exact_word = False
        node.edits = node.capitals = node.symbol_count = 0
        node.spelling_cost = 0.0
        node.word = None
        if lexicon.kinds[entry_id] == _VERBATIM:
            node.text = cased[begin:end]
            node.word = Word(node.text, node.text, node.left_id, node.right_id)
        elif lexicon.kinds[entry_id] == _NUMERIC:
            template, reading = lexicon.text(entry_id), to_reading(lexicon.symbols(trie_node))
            numbers = numerals.DIGITS.findall(cased[begin:end])
            styled = template.replace("#0", "#1") if self.has_full_width_digits else template
            node.text = next(iter(numerals.fill(styled, numbers, self._list_texts)), "")
            filled = numerals.fill_reading(reading, numbers)
            node.word = Word(node.text, filled, node.left_id, node.right_id, reading, template)
        elif lexicon.labels[trie_node] == 0x23 and cased[end - 1] != "#":
            node.text = ""  # the reading's # matched digits, but the word has no placeholder for them
        else:
            node.text = lexicon.text(entry_id)
        return node

    def list_homophones(self, node: LatticeNode, cased: str, lexicons: list[Lexicon]) -> list[LatticeNode]:
        """A node in running text for each entry of `lexicons` with the reading and the typing of `node`."""
        nodes = []
        symbols = node.lexicon.symbols(node.trie_node) if node.lexicon is not None else ""
        for lexicon in lexicons if not symbols.isascii() and "#" not in symbols else ():
            trie_node = lexicon.follow(0, symbols)
            for entry_id in lexicon.entries_at(trie_node):
                other = self.create_node(lexicon, trie_node, entry_id, node.begin, node.end, cased)
                other.edits = node.edits
                other.capitals = node.capitals
                other.symbol_count = node.symbol_count
                other.spelling_cost = node.spelling_cost
                nodes.append(other)
        return nodes

    def get_word(self, node: LatticeNode) -> Word:
        if node.word is None:
            node.word = self._derive_word(node)
        return node.word

    def _derive_word(self, node: LatticeNode) -> Word:
        lexicon = node.lexicon
        assert lexicon is not None
        symbols = lexicon.symbols(node.trie_node)
        kind = lexicon.kinds[node.entry_id]
        mask = lexicon.masks[node.entry_id]
        text = stem = node.text
        reading = headword = to_reading(symbols)
        ending = ""
        if kind == _ASCII_HEADWORD and mask:
            letters = [
                letter.upper() if mask >> min(index, 16) & 1 else letter
                for index, letter in enumerate(reading)
            ]
            reading = headword = "".join(letters)
        elif mask and (kind == _INFLECTED or node.right_id in _INFLECTING):
            suffix = to_reading(symbols[mask.bit_length() :])
            if suffix and text.endswith(suffix):
                ending, stem = suffix, text.removesuffix(suffix)
                headword = reading.removesuffix(ending) + okuri_letters(ending)[0]
        elif node.left_id in _MARKS:
            headword = stem = ""
        return tuple.__new__(Word, (text, reading, node.left_id, node.right_id, headword, stem, ending))

    def find_annotation(self, word: Word) -> str:
        """The first dictionary's annotation of `word`; empty if it has none."""
        if word.headword and word.text != word.reading:
            symbols = to_symbols(word.headword.lower())
            for lexicon in self.dictionaries:
                if annotation := lexicon.annotation_of(symbols, word.stem):
                    return annotation
        return ""
