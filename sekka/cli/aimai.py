"""`aimai`: the lookup prompt."""

import sys
from collections.abc import Iterable, Iterator
from functools import partial

import click
import msgspec

from sekka import __version__
from sekka.api import check_threshold
from sekka.cli.common import SETTINGS, Program, answer_each, input_lines, json_option, open_sekka
from sekka.frontends.answers import answer, table_lines
from sekka.frontends.records import to_json
from sekka.lookup.search import DEFAULT_PREFILTER_SIZE, DEFAULT_THRESHOLD
lazy from sekka.frontends.prompt import prompted_lines


def _until_quit(lines: Iterable[str], farewell: bool) -> Iterator[str]:
    for line in lines:
        if line.strip() in ("q", "ｑ"):
            if farewell:
                click.echo("quit.")
            return
        if line.strip():
            yield line


@click.command(cls=Program, context_settings=SETTINGS)
@click.argument("words", nargs=-1, metavar="[WORD]...")
@click.option(
    "--threshold", default=DEFAULT_THRESHOLD, show_default=True, help="Least Jaro-Winkler score, 0 to 1."
)
@click.option("--limit", type=click.IntRange(min=1), help="Show at most this many rows.")
@click.option(
    "--prefilter", is_flag=True, help="Score only the keys nearest by n-gram cosine. May lose rows."
)
@click.option(
    "--prefilter-size",
    type=click.IntRange(min=1),
    help=f"How many keys the pre-filter keeps; turns it on.  [default: {DEFAULT_PREFILTER_SIZE}]",
)
@json_option
@click.version_option(__version__, prog_name="aimai")
def aimai(
    words: tuple[str, ...],
    threshold: float,
    limit: int | None,
    prefilter: bool,
    prefilter_size: int | None,
    as_json: bool,
) -> None:
    """Look up mistyped romaji. Without WORDs, read them from a prompt or a pipe; q ends it.

    Example: aimai fuinki
    """
    check_threshold(threshold)
    size = prefilter_size or (DEFAULT_PREFILTER_SIZE if prefilter else None)
    sekka = open_sekka()
    styles = partial(click.style, fg="cyan"), partial(click.style, bold=True)

    def show(query: str) -> None:
        found = answer(sekka, query, threshold, size, limit)
        click.echo(to_json(msgspec.to_builtins(found)) if as_json else "\n".join(table_lines(found, *styles)))

    if not words and sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        answer_each(_until_quit(prompted_lines(sekka), not as_json), show)
    elif not answer_each(words or _until_quit(input_lines(), not as_json), show):
        sys.exit(2)
