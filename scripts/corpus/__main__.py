"""python -m scripts.corpus: each command takes the folder that holds the pinned packages."""

from pathlib import Path

import click

from scripts.corpus import packages
from scripts.corpus.sampling import TrigramModel
from scripts.corpus.sources import latin_words, read_corpus
from sekka import arrays
from sekka.language.counts import count_lines
from sekka.language.estimation import build_table
from sekka.language.prose import training_lines

# Chosen by converting held-out sentences. libkkc's text helps on general prose, and hurts on manuals.
_WEIGHTS = {"tatoeba": 0.35, "games": 0.1, "manuals": 0.15, "libkkc": 0.4}
_SAMPLED_CHARACTERS = 80_000_000
_DARING = 0.5
_NGRAMS = 4_600_000  # 4.5 bytes each

folder_argument = click.argument("folder", type=Path)


@click.group()
def main() -> None:
    """Fetch the pinned packages into FOLDER, and make things from their text."""


@main.command()
@folder_argument
def fetch(folder: Path) -> None:
    """Download the packages that FOLDER lacks, check them, and unpack them."""
    packages.fetch(folder)


@main.command("held-out")
@folder_argument
@click.argument("output", type=Path)
def held_out(folder: Path, output: Path) -> None:
    """Write the sentences that the model never sees to OUTPUT/SOURCE.txt, one a line."""
    output.mkdir(parents=True, exist_ok=True)
    for name, texts in read_corpus(folder).held_out.items():
        (output / f"{name}.txt").write_text("".join(f"{text}\n" for text in texts), "utf-8")


@main.command()
@folder_argument
@click.argument("output", type=Path)
def latin(folder: Path, output: Path) -> None:
    """Write the Latin words of the training text to OUTPUT, each with a tab and its count."""
    output.write_text(
        "".join(f"{word}\t{count}\n" for word, count in latin_words(read_corpus(folder))), "utf-8"
    )


@main.command()
@folder_argument
@click.argument("output", type=Path)
def model(folder: Path, output: Path) -> None:
    """Write the character model's table to OUTPUT."""
    counts = {
        name: count_lines(training_lines(texts)) for name, texts in read_corpus(folder).training.items()
    }
    trigrams = TrigramModel(next(folder.glob("libkkc-data/**/data.arpa")))
    counts["libkkc"] = count_lines(training_lines(trigrams.sentences(_SAMPLED_CHARACTERS, _DARING)))
    table = build_table([(counts[name], weight) for name, weight in _WEIGHTS.items()], _NGRAMS)
    output.unlink(missing_ok=True)  # running programs have the old file mapped
    arrays.save(output, {"table": table.astype("<u4")})


if __name__ == "__main__":
    main()
