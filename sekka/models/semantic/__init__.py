"""Features that say how well a conversion's words fit each other and the surrounding text."""

from sekka.models.semantic.model import SemanticModel, load_semantic_model
from sekka.models.semantic.scorer import FEATURE_NAMES, SemanticScorer

__all__ = ["FEATURE_NAMES", "SemanticModel", "SemanticScorer", "load_semantic_model"]
