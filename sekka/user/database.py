"""The user's words and choices, in a SQLite file of their own. Nothing else can rebuild this data."""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from sekka.arrays import Array
from sekka.errors import UserDataError
from sekka.files import reason
from sekka.user.rows import Row
from sekka.user.rules import KEY_LENGTH, MAX_RULE_COUNT, TABLE_NAMES, Rule, get_min_creation_time
from sekka.user.schema import USER_FORMAT_VERSION, format_of, migrate

_BUSY_SECONDS = 60
_CHANGES_KEPT = 10_000  # transactions
# In ns: two writes this close may leave a file the same time. Some file systems keep whole seconds.
_FINE_STEP, _COARSE_STEP = 20_000_000, 2_000_000_000

_SELECT = f"SELECT {', '.join(Row._fields)} FROM words".replace("preferred", "coalesce(preferred, clock)")
_IS_THE_ROW = "WHERE (stem, headword, word) = (?, ?, ?)"
_REPLACE = f"REPLACE INTO words ({', '.join(Row._fields)}) VALUES ({', '.join('?' * len(Row._fields))})"
_KINDS = ("registered", "strength > 0")  # each has an index by clock
_LAST_CHANGE = "SELECT clock, stamp FROM changes ORDER BY clock DESC LIMIT 1"
_MAX_ROWS_READ_IN_PLACE = 2000
# The staged rows' clocks count from 1, and ?1 is added to them.
_REGISTER_STAGED = """
    INSERT INTO words (stem, headword, word, annotation, endings, part_of_speech,
                       clock, added, preferred, registered, strength, chosen_at)
    SELECT stem, headword, word, annotation, endings, part_of_speech,
           clock + ?1, clock + ?1, clock + ?1, TRUE, 0, 0
    FROM staged WHERE TRUE
    ON CONFLICT DO UPDATE SET
        annotation = iif(excluded.annotation = '', annotation, excluded.annotation),
        part_of_speech = iif(excluded.part_of_speech = '', part_of_speech, excluded.part_of_speech),
        endings = iif(excluded.endings = '', endings, merge_endings(endings, excluded.endings)),
        clock = excluded.clock, preferred = excluded.clock, registered = TRUE, hidden = FALSE
"""


class State(NamedTuple):
    """Names the file's contents at one time. The default stands for no file."""

    clock: int = 0
    stamp: int = 0


class _Signature(NamedTuple):
    inode: int
    size: int
    modified: int
    changed: int  # moves even when a copy keeps the original's time

    def is_settled(self) -> bool:
        """Whether any further write would give another signature."""
        latest = max(self.modified, self.changed)
        return abs(time.time_ns() - latest) > (_FINE_STEP if latest % 1_000_000_000 else _COARSE_STEP)


class _Connection(sqlite3.Connection):
    """Closing is optional for a caller, since no transaction stays open between calls."""

    def __del__(self) -> None:
        with suppress(sqlite3.ProgrammingError):  # it failed to open
            self.close()


def _new_stamp() -> int:
    return int.from_bytes(os.urandom(7))


def _merge_endings(stored: str, latest: str) -> str:
    return Row("", "", "", endings=stored).with_endings(latest.split()).endings


def _stage_rows(connection: sqlite3.Connection, rows: Iterable[Row]) -> None:
    """Fill a table in memory, which takes no lock. It is in key order, the quickest to insert in."""
    columns = ("stem", "headword", "word", "annotation", "endings", "part_of_speech", "clock")
    connection.execute("PRAGMA temp_store = MEMORY")
    connection.execute(f"CREATE TEMP TABLE staged ({', '.join(columns)})")
    connection.execute("BEGIN")
    connection.executemany(
        "INSERT INTO temp.staged VALUES (?, ?, ?, ?, ?, ?, ?)", sorted(map(attrgetter(*columns), rows))
    )
    connection.execute("COMMIT")


def _get_key_condition(rule_type: type[Rule], field_count: int) -> str:
    return " AND ".join([f"{name} = ?" for name in rule_type._fields[:field_count]]) or "TRUE"


