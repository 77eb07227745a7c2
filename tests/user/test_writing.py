import gzip
import json
import os
import random
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from filelock import FileLock

from sekka import Sekka, arrays
from sekka.errors import FileError, InputError, UserDataError
from sekka.language.counts import Counts
from sekka.language.model import LINE_START, extended
from sekka.user import texts
from sekka.user.writing import Writing
from tests.damage import BLOCK_BYTES, overwrite_block
from tests.support import Shell, write
from tests.user.polling import wait_until

LETTER = "齋藤さんに資料を送って下さい。\n明日の会議は齋藤さんが進めます。\n"
DIARY = "今日は雨が降った。\n傘を忘れて濡れた。\n"
HABITS = """\
齋藤さんから電話がありました。
明日までにご連絡下さい。
旅先で色々と考えた。
うちの子どもは五歳です。
この件は齋藤が担当します。
少し待って下さい。
店には色々な品が並ぶ。
子どもの頃は海の近くに住んでいた。
来週、齋藤先生と話す予定だ。
お茶を下さい。
今年も色々ありました。
公園で子どもたちを見かけた。
窓は開けないで下さい。
"""
# Dies, as under SIGKILL, just before its Nth step that changes the disk for good.
DYING = """
import os, sys
from pathlib import Path
from sekka.user.writing import Writing

steps = int(sys.argv[1])
def mortal(function):
    def step(*arguments, **options):
        global steps
        if (steps := steps - 1) < 0:
            os._exit(9)
        return function(*arguments, **options)
    return step
os.fsync, os.replace, os.unlink = map(mortal, (os.fsync, os.replace, os.unlink))
getattr(Writing(Path(os.environ["SEKKA_HOME"])), sys.argv[2])(sys.argv[3:])
"""


@pytest.fixture
def writing(tmp_path):
    return Writing(tmp_path / "home")


@pytest.fixture
def terminal(tmp_path):
    return Shell(tmp_path / "home")


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes/old").mkdir(parents=True)
    write(tmp_path / "notes/letter.md", LETTER)
    write(tmp_path / "notes/old/diary.ORG", DIARY)
    return tmp_path / "notes"


def costs(writing):
    model, history, found = writing.model(), LINE_START, []
    for unit in map(ord, LETTER + DIARY if model else ""):
        found.append(model.cost(history, unit))
        history = extended(history, unit)
    return found


def names(files):
    return [os.path.basename(file.path) for file in files]  # noqa: PTH119


def stored(tmp_path):
    return sorted(
        path for path in (tmp_path / "home/writing").rglob("*") if path.is_file() and path.name != "lock"
    )


def test_nothing_is_written_before_training(writing, tmp_path):
    assert (writing.model(), writing.files()) == (None, [])
    assert not (tmp_path / "home").exists()


def test_the_model_prefers_the_writers_spelling(writing, notes):
    assert names(writing.train([notes]).learned) == ["letter.md", "diary.ORG"]
    model, history = writing.model(), extended(ord("っ"), ord("て"))
    assert model.cost(history, ord("下")) + 3 < model.cost(history, ord("く"))


def test_no_text_is_counted_twice(writing, notes, tmp_path):
    writing.train(notes)
    once, model = costs(writing), writing.model()
    again = writing.train([notes / "letter.md", notes, notes / "old/../old"])
    assert (again.learned, len(again.known)) == ([], 2)
    assert writing.model() is model
    (tmp_path / "copy.txt.gz").write_bytes(gzip.compress(LETTER.replace("\n", "\r\n").encode("cp932")))
    assert names(writing.train(tmp_path / "copy.txt.gz").known) == ["copy.txt.gz"]
    assert costs(writing) == once
    writing.remove(notes / "letter.md")
    assert costs(writing) == once


def test_a_changed_file_replaces_what_it_taught(writing, notes, tmp_path):
    writing.train(notes)
    write(notes / "letter.md", "斎藤さんに送ってください。")
    writing.train(notes)
    fresh = Writing(tmp_path / "other")
    fresh.train(notes)
    assert costs(writing) == costs(fresh)
    write(notes / "letter.md", "")
    writing.train(notes / "letter.md")
    assert names(writing.files()) == ["diary.ORG"]


def test_a_moved_file_is_followed_and_a_deleted_one_kept(writing, notes):
    writing.train(notes)
    (notes / "letter.md").rename(notes / "sent.md")
    shutil.rmtree(notes / "old")
    writing.train(notes)
    assert names(writing.files()) == ["diary.ORG", "sent.md"]


def test_removing_undoes_training_and_leaves_no_trace(writing, notes, tmp_path):
    writing.train(notes / "letter.md")
    before = costs(writing)
    writing.train(notes)
    shutil.rmtree(notes)
    for wrong in (notes / "ol", "", "a\0b"):
        with pytest.raises(InputError, match="nothing was trained from"):
            writing.remove([notes / "letter.md", wrong])
    assert names(writing.remove(notes / "old")) == ["diary.ORG"]
    assert costs(writing) == before
    writing.remove(notes)
    assert writing.model() is None
    assert [path.stat().st_size < 400 for path in stored(tmp_path)] == [True]


