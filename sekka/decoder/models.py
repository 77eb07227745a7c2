"""What the decoder reads. A snapshot is never changed, so any number of decoder states can share it."""

from dataclasses import dataclass

from sekka.decoder.scorer import Context, PathScorer
from sekka.decoder.suppression import SuppressionFilter
from sekka.decoder.vocabulary import Vocabulary
from sekka.language.mixture import Mixture
from sekka.language.model import CharacterModel
from sekka.lexicon.bundled import Bundled
from sekka.models.weights import Weights


@dataclass(frozen=True, eq=False)
class DecoderModels:
    weights: Weights
    bundled: Bundled
    vocabulary: Vocabulary
    character_model: CharacterModel
    user_character_model: CharacterModel | None
    neighbour_bonuses: dict[int, float]  # the user's, by `get_neighbour_key`
    suppression: SuppressionFilter | None

    def create_scorer(self) -> PathScorer:
        """A scorer caches what it looked up, so each decoder state has its own."""
        user_model = self.user_character_model
        mixture = None if user_model is None else Mixture(self.character_model, user_model, self.weights.user)
        return PathScorer(
            self.weights.features,
            self.bundled.connections,
            self.character_model,
            mixture,
            self.neighbour_bonuses,
        )

    def create_context(
        self, preceding_text: str, following_text: str, right_id: int = 0, left_id: int = 0
    ) -> Context:
        """A part-of-speech id that is 0 is inferred from the text on its side."""
        return Context(
            preceding_text,
            right_id or (self.bundled.class_ending(preceding_text) if preceding_text else 0),
            following_text,
            left_id or (self.bundled.class_beginning(following_text) if following_text else 0),
        )
