import math

import pytest

from sekka.language.mixture import Mixture
from sekka.models.weights import load_weights
from tests.language.test_model import grams_of, history_of, model_of, random_lines

WEIGHTS = load_weights().user


def naive_cost(bundled, own, context, character):
    def probability(model, text):
        return math.exp(-model.cost(history_of(text[:-1]), ord(text[-1])))

    def likelihood(model):
        ends = range(max(len(context) - 3, 0), len(context))
        return math.prod(probability(model, context[: end + 1]) for end in ends if context[end] != "\n")

    for_own = WEIGHTS.language_model_prior * likelihood(own)
    for_bundled = (1 - WEIGHTS.language_model_prior) * likelihood(bundled)
    share = min(for_own / (for_own + for_bundled), WEIGHTS.language_model_max_share)
    plain = probability(bundled, context + character)
    mixed = (1 - share) * plain + share * probability(own, context + character)
    return max(0, -math.log(plain) - WEIGHTS.language_model_gain * math.log(mixed / plain))


def test_costs_are_those_of_a_naive_mixture():
    bundled, own = model_of(random_lines(1, 300)), model_of(random_lines(2, 30))
    mixture = Mixture(bundled, own, WEIGHTS)
    for context, character in [("", "会"), *grams_of([*random_lines(3, 200), "鰯鰯鰯の資料"])]:
        expected = naive_cost(bundled, own, context, character)
        assert mixture.cost(history_of(context), ord(character)) == pytest.approx(expected, abs=1e-4)


def test_text_unlike_the_users_keeps_its_bundled_costs():
    bundled, own = model_of(["今日は雨が降る。"] * 20), model_of(["会議の資料を送ります。"] * 20)
    history, unit = history_of("今日は雨"), ord("が")
    assert Mixture(bundled, own, WEIGHTS).cost(history, unit) == pytest.approx(
        bundled.cost(history, unit), abs=0.01
    )


def test_a_words_bonus_follows_how_often_the_user_writes_it():
    bundled, own = model_of(random_lines(1, 300)), model_of(random_lines(2, 30))
    mixture = Mixture(bundled, own, WEIGHTS)

    def frequency(model, word):
        costs = (model.cost(history_of(word[:at]), ord(word[at])) for at in range(len(word)))
        return math.exp(-sum(costs)) + WEIGHTS.word_frequency_floor

    for word in random_lines(3, 300):
        expected = WEIGHTS.word_frequency_gain * math.log(
            frequency(own, word[-4:]) / frequency(bundled, word[-4:])
        )
        bonus = mixture.bonus(history_of(f"雨の{word}"), len(word))
        assert bonus == pytest.approx(expected if len(word) > 1 else 0, abs=1e-4)


def test_the_users_own_phrase_gets_cheaper_and_a_word_that_neither_writes_gets_no_bonus():
    bundled, own = model_of(random_lines(1, 300)), model_of(["議事録を共有します。"] * 20)
    mixture = Mixture(bundled, own, WEIGHTS)
    history, unit = history_of("議事"), ord("録")
    assert mixture.cost(history, unit) < bundled.cost(history, unit) - 1
    assert mixture.bonus(history_of("議事録"), 3) > 1
    assert mixture.bonus(history_of("鰯鯖鮪鰹"), 4) == pytest.approx(0, abs=0.05)
