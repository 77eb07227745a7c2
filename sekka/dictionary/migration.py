"""Taking over the imports of store 1, which lives in dictionaries/N/ and which its own version may still use.

Its copies are sources/<priority>-<name>.gz, each with the path that it came from in a .origin file.
"""

import json
import os
from dataclasses import dataclass, replace
from pathlib import Path

from sekka.dictionary.catalog import UNKNOWN_ORIGIN, Catalog, add_import, digest_of
from sekka.dictionary.disk import locked

_OLD_FOLDER = "dictionaries"


@dataclass(frozen=True)
class _OldImport:
    name: str
    origin: str
    copy: Path


def old_stores(root: Path) -> list[Path]:
    """The folders of store 1 beside `root`, newest first."""
    try:
        folders = list(root.with_name(_OLD_FOLDER).iterdir())
    except FileNotFoundError, NotADirectoryError:
        return []
    numbered = [folder for folder in folders if folder.name.isascii() and folder.name.isdigit()]
    return sorted(numbered, key=lambda folder: -int(folder.name))


def is_migrated(root: Path, catalog: Catalog) -> bool:
    """False until store 1 was read, and again whenever its own version has changed it."""
    folders = old_stores(root)
    return not folders or folders[0].name == catalog.migrated_from


def _origin_of(copy: Path) -> str:
    note = copy.with_suffix(".origin")
    return (note.exists() and os.fsdecode(note.read_bytes())) or UNKNOWN_ORIGIN


def _old_imports(folders: list[Path]) -> list[_OldImport]:
    """The imports of the last store; from its manifest, or from the copies if that is lost."""
    for folder in folders:
        try:
            sources = json.loads((folder / "manifest.json").read_bytes())["sources"][1:]
            return [
                _OldImport(
                    source["name"], source["origin"], folder / "sources" / f"{rank:04}-{source['name']}.gz"
                )
                for rank, source in enumerate(sources, 1)
            ]
        except FileNotFoundError, NotADirectoryError, ValueError, TypeError, KeyError:
            if copies := sorted((folder / "sources").glob("*.gz")):
                return [_OldImport(copy.stem.partition("-")[2], _origin_of(copy), copy) for copy in copies]
    return []


def migrate(root: Path, catalog: Catalog) -> Catalog:
    """The catalog with the imports of store 1 that are new to it, which are copied. Needs the lock."""
    imports, migrated = list(catalog.imports), list(catalog.migrated)
    # The first time, what this store has from the same path is the later state of that file.
    own_origins = set() if catalog.migrated_from else {known.origin for known in imports} - {UNKNOWN_ORIGIN}
    with locked(root.with_name(_OLD_FOLDER)):
        folders = old_stores(root)
        for old in _old_imports(folders):
            copy = old.copy.read_bytes() if old.copy.exists() else b""  # a lost one is reported as damaged
            digest = digest_of(old.origin, copy)
            if digest not in catalog.migrated:
                migrated.append(digest)
                if old.origin not in own_origins:
                    add_import(root, imports, old.name, old.origin, copy)
    newest = folders[0].name if folders else ""
    return replace(catalog, imports=tuple(imports), migrated_from=newest, migrated=tuple(migrated))
