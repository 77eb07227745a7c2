"""`sekka convert`."""

import sys

import click

from sekka.api import DEFAULT_LIMIT
from sekka.cli.common import answer_each, input_lines, json_option, open_sekka
from sekka.converter.candidate import Candidate
from sekka.frontends.records import to_json


def _label(candidate: Candidate) -> str:
    return f"{candidate.text}? ({candidate.reading})" if candidate.guess else candidate.text


@click.command("convert")
@click.argument("texts", nargs=-1, metavar="[TEXT]...")
@click.option(
    "--limit", type=click.IntRange(min=0), default=DEFAULT_LIMIT, show_default=True, help="0 for all."
)
@click.option("--no-fuzzy", is_flag=True, help="Make no guesses.")
@click.option("--before", default="", metavar="TEXT", help="The text left of the cursor.")
@click.option(
    "--kana-first/--no-kana-first", default=None, help="Whether text without a capital gives kana first."
)
@click.option(
    "--rescore/--no-rescore", default=None, help="Whether to reorder the best candidates by meaning."
)
@click.option("--complete", is_flag=True, help="List the longer words that begin so.")
@json_option
def command(
    texts: tuple[str, ...],
    limit: int,
    no_fuzzy: bool,
    before: str,
    kana_first: bool | None,
    rescore: bool | None,
    complete: bool,
    as_json: bool,
) -> None:
    """Convert romaji: each TEXT, or else each line of input.

    Each gives one line of candidates between tabs. A guess is followed by ? and the reading that it
    assumes. Example: sekka convert KaiginoSjiryouwoOkuRimasu.
    """
    sekka = open_sekka()

    def show(text: str) -> None:
        found = (
            sekka.complete(text, limit or None)
            if complete
            else sekka.convert(
                text, limit or None, not no_fuzzy, before=before, kana_first=kana_first, rescore=rescore
            )
        )
        click.echo(to_json(found) if as_json else "\t".join(map(_label, found)))

    if not answer_each(texts or input_lines(), show):
        sys.exit(2)
