"""Changing the store: building the parts that are missing, and adding and removing dictionaries."""

import gzip
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from sekka.arrays import Arrays
from sekka.dictionary.build import Progress, write_bundled, write_import, write_merged
from sekka.dictionary.built import Source, read_source
from sekka.dictionary.catalog import (
    BUNDLED_NAME,
    STORE_FOLDER,
    Catalog,
    Import,
    add_import,
    copy_path,
    read_catalog,
    recover_catalog,
    write_catalog,
)
from sekka.dictionary.cleaning import remove_unlisted
from sekka.dictionary.disk import locked, store_errors
from sekka.dictionary.groups import Group, group_name, groups_of
from sekka.dictionary.migration import is_migrated, migrate
from sekka.dictionary.parts import (
    add_part,
    bundled_name,
    import_name,
    list_parts,
    load_part,
    prefilter_name,
)
from sekka.errors import FileError, InputError, StoreError
from sekka.files import read_text, reason
from sekka.formats import SkkFile, parse_dictionary
from sekka.lexicon.merge import with_rank
from sekka.lookup.collector import paused_collector


@contextmanager
def changing(root: Path) -> Iterator[Catalog]:
    """Hold the lock, with the catalog mended and up to date with store 1. Cleans up afterwards."""
    with store_errors(root), paused_collector(), locked(root):
        saved = read_catalog(root)
        catalog = saved or recover_catalog(root)
        if saved is None:
            write_catalog(root, catalog)
        try:
            if not is_migrated(root, catalog):
                catalog = migrate(root, catalog)
                write_catalog(root, catalog)
            yield catalog
        finally:
            with suppress(OSError):
                if current := read_catalog(root):
                    remove_unlisted(root, current)


def _read_copy(root: Path, imported: Import, new_file: Path | None) -> SkkFile:
    """`new_file` is where it is being imported from, and is what an error then names."""
    path = copy_path(root, imported)
    try:
        # Not read_text: a file within its limits may pass them once it is in UTF-8.
        return parse_dictionary(gzip.decompress(path.read_bytes()).decode(), new_file or path)
    except (FileError, FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error, UnicodeError) as error:
        if new_file and isinstance(error, FileError):
            raise
        raise StoreError(
            f"the store's copy of {imported.name} is damaged ({reason(error)}); "
            f"run `sekka import --remove {imported.name}`, with a --remove for any other such copy, "
            "and import the file again"
        ) from error


def _build_import(root: Path, imported: Import, new_file: Path | None, progress: Progress) -> Path:
    progress(f"reading {imported.name}")
    parsed = _read_copy(root, imported, new_file)
    return add_part(root, import_name(imported), lambda folder: write_import(folder, parsed, progress))


def _build_merged(root: Path, group: Group, progress: Progress) -> None:
    listed = list_parts(root)
    lexicons: list[Arrays] = []
    for member in group:
        if (part := load_part(listed, import_name(member))) is None:
            raise StoreError(f"the part of {member.name} fails its checksum; run `sekka import --rebuild`")
        lexicons.append(with_rank(part.lexicon_arrays, member.rank))
    add_part(root, group_name(group), lambda folder: write_merged(folder, lexicons, progress))


def build_missing(
    root: Path, imports: Sequence[Import], progress: Progress, *, rebuild: bool = False
) -> None:
    """Build each part that is absent or damaged, or with `rebuild` all of them. Needs the lock."""
    listed = list_parts(root)
    for imported in imports:
        if rebuild or not load_part(listed, import_name(imported)):
            _build_import(root, imported, None, progress)
    for group in groups_of(root, imports):
        if len(group) > 1 and (rebuild or not load_part(listed, group_name(group))):
            _build_merged(root, group, progress)
    if rebuild or not load_part(listed, bundled_name()):
        add_part(root, bundled_name(), lambda folder: write_bundled(folder, progress))


def _named(name: str, imports: list[Import]) -> Import:
    if name == BUNDLED_NAME:
        raise InputError(f"{name} is the bundled dictionary, and cannot be removed")
    for imported in imports:
        if name == imported.name or Path(name).resolve() == Path(imported.origin):
            return imported
    raise InputError(f"no imported dictionary is named {name}; `sekka info` lists them")


def change_imports(
    home: Path, add: Sequence[Path], remove: Sequence[str], encoding: str | None, progress: Progress
) -> list[Source]:
    """Make all of these changes or none; return the sources that were added or replaced.

    Given no change, it builds every part again.
    """
    root = home / STORE_FOLDER
    copies = {path: gzip.compress(read_text(path, encoding).encode(), 1, mtime=0) for path in add}
    with changing(root) as catalog:
        imports = list(catalog.imports)
        for name in remove:
            imports.remove(_named(name, imports))
        added = {}
        for path in list(copies):
            new = add_import(root, imports, path.name, str(path.absolute().resolve()), copies.pop(path))
            part = load_part(list_parts(root), import_name(new))
            directory = part.directory if part else _build_import(root, new, path, progress)
            added[new.name] = read_source(directory, new.name, new.origin)
        rebuild = not add and not remove
        build_missing(root, imports, progress, rebuild=rebuild)
        if rebuild:
            for folder in list_parts(root).get(prefilter_name(imports), ()):
                shutil.rmtree(folder, ignore_errors=True)
        write_catalog(root, replace(catalog, imports=tuple(imports)))
    return [added[imported.name] for imported in imports if imported.name in added]
