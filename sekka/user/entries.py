"""The user's words as entries of a lexicon, with costs by how they were used."""

from collections.abc import Iterator, Sequence
from math import inf, log, log1p

from sekka.formats.entries import Word, is_okuri_ari
from sekka.lexicon import classes
from sekka.lexicon.build import FORMAT
from sekka.lexicon.entry import ABSENT, INFLECTED, NEVER, PLAIN, STEM, STEP, Entry
from sekka.lexicon.headwords import UNKNOWN_WORD, entries_of, low_bits
from sekka.lexicon.lexicon import Lexicon
from sekka.models.weights import load_weights
from sekka.text.okurigana import conjugated
from sekka.user.forms import known_entries
from sekka.user.rows import FULL_STRENGTH, Row

CLASSES_VERSION = str(FORMAT)
# For speed, homophones are looked up only for recently chosen words, and for the latest registered ones.
_MIN_PREFERENCE, _RECENT_ROW_COUNT = 0.1, 1000
_MAX_HOMOPHONE_COUNT = 8  # that are examined in each lexicon


def _is_bound(pos_id: int) -> bool:
    return pos_id in classes.DEPENDENT or pos_id in classes.PREFIXES


def _find_min_homophone_cost(lexicons: Sequence[Lexicon], entry: Entry) -> float:
    """The unigram cost of the likeliest other free word of the reading that inflects as `entry` does."""
    costs = (
        lexicon.rarities[entry_id] * STEP
        for lexicon in lexicons
        for entry_id in lexicon.entries_at(lexicon.find(entry.reading))[:_MAX_HOMOPHONE_COUNT]
        if lexicon.rarities[entry_id] != ABSENT
        and not _is_bound(left_id := lexicon.lefts[entry_id])
        and (left_id in classes.INFLECTING) == (entry.left in classes.INFLECTING)
        and lexicon.text(entry_id) != entry.text
    )
    return min(costs, default=inf)


def _find_min_isolated_cost(lexicons: Sequence[Lexicon], entry: Entry) -> float:
    """The cost as a whole input of the likeliest other word of the entry's reading."""
    costs = (
        lexicon.alones[entry_id] * STEP
        for lexicon in lexicons
        for entry_id in lexicon.entries_at(lexicon.find(entry.reading))
        if lexicon.alones[entry_id] != ABSENT and lexicon.text(entry_id) != entry.text
    )
    return min(costs, default=inf)


class _RowCosts:
    """The costs of one row's entries. `rank` counts the rows that are newer."""

    def __init__(self, row: Row, rank: int, now: float) -> None:
        self._weights = weights = load_weights().user
        strength = row.strength_at(now)
        self._repetition_gain = weights.strength_gain * log(max(1.0, strength))
        is_registered = bool(row.registered and row.preferred)
        # The cost of a registered word that the bundled dictionaries lack.
        self._max_unknown_cost = (
            weights.chosen_word_cost + weights.registered_rank_cost * log1p(rank) if is_registered else inf
        )
        self._is_chosen = row.strength > 0
        is_recent = is_registered and rank < _RECENT_ROW_COUNT
        # From 0 to 1: how much of the user's preference has not decayed yet.
        self.preference = 1.0 if is_recent else min(1.0, strength / FULL_STRENGTH) * bool(row.preferred)

    def _interpolate(self, base_cost: float, preferred_cost: float) -> float:
        return base_cost + self.preference * min(0.0, preferred_cost - base_cost)

    def get_isolated_cost(self, base_cost: float, min_homophone_cost: float) -> float:
        """As a whole input, where a preferred word leads its homophones also through a typo."""
        weights = self._weights
        cost = self._interpolate(
            base_cost, min(weights.chosen_word_cost, min_homophone_cost - weights.isolated_word_lead)
        )
        return min(cost, self._max_unknown_cost) if base_cost >= UNKNOWN_WORD else cost

    def get_unigram_cost(self, entry: Entry, lexicons: Sequence[Lexicon]) -> float:
        """In a phrase. One choice takes a word to `homophone_margin` behind its likeliest homophone.

        Repeated choices take it as far ahead. Bound words and single kana fit too many phrases to gain.
        """
        base_cost, weights = entry.rarity, self._weights
        is_unknown = base_cost >= UNKNOWN_WORD
        max_cost = min(base_cost, self._max_unknown_cost) if is_unknown else base_cost
        if _is_bound(entry.left) or len(entry.reading) < 2:
            return max_cost
        if self.preference < _MIN_PREFERENCE and not self._repetition_gain:
            return max_cost
        if is_unknown and not self._is_chosen:  # the user registered it explicitly
            return max_cost
        homophone_cost = _find_min_homophone_cost(lexicons, entry)
        if homophone_cost == inf:
            return min(max_cost, self._interpolate(base_cost, weights.chosen_word_cost))
        cost = self._interpolate(
            base_cost, max(weights.chosen_word_cost, homophone_cost + weights.homophone_margin)
        )
        return max(cost - self._repetition_gain, min(base_cost, homophone_cost - weights.homophone_margin))


