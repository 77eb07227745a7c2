"""Phrase cases, made by simulating the typing of a Japanese text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, islice, pairwise
from random import Random

from sekka.api import Sekka
from sekka.errors import InputError
from sekka.evaluation.cases import Case
from sekka.evaluation.generator import DEFAULT_COUNT, chosen_kinds
from sekka.evaluation.readings import ReadWord, TextReader
from sekka.evaluation.typos import Typist
from sekka.lexicon import classes
from sekka.lexicon.bundled import Bundled
from sekka.text.kana import HIRAGANA, is_hiragana
from sekka.text.okurigana import OKURI_MARK
from sekka.text.plain import folded

PHRASE_KINDS = ("clean", "slip", "sloppy", "capitals", "word")

_SLIP_SHARES = {"neighbour": 45, "vowel": 15, "extra": 17, "drop": 11, "double": 9, "swap": 2}
_LETTERS_A_SLIP = 15  # in sloppy typing, which has two slips at least
_SHORTEST, _LONGEST = 8, 40  # kana of a clause
_LONGEST_BEFORE = 40
_SENTENCES_A_CASE = 3  # are kept, since some have no clause
_TRIES = 10
_SENTENCE = re.compile(r"[^。!?\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]{1,300}").findall
_HAS_HIRAGANA = re.compile("[ぁ-ゖ]").search
_IS_JAPANESE = re.compile(f"[{HIRAGANA}ァ-ヶ々㐀-鿿]+").fullmatch
_IS_KANJI_WORD = re.compile("[㐀-鿿][㐀-鿿々]*[ぁ-ゖ]*").fullmatch
_RUNS = re.compile("[ぁ-ゖ][ぁ-ゖー]*|[^ぁ-ゖ]+").findall


@dataclass(frozen=True)
class _Clause:
    before: str  # the sentence up to here
    words: list[ReadWord]


def _sampled_sentences(lines: Iterable[str], count: int, random: Random) -> list[str]:
    """A fair sample in one pass, so that the text may be of any size. Without repeats, in random order."""
    kept: list[str] = []
    sentences = (
        sentence for line in lines for sentence in _SENTENCE(folded(line)) if _HAS_HIRAGANA(sentence)
    )
    for seen, sentence in enumerate(sentences):
        if seen < count:
            kept.append(sentence)
        elif (slot := random.randrange(seen + 1)) < count:
            kept[slot] = sentence
    random.shuffle(kept)
    return list(dict.fromkeys(map(str.strip, kept)))


def _can_type(word: ReadWord) -> bool:
    return bool(is_hiragana(word.reading) and _IS_JAPANESE(word.text)) and word.left not in classes.MARKS


def _continues(previous: ReadWord, word: ReadWord) -> bool:
    """Whether the two are parts of one word that no dictionary has."""
    return word.left == previous.right and word.left in classes.SPELLED


def _pieces(run: list[ReadWord]) -> Iterator[list[ReadWord]]:
    """The run, cut between segments where it would grow too long. Leading particles are a piece alone."""
    segments = [run[:1]]
    for previous, word in pairwise(run):
        is_bound = word.left in classes.DEPENDENT or word.left in classes.SURU
        if is_bound or previous.right in classes.PREFIXES or _continues(previous, word):
            segments[-1].append(word)
        else:
            segments.append([word])
    piece = segments[0]
    for segment in segments[1:]:
        if piece[0].left in classes.DEPENDENT or len(_reading(piece + segment)) > _LONGEST:
            yield piece
            piece = []
        piece = piece + segment
    yield piece


def _text(words: list[ReadWord]) -> str:
    return "".join(word.text for word in words)


def _reading(words: list[ReadWord]) -> str:
    return "".join(word.reading for word in words)


def _clauses(words: list[ReadWord]) -> Iterator[_Clause]:
    before = ""
    for can_type, run in groupby(words, _can_type):
        for piece in _pieces(list(run)):
            fits = _SHORTEST <= len(_reading(piece)) <= _LONGEST
            if can_type and fits and piece[0].left not in classes.DEPENDENT:
                yield _Clause(before, piece)
            before += _text(piece)


def _marked(word: ReadWord) -> str:
    """As in SKK, Shift starts each run that needs converting (会議の資料 may be one word), and okurigana."""
    runs = _RUNS(word.text)
    pattern = "".join(f"({run})" if _HAS_HIRAGANA(run) else "(.+?)" for run in runs)
    if not (match := re.fullmatch(pattern, word.reading)):
        return OKURI_MARK + word.reading
    shifted = [not _HAS_HIRAGANA(run) for run in runs]
    shifted[-1] |= len(runs) > 1 and word.right in classes.INFLECTING
    return "".join(OKURI_MARK * shift + part for shift, part in zip(shifted, match.groups(), strict=True))


def _with_capitals(words: list[ReadWord]) -> str:
    rest = (
        word.reading if _continues(previous, word) else _marked(word) for previous, word in pairwise(words)
    )
    return "".join([_marked(words[0]), *rest]).removeprefix(OKURI_MARK)


def _case(clause: _Clause, kind: str, typist: Typist, random: Random) -> Case | None:
    before, words = clause.before, clause.words
    if kind == "word":
        starts = [
            at
            for at, word in enumerate(words)
            if at and _IS_KANJI_WORD(word.text) and word.left not in classes.INFLECTING
        ]
        if not starts:
            return None
        at = random.choice(starts)
        before, words = before + _text(words[:at]), words[at : at + 1]
    has_capitals = kind in ("capitals", "word")
    reading = _with_capitals(words) if has_capitals else _reading(words)
    slips = int(kind in ("slip", "capitals"))
    if kind == "sloppy":
        slips = max(2, round(len(typist.spell(reading, random)) / _LETTERS_A_SLIP))
    for _ in range(_TRIES):
        kinds = random.choices(list(_SLIP_SHARES), list(_SLIP_SHARES.values()), k=slips)
        if typed := typist.type(reading, kinds, random):
            typed = typed if has_capitals else typed.lower()
            return Case(typed, _text(words), _reading(words), kind, before[-_LONGEST_BEFORE:].strip())
    return None


class PhraseCases:
    """Up to `count` cases from the lines of a text, the same for the same text, settings, seed and kinds.

    The kinds take turns. A clause is typed again, in another kind, only when the text runs out.
    """

    def __init__(
        self,
        sekka: Sekka,
        lines: Iterable[str],
        count: int = DEFAULT_COUNT,
        seed: int = 0,
        kinds: Sequence[str] = PHRASE_KINDS,
    ) -> None:
        self.seed = seed
        kinds = chosen_kinds(kinds, PHRASE_KINDS, count)
        sentences = _sampled_sentences(lines, _SENTENCES_A_CASE * count, Random(seed))
        reader = TextReader(Bundled(sekka.store.bundled_arrays))
        typist = Typist(sekka.settings.table, sekka.settings.neighbours)
        clauses_of = cache(lambda sentence: list(_clauses(reader.words(sentence))))

        def cases() -> Iterator[Case | None]:
            for turn in range(len(kinds)):
                clauses = (clause for sentence in sentences for clause in clauses_of(sentence))
                for number, clause in enumerate(clauses):
                    kind = kinds[(number + turn) % len(kinds)]
                    yield _case(clause, kind, typist, Random(f"{seed} {number} {turn}"))

        self._cases = list(islice(filter(None, cases()), count))
        if not self._cases:
            raise InputError(f"the text has no Japanese clause of {_SHORTEST} kana or more")

    def __len__(self) -> int:
        return len(self._cases)

    def __iter__(self) -> Iterator[Case]:
        return iter(self._cases)
