"""The bundled character model, adapted to the user's writing. Compiled, with the types in mixture.pxd."""

from array import array
from math import exp, log

from sekka.language.model import LINE_START, CharacterModel
from sekka.models.weights import UserWeights

_REMEMBERED = 509  # histories, and words
_EVIDENCE = 3  # characters
_LINE_START = LINE_START  # a C variable once compiled


def _cost_of_last(model: CharacterModel, history: int, count: int) -> float:
    """Of a history's newest units, each after the older ones, back to the start of the line at most."""
    cost = 0.0
    for _ in range(count):
        unit = history & 0xFFFF
        history >>= 16
        if unit in (0, _LINE_START):
            break
        cost += model.cost(history, unit)
    return cost


class Mixture:
    """Mixes two models' probabilities, by Bayes' rule on which of them better predicted the history.

    So the user's model has most of the say in text like theirs, and next to none in other text.
    """

    def __init__(self, bundled: CharacterModel, own: CharacterModel, weights: UserWeights) -> None:
        self._bundled = bundled
        self._own = own
        self._prior = weights.language_model_prior
        self._most = weights.language_model_max_share
        self._gain = weights.language_model_gain
        self._histories = array("Q", [0]) * _REMEMBERED
        self._shares = array("d", [self._share(0)]) * _REMEMBERED
        self._habit = weights.word_frequency_gain
        self._rare = weights.word_frequency_floor
        self._words = array("Q", [0]) * _REMEMBERED
        self._bonuses = array("d", [0]) * _REMEMBERED

    def _share(self, history: int) -> float:
        lead = _cost_of_last(self._bundled, history, _EVIDENCE) - _cost_of_last(self._own, history, _EVIDENCE)
        return min(self._most, self._prior / (self._prior + (1 - self._prior) * exp(-lead)))

    def cost(self, history: int, unit: int) -> float:
        """As `CharacterModel.cost`, with the change from the bundled cost made larger by the gain."""
        slot = history % _REMEMBERED
        if self._histories[slot] != history:
            self._histories[slot] = history
            self._shares[slot] = self._share(history)
        share = self._shares[slot]
        cost = self._bundled.cost(history, unit)
        ratio = 1 - share + share * exp(cost - self._own.cost(history, unit))
        return max(0.0, cost - self._gain * log(ratio))

    def bonus(self, history: int, size: int) -> float:
        """What to take off the cost of the word of `size` units that ends the history.

        A habit such as 下さい holds on any subject, so a word gains by how much more often the user writes
        it than others do, whatever the context. A single character is part of too many other words.
        """
        if size < 2:
            return 0.0
        word = history if size >= 4 else history ^ history >> 16 * size << 16 * size
        slot = word % _REMEMBERED
        if self._words[slot] != word:
            own = exp(-_cost_of_last(self._own, word, 4))
            usual = exp(-_cost_of_last(self._bundled, word, 4))
            self._words[slot] = word
            self._bonuses[slot] = self._habit * log((own + self._rare) / (usual + self._rare))
        return self._bonuses[slot]
