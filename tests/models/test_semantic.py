"""The compiled tokenizer and scorer against naive versions, and the behavior of the bundled model."""

import re
import shutil
from collections import defaultdict
from functools import reduce
from pathlib import Path
from random import Random

import numpy as np
import pytest

from sekka import StoreError, arrays, resources
from sekka.lexicon.classes import NOUN
from sekka.models.semantic import FEATURE_NAMES, SemanticScorer, load_semantic_model
from sekka.models.semantic import model as layout
from sekka.models.semantic.tokenizer import (
    KATAKANA_COST,
    NUMBER_ENTRY,
    UNKNOWN_ENTRY,
    Tokenizer,
    extend_hash,
    normalize_character,
)
from tests.damage import overwrite_block

TEXT_DIRECTORY = Path(__file__).parents[2] / "scripts/fitting/text"
TEXT = "".join(path.read_text("utf-8") for path in sorted(TEXT_DIRECTORY.glob("*.txt")))
UNUSUAL_TEXTS = ["", " ", "\n", "\0", "𠮷", "\ud800", "Ａb", "１2", "ヴォヌペ", "ー", "。"]


@pytest.fixture(scope="module")
def model():
    return load_semantic_model()


def sample_text(random, max_length):
    if random.random() < 0.15:
        return random.choice(UNUSUAL_TEXTS)
    start = random.randrange(len(TEXT))
    return TEXT[start : start + random.randint(1, max_length)]


def sample_hypotheses(random):
    """Return variations of one hypothesis, which share prefixes and suffixes as in an N-best list."""

    def sample_word():
        pos_id = NOUN if random.random() < 0.85 else 0
        return sample_text(random, 8), pos_id, pos_id

    words = [sample_word() for _ in range(random.choice([0, 1, 3, 5, 20]))]
    cuts = [random.randint(0, len(words)) for _ in range(4)]
    return [words, *([*words[:cut], sample_word(), *words[cut + 1 :]] for cut in cuts), words[:-1], words]


def compute_named_features(model, text, before="", after=""):
    words = [(text, NOUN, NOUN)] if isinstance(text, str) else text
    return dict(
        zip(FEATURE_NAMES, SemanticScorer(model).compute_features(before, after, [words])[0], strict=True)
    )


class NaiveTokenizer:
    """Looks up every substring, and keeps every path of the lowest cost."""

    def __init__(self, model):
        self.arrays = model.arrays
        starts = self.arrays["bucket_starts"]
        self.bucket_count = len(starts) - 1
        buckets = np.repeat(np.arange(self.bucket_count), np.diff(starts)).tolist()
        fingerprints = self.arrays["entry_fingerprints"][starts[0] :].tolist()
        self.entries = defaultdict(list)
        for entry, key in enumerate(zip(buckets, fingerprints, strict=True), int(starts[0])):
            self.entries[key].append(entry)

    def list_edges(self, text):
        for start in range(len(text)):
            for end in range(start + 1, len(text) + 1):
                state = reduce(extend_hash, map(ord, reversed(text[start:end])), 0)
                for entry in self.entries[(state >> 32) * self.bucket_count >> 32, state & 0xFFFFFFFF]:
                    yield start, end, entry, 0
        for run in re.finditer("([0-9]+)|([ァ-ヺー]+)|[A-Za-z]+|.", text, re.DOTALL):
            yield *run.span(), NUMBER_ENTRY if run[1] else UNKNOWN_ENTRY, KATAKANA_COST * len(run[2] or "")

    def find_best_paths(self, text):
        text = "".join(chr(normalize_character(ord(character))) for character in text)
        classes = self.arrays["entry_classes"]
        columns = defaultdict(list, {0: [(0, (UNKNOWN_ENTRY,))]})
        for start, end, entry, length_cost in sorted(self.list_edges(text)):
            own_cost = int(self.arrays["entry_costs"][entry]) + length_cost
            transition_costs = self.arrays["transition_costs"][classes[entry]].tolist()
            paths = [
                (cost + own_cost + transition_costs[classes[path[-1]]], (*path, entry))
                for cost, path in columns[start]
            ]
            columns[end] += [path for path in paths if path[0] == min(paths)[0]]
        return [path[1:] for cost, path in columns[len(text)] if cost == min(columns[len(text)])[0]]


