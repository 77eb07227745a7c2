"""Other ways to write the main word of a lone segment. They are never first."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import islice

from sekka.converter.rewriters.streams import yield_distinct
from sekka.converter.scope import Scope
from sekka.converter.segmenter import find_head
from sekka.decoder.hypothesis import Hypothesis
from sekka.decoder.node import LatticeNode, Word
from sekka.lexicon import classes
from sekka.text import dates, numerals
from sekka.text.kana import to_full_width
from sekka.text.spelled_numbers import find_spelled_numbers

_NUMERAL_RANK, _DATE_RANK = 2, 6  # of the first inserted variant
_NUMERAL_TEMPLATES = ("#0", "#1", "#3", "#2", "#8", "#5")  # commonest first
_COMMON_TEMPLATE_COUNT = 3
_MAX_NUMBER_WORDS = 16
_starts_with_numeral = re.compile("[0-9０-９〇一二三四五六七八九十百千]").match


def _replace_word(hypothesis: Hypothesis, index: int, word: Word) -> Hypothesis:
    old = hypothesis.nodes[index]
    node = LatticeNode(old.begin, old.end, word, edits=old.edits)
    return hypothesis.with_nodes((*hypothesis.nodes[:index], node, *hypothesis.nodes[index + 1 :]))


def insert_variants(
    hypotheses: Iterator[Hypothesis],
    rank: int,
    generate_variants: Callable[[Hypothesis], Iterator[Hypothesis]],
) -> Iterator[Hypothesis]:
    """Insert the variants of the first hypothesis from `rank` on, which counts from 1."""
    if (best := next(hypotheses, None)) is not None:
        yield best
        texts = {best.text}
        yield from yield_distinct(hypotheses, texts, rank - 1)
        yield from yield_distinct(generate_variants(best), texts, 1 << 30)
        yield from yield_distinct(hypotheses, texts, 1 << 30)


def _generate_numeral_forms(
    scope: Scope, best: Hypothesis, templates: tuple[str, ...]
) -> Iterator[Hypothesis]:
    if (
        best.nodes[0].lexicon is not None
    ):  # a dictionary has the number inside a word; the lattice has it alone
        best = next(
            (path for path in islice(scope.span.generate_paths(True), 8) if path.nodes[0].lexicon is None),
            best,
        )
    if (head := find_head(best.nodes)) is None:
        return
    word = scope.vocabulary.get_word(best.nodes[head])
    if word.right == classes.NUMBER and numerals.NUMBER.fullmatch(word.reading):
        for template in templates:
            for text in numerals.fill(template, [word.reading], lambda digits: []):
                yield _replace_word(best, head, word._replace(text=text, headword="#", stem=template))


def _list_spelled_forms(text: str, reading: str) -> list[str]:
    """Each way to write `text`, if it is the number that `reading` spells, with or without a counter."""
    for number in find_spelled_numbers(reading):
        counters = [counter.text for counter in number.counters if counter.end == len(reading)]
        if number.end == len(reading) and not number.requires_counter:
            counters.append("")
        styles = [number.digit_text, number.kanji_text, to_full_width(number.digit_text)]
        if isinstance(number.value, int):
            styles += [f"{number.value:,}", str(number.value)]
        for counter in counters if not number.start else ():
            if text in (forms := [style + counter for style in styles]):
                return forms
    return []


def _generate_spelled_forms(scope: Scope, best: Hypothesis) -> Iterator[Hypothesis]:
    """The lexicons may write the number as several words, such as 二十, 五 and 歳, which become one."""
    nodes = best.nodes
    first = next((index for index, node in enumerate(nodes) if node.right_id not in classes.PREFIXES), 0)
    if not _starts_with_numeral(nodes[first].text):
        return
    words = [scope.vocabulary.get_word(node) for node in nodes[first : first + _MAX_NUMBER_WORDS]]
    for count in range(len(words), 0, -1):
        stop = first + count
        reading = "".join([word.reading for word in words[:count]])
        if forms := _list_spelled_forms("".join([word.text for word in words[:count]]), reading):
            if find_head(nodes[stop - 1 :]) is not None:
                edits = next((node.edits for node in nodes[first:stop] if node.edits), 0)
                for text in forms:
                    word = Word(text, reading, classes.NUMBER, nodes[stop - 1].right_id, reading, text)
                    node = LatticeNode(nodes[first].begin, nodes[stop - 1].end, word, edits=edits)
                    yield best.with_nodes((*nodes[:first], node, *nodes[stop:]))
            return


def insert_numeral_forms(scope: Scope, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis]:
    """１２回 and 十二回 follow 12回, and the rarer forms come a little later. So do those of juunikai."""
    if not numerals.DIGITS.search(scope.part.letters):
        return insert_variants(hypotheses, _NUMERAL_RANK, lambda best: _generate_spelled_forms(scope, best))
    common, rare = _NUMERAL_TEMPLATES[:_COMMON_TEMPLATE_COUNT], _NUMERAL_TEMPLATES[_COMMON_TEMPLATE_COUNT:]
    hypotheses = insert_variants(
        hypotheses, _NUMERAL_RANK + 1, lambda best: _generate_numeral_forms(scope, best, common)
    )
    return insert_variants(
        hypotheses, _DATE_RANK + 1, lambda best: _generate_numeral_forms(scope, best, rare)
    )


def _generate_dates(scope: Scope, best: Hypothesis) -> Iterator[Hypothesis]:
    if (head := find_head(best.nodes)) is None:
        return
    word = scope.vocabulary.get_word(best.nodes[head])
    if not dates.spelled_out(word.reading, datetime.now) and len(best.nodes) == 1:  # 今日は is one entry too
        paths = islice(scope.span.generate_paths(False), 4)
        best = next((path for path in paths if len(path.nodes) > 1 and find_head(path.nodes) == 0), best)
        word = scope.vocabulary.get_word(best.nodes[0])
    for text in dates.spelled_out(word.reading, datetime.now):
        yield _replace_word(best, head, Word(text, word.reading, word.left, word.right))


def insert_dates(scope: Scope, hypotheses: Iterator[Hypothesis]) -> Iterator[Hypothesis]:
    """The date that きょう stands for, and the like."""
    if not scope.part.kana.startswith(dates.READINGS):
        return hypotheses
    return insert_variants(hypotheses, _DATE_RANK, lambda best: _generate_dates(scope, best))
