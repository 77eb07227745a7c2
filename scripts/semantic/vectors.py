"""Reads chiVe's and Wikipedia's word vectors, and joins them into one table of 4-bit vectors."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from sekka.arrays import Array
from sekka.models.semantic.model import INPUT_SIZE, VECTOR_SIZE

_ZIPF_OFFSET = 100  # a word's frequency is taken as proportional to 1 / (rank + _ZIPF_OFFSET)
_WHITENING_EXPONENT = 0.25  # 0.5 would whiten fully
_CHIVE_SCALE, _WIKIPEDIA_SCALE = 0.84, 0.55
_BORROWED_WEIGHT = 0.6
_QUANTIZATION_STEP = 0.335  # in standard deviations: the optimal 16-level uniform quantizer of a Gaussian


@dataclass(frozen=True)
class WordVectors:
    rows: dict[str, int]  # by word, most frequent first
    matrix: Array


class VectorKey(NamedTuple):
    """The sources of one row of the joint table."""

    chive_row: int | None
    is_borrowed: bool  # chive_row is that of the nearest frequent word
    wikipedia_rows: tuple[int, ...]  # of the word's inflected surfaces


def compute_murmur_hash(text: str) -> int:
    """Return spaCy's key for `text`: MurmurHash64A of its UTF-8, with seed 1."""
    multiplier, mask = 0xC6A4A7935BD1E995, (1 << 64) - 1
    data = text.encode()
    state = (1 ^ len(data) * multiplier) & mask
    for start in range(0, len(data), 8):
        block = int.from_bytes(data[start : start + 8], "little")
        if start + 8 <= len(data):
            block = block * multiplier & mask
            block = (block ^ block >> 47) * multiplier & mask
        state = (state ^ block) * multiplier & mask
    state = (state ^ state >> 47) * multiplier & mask
    return state ^ state >> 47


def read_vectors(package_directory: Path) -> WordVectors:
    """Read the vocab directory of an unpacked spaCy model."""
    directory = next(package_directory.glob("**/vocab"))
    words = {
        compute_murmur_hash(word): word for word in json.loads((directory / "strings.json").read_bytes())
    }
    rows = msgspec.msgpack.decode((directory / "key2row").read_bytes(), type=dict[int, int])
    return WordVectors(
        {words[key]: row for key, row in rows.items() if key in words}, np.load(directory / "vectors")
    )


def normalize_rows(matrix: Array) -> Array:
    normalized: Array = matrix / np.maximum(np.linalg.norm(matrix, axis=-1, keepdims=True), 1e-9)
    return normalized


def _whiten_vectors(vectors: WordVectors) -> Array:
    """Center and partly whiten the vectors under Zipf's word frequencies, and scale them to length 1."""
    matrix = normalize_rows(vectors.matrix[: max(vectors.rows.values()) + 1])
    frequencies = 1 / (np.arange(len(matrix)) + _ZIPF_OFFSET)
    frequencies = (frequencies / frequencies.sum()).astype(np.float32)
    matrix -= frequencies @ matrix
    variances, axes = np.linalg.eigh((matrix * frequencies[:, None]).T @ matrix)
    return normalize_rows(matrix @ (axes * variances**-_WHITENING_EXPONENT))


def _fit_linear_map(inputs: Array, outputs: Array) -> Array:
    """Return the ridge regression matrix from `inputs` to `outputs`."""
    return np.linalg.solve(inputs.T @ inputs + np.eye(inputs.shape[1], dtype=np.float32), inputs.T @ outputs)


def join_vectors(keys: list[VectorKey], chive: WordVectors, wikipedia: WordVectors) -> Array:
    """Concatenate both vectors of each key. A missing one is predicted from the other."""
    chive_matrix, wikipedia_matrix = _whiten_vectors(chive), _whiten_vectors(wikipedia)
    left = np.zeros((len(keys), chive_matrix.shape[1]), np.float32)
    right = np.zeros((len(keys), wikipedia_matrix.shape[1]), np.float32)
    for index, key in enumerate(keys):
        if key.chive_row is not None:
            left[index] = chive_matrix[key.chive_row]
        for row in key.wikipedia_rows:
            right[index] += wikipedia_matrix[row] / (row + _ZIPF_OFFSET)
    right = normalize_rows(right)
    has_left, has_right = left.any(1), right.any(1)
    is_borrowed = np.array([key.is_borrowed for key in keys])
    has_both = has_left & has_right & ~is_borrowed
    predicted_left = right @ _fit_linear_map(right[has_both], left[has_both])
    right[~has_right] = left[~has_right] @ _fit_linear_map(left[has_both], right[has_both])
    left[~has_left] = predicted_left[~has_left]
    left[is_borrowed] = _BORROWED_WEIGHT * (left + predicted_left)[is_borrowed]
    return normalize_rows(np.hstack([_CHIVE_SCALE * left, _WIKIPEDIA_SCALE * right]))


def quantize_vectors(matrix: Array) -> Array:
    """Pack the first VECTOR_SIZE principal components, with the first INPUT_SIZE in the low nibbles.

    A random rotation within each of the two groups equalizes the variances, so that one step size fits all.
    """
    random = np.random.default_rng(0)
    weights = (np.arange(len(matrix), dtype=np.float32)[:, None] + 1000) ** -0.5  # favors the frequent words
    axes = np.linalg.eigh((matrix * weights).T @ matrix)[1][:, ::-1][:, :VECTOR_SIZE]
    rotated_axes = [
        group @ np.linalg.qr(random.standard_normal((INPUT_SIZE, INPUT_SIZE), np.float32))[0]
        for group in np.hsplit(axes, 2)
    ]
    components = normalize_rows(matrix @ np.hstack(rotated_axes)) * VECTOR_SIZE**0.5
    levels = np.clip(np.floor(components / _QUANTIZATION_STEP) + 8, 0, 15).astype(np.uint8)
    packed: Array = levels[:, :INPUT_SIZE] | levels[:, INPUT_SIZE:] << 4
    return packed
