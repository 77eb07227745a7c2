"""Everything that can be done to the user's words. None of it needs the system's dictionaries."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Self

from sekka.errors import FileError
from sekka.files import replacing
from sekka.formats import SkkFile, format_skk, read_dictionary
from sekka.formats.entries import MAX_WORD_LENGTH, Entries, Word
from sekka.text.plain import check_text
from sekka.user.choices import NO_RULE_CHANGES, Choice, Lesson, RuleChanges, record_choices
from sekka.user.database import Change, UserDatabase
from sekka.user.naming import name_of, rows_named
from sekka.user.rows import Row, stem_keys
from sekka.user.rules import TABLE_NAMES, Correction, Rule, list_rules_with_word
from sekka.user.tiers import sweep
from sekka.user.write_queue import WriteQueue, revert_lesson


@dataclass(frozen=True)
class UserWord:
    headword: str  # as in an SKK file: ぐぐr for a stem
    word: str
    annotation: str
    okurigana: tuple[str, ...]
    registered: bool  # False for a dictionary word that was only chosen or hidden
    chosen: bool
    hidden: bool = False
    part_of_speech: str = ""


def _generate_rows(entries: Entries) -> Iterator[Row]:
    """A new row for each word, with clocks from 1. The first in `entries` comes last, as the most recent."""
    clocks = count(1)
    for stem, headword in reversed([*zip(stem_keys([*entries]), entries, strict=True)]):
        for word in reversed(entries[headword]):
            row = Row(
                stem,
                headword,
                word.text,
                word.annotation,
                clock=next(clocks),
                part_of_speech=word.part_of_speech,
            )
            yield row.with_endings(word.endings) if word.endings else row


def _hide(change: Change, entries: Entries) -> None:
    for row in _generate_rows(entries):
        stored = change.get(*row[:3]).with_endings(row.okurigana)
        change.put(stored._replace(clock=change.tick(), hidden=True))


class UserDictionary:
    """The user's words in a data folder. For one thread at a time, and any number of processes."""

    def __init__(self, home: str | os.PathLike[str]) -> None:
        self.database = UserDatabase(Path(home) / "user.sqlite")
        self._queue = WriteQueue(self.database.path)  # flushed before any other access, to keep the order

    def register(self, reading: str, word: str, okurigana: str = "", annotation: str = "") -> None:
        headword, text, ending = name_of(reading, word, okurigana)
        check_text(annotation, "the annotation", MAX_WORD_LENGTH)
        entries = {headword: [Word(text, annotation, endings=dict.fromkeys(ending.split(), 0.0))]}
        self._queue.flush()
        with self.database.change(_generate_rows(entries)) as change:
            change.register_staged()

    def _named(self, reading: str, word: str, okurigana: str, *, hidden: bool) -> list[Row]:
        self._queue.flush()
        self.database.state()
        return rows_named(self.database, reading, word, okurigana, hidden=hidden)

    def forget(self, reading: str, word: str, okurigana: str = "") -> bool:
        """Remove a registered word, or a word's history. Returns whether there was either."""
        rows = self._named(reading, word, okurigana, hidden=False)
        if not rows and not self._list_exact_corrections(reading, word):
            return False
        with self.database.change() as change:
            rules = [rule for rule_type in TABLE_NAMES for rule in self.database.read_rules(rule_type)]
            for headword, text in [row[1:3] for row in rows] or [(reading, word)]:
                for rule in list_rules_with_word(rules, headword, text):
                    change.delete_rule(rule)
            change.update_forget_clock()
            for row in [change.get(*found[:3]) for found in rows]:
                change.put(Row(*row[:3], clock=row.clock, hidden=row.hidden))
                change.take_back(row.added)
            self._forget_as_neighbour(
                change, {row.word + end for row in rows for end in ("", *row.okurigana)}
            )
        sweep(self.database)
        return True

    def _list_exact_corrections(self, reading: str, word: str) -> list[Rule]:
        """A particle or a number that was corrected has no row."""
        return [rule for rule in self.database.read_rules(Correction, reading) if rule.text == word]

    def _forget_as_neighbour(self, change: Change, texts: set[str]) -> None:
        tails = tuple({text[-2:] for text in texts})
        for row in {row for tail in tails for row in self.database.with_neighbours(tail)}:
            kept = [pair for pair in row.neighbours if pair[1] not in texts and not pair[0].endswith(tails)]
            if kept != row.neighbours:
                change.put(row.with_neighbours(kept))
                change.take_back(row.added)

    def hide(self, reading: str, word: str, okurigana: str = "") -> None:
        """Keep a word from being offered for this reading, whichever dictionary has it."""
        headword, text, ending = name_of(reading, word, okurigana)
        self._queue.flush()
        with self.database.change() as change:
            _hide(change, {headword: [Word(text, endings=dict.fromkeys(ending.split(), 0.0))]})

    def unhide(self, reading: str, word: str, okurigana: str = "") -> bool:
        """Offer a hidden word again. Returns whether it was hidden."""
        if not (rows := self._named(reading, word, okurigana, hidden=True)):
            return False
        with self.database.change() as change:
            for row in [change.get(*found[:3]) for found in rows]:
                change.put(row._replace(hidden=False, clock=change.tick()))
                if not row.is_own:
                    change.take_back(row.added)
        return True

    def _must_queue(self, wait: bool) -> bool:
        if not wait and (self._queue.is_busy() or self.database.is_write_locked()):
            return True
        self._queue.flush()
        return False

    def learn(
        self,
        choices: Sequence[Choice],
        rule_changes: RuleChanges = NO_RULE_CHANGES,
        *,
        wait: bool = True,
        earlier: Lesson | None = None,
    ) -> Lesson:
        """Without `wait`, the write is queued if another process is writing. So is that of `unlearn`.

        The lesson that is returned also undoes `earlier`, which must not be a queued one.
        """
        if self._must_queue(wait):
            return self._queue.learn(choices, rule_changes, earlier or Lesson())
        return record_choices(self.database, choices, rule_changes, earlier)

    def unlearn(self, lesson: Lesson, *, wait: bool = True) -> None:
        if self._must_queue(wait):
            self._queue.unlearn(lesson)
        else:
            revert_lesson(self.database, lesson)

    def _rows(self) -> list[Row]:
        self._queue.flush()
        self.database.state()
        return self.database.all_rows()

    def words(self) -> list[UserWord]:
        """The registered, chosen and hidden words, most recent first."""
        return [
            UserWord(
                row.headword,
                row.word,
                row.annotation,
                tuple(row.okurigana),
                bool(row.registered),
                row.strength > 0,
                bool(row.hidden),
                row.part_of_speech,
            )
            for row in self._rows()
        ]

    def import_file(self, path: str | os.PathLike[str], encoding: str | None = None) -> SkkFile:
        """Take over another engine's personal dictionary, in its order, and all of it or nothing."""
        parsed = read_dictionary(Path(path), encoding)
        self._queue.flush()
        with self.database.change(_generate_rows(parsed.entries)) as change:
            _hide(change, {headword: [*map(Word, texts)] for headword, texts in parsed.hidden.items()})
            change.register_staged()  # as in ddskk, a file's own word is not hidden by that file
        return parsed

    def export(self, path: str | os.PathLike[str] | None = None, *, overwrite: bool = False) -> str:
        """The words as an SKK dictionary; also saved, as UTF-8, if a path is given."""
        entries: Entries = {}
        hidden: dict[str, list[str]] = {}
        for row in self._rows():
            if row.hidden:
                hidden.setdefault(row.headword, []).append(row.word)
            else:
                word = Word(row.word, row.annotation, endings=dict.fromkeys(row.okurigana, 0.0))
                entries.setdefault(row.headword, []).append(word)
        text = "".join(format_skk(entries, hidden))
        if path is not None:
            self._save(text, Path(path), overwrite)
        return text

    def _save(self, text: str, path: Path, overwrite: bool) -> None:
        with replacing(path, mode=0o600) as file:
            if path.is_file() and self.database.path.exists() and path.samefile(self.database.path):
                raise FileError(f"{path} is the user dictionary itself")
            if path.is_file() and path.stat().st_size and not overwrite:
                raise FileError(f"{path} exists; choose another name, or ask to overwrite it")
            file.write(text)

    def close(self) -> None:
        try:
            self._queue.flush()
        finally:
            self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
