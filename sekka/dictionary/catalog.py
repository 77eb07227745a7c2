"""The list of imported dictionaries, and Sekka's copies of them: all of the store that cannot be rebuilt.

Replacing the catalog is what makes an import or a removal take effect.
"""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from sekka import resources
from sekka.dictionary.disk import write_durably
from sekka.errors import StoreError

FORMAT_VERSION = 2
STORE_FOLDER = "store"
CATALOG_FILE = "catalog.json"
COPIES_FOLDER = "imports"
BUNDLED_NAME = resources.DICTIONARY.stem
UNKNOWN_ORIGIN = "unknown"
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Import:
    name: str
    origin: str  # the path it was imported from
    digest: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]+\Z")]  # of origin and copy; names its files
    rank: int  # lower is higher priority


@dataclass(frozen=True)
class Catalog:
    format: int = FORMAT_VERSION
    imports: tuple[Import, ...] = ()  # by rank
    migrated_from: str = ""  # the folder of store 1 that was last looked at
    migrated: tuple[str, ...] = ()  # the digests taken from store 1, so that a removed one stays removed


def read_catalog(root: Path) -> Catalog | None:
    """None if it is missing or damaged. Raises StoreError if a later version of Sekka wrote it."""
    try:
        # Unlike msgspec, json can carry a path that is not valid Unicode.
        fields = json.loads((root / CATALOG_FILE).read_bytes())
        if fields["format"] > FORMAT_VERSION:
            raise StoreError(f"{root}: store format {fields['format']} needs a newer version of Sekka")
        return msgspec.convert(fields, Catalog) if fields.keys() >= asdict(Catalog()).keys() else None
    except FileNotFoundError, ValueError, TypeError, KeyError, msgspec.ValidationError:
        return None


def write_catalog(root: Path, catalog: Catalog) -> None:
    write_durably(root / CATALOG_FILE, json.dumps(asdict(catalog), indent=1).encode())


def recover_catalog(root: Path) -> Catalog:
    """The catalog that the notes beside the copies imply. A copy without a note is listed last."""
    by_origin: dict[str, Import] = {}
    copies = sorted((root / COPIES_FOLDER).glob("*.gz"), key=lambda copy: copy.stat().st_mtime_ns)
    for copy in copies:
        try:
            found = msgspec.convert(json.loads(copy.with_suffix(".json").read_bytes()), Import)
        except FileNotFoundError, ValueError, msgspec.ValidationError:
            found = Import(copy.name, UNKNOWN_ORIGIN, copy.stem, 1 << 30)
        by_origin[found.digest if found.origin == UNKNOWN_ORIGIN else found.origin] = found
    return Catalog(imports=tuple(sorted(by_origin.values(), key=lambda found: found.rank)))


def copy_path(root: Path, imported: Import) -> Path:
    """The dictionary's text, in UTF-8 and gzipped."""
    return root / COPIES_FOLDER / f"{imported.digest}.gz"


def digest_of(origin: str, copy: bytes) -> str:
    from hashlib import sha256

    return sha256(os.fsencode(origin) + b"\0" + copy).hexdigest()[:32]


def _free_name(name: str, imports: list[Import]) -> str:
    """The name, with a number if the bundled dictionary or another import has it."""
    taken = {imported.name for imported in imports} | {BUNDLED_NAME}
    base = name[:_LONGEST_NAME]
    names = (base if number == 1 else f"{base}~{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def add_import(root: Path, imports: list[Import], name: str, origin: str, copy: bytes) -> Import:
    """Save a copy, and list it in `imports`: in the place of one from the same path, or else last."""
    earlier = next((known for known in imports if known.origin == origin != UNKNOWN_ORIGIN), None)
    if earlier:
        added = imports[imports.index(earlier)] = Import(
            earlier.name, origin, digest_of(origin, copy), earlier.rank
        )
    else:
        rank = imports[-1].rank + 1 if imports else 1
        added = Import(_free_name(name, imports), origin, digest_of(origin, copy), rank)
        imports.append(added)
    path = copy_path(root, added)
    path.parent.mkdir(exist_ok=True)
    write_durably(path.with_suffix(".json"), json.dumps(asdict(added)).encode())
    write_durably(path, copy)
    return added
