"""The user's own writing: the files that were trained on, and the character model made of them.

    writing/counts/DIGEST   one text's counts; files with the same sentences share them
    writing/state.*         the format's version, the list of files, and the model's table

The state with the highest number is in force. A change writes its counts first and a new state last, so
a kill leaves the earlier one. States get new names because Windows cannot replace a mapped file.

A state that fails its checksum, or that version 0.2.0 wrote without one, is rebuilt from its list of files
and their counts.
"""

import json
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass
from pathlib import Path

import msgspec
import numpy as np
lazy from filelock import FileLock

from sekka import arrays
from sekka.dictionary.disk import sync
from sekka.errors import InputError, UserDataError
from sekka.files import reason
from sekka.language.model import CharacterModel
from sekka.user.background import BackgroundTask, run_detached
lazy from sekka.language.estimation import build_table
lazy from sekka.user.texts import Reader, stored_counts

WRITING_FORMAT_VERSION = 1
# The random end tells a state from one that had its number before the folder was deleted.
_STATE_NAME = re.compile(r"state\.(?P<number>[0-9]{9})\.[0-9a-f]{8}")
_DIGEST = re.compile("[0-9a-f]{64}")
_MOST_NGRAMS = 4_000_000

Progress = Callable[[str], None]
StrPath = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class TrainedFile:
    path: str  # absolute, with links resolved
    characters: int  # in its Japanese sentences
    digest: str  # of those sentences


@dataclass(frozen=True, slots=True)
class Training:
    """What one call of `train` did."""

    learned: list[TrainedFile]
    known: list[TrainedFile]  # their text was counted already
    skipped: list[str]  # a line for each file, with the reason


@dataclass(frozen=True, slots=True)
class _State:
    name: str  # empty if nothing was ever trained
    files: list[TrainedFile]
    table: arrays.Array | None = None
    is_verified: bool = True  # if not, `table` is None and must be rebuilt


def _parse_files(content: arrays.Arrays) -> list[TrainedFile]:
    """Raises ValueError, KeyError or msgspec.ValidationError if the state's list of files is damaged."""
    encoded = content["files"].tobytes()
    if "files_checksum" in content and content["files_checksum"].item() != zlib.crc32(encoded):
        raise ValueError("checksum mismatch")
    # Unlike msgspec, json can carry a path that is not valid Unicode.
    files = [TrainedFile(*row) for row in msgspec.convert(json.loads(encoded), list[tuple[str, int, str]])]
    if not all(file.path and file.characters > 0 and _DIGEST.fullmatch(file.digest) for file in files):
        raise ValueError("invalid path, character count or digest")
    return files


def _quietly(step: str) -> None:
    """The progress of a caller who wants none."""


