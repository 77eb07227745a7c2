"""The tuned numbers, as dict/weights.toml states them. docs/ranking.md defines each."""

from functools import cache

import msgspec

from sekka import resources

WEIGHTS_PATH = resources.DICT / "weights.toml"


class InputCosts(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    unusual_spelling: float
    digit: float


class SearchLimits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    prefix_beam: float
    word_beam: float
    word_count: int
    path_beam: float
    path_count: int
    suspicious_cost_per_letter: float
    suspicious_excess: float
    min_corrected_phrase_cost: float
    edit_padding: int
    max_word_edits: int
    word_margin: float
    list_margin: float
    rescored_count: int
    random_input_base_cost: float
    random_input_cost_per_letter: float


class UserWeights(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    language_model_prior: float
    language_model_max_share: float
    language_model_gain: float
    word_frequency_gain: float
    word_frequency_floor: float
    half_life_days: float
    accepted_strength: float
    habit_strength: float
    chosen_word_cost: float
    homophone_margin: float
    strength_gain: float
    isolated_word_lead: float
    registered_rank_cost: float
    spelling_margin: float
    correction_lifetime_days: float
    neighbour_bonus: float


class Weights(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    features: dict[str, float]  # by feature name; the decoder's cost is their dot product with the features
    rescorer: dict[str, float]  # by feature name; what rescoring adds to those
    input: InputCosts
    search: SearchLimits
    user: UserWeights


@cache
def load_weights() -> Weights:
    """The bundled weights."""
    return msgspec.toml.decode(WEIGHTS_PATH.read_bytes(), type=Weights)