def unpack_vector(data, entry):
    row = data["entry_vector_rows"][entry]
    vector = 2.0 * np.concatenate([data["vectors"][row] & 15, data["vectors"][row] >> 4]) - 15
    return vector / np.linalg.norm(vector) * bool(row)


def compute_embeddings(data, entry):
    if word_id := data["entry_word_ids"][entry]:
        return np.split(data["word_embeddings"][word_id].astype(int), 2)
    inputs = unpack_vector(data, entry)[: layout.INPUT_SIZE] * layout.VECTOR_SIZE**0.5
    values = data["projection"] @ inputs * data["projection_unit"]
    values += data["class_embeddings"][data["entry_classes"][entry]]
    return np.split(np.floor(values + 0.5).clip(-127, 127).astype(int), 2)


def compute_naive_features(model, before, after, words):
    data, tokenizer = model.arrays, Tokenizer(model.arrays)
    tokens = tokenizer.tokenize_text("。" + before[-60:]).tolist()
    start = len(tokens)
    separated = "".join(text if left_id else "\uffff" for text, left_id, _ in words)
    for index, text in enumerate(separated.split("\uffff")):
        tokens += [UNKNOWN_ENTRY] * bool(index)
        tokens += tokenizer.tokenize_text(text, tokens[-1]).tolist()
    end = len(tokens)
    tokens += tokenizer.tokenize_text(after[:20]).tolist()

    classes = data["entry_classes"][tokens]
    kinds = data["class_kinds"][classes]
    contents = np.flatnonzero((kinds >= layout.LIGHT_WORD) & (data["entry_vector_rows"][tokens] > 0))
    features = dict.fromkeys(FEATURE_NAMES, 0.0)
    for right_index, right in enumerate(contents):
        for distance, left in enumerate(contents[:right_index][::-1][:24], 1):
            if start <= left < end or start <= right < end:
                weight = distance**-0.25 * (min(len(contents), 24) + 2) ** -0.6
                cosine = unpack_vector(data, tokens[left]) @ unpack_vector(data, tokens[right])
                log_ranks = data["entry_log_ranks"][[tokens[left], tokens[right]]] * layout.LOG_RANK_UNIT - 8
                is_content = kinds[left] == kinds[right] == layout.CONTENT_WORD
                features["content_similarity" if is_content else "light_similarity"] += weight * min(
                    cosine, 0.35
                )
                features["rare_similarity"] += weight * min(cosine, 0.35) * log_ranks.sum()
                features["content_pairs"] += weight * is_content
                features["repetition"] += weight * (cosine > 0.9)

    for target in range(start, min(len(tokens), end + 3)):
        sentence_start = max(np.flatnonzero(kinds[:target] == layout.SENTENCE_END))
        sources = [target - 1, target - 2, target - 3, *contents[contents < target - 2][::-1][:3]]
        hidden = data["hidden_bias"].astype(int)
        for slot, source in enumerate(sources):
            if source >= sentence_start:
                gate = data["gates"][slot, classes[min(source + 1, target - 1)]]
                hidden += gate * compute_embeddings(data, tokens[source])[0] >> layout.GATE_SHIFT
        score = hidden.clip(0) @ compute_embeddings(data, tokens[target])[1] * data["score_unit"].item()
        group = (
            "function" if kinds[target] < layout.LIGHT_WORD and tokens[target] != UNKNOWN_ENTRY else "content"
        )
        features[f"{group}_pmi"] += score
        features[f"{group}_count"] += 1
        if group == "content":
            features["class_pmi"] -= (
                data["transition_costs"][classes[target], classes[target - 1]] * layout.COST_UNIT
            )
        if target in contents:
            features["unigram_cost"] += data["entry_costs"][tokens[target]] * layout.COST_UNIT - 10
    return list(features.values())