class Change:
    """The reads and writes of one transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.clock: int = connection.execute(_LAST_CHANGE).fetchone()[0]
        self._takes_back: int | None = None

    def tick(self) -> int:
        self.clock += 1
        return self.clock

    def get(self, stem: str, headword: str, word: str) -> Row:
        """The stored row, or a blank one."""
        found = self._connection.execute(f"{_SELECT} {_IS_THE_ROW}", (stem, headword, word)).fetchone()
        return Row._make(found) if found else Row(stem, headword, word, added=self.clock + 1)

    def put(self, row: Row) -> None:
        """Store the row, or delete it if it has nothing left to say."""
        if row.is_own or row.hidden:
            self._connection.execute(_REPLACE, row)
        else:
            self._connection.execute(f"DELETE FROM words {_IS_THE_ROW}", row[:3])

    def put_rule(self, rule: Rule) -> None:
        placeholders = ", ".join("?" * len(rule))
        self._connection.execute(f"REPLACE INTO {TABLE_NAMES[type(rule)]} VALUES ({placeholders})", rule)

    def delete_rule(self, rule: Rule) -> None:
        condition = _get_key_condition(type(rule), KEY_LENGTH)
        self._connection.execute(
            f"DELETE FROM {TABLE_NAMES[type(rule)]} WHERE {condition}", rule[:KEY_LENGTH]
        )

    def prune_rules(self) -> None:
        """Delete the expired corrections, and the oldest rules of a type that has over MAX_RULE_COUNT."""
        execute = self._connection.execute
        execute("DELETE FROM corrections WHERE created_at < ?", (get_min_creation_time(),))
        for table in TABLE_NAMES.values():
            if execute(f"SELECT count(*) FROM {table}").fetchone()[0] > MAX_RULE_COUNT:
                max_clock = f"SELECT clock FROM {table} ORDER BY clock DESC LIMIT 1 OFFSET ?"
                execute(f"DELETE FROM {table} WHERE clock <= ({max_clock})", (MAX_RULE_COUNT,))

    def update_forget_clock(self) -> None:
        self._connection.execute("UPDATE metadata SET forget_clock = ?", (self.tick(),))

    def register_staged(self) -> None:
        """Register the rows that were given to `UserDatabase.change`, each merged into its stored row."""
        self._connection.create_function("merge_endings", 2, _merge_endings)
        self.clock += self._connection.execute(_REGISTER_STAGED, (self.clock,)).rowcount

    def take_back(self, clock: int) -> None:
        """Declare that this change removes something that has been there since `clock`."""
        self._takes_back = clock if self._takes_back is None else min(clock, self._takes_back)

    def log(self) -> None:
        execute = self._connection.execute
        execute("INSERT INTO changes VALUES (?, ?, ?)", (self.tick(), _new_stamp(), self._takes_back))
        oldest_clock = "SELECT clock FROM changes ORDER BY clock DESC LIMIT 1 OFFSET ?"
        execute(f"DELETE FROM changes WHERE clock < ({oldest_clock})", (_CHANGES_KEPT,))


class UserDatabase:
    """The file is made, or migrated, on the first write. Call `state` before a run of reads.

    Every method raises UserDataError if the file cannot be used.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._raw_path = os.fsencode(path)
        self._connection: sqlite3.Connection | None = None
        self._state = State()
        self._settled: _Signature | None = None  # the file's, when `_state` was read
        self._sound: State | None = None  # a state that is known not to be damaged

    def _error(self, error: Exception) -> UserDataError:
        return UserDataError(f"cannot use the user dictionary {self.path}: {reason(error)}")

    def _connect(self, target: Path | str) -> sqlite3.Connection:
        return sqlite3.connect(
            target, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False, factory=_Connection
        )

    def _open_for_reading(self) -> None:
        file = self._connection = self._connect(self.path)
        if format_of(file, self.path) == USER_FORMAT_VERSION:
            return
        # An older file is read through a migrated copy in memory, since its folder may be read-only.
        with closing(file):
            copy = self._connection = self._connect(":memory:")
            file.backup(copy)
        migrate(copy, format_of(copy, self.path), stamp=zlib.crc32(copy.serialize()))

    def _signature(self) -> _Signature | None:
        try:
            status = os.stat(self._raw_path)  # noqa: PTH116
        except FileNotFoundError, NotADirectoryError:
            return None
        return _Signature(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    def state(self) -> State:
        """Catch up with every process's changes. The file is read only if it may have changed."""
        try:
            signature = self._signature()
            if signature is None or signature != self._settled:
                # SQLite would trust its cached pages for a backup that has had as many writes.
                self.close()
                if signature is not None:
                    is_settled = signature.is_settled()
                    self._open_for_reading()
                    self._state = State(*self._query(_LAST_CHANGE)[0])
                    self._settled = signature if is_settled else None
        except (sqlite3.Error, OSError, IndexError) as error:
            raise self._error(error) from error
        return self._state

    def _query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        try:
            return self._connection.execute(sql, parameters).fetchall() if self._connection else []
        except sqlite3.Error as error:
            raise self._error(error) from error

    def comes_from(self, earlier: State) -> bool:
        """Whether the file was once in that state, as far as it remembers."""
        return bool(self._query("SELECT 1 FROM changes WHERE (clock, stamp) = (?, ?)", earlier))

    def only_grew_since(self, earlier: State) -> bool:
        """Whether the rows of that state, with those whose clock is later, are today's rows."""
        sql = "SELECT 1 FROM changes WHERE clock > ?1 AND takes_back <= ?1 LIMIT 1"
        return self.comes_from(earlier) and not self._query(sql, (earlier.clock,))

    def _create(self) -> None:
        """The file appears whole or not at all, so an empty one is always a damaged one."""
        from filelock import FileLock

        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_suffix(".lock"), mode=0o600):
            if self.path.exists():
                return
            draft = self.path.with_suffix(".draft")
            draft.unlink(missing_ok=True)
            draft.touch(0o600)
            with closing(self._connect(draft)) as connection:
                connection.executescript("PRAGMA journal_mode = OFF; BEGIN")
                migrate(connection, 0, _new_stamp())
                connection.commit()
            draft.rename(self.path)

    def _check_sound(self, connection: sqlite3.Connection) -> None:
        """Writing to a damaged file could destroy what is left of it."""
        if self._sound is None or not self.comes_from(self._sound):
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise UserDataError(f"{self.path} is damaged; it was left as it is")

    def is_write_locked(self) -> bool:
        """Whether `change` would have to wait for another writer now. It reports any other fault itself."""
        try:
            if self._signature() is not None:
                with closing(sqlite3.connect(self.path, timeout=0, isolation_level=None)) as connection:
                    connection.execute("BEGIN IMMEDIATE")
        except (sqlite3.Error, OSError) as error:
            return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
        return False

    @contextmanager
    def change(self, staged_rows: Iterable[Row] | None = None) -> Iterator[Change]:
        """One transaction, synced before it ends. Reads inside it see the file as it then is.

        `staged_rows`, with clocks that count from 1, are for `Change.register_staged`. They are prepared
        before the write lock is taken, since a key press in another process may be waiting for it.
        """
        self.close()
        try:
            if self._signature() is None:
                self._create()
            with self._connect(self.path) as connection:
                self._connection = connection
                connection.execute("PRAGMA secure_delete = ON")  # a forgotten word leaves the file
                connection.execute("PRAGMA cache_spill = OFF")  # a spill would lock readers out until the end
                if staged_rows is not None:
                    _stage_rows(connection, staged_rows)
                connection.execute("BEGIN IMMEDIATE")
                if (version := format_of(connection, self.path)) < USER_FORMAT_VERSION:
                    self._sound = None
                self._check_sound(connection)
                migrate(connection, version, _new_stamp())
                change = Change(connection)
                yield change
                change.log()
                state = State(*connection.execute(_LAST_CHANGE).fetchone())
            self._sound = state
        except (sqlite3.Error, OSError) as error:
            raise self._error(error) from error
        finally:
            self.close()

    def _rows(self, where: str, parameters: Sequence[object] = ()) -> list[Row]:
        """Most recent first."""
        sql = f"{_SELECT} WHERE {where} ORDER BY clock DESC"
        return list(map(Row._make, self._query(sql, parameters)))

    def under(self, stems: Sequence[str]) -> list[Row]:
        """Sorted here: SQLite takes longer to set up a sort than to find the rows."""
        rows = self._query(f"{_SELECT} WHERE stem IN ({','.join('?' * len(stems))})", stems)
        return sorted(map(Row._make, rows), key=attrgetter("clock"), reverse=True)

    def all_rows(self) -> list[Row]:
        return self._rows("TRUE")

    def hidden(self) -> list[Row]:
        return self._rows("hidden")

    def with_neighbours(self, containing: str = "") -> list[Row]:
        """The chosen rows that have neighbours: at least those with `containing` in one of them."""
        escaped = json.dumps(containing, ensure_ascii=False)[1:-1]
        return self._rows("strength > 0 AND pairs != '' AND instr(pairs, ?)", (escaped,))

    def read_latest_with_neighbours(self, max_clock: int, row_count: int) -> list[Row]:
        """Most recent first."""
        sql = f"{_SELECT} WHERE strength > 0 AND pairs != '' AND clock <= ? ORDER BY clock DESC LIMIT ?"
        return list(map(Row._make, self._query(sql, (max_clock, row_count))))

    def read_rules[RuleType: Rule](self, rule_type: type[RuleType], *key: object) -> list[RuleType]:
        """The rules whose primary key starts with `key`."""
        table_type = cast("type[Rule]", rule_type)
        sql = f"SELECT * FROM {TABLE_NAMES[table_type]} WHERE {_get_key_condition(table_type, len(key))}"
        return [tuple.__new__(rule_type, values) for values in self._query(sql, key)]

    def read_correction_keys(self) -> tuple[set[str], set[int]]:
        """The readings and the context hashes of all corrections."""
        sql = "SELECT json_group_array(reading), json_group_array(context_hash) FROM corrections"
        ((readings, hashes),) = self._query(sql) or [("[]", "[]")]
        return set(json.loads(readings)), set(json.loads(hashes))

    def read_salt(self) -> bytes:
        return next((salt for (salt,) in self._query("SELECT salt FROM metadata")), b"")

    def read_forget_clock(self) -> int:
        return next((clock for (clock,) in self._query("SELECT forget_clock FROM metadata")), 0)

    def read_own_clocks(self) -> Array:
        """The clocks of the registered and the chosen rows, unordered. A row that is both is there twice."""
        # One string for each kind is several times as fast as a tuple for each row.
        texts = (self._query(f"SELECT group_concat(clock) FROM words WHERE {kind}") for kind in _KINDS)
        return np.fromstring(",".join(text for rows in texts for (text,) in rows if text), int, sep=",")

    def read_own_rows(self, clocks: Sequence[int]) -> list[Row]:
        """The registered and the chosen rows that have these clocks, most recent first."""
        where = "{} AND clock IN (SELECT value FROM json_each(?))"
        rows = {row for kind in _KINDS for row in self._rows(where.format(kind), (json.dumps(clocks),))}
        return sorted(rows, key=attrgetter("clock"), reverse=True)

    def has_more_since(self, clock: int, most: int) -> bool:
        """Whether over `most` registered words, or chosen ones, have changed since then."""
        sql = "SELECT 1 FROM words WHERE {} AND clock > ? LIMIT 1 OFFSET ?"
        return any(self._query(sql.format(kind), (clock, most)) for kind in _KINDS)

    def own_since(self, clock: int) -> tuple[State, list[Row]]:
        """The registered and chosen words that changed since then, and the state that they were read in."""
        if not self.has_more_since(clock, _MAX_ROWS_READ_IN_PLACE):
            return self._read_own_since(clock)
        # A reader locks writers out, and copying the file takes far less time than decoding its rows.
        with closing(UserDatabase(self.path)) as snapshot:
            snapshot._connection = self._connect(":memory:")
            assert self._connection
            try:
                self._connection.backup(snapshot._connection, sleep=0.01)
            except sqlite3.Error as error:
                raise self._error(error) from error
            return snapshot._read_own_since(clock)

    def _read_own_since(self, clock: int) -> tuple[State, list[Row]]:
        self._query("BEGIN")
        try:
            state = State(*self._query(_LAST_CHANGE)[0])
            rows = self._query(f"{_SELECT} WHERE registered AND clock > ?", (clock,))
            rows += self._query(f"{_SELECT} WHERE strength > 0 AND clock > ? AND NOT registered", (clock,))
        finally:
            self._query("COMMIT")
        return state, sorted(map(Row._make, rows), key=attrgetter("clock"), reverse=True)

    def close(self) -> None:
        """Let go of the file. The next `state` or `change` opens it again."""
        if self._connection is not None:
            self._connection.close()
        self._connection, self._settled, self._state = None, None, State()
