"""`sekka train`."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

import click
lazy from tqdm import tqdm

from sekka.cli.common import encoding_option, json_option, note
from sekka.resources import data_folder
from sekka.text.plain import counted, printable
from sekka.user.writing import Progress, TrainedFile, Writing


@contextmanager
def _progress() -> Iterator[Progress]:
    """One line that changes on a terminal; a line for each step elsewhere."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda step: note(f"training: {step}")
        return
    with tqdm(desc="reading", bar_format="training: {desc} [{elapsed}]", leave=False) as line:
        yield line.set_description_str


def _size(files: list[TrainedFile]) -> str:
    return f"{counted(len(files), 'file')}, {counted(sum(file.characters for file in files), 'character')}"


@click.command("train")
@click.argument("paths", nargs=-1, metavar="[FILE_OR_FOLDER]...")
@click.option("--list", "listing", is_flag=True, help="Show the files that were trained on.")
@click.option("--remove", is_flag=True, help="Forget what these files or folders taught.")
@encoding_option
@json_option
def command(paths: tuple[str, ...], listing: bool, remove: bool, encoding: str | None, as_json: bool) -> None:
    """Learn your terms and spellings from your own writing.

    Reads plain text, Markdown and Org; in a folder, the .txt, .md and .org files. Training on a file
    again replaces what it taught before. Example: sekka train ~/notes
    """
    if listing == bool(paths) or (listing and remove):
        raise click.UsageError("name a FILE_OR_FOLDER, with or without --remove, or give --list alone")
    writing = Writing(data_folder())
    result: object
    if listing:
        files = writing.files()
        result = list(map(asdict, files))
        lines = [f"{file.path}: {counted(file.characters, 'character')}" for file in files]
    elif remove:
        with _progress() as progress:
            files = writing.remove(paths, progress)
        result, lines = list(map(asdict, files)), [f"removed {_size(files)}"]
    else:
        with _progress() as progress:
            training = writing.train(paths, progress, encoding)
        for problem in training.skipped:
            note(f"skipped {problem}")
        known = f"; {counted(len(training.known), 'file')} counted already" * bool(training.known)
        result, lines = asdict(training), [f"learned from {_size(training.learned)}{known}"]
    for line in [json.dumps(result)] if as_json else lines:
        click.echo(printable(line))
