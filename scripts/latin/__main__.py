"""python -m scripts.latin PACKAGE_DIRECTORY OUTPUT_PATH"""

from pathlib import Path

import click

from scripts.corpus.sources import read_corpus
from scripts.latin.tables import build_model_arrays
from scripts.latin.vocabulary import build_vocabulary
from scripts.lexicons.mozc import read_mozc
from sekka import arrays


@click.command()
@click.argument("package_directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("output_path", type=Path)
def main(package_directory: Path, output_path: Path) -> None:
    """Write the Latin word model to OUTPUT_PATH, from the packages that `scripts.corpus fetch` unpacked."""
    texts = read_corpus(package_directory).training
    tokens = read_mozc(package_directory / "mozc-server/usr/lib/mozc/mozc_server")
    vocabulary = build_vocabulary(
        package_directory, texts["tatoeba"] + texts["manuals"], {token.surface for token in tokens}
    )
    output_path.unlink(missing_ok=True)  # running programs have the old file mapped
    arrays.save(output_path, build_model_arrays(vocabulary))


if __name__ == "__main__":
    main()
