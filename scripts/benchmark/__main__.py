"""Chooses the benchmarks, and gives them a store of their own."""

import compileall
import tempfile
import time
from pathlib import Path

import click

from scripts.benchmark import interfaces, phrases, scale, words
from scripts.benchmark.inputs import gather
from scripts.benchmark.report import show_targets
from sekka import SekkaError, resources

# Each prints its tables, and yields the figures that have a target.
BENCHMARKS = {
    "phrases": phrases.phrases,
    "presses": phrases.presses,
    "words": words.words,
    "search": words.search,
    "prefilter": words.prefilter,
    "commands": interfaces.commands,
    "calls": interfaces.calls,
    "awkward": interfaces.awkward_inputs,
    "long": interfaces.long_inputs,
    "imports": scale.imports,
    "user": scale.user_data,
    "training": scale.training,
}
_TUTORIAL = Path("/usr/share/skk/SKK.tut")
_FILE = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option("--text", type=_FILE, help="Japanese prose, whose typing is simulated to make phrase cases.")
@click.option(
    "--cases", type=_FILE, multiple=True, help="A file of word or phrase cases, or a folder of .tsv files."
)
@click.option(
    "--count", type=click.IntRange(min=1), default=400, show_default=True, help="The most cases of each kind."
)
def main(names: tuple[str, ...], text: Path | None, cases: tuple[Path, ...], count: int) -> None:
    """Run the named benchmarks, or all of them. Your own data is not touched.

    Without --text or --cases, phrases are made from the tutorial in Debian's ddskk.
    """
    # As pip has done for the libraries. PYTHONDONTWRITEBYTECODE would make every start compile Sekka.
    compileall.compile_dir(resources.PACKAGE, quiet=1)
    encoding = None
    if not text and not cases and _TUTORIAL.exists():
        text, encoding = _TUTORIAL, "iso2022_jp_2"
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            inputs = gather(Path(scratch), text, encoding, cases, count)
        except SekkaError as error:
            raise click.ClickException(str(error)) from error
        show_targets([target for name in names or BENCHMARKS for target in BENCHMARKS[name](inputs)])
    print(f"\nThe run took {time.perf_counter() - began:.0f} s.")


if __name__ == "__main__":
    main()
