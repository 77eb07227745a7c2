"""Reading and writing the text files that users name."""

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import IncrementalNewlineDecoder
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, TextIO

from sekka.errors import FileError

MAX_FILE_BYTES = 128 << 20  # after unpacking
MAX_LINE_BYTES = 256 << 10  # but JSON needs no line breaks
_STARTS_AS_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"').match
_ENCODINGS = {"utf-8": "UTF-8", "euc_jis_2004": "EUC-JP", "cp932": "Shift_JIS"}
# Emacs's file variables: on the first or second line, or in a block at the end.
_CODING_LINE = re.compile(rb"(?:.*\n)??.*?-\*-(?:.*?[ \t;])?coding:[ \t]*([\w-]+)").match
_CODING_BLOCK = re.compile(rb"Local Variables:.*?[\s;#]coding:[ \t]*([\w-]+).*?End:", re.DOTALL).search
_DECLARATION_BYTES = 3000  # Emacs looks this far from the end
_CODECS_BY_EMACS_NAME = {
    name: codec
    for codec, names in {
        "utf-8": "utf-8 utf8 mule-utf-8 utf-8-emacs utf-8-auto utf-8-with-signature",
        "euc_jis_2004": "euc-jp eucjp euc-japan euc-japan-1990 japanese-iso-8bit euc-jis-2004 euc-jisx0213",
        "cp932": "shift-jis sjis japanese-shift-jis cp932 japanese-cp932 windows-31j",
        "iso2022_jp_ext": "iso-2022-jp junet",
        "iso2022_jp_2004": "iso-2022-jp-2004 iso-2022-jp-3",
        "latin-1": "latin-1 iso-latin-1 iso-8859-1",
    }.items()
    for name in names.split()
}
_HAS_KANA = re.compile("[ぁ-ゖァ-ヺ]").search
# A kanji or a symbol, or an accented letter in a Latin word. Japanese bytes seldom read as these by chance.
_IS_PLAUSIBLE_UTF_8 = re.compile("[\u2000-\U0010ffff]|[A-Za-z][À-ɏ]|[À-ɏ][A-Za-z]").search
_EMPTY = (
    b"",
    codecs.BOM_UTF8,
    codecs.BOM_UTF16_LE,
    codecs.BOM_UTF16_BE,
    codecs.BOM_UTF32_LE,
    codecs.BOM_UTF32_BE,
)
_SAMPLE = 1 << 20  # characters
_START_CHUNKS = 16
_BLOCK = 1 << 16


def reason(error: BaseException) -> str:
    """An error's cause, without the number and path that OSError adds."""
    return getattr(error, "strerror", None) or str(error)


def _unpacked(path: Path) -> Iterator[bytes]:
    from xopen import xopen

    try:
        # Without a name, xopen goes by the content: browsers unpack a download and leave its .gz.
        # Without threads, it starts no other program.
        with (
            path.open("rb") as named,
            os.fdopen(named.fileno(), "rb", closefd=False) as nameless,
            xopen(nameless, "rb", threads=0) as stream,
        ):
            while chunk := stream.read(MAX_LINE_BYTES):
                yield chunk
    except Exception as error:  # each decompressor that xopen may choose has errors of its own
        raise FileError(f"{path}: {reason(error) or 'out of memory'}") from error


def _read_bytes(path: Path) -> bytes:
    chunks, size, open_line = list[bytes](), 0, 0
    for chunk in _unpacked(path):
        chunks.append(chunk)
        size += len(chunk)
        if chunks[0].startswith(b"PK\x03\x04"):
            raise FileError(f"{path}: a spreadsheet or a zip file; save it as CSV, or unpack it")
        if size > MAX_FILE_BYTES:
            raise FileError(f"{path}: larger than the limit of {MAX_FILE_BYTES >> 20} MiB, unpacked")
        lines = chunk.replace(b"\r", b"\n")
        first_break = lines.find(b"\n")
        open_line += len(chunk) if first_break < 0 else first_break
        if open_line > MAX_LINE_BYTES and not _STARTS_AS_JSON(chunks[0]):
            raise FileError(f"{path}: a line is longer than the limit of {MAX_LINE_BYTES >> 10} KiB")
        if first_break >= 0:
            open_line = len(chunk) - lines.rfind(b"\n") - 1
    return b"".join(chunks)


