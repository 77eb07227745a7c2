"""What the network learns in training is what the compiled scorer computes."""

import numpy as np
import pytest

from scripts.semantic.examples import TokenStream
from scripts.semantic.lexicon import build_hash_table
from scripts.semantic.network import train_network
from scripts.semantic.vectors import compute_murmur_hash, normalize_rows, quantize_vectors
from sekka.lexicon.classes import NOUN
from sekka.models.semantic import FEATURE_NAMES, SemanticModel, SemanticScorer, load_semantic_model
from sekka.models.semantic.tokenizer import Tokenizer


def test_the_exported_network_estimates_pointwise_mutual_information():
    lexicon, random = load_semantic_model().arrays, np.random.default_rng(0)
    verbs = {"水": "飲む", "本": "読む"}
    # With the full stop, a sentence has six tokens. The verb depends on the first, four tokens before it.
    sentences = [f"{noun}を家で{verb}" for noun, verb in verbs.items()] * 200
    network = train_network(lexicon, [(TokenStream(lexicon, sentences, random), 0.1)], 300, random)
    scorer = SemanticScorer(SemanticModel({**lexicon, **network.export_arrays()}))
    for noun, expected_verb in verbs.items():
        rows = scorer.compute_features(f"{noun}を家で", "", [[(verb, NOUN, NOUN)] for verb in verbs.values()])
        scores = {
            verb: row[FEATURE_NAMES.index("content_pmi")]
            for verb, row in zip(verbs.values(), rows, strict=True)
        }
        assert scores.pop(expected_verb) == pytest.approx(np.log(12), abs=0.4)
        assert max(scores.values()) < 0


def test_the_tokenizer_finds_every_surface_of_a_hash_table():
    random = np.random.default_rng(0)
    surfaces = sorted(
        {"".join(random.choice(list("あいう漢字"), random.integers(1, 13))) for _ in range(300)}
    )
    table, order = build_hash_table(surfaces)
    tokenizer = Tokenizer(
        table
        | {
            "entry_classes": np.zeros(len(order), np.uint8),
            "entry_costs": np.full(len(order), 10, np.uint8) + (order < 2),
            "transition_costs": np.zeros((1, 1), np.int8),
        }
    )
    for index, surface in enumerate(surfaces, 2):
        assert order[tokenizer.tokenize_text(surface)].tolist() == [index]


def test_quantization_preserves_cosines():
    matrix = normalize_rows(np.random.default_rng(0).standard_normal((3000, 256), np.float32))
    packed = quantize_vectors(matrix)
    restored = normalize_rows(2.0 * np.hstack([packed & 15, packed >> 4]) - 15)
    assert np.abs(restored[:100] @ restored.T - matrix[:100] @ matrix.T).mean() < 0.01


def test_murmur_hash_matches_the_example_in_the_spacy_documentation():
    assert compute_murmur_hash("coffee") == 3197928453018144401
