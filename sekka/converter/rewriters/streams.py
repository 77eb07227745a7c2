"""Lazy operations on streams of hypotheses."""

from collections.abc import Iterable, Iterator

from sekka.decoder.hypothesis import Hypothesis


def chain_distinct(*streams: Iterable[Hypothesis]) -> Iterator[Hypothesis]:
    """The streams one after another, without a text twice."""
    texts = set()
    for stream in streams:
        for hypothesis in stream:
            if hypothesis.text not in texts:
                texts.add(hypothesis.text)
                yield hypothesis


def yield_distinct(stream: Iterable[Hypothesis], texts: set[str], max_count: int) -> Iterator[Hypothesis]:
    """Hypotheses whose texts are not in `texts`, which they are added to, until that has `max_count`."""
    if len(texts) < max_count:
        for hypothesis in stream:
            if hypothesis.text not in texts:
                texts.add(hypothesis.text)
                yield hypothesis
                if len(texts) >= max_count:
                    return
