"""What all commands share: one-line errors, progress, and queries from arguments or standard input."""

import gc
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from io import TextIOWrapper
from typing import Any, NoReturn

import click

from sekka.api import Sekka
from sekka.dictionary.built import Source
from sekka.errors import InputError, SekkaError
from sekka.files import bounded_lines, reason
from sekka.formats import SkkFile
from sekka.resources import data_folder
from sekka.settings import FILE_NAME, Settings, SettingsFile
from sekka.text.plain import counted, printable

_LONGEST_LINE = 8192  # bytes; far past the longest query, so that it is refused by its own rule
SETTINGS = {"help_option_names": ["-h", "--help"]}

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The files' encoding, if it is not detected."
)


def note(message: str) -> None:
    click.echo(printable(message), err=True)


def complain(message: str) -> None:
    note(f"error: {message}")


def show_progress(step: str) -> None:
    note(f"building the store: {step}")


def checked_settings() -> Settings:
    """Raises FileError if settings.toml has a fault: a command that goes on would give wrong results."""
    return SettingsFile(data_folder() / FILE_NAME).checked()


def open_sekka(user: bool = True, *, check_settings: bool = True, settings: Settings | None = None) -> Sekka:
    """A Sekka that is closed when the command ends."""
    if check_settings and not settings:
        checked_settings()
    sekka = Sekka(user=user, progress=show_progress, settings=settings)
    return click.get_current_context().with_resource(sekka)


def skipped_in(file: Source | SkkFile) -> str:
    numbers = ", ".join(map(str, file.first_skipped)) + ", …" * (file.skipped > len(file.first_skipped))
    lines = f"; skipped {counted(file.skipped, 'line')} ({numbers})"
    words = f"; left out {counted(file.skipped_words, 'word')} (Lisp, or not plain text)"
    return lines * bool(file.skipped) + words * bool(file.skipped_words)


def contents_of(source: Source) -> str:
    return (
        f"{counted(source.entries, 'entry', 'entries')}, {counted(source.words, 'word')}{skipped_in(source)}"
    )


def input_lines() -> Iterator[str]:
    for line in bounded_lines(sys.stdin.buffer, _LONGEST_LINE) if sys.stdin else ():
        yield line.decode("utf-8-sig", "surrogateescape")


def answer_each(queries: Iterable[str], answer: Callable[[str], None]) -> bool:
    """Answer every query; a bad one is reported, and the rest go on. Returns whether all were good."""
    all_good = True
    for query in queries:
        try:
            answer(query)
        except InputError as error:
            complain(str(error))
            all_good = False
    return all_good


def _exit_quietly(status: int) -> NoReturn:
    with suppress(OSError, AttributeError):  # Python would try to flush the broken stream again
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


class Program(click.Command):
    """A top-level command, which turns every expected failure into one line."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            _exit_quietly(0)
        except KeyboardInterrupt:
            sys.exit(130)

    def main(self, *args: Any, **kwargs: Any) -> NoReturn:
        gc.freeze()  # the modules last as long as the process, and scanning them would slow its exit
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, TextIOWrapper):  # files and pipes get UTF-8 whatever the locale
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
        try:
            kwargs["standalone_mode"] = False
            kwargs["windows_expand_args"] = False  # a ? or * in a query is text, not a wildcard
            sys.exit(super().main(*args, **kwargs))
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            sys.exit(error.exit_code)
        except click.ClickException as error:
            complain(error.format_message())
            sys.exit(error.exit_code)
        except click.Abort:
            sys.exit(130)
        except (SekkaError, OSError, MemoryError) as error:
            complain(reason(error) or "out of memory")
            _exit_quietly(2 if isinstance(error, InputError) else 1)