class Writing:
    """The writing in the data folder `home`. Methods raise UserDataError if that cannot be used.

    `rebuild_command` starts a process that calls `model` on the same `home`.
    """

    def __init__(self, home: Path, rebuild_command: Sequence[str] = ()) -> None:
        self._rebuild_command = rebuild_command
        self._rebuild: tuple[str, BackgroundTask[_State]] | None = None  # with the name of the old state
        self._folder = home / "writing"
        self._counts = self._folder / "counts"
        self._mapped: tuple[str, CharacterModel | None] = ("", None)

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UserDataError(f"cannot use your writing in {self._folder}: {reason(error)}") from error

    def _latest(self) -> str:
        try:
            names = os.listdir(self._folder)  # noqa: PTH208
        except FileNotFoundError, NotADirectoryError:
            return ""
        return max(filter(_STATE_NAME.fullmatch, names), default="")

    def _load_state(self, name: str) -> _State:
        path, is_verified = self._folder / name, True
        try:
            try:
                content = arrays.load(path)
            except ValueError:
                content, is_verified = arrays.load(path, verify=False), False
            if (version := content["version"].item()) == WRITING_FORMAT_VERSION:
                return _State(
                    name, _parse_files(content), content.get("table") if is_verified else None, is_verified
                )
            if not is_verified:
                raise ValueError("checksum mismatch")
        except (ValueError, KeyError, msgspec.ValidationError) as error:
            raise UserDataError(
                f"the list of trained files in {path} is damaged; "
                f"restore {self._folder}, or delete it and train again"
            ) from error
        raise UserDataError(f"{self._folder} has format {version}, which needs a newer Sekka")

    def _load_latest_state(self) -> _State:
        while name := self._latest():
            try:
                return self._load_state(name)
            except FileNotFoundError:
                if name == self._latest():  # else another process has just replaced it
                    raise
        return _State("", [])

    def _repair_state(self) -> _State:
        """The latest state with a table that can be trusted; in memory only, if it cannot be saved."""
        with suppress(OSError), FileLock(self._folder / "lock", mode=0o600):
            if not (state := self._load_latest_state()).is_verified:
                self._save(state.files, _quietly)
                self._sweep()
        if (state := self._load_latest_state()).is_verified:
            return state
        return _State(state.name, state.files, self._build_table(state.files) if state.files else None)

    def _repair_state_detached(self) -> _State:
        run_detached(self._rebuild_command)
        return self._repair_state()  # builds only if that process failed

    def model(self, *, wait: bool = True) -> CharacterModel | None:
        """None if nothing is trained. Cheap, and the same object until some process changes the writing.

        Without `wait`, it is also None while the model is rebuilt by `rebuild_command`.
        """
        with self._named_errors():
            if (name := self._latest()) == self._mapped[0]:
                return self._mapped[1]
            if not wait and self._rebuild and self._rebuild[0] == name:
                if not self._rebuild[1].is_done():
                    return None
                state = self._rebuild[1].get_result()
            elif not (state := self._load_latest_state()).is_verified:
                if not wait and self._rebuild_command:
                    self._rebuild = state.name, BackgroundTask(self._repair_state_detached)
                    return None
                state = self._repair_state()
        self._mapped = state.name, None if state.table is None else CharacterModel(state.table)
        self._rebuild = None
        return self._mapped[1]

    def files(self) -> list[TrainedFile]:
        """What has been trained on, in the order of the paths."""
        with self._named_errors():
            return self._load_latest_state().files

    def train(
        self,
        paths: Iterable[StrPath] | StrPath,
        progress: Progress | None = None,
        encoding: str | None = None,
    ) -> Training:
        """Learn from files, and from the text files under folders. A file replaces its earlier version.

        Raises FileError, and changes nothing, if a named file cannot be read or there is no Japanese.
        """
        reader = Reader(
            [paths] if isinstance(paths, str | os.PathLike) else paths, progress or _quietly, encoding
        )
        learned, known = list[TrainedFile](), list[TrainedFile]()
        with self._change(progress or _quietly) as files:
            earlier = dict(files)
            counted = {file.digest for file in files.values()}
            for text in reader.texts():
                files.pop(text.path, None)
                if text.characters:
                    files[text.path] = file = TrainedFile(text.path, text.characters, text.digest)
                    (known if file.digest in counted else learned).append(file)
                    counted.add(file.digest)
                    with self._writing(self._counts / file.digest) as draft:
                        draft.write_bytes(text.counts.to_bytes())
            if not known and files == earlier:
                raise reader.nothing_found()
            found_again = {file.digest for file in known}
            for file in earlier.values():
                if file.digest in found_again and not os.path.lexists(file.path):  # it was moved
                    del files[file.path]
        return Training(learned, known, reader.skipped)

    def remove(
        self, names: Iterable[StrPath] | StrPath, progress: Progress | None = None
    ) -> list[TrainedFile]:
        """Forget files, or all the files under folders, whether or not they still exist. Returns them.

        Raises InputError, and changes nothing, if one of the names covers no file.
        """
        removed: dict[str, TrainedFile] = {}
        with self._change(progress or _quietly) as files:
            for name in [names] if isinstance(names, str | os.PathLike) else names:
                # An empty name would mean the current folder, and no path holds a NUL.
                is_path = name and "\0" not in os.fspath(name)
                roots = {os.path.realpath(name), os.path.abspath(name)} if is_path else set()  # noqa: PTH100
                under = tuple(root.rstrip(os.sep) + os.sep for root in roots)
                found = {
                    path: file for path, file in files.items() if path in roots or path.startswith(under)
                }
                if not found:
                    raise InputError(f"nothing was trained from {name}; `sekka train --list` shows the paths")
                removed |= found
            for path in removed:
                del files[path]
        return list(removed.values())

    @contextmanager
    def _writing(self, path: Path) -> Iterator[Path]:
        """A private draft, which becomes `path` once it is whole. Only the lock's holder writes."""
        draft = self._folder / "draft"
        draft.touch(0o600)
        yield draft
        sync(draft)
        draft.replace(path)

    @contextmanager
    def _change(self, progress: Progress) -> Iterator[dict[str, TrainedFile]]:
        """The files by their paths, to be changed in place. One process at a time has them."""
        with self._named_errors():
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            self._counts.mkdir(0o700, exist_ok=True)
            with FileLock(self._folder / "lock", mode=0o600):
                earlier = {file.path: file for file in self.files()}
                try:
                    yield (files := dict(earlier))
                    if files != earlier:
                        self._save([files[path] for path in sorted(files)], progress)
                finally:
                    self._sweep()

    def _build_table(self, files: list[TrainedFile]) -> arrays.Array:
        counts = stored_counts({self._counts / file.digest: file.path for file in files})
        return build_table([(counts, 1)], _MOST_NGRAMS)

    def _save(self, files: list[TrainedFile], progress: Progress) -> None:
        encoded_files = json.dumps(list(map(astuple, files))).encode()
        state: dict[str, arrays.Array] = {
            "version": np.array([WRITING_FORMAT_VERSION]),
            "files": np.frombuffer(encoded_files, np.uint8),
            "files_checksum": np.array([zlib.crc32(encoded_files)]),  # the list outlives a damaged table
        }
        if files:
            progress("building the model")
            state["table"] = self._build_table(files)
        latest = _STATE_NAME.fullmatch(self._latest())
        number = int(latest["number"]) + 1 if latest else 1
        with self._writing(self._folder / f"state.{number:09}.{os.urandom(4).hex()}") as draft:
            arrays.save(draft, state)

    def _sweep(self) -> None:
        """Delete what the state in force does not need: it may tell of a text that was removed."""
        needed = {self._latest(), *(file.digest for file in self.files())}
        for path in [*self._folder.glob("state.*"), self._folder / "draft", *self._counts.iterdir()]:
            if path.name not in needed:
                with suppress(OSError):  # Windows keeps a mapped file; the next change deletes it
                    path.unlink()

    def close(self) -> None:
        self._mapped, self._rebuild = ("", None), None
