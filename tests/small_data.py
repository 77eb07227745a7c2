"""Bundled data with three entries, for tests that build a store many times."""

import lzma
import shutil

import numpy as np

from sekka import resources
from sekka.arrays import prefixed
from sekka.formats.skk_reader import parse_skk
from sekka.lexicon.build import build_lexicon
from sekka.lexicon.bundled import LEXICONS, NOUNS, Bundled, pack
from sekka.lexicon.classes import SPELLED
from sekka.lexicon.headwords import entries_of

DICTIONARY = """\
;; okuri-ari entries.
かk /書/
;; okuri-nasi entries.
かんじ /漢字/幹事/
ふんいき /雰囲気/
"""


def write_small_data(folder, real_arrays):
    """Of the real lexicons, only the symbols that spell unknown words are kept."""
    shutil.copytree(resources.DICT, folder)
    (folder / resources.DICTIONARY.name).write_bytes(lzma.compress(DICTIONARY.encode("euc_jp")))
    (folder / NOUNS.name).write_bytes(lzma.compress(b""))
    words = [
        entry
        for headword, words in parse_skk(DICTIONARY).entries.items()
        for rank, word in enumerate(words)
        for entry in entries_of(headword, word, 9.0 + rank, 9.0 + rank)
    ]
    spelled = np.flatnonzero(np.isin(real_arrays["mozc.lefts"], SPELLED)).tolist()
    arrays = {
        **real_arrays,
        **prefixed("mozc", build_lexicon(map(Bundled(real_arrays).mozc.entry, spelled))),
        **prefixed("skk", build_lexicon(words)),
        "connections": np.full_like(real_arrays["connections"], np.median(real_arrays["connections"])),
    }
    pack(arrays, folder / LEXICONS.name)
