"""Parts: folders that are built once, never changed, and named by what they were built from.

A part's folder is parts/SUBJECT-RECIPE-NUMBER. The subject is what it holds, and the recipe stands for all
in this version of Sekka that shaped it. So versions neither use nor replace each other's parts. The number
rises when a part is built again, because Windows cannot replace a folder that another process has open.
"""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zlib import crc32

from sekka import arrays, resources
from sekka.arrays import Arrays
from sekka.dictionary.catalog import Import
from sekka.dictionary.disk import sync
from sekka.lexicon.build import FORMAT as LEXICON_FORMAT

PARTS_FOLDER = "parts"
DRAFT_FOLDER = "draft"
ARRAYS_FILE = "arrays.bin"
CHECKSUMS_FILE = "checksums.json"  # of the other files; ARRAYS_FILE holds its own

_LAYOUT_VERSION = 3  # of what sekka.dictionary.build and sekka.lookup put in a part
_INGREDIENTS = (resources.ROMAJI, *sorted((resources.PACKAGE / "formats").glob("*.py")))
_BUNDLED_INGREDIENTS = (resources.DICTIONARY, resources.DICT / "lexicons.xz", resources.DICT / "nouns.tsv.xz")
_TAIL = 64 << 10
_FOLDER_NAME = re.compile("([0-9a-z]+)-([0-9a-f]+)-([0-9]+)").fullmatch


@dataclass(frozen=True)
class PartName:
    subject: str
    recipe: str


@dataclass(frozen=True)
class Part:
    """A part whose files have passed their checksums."""

    directory: Path
    arrays: Arrays

    @property
    def lexicon_arrays(self) -> Arrays:
        return arrays.under("lexicon", self.arrays)


@cache
def _recipe(*ingredients: Path) -> str:
    """Reads only each file's size and tail: the large ones are xz files, which end with their checksums."""
    total = crc32(f"{_LAYOUT_VERSION} {LEXICON_FORMAT}".encode())
    for path in ingredients:
        with path.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - _TAIL))
            total = crc32(str(size).encode() + file.read(), total)
    return f"{total:08x}"


def bundled_name() -> PartName:
    return PartName("bundled", _recipe(*_INGREDIENTS, *_BUNDLED_INGREDIENTS))


def import_name(imported: Import) -> PartName:
    return PartName(imported.digest, _recipe(*_INGREDIENTS))


def dictionary_names(imports: Iterable[Import]) -> list[PartName]:
    """The bundled dictionary's part, and then those of the imports."""
    return [bundled_name(), *map(import_name, imports)]


def prefilter_name(imports: Iterable[Import]) -> PartName:
    digests = " ".join(sorted(imported.digest for imported in imports))
    return PartName(f"prefilter{crc32(digests.encode()):08x}", bundled_name().recipe)


def list_parts(root: Path) -> dict[PartName, list[Path]]:
    """The folders of each part, of every version, newest first."""
    found: dict[PartName, list[Path]] = {}
    with suppress(FileNotFoundError):
        matches = filter(None, (_FOLDER_NAME(path.name) for path in (root / PARTS_FOLDER).iterdir()))
        for match in sorted(matches, key=lambda match: -int(match[3])):
            found.setdefault(PartName(match[1], match[2]), []).append(root / PARTS_FOLDER / match[0])
    return found


def _compute_checksum(path: Path) -> int:
    with path.open("rb") as file:
        return arrays.compute_checksum(file)


def load_part(listed: dict[PartName, list[Path]], name: PartName) -> Part | None:
    """Verify every file of the newest build of `name`, and map its arrays. None if it is missing or damaged.

    Size and mtime are no evidence: an overwritten block need not change either.
    """
    if name not in listed:
        return None
    directory = listed[name][0]
    try:
        checksums = json.loads((directory / CHECKSUMS_FILE).read_bytes())
        if all(_compute_checksum(directory / file) == checksum for file, checksum in checksums.items()):
            return Part(directory, arrays.load(directory / ARRAYS_FILE))
    except FileNotFoundError, NotADirectoryError, ValueError, AttributeError:
        pass
    return None


def add_part(root: Path, name: PartName, write: Callable[[Path], None]) -> Path:
    """Have `write` fill an empty folder, which becomes the part once it is on the disk. Needs the lock."""
    earlier = list_parts(root).get(name)
    number = int(earlier[0].name.rpartition("-")[2]) + 1 if earlier else 1
    draft = root / PARTS_FOLDER / DRAFT_FOLDER
    shutil.rmtree(draft, ignore_errors=True)
    try:
        draft.mkdir(parents=True)
        write(draft)
        checksums = {
            path.name: _compute_checksum(path) for path in draft.iterdir() if path.name != ARRAYS_FILE
        }
        (draft / CHECKSUMS_FILE).write_text(json.dumps(checksums), "ascii")
        for path in (*draft.iterdir(), draft):
            sync(path)
        folder = draft.rename(draft.with_name(f"{name.subject}-{name.recipe}-{number}"))
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    sync(folder.parent)
    return folder