def _create_unknown_entries(row: Row) -> list[Entry]:
    """For a word that the bundled dictionaries lack. Those that only inflect it have no cost alone."""
    word = Word(row.word, row.annotation, 0.0, dict.fromkeys(row.okurigana, 0.0), row.part_of_speech)
    entries = list(entries_of(row.headword, word, UNKNOWN_WORD, UNKNOWN_WORD))
    if row.left_class and row.classes_version == CLASSES_VERSION and not row.part_of_speech:
        chosen = row.word + "".join(row.okurigana[:1])
        if not any(entry.text == chosen and entry.right in classes.INFLECTING for entry in entries):
            own = {"left": row.left_class, "right": row.right_class}
            entries += [entry._replace(**own) for entry in entries if entry.text == chosen]  # type: ignore[arg-type]
    return entries


def _generate_isolated_entries(row: Row, usual: list[Entry]) -> Iterator[Entry]:
    """The entries for the word as the whole input, at their usual costs. They stay out of phrases."""
    alone = min([UNKNOWN_WORD, *(entry.alone for entry in usual)])
    word = Word(row.word, row.annotation, 0.0, dict.fromkeys(row.okurigana[:1], 0.0), row.part_of_speech)
    first, *forms = entries_of(row.headword, word, alone, alone)
    if not is_okuri_ari(row.headword):
        # Even in hiragana, it is a word that a capital asks for.
        yield first._replace(mask=low_bits(len(first.reading))) if first.kind == PLAIN else first
        return
    yield first
    endings = row.okurigana or [form.text[len(row.word) :] for form in forms[:1]]
    if all(entry.alone >= UNKNOWN_WORD for entry in usual) and row.registered and usual[0].kind == STEM:
        endings = [*endings, *conjugated(" ".join(endings[-1:]))]
    stem = row.headword[:-1]
    for rank, ending in enumerate(dict.fromkeys(endings)):
        yield first._replace(
            reading=stem + ending,
            text=row.word + ending,
            cost=alone,
            left=classes.NOUN,
            right=classes.NOUN,
            alone=alone + bool(rank),
            kind=INFLECTED,
        )


def generate_user_entries(
    rows: list[Row], bundled: Sequence[Lexicon], older: Sequence[Lexicon], now: float
) -> Iterator[tuple[Row, Entry]]:
    """Each entry with its row. `rows` come newest first. `older` has the entries of the rows before them.

    As a whole input, the word of a reading that was preferred last gets a lead over all others.
    """
    isolated_costs: dict[str, float] = {}  # by reading, the lowest so far
    latest = {row.stem: row.preferred for row in sorted(rows, key=lambda row: row.preferred)}
    lexicons = [*bundled, *older]
    for rank, row in sorted(enumerate(rows), key=lambda ranked: ranked[1].preferred):
        if row.hidden:
            continue
        costs = _RowCosts(row, rank, now)
        base_entries = known_entries(bundled, row) or _create_unknown_entries(row)
        is_leading = costs.preference >= _MIN_PREFERENCE and row.preferred == latest[row.stem]
        for entry in _generate_isolated_entries(row, base_entries):
            if entry.kind == STEM:  # for okurigana that fits no form, which no preference makes likelier
                yield row, entry
                continue
            min_cost = isolated_costs.get(entry.reading, inf)
            homophone_cost = min(_find_min_isolated_cost(lexicons, entry), min_cost) if is_leading else inf
            cost = costs.get_isolated_cost(entry.alone, homophone_cost)
            isolated_costs[entry.reading] = min(cost, min_cost)
            yield row, entry._replace(cost=entry.cost + cost - entry.alone, rarity=NEVER, alone=cost)
        for entry in base_entries:
            if entry.rarity < NEVER:
                unigram_cost = costs.get_unigram_cost(entry, bundled)
                cost = entry.cost + unigram_cost - entry.rarity
                yield (
                    row,
                    entry._replace(cost=cost, rarity=unigram_cost, alone=NEVER, annotation=row.annotation),
                )