def test_a_folder_gives_only_its_readable_text_files(writing, notes):
    (notes / ".git").mkdir()
    for name in (".git/a.txt", ".hidden.md", "program.py", "letter.md~"):
        write(notes / name, "読まれない文。")
    write(notes / "english.txt", "No Japanese here.")
    (notes / "binary.txt").write_bytes(b"\0\1\2")
    training = writing.train(notes)
    assert names(training.learned) == ["letter.md", "diary.ORG"]
    assert [line.split(": ")[0] for line in training.skipped] == [
        f"{notes / 'binary.txt'}",
        f"{notes / 'english.txt'}",
    ]


@pytest.mark.parametrize("content", [None, b"\0\1\2"])
def test_a_named_file_that_cannot_be_read_changes_nothing(writing, notes, tmp_path, content):
    writing.train(notes / "letter.md")
    before = stored(tmp_path)
    if content:
        (tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(FileError, match=r"bad\.txt"):
        writing.train([notes / "old", tmp_path / "bad.txt"])
    assert stored(tmp_path) == before


def test_a_big_text_keeps_its_commonest_counts_and_reports_progress(writing, tmp_path, monkeypatch):
    monkeypatch.setattr(texts, "MOST_ROWS", 500)
    monkeypatch.setattr(texts, "_PROGRESS_STEP", 10_000)
    chance = random.Random(0)
    noise = ["".join(chr(chance.randrange(0x4E00, 0x5E00)) for _ in range(30)) + "。\n" for _ in range(1000)]
    steps = []
    writing.train(write(tmp_path / "big.txt", "".join(noise) + LETTER * 5), steps.append)
    assert [step.split(",")[0] for step in steps] == [*["file 1 of 1"] * 3, "building the model"]
    assert writing.model().cost(ord("齋"), ord("藤")) < 2
    assert len(Counts.from_bytes(stored(tmp_path)[0].read_bytes())) == 500


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_only_the_user_can_read_it(writing, notes, tmp_path):
    writing.train(notes)
    folder = tmp_path / "home/writing"
    assert {path.stat().st_mode & 0o077 for path in [folder, *folder.rglob("*")]} == {0}


def test_damaged_counts_are_named_and_mended_by_training(writing, notes, tmp_path):
    writing.train(notes / "letter.md")
    stored(tmp_path)[0].write_bytes(b"damaged")
    with pytest.raises(UserDataError, match=r"letter\.md are damaged"):
        writing.train(notes / "old")
    writing.train(notes)
    assert len(writing.files()) == 2


@pytest.mark.parametrize("message", ["is damaged", "format 2, which needs a newer Sekka"])
def test_a_state_that_cannot_be_read_is_left_alone(writing, notes, tmp_path, message):
    writing.train(notes)
    before = stored(tmp_path)
    arrays.save(before[-1], {"version": np.array([2])} if "newer" in message else {})
    for use in (writing.model, writing.files, lambda: writing.train(notes), lambda: writing.remove(notes)):
        with pytest.raises(UserDataError, match=message):
            use()
    assert stored(tmp_path) == before


@pytest.mark.parametrize("action", ["train", "remove"])
def test_a_kill_at_any_step_leaves_the_earlier_state_or_the_new_one(
    writing, terminal, notes, tmp_path, action
):
    writing.train(notes / "letter.md" if action == "train" else notes)
    home = shutil.copytree(tmp_path / "home", tmp_path / "backup")
    before, seen = (writing.files(), costs(writing)), []
    while True:
        status = terminal.run("python", "-c", DYING, len(seen), action, notes / "old").returncode
        seen.append((writing.files(), costs(writing)))
        if status != 9:
            break
        writing.train(notes)  # no lock stays held, and the leftovers go
        assert len(stored(tmp_path)) == 3
        shutil.rmtree(tmp_path / "home")
        shutil.copytree(home, tmp_path / "home")
    assert status == 0
    assert seen[0] == before != seen[-1]
    assert all(state in (before, seen[-1]) for state in seen)


def test_several_processes_train_while_another_reads(writing, terminal, tmp_path):
    paths = [write(tmp_path / f"{name}.txt", f"{name}の文です。") for name in "甲乙丙丁"]
    with ThreadPoolExecutor(len(paths)) as pool:
        runs = [pool.submit(terminal.output, "sekka", "train", path) for path in paths]
        sizes = []
        while not all(run.done() for run in runs):
            sizes.append(len(writing.files()))
            assert writing.model() or not sizes[-1]
    assert [run.result() for run in runs] == ["learned from 1 file, 6 characters\n"] * 4
    assert sizes == sorted(sizes)
    assert len(writing.files()) == 4


def test_the_command_trains_lists_and_removes(terminal, notes):
    assert terminal.output("sekka", "train", "--list") == ""
    assert terminal.output("sekka", "train", ".", cwd=notes) == "learned from 2 files, 49 characters\n"
    assert terminal.output("sekka", "train", notes).endswith("; 2 files counted already\n")
    assert terminal.output("sekka", "train", "--list").startswith(f"{notes / 'letter.md'}: 31 characters\n")
    assert (
        terminal.output("sekka", "train", "--remove", "old", cwd=notes) == "removed 1 file, 18 characters\n"
    )
    assert [
        file["characters"] for file in json.loads(terminal.output("sekka", "train", "--list", "--json"))
    ] == [31]


def test_the_command_refuses_in_one_line(terminal, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "name a FILE_OR_FOLDER" in terminal.refusal("sekka", "train")
    assert "name a file" in terminal.refusal("sekka", "train", "")
    assert "found no file that ends in .txt" in terminal.refusal("sekka", "train", tmp_path / "empty")
    assert "no Japanese text" in terminal.refusal("sekka", "train", write(tmp_path / "a.txt", "English"))
    assert "nothing was trained from" in terminal.refusal("sekka", "train", "--remove", "a\x1b.txt")


@pytest.mark.parametrize(
    ("typed", "spelling"),
    [
        ("saitousannniaimasita", "齋藤"),
        ("syoruiwookuttekudasai", "下さい"),
        ("iroironahouhougaaru", "色々"),
        ("kodomogaasondeiru", "子ども"),
    ],
)
def test_a_few_lines_change_conversion_until_they_are_removed(home, tmp_path, typed, spelling):
    def best(sekka):
        return sekka.convert(typed, kana_first=False)[0].text

    with Sekka(home) as sekka, Sekka(home, user=False) as impersonal:
        before = best(sekka)
        assert spelling not in before
        Shell(home).output("sekka", "train", write(tmp_path / "mine.txt", HABITS))
        assert spelling in best(sekka)
        assert best(impersonal) == before
        assert names(sekka.untrain(tmp_path / "mine.txt")) == ["mine.txt"]
        assert (best(sekka), sekka.trained()) == (before, [])


def get_state_path(home):
    (path,) = home.glob("writing/state.*")
    return path


def write_large_text(path):
    """Its model fills several blocks."""
    generator = random.Random(0)
    lines = ("".join(generator.choices("会議資料のをにがはです", k=20)) + "。\n" for _ in range(1500))
    return write(path, 3 * HABITS + "".join(lines))


@pytest.mark.parametrize("is_read_only", [False, True])
def test_a_state_without_a_checksum_opens_whole(writing, notes, tmp_path, monkeypatch, is_read_only):
    """The layout of version 0.2.0: no header, and no checksum of the list of files."""
    writing.train(notes)
    expected, path = (writing.files(), costs(writing)), get_state_path(tmp_path / "home")
    data, table = b"", {}
    for name, array in arrays.load(path).items():
        if name != "files_checksum":
            data += bytes(-len(data) % 64)
            table[name] = (array.dtype.str, array.shape, len(data))
            data += array.tobytes()
    path.unlink()
    path.write_bytes(data + json.dumps(table).encode() + len(data).to_bytes(8, "little"))

    def refuse_write(*arguments):
        raise PermissionError

    if is_read_only:
        monkeypatch.setattr(arrays, "save", refuse_write)
    reopened = Writing(tmp_path / "home")
    assert (reopened.files(), costs(reopened)) == expected
    assert path.exists() == is_read_only


def test_an_overwritten_block_is_rebuilt_or_reported(shell, home, tmp_path):
    shell.output("sekka", "train", write_large_text(tmp_path / "mine.txt"))
    expected, generator = get_state_path(home).read_bytes(), random.Random(1)
    for _ in range(2):
        overwrite_block(
            get_state_path(home), generator, generator.randrange(1, len(expected) // BLOCK_BYTES - 1)
        )
        assert "齋藤" in shell.words("Saitousannniaimasita")[0]
        assert get_state_path(home).read_bytes() == expected
    overwrite_block(get_state_path(home), generator, 0)
    assert f"list of trained files in {get_state_path(home)} is damaged" in shell.refusal(
        "sekka", "convert", "a"
    )


def test_a_changed_path_in_the_list_of_files_is_reported(writing, notes, tmp_path):
    writing.train(notes)
    path = get_state_path(tmp_path / "home")
    path.write_bytes(path.read_bytes().replace(b"letter.md", b"latter.md"))
    with pytest.raises(UserDataError, match="list of trained files"):
        writing.files()


def test_typing_goes_on_while_the_model_is_rebuilt(own, home, tmp_path):
    def convert_by_keys():
        session = own.session()
        return [session.press(key) for key in (*"Saitousannniaimasita", "ctrl+j")][-1].preedit

    own.train([write_large_text(tmp_path / "mine.txt")])
    overwrite_block(get_state_path(home), random.Random(1), 1)
    with FileLock(home / "writing/lock"):
        assert "齋藤" not in convert_by_keys()
    wait_until(lambda: "齋藤" in convert_by_keys())
