"""What all sessions and library calls share: the store, the user's data, and a converter over them.

Other processes may change any of these, so each call first checks whether its snapshot is still current.
"""

import sys
import threading
import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sekka.converter.candidate import Segment
from sekka.converter.converter import ConversionState, Converter
from sekka.dictionary.store import Store
from sekka.errors import SekkaError, UserDataError
from sekka.learning.commit_event import CommitEvent
from sekka.learning.learner import Learner
from sekka.learning.word_learner import get_entry_name, get_main_word
from sekka.lexicon.bundled import Bundled
from sekka.lexicon.lexicon import Lexicon
from sekka.models.weights import load_weights
from sekka.settings import FILE_NAME, Settings, SettingsFile
from sekka.user.choices import Lesson
from sekka.user.dictionary import UserDictionary
from sekka.user.keys import UserKeys
from sekka.user.snapshot import UserSnapshotLoader
from sekka.user.writing import Writing


class Engine:
    """Callers hold `lock` around any use of the store, the converter or the user dictionary."""

    def __init__(
        self, home: Path, uses_user_data: bool, progress: Callable[[str], None], settings: Settings | None
    ) -> None:
        self.lock = threading.RLock()
        self.has_user_data = uses_user_data
        self.settings_file = SettingsFile(home / FILE_NAME)
        self._home = home
        self._progress = progress
        self._fixed_settings = settings
        self._user_dictionary = UserDictionary(home) if uses_user_data else None
        self._rebuild_command = [sys.executable or "", "-P", "-m", "sekka.cli.rebuild", str(home)]
        self._writing = Writing(home, self._rebuild_command) if uses_user_data else None
        self._is_closed = False
        self._open_store()

    def _open_store(self) -> None:
        self._store = store = Store(self._home, self._progress)
        weakref.finalize(self, store.close)  # SQLite warns of a connection that is collected while open
        database = self._user_dictionary.database if self._user_dictionary else None
        self.user_keys = UserKeys(database, store.has_word) if database else None
        self._snapshot_loader = (
            UserSnapshotLoader(database, Bundled(store.bundled_arrays), self._rebuild_command)
            if database
            else None
        )
        self._converter: Converter | None = None
        self._learner_state = ConversionState()

    def _check_open(self) -> None:
        if self._is_closed:
            raise SekkaError("this Sekka is closed")

    def get_settings(self) -> Settings:
        """Those of settings.toml, or the last valid ones while it has an error."""
        return self._fixed_settings or self.settings_file.current()

    def get_store(self) -> Store:
        self._check_open()
        if (old_store := self._store).is_replaced():
            self._open_store()
            old_store.close()
        return self._store

    def get_converter(self, *, wait: bool = True) -> Converter:
        """Without `wait`, it may lack some of the user's data while a large index of that is rebuilt."""
        store, settings = self.get_store(), self.get_settings()
        if self._converter is None or self._converter.settings is not settings:
            imports = [Lexicon(arrays) for arrays in store.imported_arrays]
            self._converter = Converter(Bundled(store.bundled_arrays), imports, settings, load_weights())
        if self._snapshot_loader and self._writing:
            self._converter.set_user_data(
                self._snapshot_loader.get_snapshot(wait=wait), self._writing.model(wait=wait)
            )
        return self._converter

    def get_user_dictionary(self) -> UserDictionary:
        """It needs no store, so words can be saved when the store cannot be built."""
        self._check_open()
        if self._user_dictionary is None:
            raise UserDataError("this Sekka was opened with user=False, so it has no user data")
        return self._user_dictionary

    def get_writing(self) -> Writing:
        self.get_user_dictionary()
        assert self._writing
        return self._writing

    def learn(self, event: CommitEvent, *, wait: bool = True) -> Lesson:
        with self.lock:
            get_converter = partial(self.get_converter, wait=wait)
            try:
                learner = Learner(event, self.get_user_dictionary(), get_converter, self._learner_state)
                lesson = learner.learn(wait=wait)
            finally:
                self._learner_state.clear_input()
            if lesson:
                get_converter()  # indexes the change, so that the next key press need not
            return lesson

    def forget_segment(self, segment: Segment) -> bool:
        with self.lock:
            word = get_main_word(segment)
            return word is not None and self.get_user_dictionary().forget(*get_entry_name(word))

    def hide_segment(self, segment: Segment) -> bool:
        with self.lock:
            if word := get_main_word(segment):
                self.get_user_dictionary().hide(*get_entry_name(word))
            return word is not None

    def close(self) -> None:
        with self.lock:
            self._is_closed = True
            if self._snapshot_loader:
                self._snapshot_loader.close()
            self._converter = self.user_keys = self._snapshot_loader = None  # they hold the store's arrays
            self._learner_state = ConversionState()
            self._store.close()
            if self._user_dictionary and self._writing:
                self._writing.close()
                self._user_dictionary.close()
