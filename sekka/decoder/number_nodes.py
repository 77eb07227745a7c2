"""Nodes that write a spelled-out number in digits: 640円 for roppyakuyonjuuen."""

import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from sekka.composer.input import ComposedInput
from sekka.decoder.models import DecoderModels
from sekka.decoder.node import Features, LatticeNode, Word
from sekka.lexicon.bundled import Bundled
from sekka.lexicon.classes import COUNTER, DEPENDENT, NUMBER
from sekka.lexicon.entry import STEP
from sekka.lexicon.lexicon import Lexicon
from sekka.text.kana import to_full_width
from sekka.text.spelled_numbers import CounterMatch, SpelledNumber, find_spelled_numbers

_UNLISTED_COUNTER_COST = 7.0  # about that of the lexicon's rarer counters
_MAX_HOMOPHONE_COST = 15.0  # a rarer word is no likelier than the number
_search_ambiguous_n = re.compile("(?<!n)nn[eio]").search  # えん, いち and おく can follow ん
_search_redundant_n = re.compile("nn$").search
_search_round_amount = re.compile("(?:[sz]e|ma)nnen$").search
_match_particle_ni = re.compile("に[^がでとにのを]").match  # no other case particle follows it
_NUMERALS = "0123456789０１２３４５６７８９〇一二三四五六七八九十百千万億兆"
_counter_caches: WeakKeyDictionary[Bundled, dict[tuple[str, str], tuple[int, Features]]] = WeakKeyDictionary()


def _find_counter(bundled: Bundled, text: str, reading: str) -> tuple[int, Features]:
    """The right id and the features that the lexicon gives a counter after a number."""
    cache = _counter_caches.setdefault(bundled, {})
    if (text, reading) not in cache:
        costs = [
            (entry.cost, STEP * bundled.connections.item(NUMBER, entry.left), entry.right)
            for entry in bundled.mozc.entries(reading)
            if entry.text == text and entry.left in DEPENDENT
        ]
        unlisted = _UNLISTED_COUNTER_COST, STEP * bundled.connections.item(NUMBER, COUNTER), COUNTER
        word_cost, connection, right_id = min(costs, key=lambda cost: cost[0] + cost[1], default=unlisted)
        cache[text, reading] = right_id, (("word_cost", word_cost), ("connection", connection))
    return cache[text, reading]


def _can_stand_alone(number: SpelledNumber, numbers: list[SpelledNumber], kana: str) -> bool:
    """Whether `number` needs no counter, and is no prefix of another, except before the particle に."""
    return not number.requires_counter and all(
        kana[number.end : other.end] == "に" and not other.counters
        for other in numbers
        if other.start == number.start and other.end > number.end
    )


def _is_ambiguous(number: SpelledNumber, counter: CounterMatch, kana: str, lexicon: Lexicon) -> bool:
    """Whether the reading is also a word (戦後), or its に may be the particle (常に先頭, 二重に)."""
    if number.morpheme_count == 1:
        return False
    if number.morpheme_count == 2 and number.start and kana.startswith("に", number.start):
        return True
    if not counter.text and _match_particle_ni(kana, number.end - 1):
        return True
    return any(
        entry.rarity <= _MAX_HOMOPHONE_COST and entry.text.removesuffix(counter.text).strip(_NUMERALS)
        for entry in lexicon.entries(kana[number.start : counter.end])
    )


def _create_nodes(composed: ComposedInput, hepburn: bool, models: DecoderModels) -> list[LatticeNode]:
    kana = composed.to_kana(0, len(composed.letters), hepburn)
    if not (numbers := find_spelled_numbers(kana)):
        return []
    offsets = composed.list_kana_offsets(hepburn)
    nodes = []
    number_ends = set()
    for number in numbers:
        begin = offsets[number.start]
        # Adjacent digits would read as one number: 20 and 5歳 as 205歳.
        if begin < 0 or number.start in number_ends or kana[number.start - 1 : number.start].isdigit():
            continue
        if not number.requires_counter:
            number_ends.add(number.end)
        counters = number.counters
        if _can_stand_alone(number, numbers, kana):
            counters += (CounterMatch("", number.end),)
        digits = number.digit_text
        if models.vocabulary.has_full_width_digits:
            digits = to_full_width(digits)
        is_short = number.morpheme_count == 1
        for counter in counters:
            if (end := offsets[counter.end]) < 0:
                continue
            features: Features = (("short_number" if is_short else "spelled_number", 1.0),)
            right_id = NUMBER
            if counter.text:
                right_id, counter_features = _find_counter(
                    models.bundled, counter.text, kana[number.end : counter.end]
                )
                features += counter_features
            else:
                features += (("bare_number", 1.0),)
            if counter.text == "年" and _search_round_amount(composed.letters, begin, end):
                features += (("spelling", models.weights.input.unusual_spelling),)  # gosennen is rather 円
            if _is_ambiguous(number, counter, kana, models.bundled.mozc):
                features += (("ambiguous_number", 1.0),)
            # A capital may start the counter, but in niDai it more likely follows a particle.
            if count := composed.capitals.count("^", begin + 1, end if is_short else offsets[number.end]):
                features += (("misplaced_capital", count),)
            text, reading = digits + counter.text, kana[number.start : counter.end]
            word = Word(text, reading, NUMBER, right_id, reading, text)
            nodes.append(LatticeNode(begin, end, word, features))
    return nodes


def generate_spelled_numbers(composed: ComposedInput, models: DecoderModels) -> Iterator[LatticeNode]:
    """A node for each number with each counter that follows it, and for the number alone if that is valid.

    sennen is 1000円 where nn is ん, and 1000年 in Hepburn's spelling. An nn that Hepburn would not write,
    as at the end of sennenn, rules the second out.
    """
    if not _search_ambiguous_n(composed.letters):
        yield from _create_nodes(composed, True, models)
        return
    nodes = _create_nodes(composed, False, models)
    yield from nodes
    keys = {(node.begin, node.end, node.text) for node in nodes}
    for node in _create_nodes(composed, True, models):
        if (node.begin, node.end, node.text) not in keys and not _search_redundant_n(
            composed.letters, max(0, node.end - 3), node.end
        ):
            yield node
