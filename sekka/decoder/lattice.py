"""The words that an input may spell, and the best paths through them. Compiled, with lattice.pxd."""

from math import inf

from sekka.composer.graph import SyllableGraph
from sekka.decoder.nbest import NBestGenerator
from sekka.decoder.node import LatticeNode, clip_digits
from sekka.decoder.scorer import Context, PathScorer
from sekka.decoder.suppression import SuppressionFilter
from sekka.decoder.trie_search import TrieSearch
from sekka.decoder.viterbi import Viterbi
from sekka.decoder.vocabulary import Vocabulary
from sekka.models.weights import SearchLimits

_INFINITY = inf  # a C variable once compiled


def _get_identity(node: LatticeNode) -> tuple[object, ...]:
    return node.end, node.begin, node.text, node.right_id, node.features


class Lattice:
    """Holds one input at a time, and keeps the columns that the next one shares with it."""

    def __init__(
        self,
        graph: SyllableGraph,
        scorer: PathScorer,
        vocabulary: Vocabulary,
        suppression: SuppressionFilter | None,
        limits: SearchLimits,
    ) -> None:
        self.graph = graph
        unigram_weight = scorer.word_cost_weight + scorer.unigram_weight
        self._search = TrieSearch(graph, vocabulary.lexicons, unigram_weight, limits.prefix_beam)
        self._viterbi_arguments = self._search, scorer, vocabulary, suppression, limits
        self.viterbi = Viterbi(*self._viterbi_arguments)
        self.clear()

    def clear(self) -> None:
        """Drop the input."""
        self._cased = self._capitals = self.viterbi.cased = ""
        self._edit_mask = b""
        self._identities: set[tuple[object, ...]] = set()
        self._generated: dict[int, list[LatticeNode]] = {}  # by the column of their end
        self._origin = (0, 0)
        self.graph.truncate(0)
        self.viterbi.reset(0)

    def update(
        self,
        cased: str,
        letters: str,
        capitals: str,
        edit_mask: bytes,
        generated: list[LatticeNode],
        context: Context,
    ) -> None:
        """Decode `letters`, with edits where `edit_mask` is 1. `cased` is the same letters as typed."""
        graph = self.graph
        search = self._search
        viterbi = self.viterbi
        shared = 0
        origin = context.history, context.right_id
        if origin == self._origin:
            while (
                shared < min(len(cased), len(self._cased))
                and cased[shared] == self._cased[shared]
                and capitals[shared] == self._capitals[shared]
                and edit_mask[shared] == self._edit_mask[shared]
            ):
                shared += 1
        identities = {_get_identity(node) for node in generated}
        if identities != self._identities:
            for identity in identities ^ self._identities:
                shared = min(shared, identity[0])  # type: ignore[call-overload]
        elif shared == len(cased) == len(self._cased):
            return
        self._cased = ""  # in case this call is interrupted
        graph.truncate(shared)
        first_column = graph.column_count
        viterbi.truncate(first_column)
        viterbi.cased = cased
        graph.extend(letters, capitals, edit_mask)
        self._generated = {}
        for node in generated:
            self._generated.setdefault(graph.positions[node.end].main, []).append(node)
        for column in range(first_column, graph.column_count):
            search.advance(column)
            max_cost = search.columns[column].min_estimate + search.beam
            nodes = self._generated.get(column, ()) if generated else ()
            min_cost = viterbi.decode_column(column, context, max_cost, nodes)
            if min_cost < _INFINITY:
                search.start_words(column, min_cost)
        self._cased, self._capitals, self._edit_mask = cased, capitals, edit_mask
        self._identities, self._origin = identities, origin

    def _find_best_path(self, context: Context) -> int:
        """The cheapest path through all the letters, or -1."""
        viterbi = self.viterbi
        column = self.graph.positions[len(self._cased)].main
        path = -1
        min_cost = _INFINITY
        for index in range(viterbi.columns[column].first, viterbi.columns[column + 1].stop):
            cost = viterbi.get_final_cost(viterbi.heads[index], context)
            if cost < min_cost:
                path, min_cost = viterbi.heads[index], cost
        return path

    def get_min_cost(self, context: Context) -> float:
        path = self._find_best_path(context)
        return self.viterbi.get_final_cost(path, context) if path >= 0 else _INFINITY

    def find_suspicious_letters(
        self, context: Context, cost_per_letter: float, max_excess: float
    ) -> list[tuple[int, int]]:
        """The letter ranges where the best path costs `max_excess` more than `cost_per_letter` explains."""
        viterbi = self.viterbi
        path = self._find_best_path(context)
        if path < 0:
            return [(0, len(self._cased))]
        cost = viterbi.get_final_cost(path, context)
        ranges = []
        excess = 0.0
        end = 0
        while viterbi.paths[path].previous >= 0:  # Kadane's maximum-subarray scan, from the last word
            previous = viterbi.paths[path].previous
            if excess <= 0:
                excess, end = 0.0, viterbi.paths[path].end
            begin = viterbi.paths[previous].end
            excess += (
                cost - viterbi.paths[previous].cost - cost_per_letter * (viterbi.paths[path].end - begin)
            )
            if excess > max_excess:
                ranges.append((begin, end))
                excess = 0.0
            path, cost = previous, viterbi.paths[previous].cost
        return ranges

    def generate_nbest(self, context: Context) -> NBestGenerator:
        """For the whole input."""
        return NBestGenerator(self.viterbi, context, self.graph.positions[len(self._cased)].main)

    def generate_span_nbest(self, begin: int, end: int, context: Context) -> NBestGenerator:
        """For the letters from `begin` to `end`, from the words that are already found."""
        graph = self.graph
        viterbi = Viterbi(*self._viterbi_arguments)
        viterbi.cased = self._cased
        viterbi.reset(graph.positions[begin].main)
        last_column = graph.positions[end].main
        generated = dict(self._generated)
        for nodes in self._generated.values():
            for node in nodes:
                if (part := clip_digits(node, self._cased, begin, end)) is not None:
                    column = graph.positions[part.end].main
                    generated[column] = [*generated.get(column, ()), part]
        for column in range(viterbi.first_column, last_column + 2):
            viterbi.decode_column(column, context, _INFINITY, generated.get(column, ()))
        return NBestGenerator(viterbi, context, last_column)
