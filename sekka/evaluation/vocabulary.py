"""Which expected words the dictionaries have at all."""

import re
from functools import cached_property

import numpy as np

from sekka.api import Sekka
from sekka.formats.entries import is_okuri_ari
from sekka.lexicon.bundled import Bundled
from sekka.lexicon.entry import STEM
from sekka.lexicon.lexicon import Lexicon
from sekka.text.kana import HIRAGANA
from sekka.text.okurigana import okuri_letters

_NUMBER = re.compile("#[0-9]|[0-9][0-9,]*|[０-９]+|[〇一二三四五六七八九十百千万億]+")
_TRAILING_KANA = re.compile(f"[{HIRAGANA}]*$")


def _listed(lexicon: Lexicon) -> set[str]:
    """Its words, where a stem has its okuri letter: 書k."""
    is_stem = np.asarray(lexicon.kinds) == STEM
    stems = map(lexicon.entry, np.flatnonzero(is_stem).tolist())
    words = map(lexicon.text, np.flatnonzero(~is_stem).tolist())
    return {*words, *(stem.text + stem.reading[-1] for stem in stems)}


class Vocabulary:
    def __init__(self, sekka: Sekka) -> None:
        self._sekka = sekka

    @cached_property
    def _words(self) -> set[str]:
        store = self._sekka.store
        bundled = Bundled(store.bundled_arrays)
        words = _listed(bundled.mozc).union(
            *map(_listed, [bundled.skk, *map(Lexicon, store.imported_arrays)])
        )
        for own in self._sekka.user_words() if self._sekka.has_user_data else ():
            words.add(own.word + own.headword[-1] * is_okuri_ari(own.headword))
        words.update([_NUMBER.sub("#", word) for word in words if "#" in word])
        return words

    def __contains__(self, word: str) -> bool:
        ending_starts = range(len(_TRAILING_KANA.sub("", word)), len(word))
        stems = (word[:at] + letter for at in ending_starts for letter in okuri_letters(word[at:]))
        return not self._words.isdisjoint([word, _NUMBER.sub("#", word), *stems])
