"""Fits the decoder's weights and then the rescorer's, and writes both into dict/weights.toml."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

import click
import msgspec

from scripts.fitting.cases import CaseGroup, create_own_groups, read_groups
from scripts.fitting.stages import fit_decoder, fit_rescorer
from sekka import Sekka, SekkaError
from sekka.lexicon.bundled import Bundled
from sekka.models.weights import WEIGHTS_PATH, load_weights

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _write_table(table: str, weights: Mapping[str, float]) -> None:
    lines = "".join(f"{name} = {round(value, 2)}\n" for name, value in weights.items())
    text = re.sub(rf"(?m)^\[{table}\]\n(?:\w.*\n)*", f"[{table}]\n{lines}", WEIGHTS_PATH.read_text("utf-8"))
    WEIGHTS_PATH.write_text(text, "utf-8")


@click.command()
@click.option("--phrases", type=_FILE, multiple=True, help="A file of phrase cases, for both stages.")
@click.option("--words", type=_FILE, multiple=True, help="A file of word cases, for the decoder's weights.")
@click.option(
    "--stage", "stages", type=click.Choice(["decoder", "rescorer"]), multiple=True, help="[default: both]"
)
@click.option("--count", type=click.IntRange(min=1), help="Use at most this many cases of each group.")
@click.option("--dry-run", is_flag=True, help="Print the weights, and leave the file as it is.")
def main(
    phrases: tuple[Path, ...],
    words: tuple[Path, ...],
    stages: tuple[str, ...],
    count: int | None,
    dry_run: bool,
) -> None:
    """Fit the weights on the project's own cases and on the given files, starting from the current ones."""
    weights = load_weights()
    with tempfile.TemporaryDirectory() as home, Sekka(home, user=False) as sekka:
        try:
            groups: list[CaseGroup] = create_own_groups(sekka, count) + read_groups(phrases, words, count)
        except SekkaError as error:
            raise click.ClickException(str(error)) from error
        bundled = Bundled(sekka.store.bundled_arrays)
        for stage, table, fit in (
            ("decoder", "features", fit_decoder),
            ("rescorer", "rescorer", fit_rescorer),
        ):
            if not stages or stage in stages:
                fitted = fit(bundled, weights, groups)
                weights = msgspec.structs.replace(weights, **{table: fitted})
                click.echo(
                    f"[{table}]\n" + "\n".join(f"{name} = {value:.2f}" for name, value in fitted.items())
                )
                if not dry_run:
                    _write_table(table, fitted)


if __name__ == "__main__":
    main()
