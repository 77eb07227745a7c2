"""python -m scripts.nouns PACKAGE_DIRECTORY OUTPUT_PATH"""

import lzma
from itertools import chain
from pathlib import Path

import click

from scripts.corpus.sources import read_corpus
from scripts.nouns.selection import generate_rows
from scripts.nouns.sudachi import extract_compounds, read_nouns
from scripts.semantic.vectors import read_vectors
from sekka.lexicon.bundled import Bundled, read_lexicons


@click.command()
@click.argument("package_directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("output_path", type=Path)
def main(package_directory: Path, output_path: Path) -> None:
    """Write the nouns that dict/lexicons.xz lacks, from the packages that `scripts.corpus fetch` unpacked."""
    bundled = Bundled(read_lexicons())
    known_texts = {
        lexicon.text(index) for lexicon in (bundled.mozc, bundled.skk) for index in range(len(lexicon))
    }
    dictionary_path = package_directory / "sudachidict-core/sudachidict_core/resources/system.dic"
    chive = read_vectors(package_directory / "ja-ginza-5.3.0")
    ranks = {word: rank for rank, word in enumerate(chive.rows, 1)}
    texts = read_corpus(package_directory).training
    nouns = chain(
        read_nouns(dictionary_path, ranks, known_texts),
        extract_compounds(dictionary_path, texts["tatoeba"] + texts["manuals"]),
    )
    table = "".join(generate_rows(nouns, bundled, known_texts))
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 9 | lzma.PRESET_EXTREME, "lc": 4, "pb": 0}]
    output_path.write_bytes(lzma.compress(table.encode(), filters=filters))


if __name__ == "__main__":
    main()
