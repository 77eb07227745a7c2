"""Overwritten blocks in the store and in the bundled data, with real processes."""

import shutil
from random import Random

import pytest

from tests.damage import overwrite_block
from tests.support import write


def get_outputs(shell):
    return shell.output("aimai", "--prefilter", "kanji"), shell.output("sekka", "convert", "Kanji", "Sekka")


def test_a_part_with_an_overwritten_block_is_rebuilt(small, tmp_path):
    sources = write(tmp_path / "a", "せっか /石火/\n"), write(tmp_path / "b", "かんじ /莞爾/\n")
    small.output("sekka", "import", *sources)
    expected, random = get_outputs(small), Random(1)
    for pattern in ("bundled*/arrays.bin", "bundled*/entries.sqlite", "merged*/arrays.bin"):
        (path,) = small.home.glob(f"store/parts/{pattern}")
        overwrite_block(path, random)
        assert get_outputs(small) == expected
        assert not path.exists()


@pytest.mark.parametrize("seed", range(2))
def test_an_overwritten_block_in_the_character_model_is_reported(small, small_package, tmp_path, seed):
    package = shutil.copytree(small_package, tmp_path / "package")
    overwrite_block(package / "dict/characters.bin", Random(seed))
    line = small.refusal("sekka", "convert", "Kanji", env={"PYTHONPATH": str(package)})
    assert "characters.bin is missing or damaged (checksum mismatch)" in line
