"""Typing while the user's indexes are rebuilt. A held lock keeps the rebuild from ending."""

import json
import os
import shutil
import time
from pathlib import Path
from random import Random

import pytest
from filelock import FileLock

from sekka import Sekka, arrays
from sekka.lexicon.bundled import Bundled
from sekka.user import tiers
from sekka.user.choices import Choice
from sekka.user.dictionary import UserDictionary
from sekka.user.snapshot import UserSnapshotLoader
from tests.damage import overwrite_block
from tests.support import write
from tests.user.polling import wait_until

OLD_WORDS = "ぬぬぬ /奴怒努/\nぬぬね /奴怒根/\nぬぬk /奴怒/\n"


def write_words(path, word_count, last_lines=""):
    """The last lines of a file are its oldest words."""
    return write(path, "".join(f"{path.name}{n} /語{n}号/\n" for n in range(word_count)) + last_lines)


def convert_by_keys(sekka, letters):
    session = sekka.session()
    return [session.press(key) for key in (*letters, "ctrl+j")][-1].preedit


def lock_rebuilds(home):
    return FileLock(home / "user.cache-lock")


@pytest.fixture
def words(home, tmp_path):
    """A dictionary with a saved index that is too large to build during a key press."""
    with Sekka(home) as sekka:
        sekka.import_user(write_words(tmp_path / "w", 2500, OLD_WORDS))
    with UserDictionary(home) as opened:
        yield opened


def test_a_forgotten_word_is_gone_at_once_and_the_others_stay(words, own, home):
    assert convert_by_keys(own, "Nununu") == "奴怒努"
    with lock_rebuilds(home):
        words.forget("ぬぬぬ", "奴怒努")
        assert convert_by_keys(own, "Nununu") != "奴怒努"
        assert convert_by_keys(own, "Nunune") == "奴怒根"
        words.register("ぬぬの", "奴怒野")
        assert convert_by_keys(own, "Nununo") == "奴怒野"
        for path in [home / "user.sqlite", *home.glob("user.cache/*")]:
            assert all("奴怒努".encode(codec) not in path.read_bytes() for codec in ("utf-8", "utf-16-le"))
    assert [own.convert(text)[0].text for text in ("Nunune", "Nununo")] == ["奴怒根", "奴怒野"]


def test_an_expired_index_serves_until_it_is_replaced(words, own, home):
    (path,) = home.glob("user.cache/*")
    content = {name: array.copy() for name, array in arrays.load(path).items()}
    content["span"][1] = expired_at = int(time.time()) - 16 * 86_400
    arrays.save(path, content)
    with lock_rebuilds(home):
        assert convert_by_keys(own, "Nununu") == "奴怒努"
    wait_until(lambda: arrays.load(path)["span"][1] > expired_at)


def test_a_large_import_leaves_the_old_index_in_use(words, own, home, tmp_path):
    assert convert_by_keys(own, "Nununu") == "奴怒努"
    with lock_rebuilds(home):
        words.import_file(write_words(tmp_path / "x", 1000, "ぬぬの /奴怒野/\n"))
        assert convert_by_keys(own, "Nununu") == "奴怒努"
        assert convert_by_keys(own, "Nununo") != "奴怒野"
    wait_until(lambda: convert_by_keys(own, "Nununo") == "奴怒野")


def test_a_rebuild_outlives_a_killed_server(words, shell, home):
    shutil.rmtree(home / "user.cache")
    request = {"jsonrpc": "2.0", "id": 1, "method": "press", "params": {"key": "k"}}
    with lock_rebuilds(home), shell.start("sekka", "serve") as server:
        try:
            server.stdin.write(json.dumps(request).encode() + b"\n")
            server.stdin.flush()
            assert json.loads(server.stdout.readline())["result"]["preedit"] == "k"
            tasks = Path(f"/proc/{server.pid}/task")
            if not (tasks / str(server.pid) / "children").exists():
                pytest.skip("needs Linux's list of child processes")
            wait_until(
                lambda: any(
                    has_detached(pid) for p in tasks.glob("*/children") for pid in p.read_text().split()
                )
            )
        finally:
            server.kill()
    wait_until(lambda: any(home.glob("user.cache/*.1")))


def has_detached(pid):
    return os.getsid(int(pid)) == int(pid)


def test_sessions_get_all_words_if_the_cache_cannot_be_written(words, own, home):
    shutil.rmtree(home / "user.cache")
    (home / "user.cache").touch()
    wait_until(lambda: convert_by_keys(own, "Nununu") == "奴怒努")


def test_a_command_rebuilds_a_cache_with_an_overwritten_block(words, shell, home):
    def get_outputs():
        return shell.words("Nununu"), shell.output("aimai", "nunune")

    expected, random = get_outputs(), Random(1)
    assert expected[0][0] == "奴怒努"
    for _ in range(2):
        paths = sorted(home.glob("user.cache/*"))
        for path in paths:
            overwrite_block(path, random)
        assert get_outputs() == expected
        assert [bool(arrays.load(path)) for path in paths] == [True, True]


def test_learning_is_queued_while_another_process_writes(own, home):
    own.register("ぬぬぬ", "奴怒努")
    session = own.session()
    with UserDictionary(home) as other, other.database.change():
        committed = [session.press(key) for key in (*"Kanji", "ctrl+j", "down", "return")][-1].commit
    assert {word.word for word in own.user_words()} == {"奴怒努", committed}


def test_queued_writes_keep_their_order_and_survive_close(tmp_path):
    with UserDictionary(tmp_path) as words, UserDictionary(tmp_path) as other:
        with other.database.change():
            lessons = [words.learn([Choice("あ", word)], wait=False) for word in "亜阿唖"]
            words.unlearn(lessons[0], wait=False)
        assert words.forget("あ", "阿")
        with other.database.change():
            words.learn([Choice("あ", "吾")], wait=False)
        words.close()
        assert [word.word for word in other.words()] == ["吾", "唖"]


class PendingTask:
    """A rebuild that never ends."""

    def __init__(self, function):
        pass

    def is_done(self):
        return False


@pytest.mark.parametrize("seed", range(3))
def test_provisional_lexicons_hold_exactly_the_stored_words(sekka, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(tiers, "_MOST_LATER_ROWS", (12, 3, 0))
    monkeypatch.setattr(tiers, "MAX_INLINE_ROWS", 30)
    monkeypatch.setattr(tiers, "BackgroundTask", PendingTask)
    random, lessons = Random(seed), []
    pairs = [(f"ぬ{'ねのなに'[n % 4]}{'k' * (n % 5 == 0)}", f"語{chr(0x4E00 + n)}") for n in range(60)]
    with UserDictionary(tmp_path) as words:
        for pair in pairs:
            words.register(*pair)
        loader = UserSnapshotLoader(words.database, Bundled(sekka.store.bundled_arrays), [])
        loader.get_snapshot()
        for _ in range(40):
            (reading, word), action = random.choice(pairs), random.randrange(4)
            if action == 0:
                words.register(reading, word)
            elif action == 1:
                lessons.append(words.learn([Choice(reading, word, "く" * reading.endswith("k"))]))
            elif action == 2:
                words.forget(reading, word)
            elif lessons:
                words.unlearn(lessons.pop())
            lexicons = loader.get_snapshot(wait=False).lexicons
            found = {(entry.reading[:2], entry.text[:2]) for lexicon in lexicons for entry in lexicon}
            assert found == {(word.headword[:2], word.word) for word in words.words()}
