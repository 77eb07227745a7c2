"""What `aimai` says about one query."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sekka.api import Sekka
from sekka.converter.candidate import Candidate
from sekka.lookup.search import Match

Style = Callable[[str], str]


@dataclass(frozen=True)
class Answer:
    query: str
    threshold: float
    scored: int
    matches: list[Match]
    suggestion: Candidate | None  # the best word of `convert`, if no match has it


def answer(
    sekka: Sekka, query: str, threshold: float, prefilter_size: int | None, limit: int | None
) -> Answer:
    if prefilter_size:
        matches = sekka.search(query, threshold, True, prefilter_size=prefilter_size, limit=limit)
    else:
        matches = sekka.search(query, threshold, limit=limit)
    best = next((candidate for candidate in sekka.convert(query, limit=3) if not candidate.literal), None)
    if best and any(best.text in match.words for match in matches):
        best = None
    return Answer(query.strip(), threshold, matches.scored, list(matches), best)


def table_lines(answer: Answer, style_key: Style, style_word: Style) -> Iterator[str]:
    """The table of the 2010 prototype."""
    yield f"閾値 = {answer.threshold:f} 探索件数({answer.scored})"
    yield "-" * 10
    for match in answer.matches:
        words = "/".join(
            style_word(word) + (f";{annotation}" if annotation else "")
            for word, annotation in zip(match.words, match.annotations, strict=True)
        )
        scores = f"JaroW({match.jaro_winkler:.5f}) Jaro({match.jaro:.5f}) PairD({match.pair_distance:.5f})"
        yield f"{scores} *{style_key(match.key)}*:*{words}*"
    if not answer.matches:
        yield "該当なし (no match)"
    if answer.suggestion:
        yield f"もしかして: {style_word(answer.suggestion.text)} ({answer.suggestion.reading})"
