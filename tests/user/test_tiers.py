import os
from random import Random

import pytest

from sekka.arrays import Strings
from sekka.user import tiers
from sekka.user.choices import Choice
from sekka.user.dictionary import UserDictionary
from sekka.user.keys import UserKeys
from tests.support import write


class Mirror:
    """The plainest index: a list of the words."""

    def __init__(self, home):
        self.built = []
        self.words = UserDictionary(home)
        self._tiers = tiers.Tiers(self.words.database, tiers.IndexType("test", self._build, Strings))

    def _build(self, rows, older):
        self.built.append(len(rows))
        return Strings.build([row.word for row in rows])

    def current(self):
        return {word for index in self._tiers.current() for word in index.all()}


def files_with(folder, text):
    return [path for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


@pytest.fixture
def many(tmp_path_factory):
    home = tmp_path_factory.mktemp("many")
    source = write(tmp_path_factory.mktemp("source") / "d", "".join(f"w{n} /語{n}号/\n" for n in range(5000)))
    with UserDictionary(home) as words:
        words.import_file(source)
    return home


def test_tiers_hold_what_the_file_holds(tmp_path, monkeypatch):
    monkeypatch.setattr(tiers, "_MOST_LATER_ROWS", (12, 3, 0))
    random, lessons, backup = Random(1), [], None
    mirrors = [Mirror(tmp_path), Mirror(tmp_path)]
    words = UserDictionary(tmp_path)
    for _ in range(400):
        word, action = f"語{random.randrange(60)}号", random.randrange(40)
        if action < 12:
            words.register("あ", word)
        elif action < 28:
            lessons.append(words.learn([Choice("あ", word)]))
        elif action < 33:
            words.forget("あ", word)
            assert files_with(tmp_path, word) == []
        elif action < 37 and lessons:
            words.unlearn(lessons.pop())
        elif action == 37:
            mirrors[0] = Mirror(tmp_path)
        elif action == 38 and words.words():
            backup = words.database.path.read_bytes()
        elif backup:
            words.database.path.write_bytes(backup)
        assert random.choice(mirrors).current() == {word.word for word in words.words()}


def test_a_change_or_a_new_process_builds_only_the_latest_rows(many):
    first = Mirror(many)
    first.current()
    first.words.unlearn(first.words.learn([Choice("w7", "語7号")]))
    first.words.register("あ", "亜")
    first.words.register("い", "伊")
    first.words.forget("い", "伊")
    second = Mirror(many)
    assert len(first.current()) == len(second.current()) == 5001
    assert (first.built, second.built) == ([5000, 1], [1])


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions")
def test_saved_tiers_are_private_and_go_with_the_dictionary(many):
    Mirror(many).current()
    assert [path.stat().st_mode & 0o777 for path in files_with(many, "語7号")] == [0o600, 0o600]
    (many / "user.sqlite").unlink()
    assert Mirror(many).current() == set()
    assert files_with(many, "語7号") == []


def test_a_cache_that_is_damaged_or_cannot_be_written_is_done_without(many):
    Mirror(many).current()
    (saved,) = (many / "user.cache").iterdir()
    saved.write_bytes(saved.read_bytes()[:1000])
    assert len(Mirror(many).current()) == 5000
    saved.unlink()
    saved.parent.rmdir()
    saved.parent.touch()
    assert len(Mirror(many).current()) == 5000


def test_keys_list_the_registered_words(many):
    with UserDictionary(many) as words:
        keys = UserKeys(words.database, lambda headword, word: word == "書")
        assert "w4999" in keys.similar_keys("w4999", 0.94)
        for entry in (
            ("かく", "佳句", "", "note"),
            ("かk", "書"),
            ("かk", "搔"),
            ("かく", "核"),
            ("かく", "角"),
        ):
            words.register(*entry)
        words.hide("かく", "核")
        words.learn([Choice("かく", "格")])
        assert "kaku" in keys.similar_keys("kaku", 0.94)
        assert [*keys.listed_words("kaku").items()] == [("角", ""), ("搔く", ""), ("佳句", "note")]
