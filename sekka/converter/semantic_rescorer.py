"""The `Rescorer` that judges how well a hypothesis's words fit each other and the text around them."""

from collections.abc import Sequence

from sekka.decoder.hypothesis import Hypothesis
from sekka.decoder.node import LatticeNode
from sekka.decoder.state import Span
from sekka.models.semantic import FEATURE_NAMES, SemanticScorer, load_semantic_model


def _describe_node(span: Span, node: LatticeNode) -> tuple[str, int, int]:
    """A word that the bundled lexicons lack, such as a registered one, is opaque, and so is not punished."""
    lexicon, bundled = node.lexicon, span.state.models.bundled
    if lexicon is not None and lexicon is not bundled.mozc and lexicon is not bundled.skk:
        symbols = lexicon.symbols(node.trie_node)
        if not any(
            other.text(entry_id) == node.text
            for other in (bundled.mozc, bundled.skk)
            for entry_id in other.entries_at(other.follow(0, symbols))
        ):
            return node.text, 0, 0
    return node.text, node.left_id, node.right_id


class SemanticRescorer:
    feature_names: Sequence[str] = FEATURE_NAMES

    def __init__(self) -> None:
        self._scorer: SemanticScorer | None = None  # made on first use, since a lone word never needs it
        self._has_input = False

    def compute_features(self, span: Span, hypotheses: Sequence[Hypothesis]) -> list[list[float]]:
        self._scorer = self._scorer or SemanticScorer(load_semantic_model())
        self._has_input = True
        if len(span.state.models.vocabulary.dictionaries) > 1:
            words = [[_describe_node(span, node) for node in one.nodes] for one in hypotheses]
        else:
            words = [[(node.text, node.left_id, node.right_id) for node in one.nodes] for one in hypotheses]
        return self._scorer.compute_features(span.context.preceding_text, span.context.following_text, words)

    def clear(self) -> None:
        if self._scorer is not None and self._has_input:
            self._has_input = False
            self._scorer.clear()
