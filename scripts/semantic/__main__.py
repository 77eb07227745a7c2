"""python -m scripts.semantic PACKAGE_DIRECTORY OUTPUT_FILE"""

from pathlib import Path

import click
import numpy as np

from scripts.corpus.sampling import TrigramModel
from scripts.corpus.sources import read_corpus
from scripts.semantic.analysis import analyze_corpus
from scripts.semantic.examples import TokenStream
from scripts.semantic.lexicon import build_lexicon
from scripts.semantic.network import train_network
from scripts.semantic.vectors import read_vectors
from sekka import arrays
from sekka.models.semantic.model import FORMAT_VERSION

_BATCH_SHARES = {"tatoeba": 0.35, "games": 0.07, "manuals": 0.08, "libkkc": 0.5}
_SAMPLED_CHARACTER_COUNT = 24_000_000
_BACKOFF_SCALE = 0.5
_ANALYZED_SAMPLE_COUNT = 150_000  # sampled sentences that the tokenizer's counts include
_STEP_COUNT = 14_000


@click.command()
@click.argument("package_directory", type=Path)
@click.argument("output_file", type=Path)
def main(package_directory: Path, output_file: Path) -> None:
    """Build the semantic model from the packages that `python -m scripts.corpus fetch` unpacked."""
    texts = read_corpus(package_directory).training
    trigrams = TrigramModel(next(package_directory.glob("libkkc-data/**/data.arpa")))
    texts["libkkc"] = list(trigrams.sentences(_SAMPLED_CHARACTER_COUNT, _BACKOFF_SCALE))
    analysis = analyze_corpus(
        next(package_directory.glob("sudachidict-small/**/system.dic")),
        [
            *texts["tatoeba"],
            *texts["games"],
            *texts["manuals"][::2],
            *texts["libkkc"][:_ANALYZED_SAMPLE_COUNT],
        ],
    )
    lexicon, _ = build_lexicon(
        analysis,
        chive=read_vectors(package_directory / "ja-ginza-4.0.0"),
        neighbors=read_vectors(package_directory / "ja-ginza-5.3.0"),
        wikipedia=read_vectors(package_directory / "ja-ginza-3.1.0"),
    )
    random = np.random.default_rng(0)
    streams = [(TokenStream(lexicon, texts[name], random), share) for name, share in _BATCH_SHARES.items()]
    network = train_network(lexicon, streams, _STEP_COUNT, random)
    output_file.unlink(missing_ok=True)  # running programs have the old file mapped
    arrays.save(
        output_file, {"format_version": np.array([FORMAT_VERSION]), **lexicon, **network.export_arrays()}
    )


if __name__ == "__main__":
    main()
