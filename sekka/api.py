"""`Sekka`, the library's one facade."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sekka.converter.candidate import Candidate, Segment
from sekka.converter.converter import ConversionState
from sekka.converter.request import ConversionRequest
from sekka.converter.spans import convert_in_context
from sekka.dictionary.built import Source
from sekka.dictionary.catalog import FORMAT_VERSION
from sekka.dictionary.store import Store
from sekka.engine import Engine
from sekka.errors import InputError
from sekka.formats import SkkFile
from sekka.learning.commit_event import CommitEvent
from sekka.lookup import search as searching
from sekka.lookup.search import DEFAULT_PREFILTER_SIZE, DEFAULT_THRESHOLD, Match
from sekka.prediction.completion import complete_text
from sekka.resources import data_folder
from sekka.results import Results
from sekka.session import Session
from sekka.settings import Settings
from sekka.text.plain import normalise_query
from sekka.user.choices import Lesson
from sekka.user.dictionary import UserWord
from sekka.user.schema import USER_FORMAT_VERSION
from sekka.user.tiers import MAX_INLINE_ROWS
from sekka.user.writing import TrainedFile, Training

DEFAULT_LIMIT = 10
StrPath = str | os.PathLike[str]


@dataclass(frozen=True)
class Info:
    folder: str
    format_version: int
    user_format_version: int
    keys: int  # that `search` covers
    sources: list[Source]  # in order of priority


def _check_count(name: str, count: int | None) -> int | None:
    if count is not None and (type(count) is bool or count < 1):
        raise InputError(f"{name} must be a whole number, 1 or more")
    return count and min(count, 1 << 31)


def check_threshold(threshold: float) -> float:
    if not 0 <= threshold <= 1:
        raise InputError(f"the threshold must be between 0 and 1, not {threshold}")
    return threshold


class Sekka:
    """Fuzzy lookup and conversion. One instance may be shared between threads.

    Data lives in `home`, else in $SEKKA_HOME, else in the platform's user data folder. The store is
    built when it is first needed; `progress` is called with the name of each step. With `user=False`,
    the user's words, history and writing are neither read nor written. `settings` take the place of
    settings.toml.

    Every method may raise a `SekkaError`.
    """

    def __init__(
        self,
        home: StrPath | None = None,
        *,
        user: bool = True,
        progress: Callable[[str], None] | None = None,
        settings: Settings | None = None,
    ) -> None:
        self.home = data_folder(home)
        self._engine = Engine(self.home, user, progress or (lambda step: None), settings)
        self._lock = self._engine.lock
        self._state = ConversionState()  # emptied after each call
        self._preview_state = ConversionState()

    @property
    def settings(self) -> Settings:
        """Those of settings.toml, or the last good ones while it has a fault."""
        return self._engine.get_settings()

    @property
    def has_user_data(self) -> bool:
        return self._engine.has_user_data

    @property
    def store(self) -> Store:
        """The system store, for evaluation and benchmarks. Not a stable interface."""
        with self._lock:
            return self._engine.get_store()

    def search(
        self,
        text: str,
        threshold: float = DEFAULT_THRESHOLD,
        prefilter: bool = False,
        *,
        prefilter_size: int = DEFAULT_PREFILTER_SIZE,
        limit: int | None = None,
    ) -> Results[Match]:
        """Every key whose Jaro-Winkler similarity to `text` reaches the threshold, best first.

        With `prefilter`, only the `prefilter_size` keys nearest by n-gram cosine are scored.
        """
        query, size = normalise_query(text), _check_count("the pre-filter's size", prefilter_size)
        check_threshold(threshold)
        limit = _check_count("the limit", limit)
        with self._lock:
            index = self._engine.get_store().index
            if not query:
                return Results()
            return searching.search(
                index, self._engine.user_keys, query, threshold, size if prefilter else None, limit
            )

    def convert(
        self,
        text: str,
        limit: int | None = DEFAULT_LIMIT,
        fuzzy: bool = True,
        *,
        before: str = "",
        after: str = "",
        kana_first: bool | None = None,
        span: tuple[int, int] | None = None,
        rescore: bool | None = None,
    ) -> Results[Candidate]:
        """The `limit` likeliest candidates, followed by the input in kana, full-width and as typed.

        `before` and `after` are the text around the cursor; they are not stored. `kana_first` and `rescore`
        override the settings; `rescore=False` gives the lattice's order. With `span`, the candidates are for
        text[start:end], in the context of the rest.
        """
        limit = _check_count("the limit", limit)
        with self._lock:
            converter = self._engine.get_converter()
            settings = converter.settings
            kana_first = settings.kana_first if kana_first is None else kana_first
            rescore = settings.rescore if rescore is None else rescore
            request = ConversionRequest(
                text, before, after, limit, fuzzy, kana_first, rescore, settings.sticky_shift
            )
            try:
                if span is None:
                    return converter.convert(self._state, request)
                return convert_in_context(converter, self._state, request, *span)
            finally:
                self._state.clear_input()

    def preview(self, text: str, *, before: str = "", after: str = "") -> Candidate:
        """The first candidate, for text that grows a letter at a time: the lattice is kept between calls."""
        with self._lock:
            converter = self._engine.get_converter()
            settings = converter.settings
            request = ConversionRequest(
                text, before, after, 1, True, settings.kana_first, settings.rescore, settings.sticky_shift
            )
            return converter.convert_first(self._preview_state, request)

    def session(self, private: bool = False) -> Session:
        """A text field's typing: keys in; preedit, candidates and commits out."""
        return Session(self._engine, private=private)

    def drop_preview(self) -> None:
        """Forget the text that `preview` saw last."""
        with self._lock:
            self._preview_state.clear_input()  # breaks a reference cycle, so that the state is freed now
            self._preview_state = ConversionState()

    def complete(self, text: str, limit: int | None = DEFAULT_LIMIT) -> list[Candidate]:
        """Longer words whose readings begin with `text`, likeliest first."""
        limit = _check_count("the limit", limit)
        with self._lock:
            converter = self._engine.get_converter()
            settings = converter.settings
            request = ConversionRequest(
                text, limit=limit, rescore=settings.rescore, sticky_shift=settings.sticky_shift
            )
            try:
                return complete_text(converter, self._state, request)
            finally:
                self._state.clear_input()

    def learn(self, candidate: Candidate) -> None:
        """Record a choice. The words of the segments that were changed come first from now on, alone
        and in the same phrase. Accepting the first candidate teaches little.
        """
        self.learn_undoably(candidate)

    def learn_undoably(self, candidate: Candidate) -> Lesson:
        """As `learn`, and returns what `unlearn` needs to take it back."""
        return self._engine.learn(CommitEvent(candidate))

    def unlearn(self, lesson: Lesson) -> None:
        with self._lock:
            self._engine.get_user_dictionary().unlearn(lesson)

    def register(self, reading: str, word: str, okurigana: str = "", annotation: str = "") -> None:
        """Add a word. An inflected one names its ending: register("ぐぐる", "ググる", okurigana="る")."""
        with self._lock:
            self._engine.get_user_dictionary().register(reading, word, okurigana, annotation)

    def forget(self, reading: str, word: str, okurigana: str = "") -> bool:
        """Remove a registered word, or a word's history. Returns whether there was either."""
        with self._lock:
            return self._engine.get_user_dictionary().forget(reading, word, okurigana)

    def hide(self, reading: str, word: str, okurigana: str = "") -> None:
        """Keep a word from being offered for this reading, whichever dictionary has it."""
        with self._lock:
            self._engine.get_user_dictionary().hide(reading, word, okurigana)

    def unhide(self, reading: str, word: str, okurigana: str = "") -> bool:
        """Offer a hidden word again. Returns whether it was hidden."""
        with self._lock:
            return self._engine.get_user_dictionary().unhide(reading, word, okurigana)

    def forget_segment(self, segment: Segment) -> bool:
        """`forget` for the main word of a segment."""
        return self._engine.forget_segment(segment)

    def hide_segment(self, segment: Segment) -> bool:
        """`hide` for the main word of a segment. Returns whether it has one."""
        return self._engine.hide_segment(segment)

    def user_words(self) -> list[UserWord]:
        """The registered, chosen and hidden words, most recent first."""
        with self._lock:
            return self._engine.get_user_dictionary().words()

    def import_user(self, path: StrPath, encoding: str | None = None) -> SkkFile:
        """Register the words of another engine's personal dictionary, in its order."""
        with self._lock:
            parsed = self._engine.get_user_dictionary().import_file(path, encoding)
            if parsed.word_count > MAX_INLINE_ROWS:
                self.catch_up()
            return parsed

    def catch_up(self) -> None:
        """Index the user's new words now, however long that takes, so that sessions have them all."""
        with self._lock:
            self._engine.get_converter()

    def export_user(self, path: StrPath | None = None, *, overwrite: bool = False) -> str:
        """The user's words as an SKK dictionary; also saved, as UTF-8, if a path is given."""
        with self._lock:
            return self._engine.get_user_dictionary().export(path, overwrite=overwrite)

    def train(
        self,
        paths: Iterable[StrPath],
        encoding: str | None = None,
        progress: Callable[[str], None] | None = None,
    ) -> Training:
        """Learn from the user's own texts: files, and the text files in folders."""
        return self._engine.get_writing().train(paths, progress, encoding)

    def trained(self) -> list[TrainedFile]:
        return self._engine.get_writing().files()

    def untrain(self, *names: StrPath) -> list[TrainedFile]:
        """Take back what these files, or the files in these folders, taught."""
        return self._engine.get_writing().remove(names)

    def info(self) -> Info:
        with self._lock:
            store = self._engine.get_store()
            return Info(
                str(self.home), FORMAT_VERSION, USER_FORMAT_VERSION, store.index.key_count, store.sources
            )

    def close(self) -> None:
        with self._lock:
            self._state = ConversionState()  # it holds the store's arrays
            self.drop_preview()
            self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def import_dictionaries(
    files: Iterable[StrPath] = (),
    *,
    remove: Iterable[str] = (),
    encoding: str | None = None,
    home: StrPath | None = None,
    progress: Callable[[str], None] | None = None,
) -> list[Source]:
    """Add `files` to the store, and take out the dictionaries named in `remove`.

    The bundled dictionary comes first, then the imports from the oldest; a file imported again keeps
    its place. Needs no working store, so it also mends one. Returns what was added.
    """
    from sekka.dictionary.importer import change_imports

    return change_imports(
        data_folder(home), list(map(Path, files)), list(remove), encoding, progress or (lambda step: None)
    )
