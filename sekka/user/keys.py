"""The user's registered words under their romaji keys, for `search`."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from sekka.arrays import Arrays
from sekka.formats.entries import is_okuri_ari, is_searchable
from sekka.lookup.letters import LetterIndex
from sekka.text import romaji
from sekka.text.okurigana import OKURI_MARK
from sekka.user.database import UserDatabase
from sekka.user.forms import usual_endings
from sekka.user.rows import Row
from sekka.user.tiers import IndexType, Tiers

_FORMAT = 1
_ending_key = lru_cache(maxsize=1024)(romaji.to_key)


def _forms(row: Row) -> Iterator[tuple[str, str]]:
    """The key and the ending of each form under which `search` may list the row."""
    if not row.registered or row.hidden or not row.stem.isascii():
        return
    if not is_okuri_ari(row.headword):
        if is_searchable(row.headword):
            yield row.stem, ""
    elif is_searchable(row.headword[:-1]):
        yield from ((row.stem[:-1] + _ending_key(ending), ending) for ending in usual_endings(row))


def _build(rows: list[Row], older: object) -> Arrays:
    keys = {key for row in rows for key, _ in _forms(row) if key.isascii()}
    return LetterIndex.build(sorted(keys, key=len)) if keys else {}


class UserKeys:
    """`has_word(headword, word)` says whether a system dictionary has a word, and so lists its forms."""

    def __init__(self, database: UserDatabase, has_word: Callable[[str, str], bool]) -> None:
        self._database = database
        self._has_word = has_word
        self._tiers = Tiers(
            database,
            IndexType(f"keys-{_FORMAT}", _build, lambda arrays: LetterIndex(arrays) if arrays else None),
        )

    def similar_keys(self, spelling: str, threshold: float) -> list[str]:
        """A superset of the keys whose Jaro-Winkler similarity reaches the threshold."""
        indexes = [index for index in self._tiers.current() if index]
        return [key for index in indexes for key in index.similar_keys(spelling, threshold)]

    def listed_words(self, key: str) -> dict[str, str]:
        """The words of a key that `similar_keys` gave, newest first, each with its annotation."""
        words: dict[str, str] = {}
        for row in self._database.under([key, *(key[:size] + OKURI_MARK for size in range(1, len(key)))]):
            for form_key, ending in _forms(row):
                is_assumed = ending and not row.okurigana
                if form_key == key and not (is_assumed and self._has_word(row.headword, row.word)):
                    words.setdefault(row.word + ending, row.annotation)
        return words