def test_tokenizer_finds_a_lowest_cost_path(model):
    random, tokenizer, naive_tokenizer = Random(0), Tokenizer(model.arrays), NaiveTokenizer(model)
    for _ in range(200):
        text = "".join(sample_text(random, 14) for _ in range(3))
        assert tuple(tokenizer.tokenize_text(text)) in naive_tokenizer.find_best_paths(text), ascii(text)


@pytest.mark.parametrize("seed", range(3))
def test_features_match_the_naive_version(model, seed):
    random, scorer = Random(seed), SemanticScorer(model)
    for _ in range(5):
        before, after, hypotheses = (
            sample_text(random, 90),
            sample_text(random, 30),
            sample_hypotheses(random),
        )
        for words, features in zip(
            hypotheses, scorer.compute_features(before, after, hypotheses), strict=True
        ):
            assert features == pytest.approx(compute_naive_features(model, before, after, words), abs=1e-6)


def test_features_depend_on_neither_the_cache_nor_the_batch(model):
    random, scorer = Random(0), SemanticScorer(model)
    contexts = [(sample_text(random, 90), sample_text(random, 30)) for _ in range(3)] + [("", "")]
    for _ in range(150):
        (before, after), hypotheses = random.choice(contexts), sample_hypotheses(random)
        if random.random() < 0.05:
            scorer.clear()
        expected = [SemanticScorer(model).compute_features(before, after, [words])[0] for words in hypotheses]
        assert scorer.compute_features(before, after, hypotheses) == expected


def test_a_hypothesis_of_1000_characters_matches_the_naive_version(model):
    words = [(TEXT[:1000], NOUN, NOUN)]
    (features,) = SemanticScorer(model).compute_features("", "", [words])
    assert features == pytest.approx(compute_naive_features(model, "", "", words), abs=1e-6)


def test_features_ignore_word_boundaries(model):
    words = [(text, NOUN, NOUN) for text in ("会議の資料", "を", "書い", "た")]
    assert compute_named_features(model, words) == compute_named_features(model, "会議の資料を書いた")


def test_an_opaque_word_is_one_unknown_word_whatever_its_text(model):
    results = [
        compute_named_features(model, [(text, 0, 0)], "測定の")
        for text in ("精度", "制度を変える", "GitHub", "ぬゑぴ")
    ]
    assert all(result == compute_named_features(model, "Xyzzy", "測定の") for result in results)
    assert results[0]["content_count"] == 1
    assert {name for name, value in results[0].items() if value} == {
        "content_count",
        "content_pmi",
        "class_pmi",
    }


@pytest.mark.parametrize(
    ("before", "expected", "homophone", "after"),
    [
        ("", "精度の高い測定", "制度の高い測定", ""),
        ("", "ホームランを打った", "ホームランを売った", ""),
        ("雨が降ってきたので、", "傘", "笠", ""),
        ("病院で医師の診察を受け、", "治療", "地領", ""),
        ("", "汽車", "記者", "が駅に到着した"),
        ("", "記者", "汽車", "が首相に取材した"),
    ],
)
def test_a_word_that_fits_its_context_scores_above_its_homophone(model, before, expected, homophone, after):
    expected_features, homophone_features = (
        compute_named_features(model, text, before, after) for text in (expected, homophone)
    )
    for name in ("content_similarity", "content_pmi"):
        assert expected_features[name] > homophone_features[name]


def test_a_damaged_model_raises_a_one_line_error(tmp_path):
    path = shutil.copy(resources.DICT / "semantic.bin", tmp_path / "semantic.bin")
    overwrite_block(path, Random(0))
    with pytest.raises(StoreError, match=r"\A.*semantic.bin is missing or damaged \(checksum mismatch\).*\Z"):
        layout.map_semantic_model(path)


def test_a_missing_model_or_another_format_version_raises_an_error(tmp_path):
    path = tmp_path / "semantic.bin"
    with pytest.raises(StoreError, match="missing or damaged"):
        layout.map_semantic_model(path)
    arrays.save(path, {"format_version": np.array([99])})
    with pytest.raises(StoreError, match="format version is 99, expected 1"):
        layout.map_semantic_model(path)
