"""Trains the context network, which estimates the pointwise mutual information of a token and its past.

    embedding(token) = vector(token) @ projection + class_embedding + residual of a frequent word
    hidden = relu(bias + sum over the slots of gate[slot, class] * input_embedding(slot's token))
    score = hidden . output_embedding(target)

The loss is a softmax over the batch's targets, plus a penalty that keeps its normalizer near 1.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csc_array

from scripts.semantic.examples import Examples, TokenStream
from sekka.arrays import Array, Arrays
from sekka.models.semantic import model

SLOT_COUNT = model.TOKEN_SLOT_COUNT + model.CONTENT_SLOT_COUNT
_FREQUENT_WORD_COUNT = 6000
_BATCH_SIZE = 768
_LEARNING_RATE = 0.01
_NORMALIZER_PENALTY = 0.2
_RESIDUAL_DROPOUT = 0.15
_RESIDUAL_DECAY = 0.3
_GATE_DECAY = 0.1
_CLIPPED_PERCENTILE = 99.99


def _sum_rows(indexes: Array, rows: Array, count: int) -> Array:
    """Return `count` rows, of which row i is the sum of the `rows` whose index is i."""
    size = len(indexes)
    sums: Array = csc_array((np.ones(size, np.float32), indexes, np.arange(size + 1)), (count, size)) @ rows
    return sums


def unpack_network_inputs(vectors: Array) -> Array:
    """Return the first components of the packed vectors, each vector scaled to a mean square of 1."""
    low, high = (2 * levels.astype(np.float32) - 15 for levels in (vectors & 15, vectors >> 4))
    inputs: Array = low / np.sqrt((low**2 + high**2).sum(1, keepdims=True) / model.VECTOR_SIZE)
    inputs[0] = 0
    return inputs


class _Parameter:
    """A matrix trained by RMSProp with one second moment a row, so that updates can be sparse."""

    def __init__(self, values: Array, rate_scale: float = 1.0, decay: float = 0.0) -> None:
        self.values = values.astype(np.float32)
        self._rate_scale, self._decay = rate_scale, decay
        self._second_moments = np.zeros(len(values), np.float32)
        self._moment_weights = np.zeros(len(values), np.float32)

    def update_rows(self, rows: Array | slice, gradient: Array, rate: float) -> None:
        """`rows` must be distinct."""
        moments = 0.99 * self._second_moments[rows] + np.einsum("ij,ij->i", gradient, gradient)
        weights = 0.99 * self._moment_weights[rows] + gradient.shape[1]
        self._second_moments[rows], self._moment_weights[rows] = moments, weights
        steps = rate * self._rate_scale / np.sqrt(moments / weights + 1e-12)
        self.values[rows] = self.values[rows] * (1 - rate * self._decay) - steps[:, None] * gradient

    def accumulate_rows(self, rows: Array, gradient: Array, rate: float) -> None:
        """Like `update_rows`, for `rows` with repeats."""
        distinct, inverse = np.unique(rows, return_inverse=True)
        self.update_rows(distinct, _sum_rows(inverse, gradient, len(distinct)), rate)


class _Embedding:
    def __init__(self, lexicon: Arrays, word_ids: Array, scale: float, random: np.random.Generator) -> None:
        self._inputs = unpack_network_inputs(lexicon["vectors"])
        self._vector_rows, self._classes = lexicon["entry_vector_rows"], lexicon["entry_classes"]
        self._word_ids, self._random = word_ids, random
        size = model.HIDDEN_SIZE
        self.projection = _Parameter(random.normal(0, scale / 16, (model.INPUT_SIZE, size)), 0.1)
        self.class_embeddings = _Parameter(random.normal(0, scale / 2, (len(lexicon["class_kinds"]), size)))
        self._residuals = _Parameter(np.zeros((word_ids.max() + 1, size)), decay=_RESIDUAL_DECAY)

    def compute_embeddings(self, entries: Array, dropout: float = 0.0) -> Array:
        """Keeps what `apply_gradient` needs. `entries` must be distinct."""
        self._batch_inputs = self._inputs[self._vector_rows[entries]]
        self._batch_classes = self._classes[entries]
        self._batch_word_ids = self._word_ids[entries] * (self._random.random(len(entries)) >= dropout)
        embeddings: Array = self._batch_inputs @ self.projection.values
        embeddings += self.class_embeddings.values[self._batch_classes]
        embeddings += self._residuals.values[self._batch_word_ids]
        return embeddings

    def apply_gradient(self, gradient: Array, rate: float) -> None:
        self.projection.update_rows(slice(None), self._batch_inputs.T @ gradient, rate)
        self.class_embeddings.accumulate_rows(self._batch_classes, gradient, rate)
        has_residual = self._batch_word_ids > 0
        self._residuals.update_rows(self._batch_word_ids[has_residual], gradient[has_residual], rate)


class Network:
    def __init__(self, lexicon: Arrays, random: np.random.Generator) -> None:
        self._frequent_entries = np.argsort(lexicon["entry_costs"], kind="stable")[:_FREQUENT_WORD_COUNT]
        self._word_ids = np.zeros(len(lexicon["entry_costs"]), np.uint16)
        self._word_ids[self._frequent_entries] = np.arange(1, len(self._frequent_entries) + 1)
        self._class_count = len(lexicon["class_kinds"])
        self._input = _Embedding(lexicon, self._word_ids, 0.7, random)
        self._output = _Embedding(lexicon, self._word_ids, 0.03, random)
        slot_scales = np.array([0.8, 0.5, 0.25, 0.3, 0.2, 0.2])[:, None]
        self._slot_gates = _Parameter(slot_scales * random.normal(0, 1, (SLOT_COUNT, model.HIDDEN_SIZE)), 0.5)
        self._class_gates = _Parameter(
            np.zeros((SLOT_COUNT * self._class_count, model.HIDDEN_SIZE)), 0.5, _GATE_DECAY
        )
        self._bias = _Parameter(np.zeros((1, model.HIDDEN_SIZE)), 0.5)

    def train_batch(self, examples: Examples, rate: float) -> float:
        """Take one gradient step, and return the mean score of the targets, after normalization."""
        count = len(examples.targets)
        owners, slots = np.nonzero(examples.slot_entries >= 0)
        entries, entry_indexes = np.unique(examples.slot_entries[owners, slots], return_inverse=True)
        gate_rows, gate_indexes = np.unique(
            slots * self._class_count + examples.gate_classes[owners, slots], return_inverse=True
        )
        gate_slots = gate_rows // self._class_count
        gates = (self._class_gates.values[gate_rows] + self._slot_gates.values[gate_slots])[gate_indexes]
        inputs = self._input.compute_embeddings(entries, _RESIDUAL_DROPOUT)[entry_indexes]
        hidden = np.maximum(_sum_rows(owners, gates * inputs, count) + self._bias.values, 0)

        targets, labels, target_counts = np.unique(examples.targets, return_inverse=True, return_counts=True)
        outputs = self._output.compute_embeddings(targets, _RESIDUAL_DROPOUT)
        scores = hidden @ outputs.T
        target_scores = scores[np.arange(count), labels]
        maxima = scores.max(1)
        scores = np.maximum(scores - maxima[:, None], -30)  # denormal numbers would slow the products
        score_gradient = np.exp(scores) * (target_counts / count).astype(np.float32)
        sums = score_gradient.sum(1)
        log_normalizers = np.log(sums) + maxima
        score_gradient *= ((1 + 2 * _NORMALIZER_PENALTY * log_normalizers) / sums)[:, None]
        score_gradient[np.arange(count), labels] -= 1

        hidden_gradient = (score_gradient @ outputs) * (hidden > 0)
        self._output.apply_gradient(score_gradient.T @ hidden, rate / 3)
        self._bias.update_rows(slice(None), hidden_gradient.sum(0, keepdims=True), rate)
        slot_gradient = hidden_gradient[owners]
        gates *= slot_gradient
        inputs *= slot_gradient
        self._input.apply_gradient(_sum_rows(entry_indexes, gates, len(entries)), rate)
        gate_gradient = _sum_rows(gate_indexes, inputs, len(gate_rows))
        self._class_gates.update_rows(gate_rows, gate_gradient, rate)
        self._slot_gates.accumulate_rows(gate_slots, gate_gradient, rate)
        return float((target_scores - log_normalizers).mean())

    def export_arrays(self) -> dict[str, Array]:
        """Return the quantized weights. Each embedding is a row: input half, then output half."""
        sides = self._input, self._output
        frequent = [side.compute_embeddings(self._frequent_entries) for side in sides]
        gates = self._class_gates.values.reshape(SLOT_COUNT, self._class_count, -1)
        gates = gates + self._slot_gates.values[:, None]
        input_unit, output_unit, gate_unit = (
            float(np.percentile(abs(values), _CLIPPED_PERCENTILE)) / 127 for values in (*frequent, gates)
        )
        units = np.repeat([input_unit, output_unit], model.HIDDEN_SIZE)
        hidden_unit = input_unit * gate_unit * (1 << model.GATE_SHIFT)
        projection = np.hstack([side.projection.values for side in sides]) / units
        projection_unit = abs(projection).max() / 2047
        class_embeddings = np.hstack([side.class_embeddings.values for side in sides])

        def quantize(values: Array, limit: int, dtype: type) -> Array:
            return np.rint(values).clip(-limit, limit).astype(dtype, order="C")

        return {
            "entry_word_ids": self._word_ids,
            "word_embeddings": quantize(np.pad(np.hstack(frequent), ((1, 0), (0, 0))) / units, 127, np.int8),
            "class_embeddings": (class_embeddings / units).astype(np.float32),
            "projection": quantize(projection.T / projection_unit, 2047, np.int16),
            "gates": quantize(gates / gate_unit, 127, np.int16),
            "hidden_bias": quantize(self._bias.values[0] / hidden_unit, 16000, np.int16),
            "projection_unit": np.array([projection_unit]),
            "score_unit": np.array([hidden_unit * output_unit]),
        }


def train_network(
    lexicon: Arrays,
    streams: Sequence[tuple[TokenStream, float]],
    step_count: int,
    random: np.random.Generator,
) -> Network:
    """Train on batches that take the given share of their examples from each stream."""
    network = Network(lexicon, random)
    scores = []
    for step in range(step_count):
        parts = [stream.sample_examples(round(share * _BATCH_SIZE), random) for stream, share in streams]
        examples = Examples(
            np.concatenate([part.targets for part in parts]),
            np.concatenate([part.slot_entries for part in parts]),
            np.concatenate([part.gate_classes for part in parts]),
        )
        rate = _LEARNING_RATE * min((step + 1) / 100, 1 - step / step_count)
        scores.append(network.train_batch(examples, rate))
        if (step + 1) % 1000 == 0:
            print(f"step {step + 1} of {step_count}: {np.mean(scores[-1000:]):.3f} nats a token", flush=True)
    return network
