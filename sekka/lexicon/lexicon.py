"""A trie of readings with their entries, read in place. Compiled, with the types in lexicon.pxd."""

from array import array
from codecs import utf_16_le_decode
from collections.abc import Iterator

from sekka.arrays import Arrays
from sekka.lexicon.entry import NUMERIC, STEP, VERBATIM, Entry
from sekka.text.symbols import to_reading, to_symbols

_NUMERIC, _VERBATIM = NUMERIC, VERBATIM  # C variables once compiled


def get_signature_bit(symbol: int) -> int:
    """A symbol's bit in a 64-bit set of symbols."""
    bit = 1
    return bit << (symbol * 37 >> 1 & 63)


class Lexicon:
    """The arrays of `build_lexicon`. Nodes and entries are numbers; node 0 is the root."""

    def __init__(self, arrays: Arrays, is_personal: bool = False) -> None:
        self.is_personal = is_personal  # it has the user's words
        self.ranks = arrays.get("ranks")  # only in imports: the priority of each entry's dictionary
        self.labels = arrays["labels"].data
        self.first_children = arrays["first_children"].data
        self.first_entries = arrays["first_entries"].data
        self.least_rarities = arrays["least_rarities"].data  # of the entries at or below each node
        self.least_alones = arrays["least_alones"].data
        self.most_letters = arrays["most_letters"].data  # that a word typed alone goes on for
        self.signatures = arrays["signatures"].data  # the symbols below each node, in words typed alone
        self.lefts = arrays["lefts"].data
        self.rights = arrays["rights"].data
        self.costs = arrays["costs"].data
        self.rarities = arrays["rarities"].data
        self.alones = arrays["alones"].data
        self.masks = arrays["masks"].data
        self.kinds = arrays["kinds"].data
        self.text_starts = arrays["text_starts"].data
        self.text_sizes = arrays["text_sizes"].data
        self.annotation_sizes = arrays["annotation_sizes"].data
        self.units = arrays["units"].data
        self._bytes = arrays["units"].data.cast("B") if len(self.units) else memoryview(b"")

    def __len__(self) -> int:
        return len(self.kinds)

    def __iter__(self) -> Iterator[Entry]:
        return map(self.entry, range(len(self)))

    def child(self, node: int, symbol: int) -> int:
        """The node that a symbol leads to, or 0."""
        low = self.first_children[node]
        count = self.first_children[node + 1] - low
        while count > 1:  # without a branch on the labels, which the processor could not predict
            half = count >> 1
            low += half * (self.labels[low + half] <= symbol)
            count -= half
        return low if count and self.labels[low] == symbol else 0

    def children(self, node: int) -> range:
        return range(self.first_children[node], self.first_children[node + 1])

    def find(self, reading: str) -> int:
        """The node of a reading, or 0."""
        return self.follow(0, "".join(map(chr, array("H", to_symbols(reading).encode("utf-16-le")))))

    def follow(self, node: int, symbols: str) -> int:
        """The node that symbols lead to, or 0."""
        for symbol in symbols:
            node = self.child(node, ord(symbol))
            if not node:
                break
        return node

    def entries_at(self, node: int) -> range:
        return range(self.first_entries[node], self.first_entries[node + 1])

    def entries(self, reading: str) -> list[Entry]:
        """Those of exactly this reading, by rarity."""
        return [self.entry(number) for number in self.entries_at(self.find(reading))]

    def _owner(self, of_entry: bool, number: int) -> int:
        """The node whose run of entries, or of children, has this one."""
        low = 0
        high = len(self.labels)
        while high - low > 1:
            middle = (low + high) >> 1
            if (self.first_entries[middle] if of_entry else self.first_children[middle]) <= number:
                low = middle
            else:
                high = middle
        return low

    def symbols(self, node: int) -> str:
        """The reading of a node."""
        symbols = ""
        while node:
            symbols = chr(self.labels[node]) + symbols
            node = self._owner(False, node)
        return symbols

    def _decoded(self, start: int, size: int) -> str:
        return utf_16_le_decode(self._bytes[2 * start : 2 * (start + size)])[0] if size else ""

    def text(self, number: int) -> str:
        return self._decoded(self.text_starts[number], self.text_sizes[number])

    def has_fixed_text(self, number: int) -> bool:
        """Whether an entry's text is shown as it is stored, rather than derived from the typed letters."""
        return self.kinds[number] != _NUMERIC and self.kinds[number] != _VERBATIM

    def annotation(self, number: int) -> str:
        return self._decoded(
            self.text_starts[number] + self.text_sizes[number], self.annotation_sizes[number]
        )

    def annotation_of(self, symbols: str, text: str) -> str:
        """That of a word under a reading; empty if it has none, or is not there."""
        node = self.follow(0, symbols)
        for number in range(self.first_entries[node], self.first_entries[node + 1]):
            if self.annotation_sizes[number] and self.text(number) == text:
                return self.annotation(number)
        return ""

    def entry(self, number: int) -> Entry:
        return Entry(
            to_reading(self.symbols(self._owner(True, number))),
            self.text(number),
            self.lefts[number],
            self.rights[number],
            self.costs[number] * STEP,
            self.rarities[number] * STEP,
            self.alones[number] * STEP,
            self.masks[number],
            self.kinds[number],
            self.annotation(number),
        )
