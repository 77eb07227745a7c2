"""Tables whose cells stay text when a spreadsheet opens them."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sekka.files import replacing

# What a spreadsheet would take for a formula, a number, a date or a truth value.
_RISKY = (
    r"\s*[=+\-@＝＋－＠\d.(']|(?i:true|false)$|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*[- ]\d"
)
_NEEDS_GUARD = re.compile(_RISKY).match
_IS_GUARDED = re.compile(f"'(?:{_RISKY})").match
# Spreadsheets may split at any of these, whatever the file's delimiter, and a formula could start there.
_NEEDS_QUOTES = re.compile(r'[\s,;"]').search


def unguard(cell: str) -> str:
    return cell[1:] if _IS_GUARDED(cell) else cell


def _format_cell(cell: str | int, always_quote: bool) -> str:
    """The csv module cannot be told which characters need quotes."""
    if not isinstance(cell, str):
        return str(cell)
    text = f"'{cell}" if _NEEDS_GUARD(cell) else cell
    return '"' + text.replace('"', '""') + '"' if always_quote or _NEEDS_QUOTES(text) else text


@contextmanager
def table_writer(path: Path, header: Iterable[str]) -> Iterator[Callable[[Iterable[str | int]], None]]:
    """Yields a function that writes a row: with commas if the name ends in .csv, else with tabs."""
    is_csv = path.suffix.lower() == ".csv"
    delimiter = "," if is_csv else "\t"
    with replacing(path, "utf-8-sig") as file:  # without the mark, Excel assumes Shift_JIS

        def write_row(row: Iterable[str | int]) -> None:
            file.write(delimiter.join(_format_cell(cell, is_csv) for cell in row) + "\n")

        write_row(header)
        yield write_row
