"""One dictionary's part, opened: a sqlitedict of entries by romaji key, and the arrays beside it."""

import os
import sqlite3
from dataclasses import dataclass
from pathlib import Path, PurePath
from urllib.parse import quote

import msgspec

from sekka import arrays
from sekka.dictionary.parts import Part
from sekka.errors import StoreError
from sekka.lookup.index import Entry
from sekka.lookup.letters import LetterIndex

ENTRIES_FILE = "entries.sqlite"
ENTRIES_TABLE = "unnamed"  # sqlitedict's default
COUNTS_FILE = "counts.json"

# One JSON object for all keys, since a row and a decoding for each would take three times as long.
_SELECT = f"""
    SELECT CAST(printf('{{%s}}', group_concat(json_quote(stored.key) || ':' || stored.value)) AS BLOB)
    FROM json_each(?) AS wanted CROSS JOIN {ENTRIES_TABLE} AS stored ON stored.key = wanted.value
"""
_decode = msgspec.json.Decoder(dict[str, list[Entry]]).decode


@dataclass(frozen=True)
class Source:
    """A dictionary in the store."""

    name: str
    origin: str  # the path it was imported from; empty for the bundled one
    entries: int
    words: int
    skipped: int  # lines that gave no word
    first_skipped: list[int]  # their line numbers
    skipped_words: int  # on the other lines


def read_source(folder: Path, name: str, origin: str) -> Source:
    return Source(name, origin, **msgspec.json.decode((folder / COUNTS_FILE).read_bytes()))


def read_only_uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, which is where Path.as_uri puts the server of a UNC path."""
    text = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{'' if text.startswith('/') else '/'}{text}?mode=ro&immutable=1"


class BuiltDictionary:
    """Its files are all opened at once, so that it outlives their removal by another process."""

    def __init__(self, part: Part, name: str, origin: str) -> None:
        self._folder = folder = part.directory
        self.source = read_source(folder, name, origin)
        self.letters = LetterIndex(arrays.under("letters", part.arrays))
        # sqlitedict wrote this file, but its reads pass through a thread and take five times as long.
        uri = read_only_uri((folder / ENTRIES_FILE).absolute())
        self._database = sqlite3.connect(uri, uri=True, check_same_thread=False)
        self._database.execute("PRAGMA mmap_size = 1073741824")
        self._cursor = self._database.cursor()

    def entries(self, keys: list[str]) -> dict[str, list[Entry]]:
        """The entries under those of these distinct keys that it has."""
        try:
            return _decode(self._cursor.execute(_SELECT, (msgspec.json.encode(keys).decode(),)).fetchone()[0])
        except (sqlite3.Error, msgspec.DecodeError, UnicodeDecodeError) as error:
            raise StoreError(f"{self._folder}: damaged ({error}); run `sekka import --rebuild`") from error

    def close(self) -> None:
        self._database.close()
