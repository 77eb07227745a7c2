"""One conversion of a span. Compiled, with hypothesis.pxd, which makes its attributes read-only."""

from collections.abc import Sequence

from sekka.decoder.features import FEATURE_NAMES
from sekka.decoder.node import LatticeNode
from sekka.decoder.scorer import Context, PathScorer


class Hypothesis:
    """Immutable. `cost` is the weights times `features`, plus the rescorer's weights times its features."""

    def __init__(
        self, nodes: tuple[LatticeNode, ...], cost: float, scorer: PathScorer, context: Context
    ) -> None:
        self.nodes = nodes
        self.cost = self.decoder_cost = cost  # the second leaves out what rescoring adds
        self.scorer = scorer
        self.context = context
        self._rescoring_names: Sequence[str] = ()
        self._rescoring_values: Sequence[float] = ()
        self._summarise_nodes(nodes)

    def _summarise_nodes(self, nodes: tuple[LatticeNode, ...]) -> None:
        self.text = "".join([node.text for node in nodes])
        self.is_guess = False
        self.is_writable = True
        for node in nodes:
            self.is_guess |= node.edits != 0
            self.is_writable &= len(node.text) > 0
            self.is_exact_word = node.is_exact_word  # which only a lone node can be

    @property
    def features(self) -> dict[str, float]:
        """Those that are not zero, by name. Derived on demand, since the search needs only the cost."""
        values = self.scorer.compute_features(self.context, self.nodes)
        features = {FEATURE_NAMES[index]: values[index] for index in range(len(values)) if values[index]}
        return features | dict(zip(self._rescoring_names, self._rescoring_values, strict=True))

    def with_nodes(self, nodes: tuple[LatticeNode, ...]) -> Hypothesis:
        """The hypothesis of other nodes for the same span and context, scored without the rescorer."""
        return Hypothesis(nodes, self.scorer.score_path(self.context, nodes), self.scorer, self.context)

    def with_rescoring(self, names: Sequence[str], values: Sequence[float], added_cost: float) -> Hypothesis:
        """A copy that also has the rescorer's features, which add `added_cost`."""
        copy = Hypothesis(self.nodes, self.decoder_cost, self.scorer, self.context)
        copy.cost += added_cost
        copy._rescoring_names, copy._rescoring_values = names, values
        return copy