def _with_plain_line_ends(text: str) -> str:
    """Byte order marks go too: files that were joined have one at the start of a later line."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n").removeprefix("\ufeff")


def _is_garbled(text: str, encoding: str) -> bool:
    """Shift_JIS accepts much damaged EUC-JP and UTF-8, and makes half-width katakana of their hiragana."""
    sample = text[:_SAMPLE] if encoding == "cp932" else ""
    return len(re.findall("[｡-ﾟ]", sample)) > 4 * len(re.findall("[ぁ-ん]", sample))


def _first_bad_line(data: bytes, encoding: str) -> int:
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        data = error.object[: error.start]
    return _with_plain_line_ends(data.decode(encoding, "replace")).count("\n") + 1


def _damage(data: bytes, encodings: list[str], lines_before: int = 0) -> str:
    """Where the encoding that fits best first fails."""

    def faults(encoding: str) -> int:
        text = data.decode(encoding, "replace")
        return len(data) if _is_garbled(text, encoding) else text.count("\ufffd")

    best = min(encodings, key=faults)
    return f"line {lines_before + _first_bad_line(data, best)} is not valid {_ENCODINGS.get(best, best)}"


def _find_declared_encoding(data: bytes) -> str | None:
    """The codec that an Emacs `coding:` variable names, if it is one of _CODECS_BY_EMACS_NAME."""
    start = data[:_DECLARATION_BYTES].replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    match = _CODING_LINE(start) or _CODING_BLOCK(data[-_DECLARATION_BYTES:])
    name = match[1].decode().lower().replace("_", "-") if match else ""
    return _CODECS_BY_EMACS_NAME.get(re.sub("-(unix|dos|mac)$", "", name))


def _decoded(data: bytes, path: Path) -> tuple[str, str]:
    """The text, and the encoding that it was found to have.

    A declaration decides, unless it is stale: editors keep it when they save in another encoding.
    """
    from bs4 import UnicodeDammit

    # Latin-1 reads anything, which keeps the library from guessing further.
    read = UnicodeDammit(data, user_encodings=[*_ENCODINGS, "latin-1"])
    marked = read.detector.sniffed_encoding
    encodings = [marked] if marked else list(_ENCODINGS)
    text, encoding = read.unicode_markup or "", read.original_encoding or ""
    is_valid = encoding in encodings and not _is_garbled(text, encoding)
    declared = None if marked or (is_valid and _HAS_KANA(text)) else _find_declared_encoding(data)
    if declared:
        with suppress(UnicodeDecodeError):
            declared_text = data.decode(declared)
            if encoding == "utf-8" and declared_text != text and _IS_PLAUSIBLE_UTF_8(text):
                raise FileError(
                    f"{path}: declares {_ENCODINGS.get(declared, declared)}, but also reads as UTF-8; "
                    "correct its coding: line, or name the file's encoding"
                )
            return declared_text, declared
    if not is_valid:
        raise FileError(f"{path}: {_damage(data, encodings)}; mend it, or name the file's encoding")
    return text, encoding


def _decoded_as(encoding: str, data: bytes, path: Path) -> str:
    try:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError as error:
            raise FileError(f"{path}: {_damage(data, [encoding])}") from error
    except (LookupError, ValueError) as error:
        raise FileError(f"{path}: cannot be read as {encoding}: {error}") from error


def _checked(text: str, path: Path) -> str:
    if "\0" in text:
        raise FileError(f"{path}: holds NUL bytes, so it is binary, or UTF-16 without a byte order mark")
    return _with_plain_line_ends(text)


def _text(data: bytes, path: Path, encoding: str | None) -> str:
    if data in _EMPTY:
        return ""
    text = _decoded_as(encoding, data, path) if encoding else _decoded(data, path)[0]
    return _checked(text, path)


def read_text(path: Path, encoding: str | None = None) -> str:
    """The text of a plain or compressed file, with \\n line ends. Raises FileError."""
    return _text(_read_bytes(path), path, encoding)


def lines_of(text: str) -> Iterator[str]:
    """What `text.split("\\n")` gives, without holding it all at once."""
    start = 0
    while (end := text.find("\n", start + _BLOCK)) >= 0:
        yield from text[start:end].split("\n")
        start = end + 1
    yield from text[start:].split("\n")


def _encoding_of_start(start: bytes, path: Path) -> str:
    from bs4.dammit import EncodingDetector

    whole_lines = start[: max(start.rfind(b"\n"), start.rfind(b"\r")) + 1] or b"\n"
    return EncodingDetector.strip_byte_order_mark(start)[1] or _decoded(whole_lines, path)[1]


def stream_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file of any size, in bounded memory. Raises FileError.

    The start of the file decides its encoding. A line past the limit comes in pieces.
    """
    chunks = _unpacked(path)
    start = b"".join(islice(chunks, _START_CHUNKS))
    if len(start) < _START_CHUNKS * MAX_LINE_BYTES:
        yield from lines_of(_text(start, path, encoding))
        return
    encoding = encoding or _encoding_of_start(start, path)
    _decoded_as(encoding, b"\0" * 4, path)  # refuses a name that is no encoding
    decoder = IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    open_line, count = "", 0
    for chunk in chain([start], chunks, [b""]):
        try:
            text = open_line + decoder.decode(chunk, final=not chunk)
        except UnicodeDecodeError as error:
            raise FileError(f"{path}: {_damage(error.object, [encoding], count)}") from error
        *lines, open_line = _checked(text, path).split("\n")
        yield from lines
        count += len(lines)
        if len(open_line) > MAX_LINE_BYTES:
            yield open_line
            open_line = ""
    yield open_line


@contextmanager
def replacing(path: Path, encoding: str = "utf-8", mode: int = 0o666) -> Iterator[TextIO]:
    """Write a text file that takes the place of `path` only once it is whole. Raises FileError."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe cannot be swapped
            with path.open("w", encoding=encoding, newline="") as file:
                yield file
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}")
        try:
            draft.touch(mode, exist_ok=False)
            with draft.open("w", encoding=encoding, newline="") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FileError(f"{path}: {reason(error)}") from error


def bounded_lines(stream: BinaryIO, longest: int) -> Iterator[bytes]:
    """Lines, as they arrive, without their newlines. A longer one is cut to `longest` + 1 bytes."""
    while line := stream.readline(longest + 1):
        yield line.removesuffix(b"\n")
        while line and not line.endswith(b"\n") and len(line) > longest:
            line = stream.readline(longest + 1)
