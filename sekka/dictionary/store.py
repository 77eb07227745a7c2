"""The system's dictionaries, opened: the bundled one, and the imports in order of priority."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from sekka import arrays
from sekka.arrays import Arrays
from sekka.dictionary.built import BuiltDictionary
from sekka.dictionary.catalog import BUNDLED_NAME, CATALOG_FILE, STORE_FOLDER, Catalog, read_catalog
from sekka.dictionary.cleaning import mark_used, remove_stale
from sekka.dictionary.disk import locked, store_errors
from sekka.dictionary.groups import group_name, groups_of
from sekka.dictionary.migration import is_migrated
from sekka.dictionary.parts import (
    ARRAYS_FILE,
    Part,
    PartName,
    add_part,
    dictionary_names,
    list_parts,
    load_part,
    prefilter_name,
)
from sekka.errors import StoreError
from sekka.formats.entries import keys_of
from sekka.lexicon.merge import with_rank
from sekka.lookup.index import Entry, SearchIndex


def _load_parts(root: Path, names: list[PartName]) -> dict[PartName, Part] | None:
    """None if one of the parts is missing or damaged."""
    listed, parts = list_parts(root), {}
    for name in dict.fromkeys(names):
        if (part := load_part(listed, name)) is None:
            return None
        mark_used(part.directory)
        parts[name] = part
    remove_stale(root, listed)
    return parts


def _keep_prefilter(root: Path, name: PartName, build: Callable[[], Arrays]) -> Arrays:
    """The pre-filter is built on first need. It stays in memory where it cannot be saved at once."""
    with suppress(OSError):
        if part := load_part(list_parts(root), name):
            mark_used(part.directory)
            return part.arrays
    built = build()
    with suppress(OSError), locked(root, wait=False):
        folder = add_part(root, name, lambda draft: arrays.save(draft / ARRAYS_FILE, built))
        return arrays.load(folder / ARRAYS_FILE)
    return built


class Store:
    """The dictionaries as they were when it was opened. Builds what is missing, and raises StoreError.

    `progress` is called with the name of each step of a build. Threads must take turns.
    """

    def __init__(self, home: Path, progress: Callable[[str], None]) -> None:
        root = home / STORE_FOLDER
        self._catalog_path = os.fsencode(root / CATALOG_FILE)
        self._dictionaries: list[BuiltDictionary] = []
        self.bundled_arrays: Arrays = {}
        self.imported_arrays: list[Arrays] = []  # a few lexicons, whose `ranks` give each entry's priority
        with store_errors(root):
            self._seen = self._catalog_state()  # before it is read, so that no change goes unnoticed
            catalog = read_catalog(root)
            if catalog and (is_migrated(root, catalog) or not os.access(root, os.W_OK)):
                self._open(root, catalog)
        if catalog is None or not self._dictionaries:
            catalog = self._build(root, progress)
        self.sources = [dictionary.source for dictionary in self._dictionaries]
        keep = partial(_keep_prefilter, root, prefilter_name(catalog.imports))
        self.index = SearchIndex(self._dictionaries, keep)

    def _open(self, root: Path, catalog: Catalog) -> None:
        """Open every part, or none if one is missing or damaged."""
        names, groups = dictionary_names(catalog.imports), groups_of(root, catalog.imports)
        labels = [(BUNDLED_NAME, ""), *((imported.name, imported.origin) for imported in catalog.imports)]
        if (parts := _load_parts(root, [*names, *map(group_name, groups)])) is None:
            return
        try:
            for name, label in zip(names, labels, strict=True):
                self._dictionaries.append(BuiltDictionary(parts[name], *label))
            self.bundled_arrays = parts[names[0]].lexicon_arrays
            for group in groups:
                lexicon = parts[group_name(group)].lexicon_arrays
                self.imported_arrays.append(with_rank(lexicon, group[0].rank) if len(group) == 1 else lexicon)
        except FileNotFoundError, sqlite3.Error, ValueError, TypeError, KeyError:
            self.close()  # another process may have removed a part just now; look again under the lock

    def _build(self, root: Path, progress: Callable[[str], None]) -> Catalog:
        from sekka.dictionary.importer import build_missing, changing

        with changing(root) as catalog:
            self._seen = self._catalog_state()
            build_missing(root, catalog.imports, progress)
            self._open(root, catalog)
        if not self._dictionaries:
            raise StoreError(f"{root}: cannot be read back; run `sekka import --rebuild`")
        return catalog

    def _catalog_state(self) -> tuple[int, int, int] | None:
        try:
            status = os.stat(self._catalog_path)  # noqa: PTH116, since Path.stat takes twice as long
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size

    def is_replaced(self) -> bool:
        """Whether an import or a removal has happened since, in any process. One system call."""
        return self._catalog_state() != self._seen

    def entries(self, key: str) -> list[Entry]:
        """The entries under a romaji key, in order of priority."""
        return self.index.entries(key)

    def has_word(self, headword: str, word: str) -> bool:
        entries = self.entries(keys_of([headword])[0])
        return any(entry.headword == headword and word in entry.words for entry in entries)

    def close(self) -> None:
        """Also lets go of the arrays, since Windows cannot delete a file that is mapped.

        They are unmapped once the caller has dropped what it made of them too.
        """
        for dictionary in self._dictionaries:
            dictionary.close()
        self._dictionaries, self.bundled_arrays, self.imported_arrays = [], {}, []
        self.index = SearchIndex([], lambda build: build())
