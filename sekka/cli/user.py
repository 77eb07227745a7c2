"""`sekka user`."""

from contextlib import suppress
from pathlib import Path

import click

from sekka.api import Sekka
from sekka.cli.common import encoding_option, json_option, show_progress, skipped_in
from sekka.errors import StoreError
from sekka.frontends.records import to_json
from sekka.resources import data_folder
from sekka.text.plain import counted, printable
from sekka.user.dictionary import UserDictionary
from sekka.user.tiers import MAX_INLINE_ROWS

okurigana_option = click.option(
    "--okurigana", default="", metavar="KANA", help="The ending of an inflected word."
)


def _open_words() -> UserDictionary:
    """Not a whole Sekka: these commands must work when the store cannot be built."""
    return click.get_current_context().with_resource(UserDictionary(data_folder()))


@click.group("user")
def command() -> None:
    """Manage your own words and history."""


@command.command()
@click.argument("reading")
@click.argument("word")
@okurigana_option
@click.option("--annotation", default="", help="A note to show beside the word.")
def add(reading: str, word: str, okurigana: str, annotation: str) -> None:
    """Register a word.

    \b
    sekka user add へんしゅうきょり 編集距離
    sekka user add ぐぐる ググる --okurigana る
    """
    _open_words().register(reading, word, okurigana, annotation)


@command.command()
@click.argument("reading")
@click.argument("word")
@okurigana_option
def forget(reading: str, word: str, okurigana: str) -> None:
    """Remove a registered word, or the history of a chosen one."""
    if not _open_words().forget(reading, word, okurigana):
        raise click.ClickException(f"{reading} {word} is not among your words; `sekka user list` shows them")


@command.command()
@click.argument("reading")
@click.argument("word")
@okurigana_option
def hide(reading: str, word: str, okurigana: str) -> None:
    """Never offer a word for this reading, in phrases either.

    \b
    sekka user hide かんじ 莞爾
    sekka user hide かく 掻く --okurigana く
    """
    _open_words().hide(reading, word, okurigana)


@command.command()
@click.argument("reading")
@click.argument("word")
@okurigana_option
def unhide(reading: str, word: str, okurigana: str) -> None:
    """Offer a hidden word again."""
    if not _open_words().unhide(reading, word, okurigana):
        raise click.ClickException(f"{reading} {word} is not hidden; `sekka user list` shows what is")


@command.command("list")
@json_option
def list_words(as_json: bool) -> None:
    """List your words, most recent first."""
    words = _open_words().words()
    if as_json:
        click.echo(to_json(words))
        return
    for word in words:
        kind = "hidden" if word.hidden else "registered" if word.registered else "chosen"
        click.echo("\t".join(map(printable, filter(None, (word.headword, word.word, kind, word.annotation)))))


@command.command("import")
@click.argument("files", nargs=-1, required=True, type=Path, metavar="FILE...")
@encoding_option
def import_words(files: tuple[Path, ...], encoding: str | None) -> None:
    """Register the words of other engines' personal dictionaries.

    These may be SKK files, or what Mozc, Google Japanese Input or MS-IME exports.
    The files are only read. Example: sekka user import ~/.skk-jisyo
    """
    words, total = _open_words(), 0
    for path in files:
        parsed = words.import_file(path, encoding)
        total += parsed.word_count
        counts = counted(parsed.word_count, "word")
        if parsed.hidden:
            counts += f", {sum(map(len, parsed.hidden.values()))} hidden"
        click.echo(printable(f"{path}: {counts}{skipped_in(parsed)}"))
    if total > MAX_INLINE_ROWS:  # the words are saved by now, so a broken store is no failure of theirs
        with suppress(StoreError), Sekka(progress=show_progress) as sekka:
            sekka.catch_up()


@command.command()
@click.argument("file", required=False, type=Path)
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
def export(file: Path | None, overwrite: bool) -> None:
    """Write your words as an SKK dictionary, to FILE or else to standard output."""
    if file is None or str(file) == "-":
        click.echo(_open_words().export(), nl=False)
    else:
        _open_words().export(file, overwrite=overwrite)
