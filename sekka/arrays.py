"""Flat arrays, so that an index can be saved and memory-mapped as it is.

A file holds a magic number, the CRC-32 of all that follows, the arrays, a JSON table of their types, shapes
and offsets, and the table's offset.
"""

import json
import mmap
from collections.abc import Iterable, Mapping, Sequence
from io import BufferedIOBase
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import NDArray
from zlib_ng.zlib_ng import crc32  # ten times as fast as zlib's

Array = NDArray[Any]
Arrays = Mapping[str, Array]

_MAGIC = b"SEKKARR1"
_CHECKSUM_BYTES = 4
_HEADER_BYTES = len(_MAGIC) + _CHECKSUM_BYTES
_ALIGNMENT = 64
_OFFSET_BYTES = 8
# Linux caches a file in pieces as large as the writes, and maps a whole piece to read one byte of it.
_CHUNK_BYTES = 256 << 10


def compute_checksum(file: BufferedIOBase) -> int:
    """The CRC-32 of the rest of `file`. Reading, unlike touching a mapping, adds no resident memory."""
    checksum, buffer = 0, memoryview(bytearray(_CHUNK_BYTES))
    while size := file.readinto(buffer):
        checksum = crc32(buffer[:size], checksum)
    return checksum


def _compute_header(file: BufferedIOBase) -> bytes:
    file.seek(_HEADER_BYTES)
    return _MAGIC + compute_checksum(file).to_bytes(_CHECKSUM_BYTES, "little")


def save(path: Path, arrays: Arrays) -> None:
    """Write the arrays, with a checksum, for `load`."""
    table = {}
    with path.open("w+b") as file:
        file.write(bytes(_HEADER_BYTES))
        for name, array in arrays.items():
            file.write(bytes(-file.tell() % _ALIGNMENT))
            table[name] = (dtype_to_descr(array.dtype), array.shape, file.tell())
            data = array.ravel().view(np.uint8).data
            for start in range(0, len(data), _CHUNK_BYTES):
                file.write(data[start : start + _CHUNK_BYTES])
        file.write(json.dumps(table).encode() + file.tell().to_bytes(_OFFSET_BYTES, "little"))
        header = _compute_header(file)
        file.seek(0)
        file.write(header)


def load(path: Path, *, verify: bool = True) -> dict[str, Array]:
    """Verify and map what `save` wrote, read-only. Raises OSError, or ValueError if the file is damaged.

    The file stays mapped until the last of these arrays, and of the views on them, is dropped.
    `verify=False` is for salvaging data: compiled code checks no bounds, and must never get such arrays.
    """
    with path.open("rb") as file:
        if verify and file.read(_HEADER_BYTES) != _compute_header(file):
            raise ValueError("checksum mismatch")
        buffer = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    table_offset = min(int.from_bytes(buffer[-_OFFSET_BYTES:], "little"), len(buffer))
    try:
        return {
            name: np.frombuffer(buffer, descr_to_dtype(dtype), prod(shape), offset).reshape(shape)
            for name, (dtype, shape, offset) in json.loads(buffer[table_offset:-_OFFSET_BYTES]).items()
        }
    except (AttributeError, TypeError, OverflowError) as error:
        raise ValueError("invalid table of arrays") from error


def prefixed(prefix: str, arrays: Arrays) -> dict[str, Array]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Arrays) -> dict[str, Array]:
    """The inverse of `prefixed`."""
    return {name[len(prefix) + 1 :]: array for name, array in arrays.items() if name.startswith(prefix + ".")}


def run_starts(ordered: Array) -> Array:
    """A mask of the places where a sorted array takes a new value."""
    mask = np.empty(len(ordered), bool)
    mask[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=mask[1:])
    return mask


class Strings:
    """A list of texts without newlines, packed into one buffer."""

    def __init__(self, arrays: Arrays) -> None:
        self.data = arrays["data"]
        self.starts = arrays["starts"]
        self._bytes = self.data.data
        self._offsets = self.starts.data

    @staticmethod
    def build(texts: Sequence[str], encoding: str = "utf-8") -> Arrays:
        data = np.frombuffer("\n".join([*texts, ""]).encode(encoding), np.uint8)
        return {"data": data, "starts": np.append(0, np.flatnonzero(data == ord("\n")) + 1)}

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> str:
        return str(self._bytes[self._offsets[index] : self._offsets[index + 1] - 1], "utf-8")

    def gather(self, indexes: Iterable[int]) -> bytes:
        """The bytes of these texts, each followed by a newline."""
        data, offsets = self._bytes, self._offsets
        return b"".join([data[offsets[index] : offsets[index + 1]] for index in indexes])

    def take(self, indexes: Iterable[int]) -> list[str]:
        return self.gather(indexes).decode().split("\n")[:-1]

    def all(self) -> list[str]:
        return str(self._bytes, "utf-8").split("\n")[:-1]
