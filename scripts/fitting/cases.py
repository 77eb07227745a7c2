"""The cases that weights are fitted on, in groups. Their typos are simulated.

text/ holds news, reference, blog and mail prose that a language model wrote for this purpose. None of it is
in a bundled model's training text, so it rewards no memorising. The two .tsv files are model-labelled too:
Latin text and numbers among Japanese, and the examples that the tests and the manual show.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from sekka import Candidate, Sekka
from sekka.evaluation import Case, CaseFiles, GeneratedCases, PhraseCases

_DIRECTORY = Path(__file__).parent
# By kind: the number of cases, and the importance of each. Most typing is correct.
_PROSE_GROUPS = {
    "clean": (1700, 2.0),
    "slip": (1000, 0.6),
    "sloppy": (400, 0.5),
    "capitals": (700, 0.6),
    "word": (1200, 0.8),
}
_GENERATED_WORD_COUNT = 1000
_WORD_FILE_IMPORTANCE = 2500.0  # of all of a file's cases, so that a small file counts as much as a large one


@dataclass(frozen=True)
class CaseGroup:
    cases: list[Case]
    importance: float  # of each case
    has_lexicon_readings: bool = False  # they were derived with the lexicon, so it has too few unknown words
    is_for_rescorer: bool = True


def _truncate_to_segments(sekka: Sekka, cases: list[Case]) -> list[Case]:
    """The first segment or two of each phrase with one capital, as people type who convert often."""
    truncated = []
    for index, case in enumerate(cases):
        best = sekka.convert(case.typed, 1, False, before=case.before or "", kana_first=False, rescore=False)[
            0
        ]
        first = Candidate.of(best.segments[: 1 + index % 2])
        if case.expected.startswith(first.text) and first.text != first.reading:
            truncated.append(
                Case(case.typed[: first.segments[-1].end].capitalize(), first.text, first.reading, "clean")
            )
    return truncated


def _read_cases(path: Path, max_count: int | None) -> list[Case]:
    return list(islice(CaseFiles([path]), max_count))


def create_own_groups(sekka: Sekka, max_count: int | None) -> list[CaseGroup]:
    lines = [
        line
        for path in sorted(_DIRECTORY.glob("text/*.txt"))
        for line in path.read_text("utf-8").splitlines()
    ]
    prose = {
        kind: CaseGroup(
            list(PhraseCases(sekka, lines, min(count, max_count or count), seed, [kind])), importance, True
        )
        for seed, (kind, (count, importance)) in enumerate(_PROSE_GROUPS.items())
    }
    words = GeneratedCases(
        sekka, min(_GENERATED_WORD_COUNT, max_count or _GENERATED_WORD_COUNT), seed=len(prose)
    )
    return [
        *prose.values(),
        CaseGroup(_truncate_to_segments(sekka, prose["clean"].cases[:1000]), 1.0, True),
        CaseGroup(list(words), 0.3, True, False),
        CaseGroup(_read_cases(_DIRECTORY / "mixed_cases.tsv", max_count), 1.0),
        CaseGroup(_read_cases(_DIRECTORY / "example_cases.tsv", max_count), 6.0),
    ]


def read_groups(
    phrase_files: Iterable[Path], word_files: Iterable[Path], max_count: int | None
) -> list[CaseGroup]:
    groups = []
    for path in phrase_files:
        cases = _read_cases(path, max_count)
        groups.append(CaseGroup([case for case in cases if case.kind == "clean"], 3.0))
        groups.append(CaseGroup([case for case in cases if case.kind != "clean"], 1.5))
    for path in word_files:
        cases = _read_cases(path, max_count)
        groups.append(CaseGroup(cases, _WORD_FILE_IMPORTANCE / max(1, len(cases)), is_for_rescorer=False))
    return groups
