"""The layout of the user dictionary's file, and the way from each older one to today's."""

import sqlite3
from pathlib import Path

from sekka.errors import UserDataError

USER_FORMAT_VERSION = 3
_APPLICATION_ID = 0x53454B4B  # "SEKK"

# The statements that lead to each format from the one before. A new file goes through them all, so
# it is the same as a migrated one. `Row` explains the columns of `words`.
_STEPS = (
    (
        f"PRAGMA application_id = {_APPLICATION_ID}",
        """CREATE TABLE words (
            stem TEXT NOT NULL,
            headword TEXT NOT NULL,
            word TEXT NOT NULL,
            annotation TEXT NOT NULL,
            endings TEXT NOT NULL,
            registered INTEGER NOT NULL,
            strength REAL NOT NULL,
            chosen_at REAL NOT NULL,
            clock INTEGER NOT NULL,
            PRIMARY KEY (stem, headword, word)
        ) WITHOUT ROWID""",
        "CREATE INDEX registered ON words (clock, endings, registered) WHERE registered",
        "CREATE INDEX chosen ON words (clock) WHERE strength > 0",
        "CREATE TABLE counters (clock INTEGER NOT NULL, removals INTEGER NOT NULL)",
        "INSERT INTO counters VALUES (0, 0)",
    ),
    (
        "ALTER TABLE words ADD added INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE words ADD preferred INTEGER",  # NULL stands for the row's clock
        "ALTER TABLE words ADD hidden INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE words ADD part_of_speech TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE words ADD left_class INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE words ADD right_class INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE words ADD classes_version TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE words ADD pairs TEXT NOT NULL DEFAULT ''",
        "CREATE INDEX hidden ON words (clock) WHERE hidden",
        """CREATE TABLE changes (
            clock INTEGER PRIMARY KEY,
            stamp INTEGER NOT NULL,  -- random: it tells the file from a copy that went another way
            takes_back INTEGER       -- if it removed something: the first clock at which that was there
        )""",
        "INSERT INTO changes SELECT clock, :stamp, NULL FROM counters",
        "DROP TABLE counters",  # which also stops a running older Sekka from writing
    ),
    (  # `Correction` and `SpellingRule` explain the columns
        """CREATE TABLE corrections (
            reading TEXT NOT NULL,
            context_hash INTEGER NOT NULL,
            has_inner_capital INTEGER NOT NULL,
            text TEXT NOT NULL,
            words_json TEXT NOT NULL,
            classes_version TEXT NOT NULL,
            is_guess INTEGER NOT NULL,
            clock INTEGER NOT NULL,
            created_at REAL NOT NULL,
            PRIMARY KEY (reading, context_hash, has_inner_capital)
        ) WITHOUT ROWID""",
        """CREATE TABLE spelling_rules (
            reading TEXT NOT NULL,
            source TEXT NOT NULL,
            pos_group INTEGER NOT NULL,
            text TEXT NOT NULL,
            stem TEXT NOT NULL,
            clock INTEGER NOT NULL,
            created_at REAL NOT NULL,
            PRIMARY KEY (reading, source, pos_group)
        ) WITHOUT ROWID""",
        """CREATE TABLE metadata (
            salt BLOB NOT NULL,           -- of every context_hash
            forget_clock INTEGER NOT NULL -- of the last change that forgot a word
        )""",
        "INSERT INTO metadata VALUES (randomblob(16), 0)",
    ),
)


def format_of(connection: sqlite3.Connection, path: Path) -> int:
    """The format of the file at `path`. Raises UserDataError unless this version can read it."""
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    (page_size,) = connection.execute("PRAGMA page_size").fetchone()
    if application != _APPLICATION_ID or version < 1:
        raise UserDataError(f"{path} is damaged, or is not a Sekka user dictionary; it was left as it is")
    if version > USER_FORMAT_VERSION:
        raise UserDataError(f"{path} has format {version}, which needs a newer version of Sekka")
    if path.stat().st_size % page_size:
        raise UserDataError(f"{path} is cut short; it was left as it is")
    return int(version)


def migrate(connection: sqlite3.Connection, version: int, stamp: int) -> None:
    """Bring a file from `version` (0 for an empty one) to today's, in the caller's transaction."""
    for number, statements in enumerate(_STEPS[version:], version + 1):
        for statement in statements:
            connection.execute(statement, {"stamp": stamp})
        connection.execute(f"PRAGMA user_version = {number}")
