"""`sekka import`."""

from pathlib import Path

import click

from sekka.api import import_dictionaries
from sekka.cli.common import contents_of, encoding_option, show_progress
from sekka.text.plain import printable


@click.command("import")
@click.argument("files", nargs=-1, type=Path, metavar="[FILE]...")
@click.option(
    "--remove", multiple=True, metavar="NAME", help="Take out a dictionary that `sekka info` lists."
)
@click.option("--rebuild", is_flag=True, help="Build the store again from its own copies.")
@encoding_option
def command(files: tuple[Path, ...], remove: tuple[str, ...], rebuild: bool, encoding: str | None) -> None:
    """Add SKK dictionaries to the bundled one.

    The bundled dictionary has the highest priority, then the imports, in the order in which they were
    first given. Importing a file again updates it. Example: sekka import SKK-JISYO.jinmei
    """
    if not (files or remove or rebuild):
        raise click.UsageError("name a FILE, or give --remove or --rebuild")
    if files or remove:
        for source in import_dictionaries(files, remove=remove, encoding=encoding, progress=show_progress):
            click.echo(printable(f"{source.name}: {contents_of(source)}"))
        for name in remove:
            click.echo(printable(f"removed {name}"))
    if rebuild:
        import_dictionaries(progress=show_progress)
