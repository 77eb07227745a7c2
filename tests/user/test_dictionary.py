"""The user dictionary by itself: no test here has a store."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from sekka import InputError
from sekka.user.choices import Choice
from sekka.user.dictionary import UserDictionary, UserWord
from tests.support import Shell, write

HERE = Path(__file__).parent
FORMAT_1_WORDS = [
    UserWord("へんしゅうきょり", "編集巨離", "note", (), True, False),
    UserWord("かk", "掻", "", ("く",), False, True),
    UserWord("かんじ", "幹事", "", (), False, True),
]
FORMAT_2_WORDS = [
    UserWord("かんじ", "莞爾", "", (), False, False, hidden=True),
    UserWord("かk", "掻", "", ("く",), False, True),
    UserWord("かんじ", "幹事", "", (), False, True),
    UserWord("せっか", "雪華", "note", (), True, False, part_of_speech="given-name"),
    UserWord("ぐぐr", "ググ", "", ("る",), True, False, part_of_speech="five-step-verb"),
]


@pytest.fixture
def words(tmp_path):
    with UserDictionary(tmp_path) as opened:
        yield opened


def listed(words):
    return [(word.headword, word.word) for word in words.words()]


def execute(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def frozen(folder, version):
    execute(folder / "user.sqlite", (HERE / f"user-format-{version}.sql").read_text("utf-8"))
    return folder / "user.sqlite"


@pytest.mark.parametrize(
    "entry",
    [
        ("あ" * 101, "亜"),
        ("あ", "亜" * 1001),
        ("あ", "亜", "る" * 101),
        ("あ" * 100, "亜", "る"),
        ("あ", "亜", "", "注" * 1001),
    ],
)
def test_every_field_has_a_limit(words, entry):
    with pytest.raises(InputError, match="longer than"):
        words.register(*entry)
    assert not words.database.path.exists()


def test_no_other_way_lets_in_overlong_okurigana(words, tmp_path):
    long = "る" * 70_000
    with pytest.raises(InputError, match="longer than"):
        words.learn([Choice("あr", "亜", long)])
    with pytest.raises(InputError, match="longer than"):
        words.hide("あ", "亜", long)
    words.import_file(write(tmp_path / "d", f"あr /亜/[{long}/亜/]/[る/亜/]/\n"))
    assert query(words.database.path, "SELECT endings FROM words") == [("る",)]


def test_a_word_with_overlong_okurigana_can_be_exported_and_forgotten(words, tmp_path):
    execute(frozen(tmp_path, 1), f"UPDATE words SET endings = '{'く' * 70_000} く' WHERE word = '掻'")
    assert words.words() == FORMAT_1_WORDS
    assert "かk /掻/[く/掻/]/\n" in words.export()
    assert words.forget("かく", "掻く")


@pytest.mark.parametrize(
    ("registered", "named", "left"),
    [
        (["むすめ 娘"], "むすめ 娘。", ["むすめ 娘"]),
        (["むすめ 娘", "むすめ 娘。"], "むすめ 娘。", ["むすめ 娘"]),
        (["むすめ 娘", "むすめ 娘。"], "むすめ 娘", ["むすめ 娘。"]),
        (["ai 愛"], "AI 愛", ["ai 愛"]),
        (["ai 愛", "AI 愛"], "AI 愛", ["ai 愛"]),
        (["ai 愛", "あい 愛"], "あい 愛", ["ai 愛"]),
        (["かに 蟹", "かんい 蟹"], "かんい 蟹", ["かに 蟹"]),
        (["かく 掻く", "か*く 掻く"], "かく 掻く", ["かk 掻"]),
        (["かく 掻く", "か*く 掻く"], "かk 掻", ["かく 掻く"]),
        (["か*く 掻く", "か*いた 掻いた"], "かく 掻く", []),
        (["か*く 掻く"], "かいた 掻いた", []),
        (["み*る 見る", "み*せる 見せる"], "みる 見る", ["みs 見"]),
        (["み*せる 見せる"], "みる 見る", ["みs 見"]),
        (["#かい #3階"], "12かい 十二階", []),
        (["#かい #3階", "12かい 十二階"], "12かい 十二階", ["#かい #3階"]),
    ],
)
def test_forget_removes_what_was_named_or_nothing(words, registered, named, left):
    for entry in registered:
        words.register(*entry.split())
    assert words.forget(*named.split()) == (len(left) < len(registered))
    assert [" ".join(entry) for entry in listed(words)] == left


@pytest.mark.parametrize(
    ("chosen", "named"),
    [
        ([("#かい", "#2階"), ("#かい", "#3階")], ("3かい", "三階")),
        ([("かんじ", "幹事"), ("かんじ", "監事")], ("かんじ", "幹事、監事")),
        ([("ai", "愛"), ("Ai", "愛")], ("AI", "愛")),
    ],
)
def test_a_name_that_fits_two_words_removes_neither(words, chosen, named):
    words.learn([Choice(*entry) for entry in chosen])
    with pytest.raises(InputError, match="several"):
        words.forget(*named)
    assert sorted(listed(words)) == sorted(chosen)


def test_an_imported_headword_is_forgotten_as_it_is_listed(words, tmp_path):
    words.import_file(write(tmp_path / "d", "#：# /#0時#0分/\n"))
    assert words.forget(*listed(words)[0])


def test_a_forgotten_word_leaves_the_file_also_as_a_neighbour(words):
    words.register("ひみつ", "秘蜜", annotation="内緒")
    words.learn([Choice("はなし", "話", neighbours=(("秘蜜", "話"), ("話", "秘蜜"), ("話", "を")))])
    assert words.forget("ひみつ", "秘蜜")
    data = words.database.path.read_bytes()
    assert [text for text in ("ひみつ", "himitu", "秘蜜", "内緒") if text.encode() in data] == []
    words.database.state()
    assert [row.neighbours for row in words.database.all_rows()] == [[("話", "を")]]


def test_hiding_is_apart_from_the_history(words):
    words.hide("かんじ", "莞爾")
    assert words.words() == [UserWord("かんじ", "莞爾", "", (), False, False, hidden=True)]
    assert not words.forget("かんじ", "莞爾")
    assert [words.unhide("かんじ", "莞爾"), words.unhide("かんじ", "莞爾"), words.words()] == [
        True,
        False,
        [],
    ]

    words.register("ぐぐる", "ググる", "る", "note")
    before = words.words()
    words.hide("ぐぐる", "ググる", "る")
    assert words.unhide("ぐぐる", "ググる")
    assert words.words() == before
    words.hide("ぐぐる", "ググる", "る")
    words.register("ぐぐる", "ググる", "る")
    assert words.words() == before


def test_lessons_are_undone_exactly(words):
    words.register("かんじ", "幹事", annotation="note")
    states, lessons = [], []
    for choices in (
        [Choice("かんじ", "幹事", classes=(3, 4), neighbours=(("幹事", "を"),)), Choice("かk", "掻", "く")],
        [Choice("かk", "掻", "き"), Choice("ほげ", "ホゲ", is_new=True)],
    ):
        states.append(query(words.database.path, "SELECT * FROM words"))
        lessons.append(words.learn(choices))
    while lessons:
        assert query(words.database.path, "SELECT * FROM words") != states[-1]
        words.unlearn(lessons.pop())
        assert query(words.database.path, "SELECT * FROM words") == states.pop()


def test_undoing_leaves_what_happened_since(words):
    words.learn([Choice("い", "伊")])
    lesson = words.learn([Choice("あ", "亜"), Choice("い", "伊"), Choice("う", "宇")])
    words.register("あ", "亜")
    words.forget("い", "伊")
    words.unlearn(lesson)
    assert listed(words) == [("あ", "亜")]


def copy_keeping_the_time(backup, path):
    status = path.stat()
    shutil.copyfile(backup, path)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize("read_first", [True, False])
@pytest.mark.parametrize("restore", [os.replace, shutil.copyfile, shutil.copy2, copy_keeping_the_time])
def test_a_backup_with_as_many_writes_takes_over(words, tmp_path, restore, read_first):
    words.register("あ", "亜")
    (tmp_path / "other").mkdir()
    backup = shutil.copy(words.database.path, tmp_path / "other")
    with UserDictionary(tmp_path / "other") as other:
        other.register("い", "伊")
    words.register("う", "宇")
    state = words.database.state()
    assert listed(words) == [("う", "宇"), ("あ", "亜")]
    restore(backup, words.database.path)
    if read_first:
        assert listed(words) == [("い", "伊"), ("あ", "亜")]
    words.register("え", "江")
    assert listed(words) == [("え", "江"), ("い", "伊"), ("あ", "亜")]
    assert not words.database.only_grew_since(state)


def test_commands_need_no_store(tmp_path):
    write(tmp_path / "dictionaries", "a file is in the store's way")
    shell = Shell(tmp_path)
    shell.output("sekka", "user", "add", "あ", "亜")
    shell.output("sekka", "user", "hide", "い", "伊")
    assert shell.output("sekka", "user", "list") == "い\t伊\thidden\nあ\t亜\tregistered\n"
    assert "あ /亜/\n" in shell.output("sekka", "user", "export")
    shell.output("sekka", "user", "unhide", "い", "伊")
    assert "not hidden" in shell.refusal("sekka", "user", "unhide", "い", "伊")


def test_format_1_is_read_as_it_is_and_migrated_by_the_first_write(words, tmp_path):
    path = frozen(tmp_path, 1)
    before, rows = path.read_bytes(), query(path, "SELECT * FROM words")
    assert words.words() == FORMAT_1_WORDS
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)
    words.register("あ", "亜")
    assert words.words()[1:] == FORMAT_1_WORDS
    assert query(path, "PRAGMA user_version") == [(3,)]
    assert [row[:9] for row in query(path, "SELECT * FROM words WHERE word != '亜'")] == rows


READ_ONLY = """
import os
from sekka import UserDataError
from sekka.user.dictionary import UserDictionary
words = UserDictionary(".")
if os.getuid() == 0:  # whom no permission would stop
    os.setuid(65534)
print(len(words.words()))
try:
    words.register("a", "b")
except UserDataError:
    print("refused", len(words.words()))
"""


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions")
def test_format_1_is_read_in_a_read_only_folder():
    with TemporaryDirectory() as folder:
        frozen(Path(folder), 1).chmod(0o444)
        Path(folder).chmod(0o555)
        assert Shell(folder).output("python", "-c", READ_ONLY, cwd=folder) == "3\nrefused 3\n"


KILLED_AT_A_STATEMENT = """
import os, sqlite3, sys
from sekka.user.dictionary import UserDictionary
connect, statements = sqlite3.connect, []
def count(statement):
    statements.append(statement)
    if len(statements) == int(sys.argv[1]):
        os._exit(9)
def traced(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.execute("PRAGMA cache_size = 1")  # so that pages reach the file before the commit
    connection.set_trace_callback(count)
    return connection
sqlite3.connect = traced
UserDictionary(os.environ["SEKKA_HOME"]).register("a", "b")
"""


@pytest.mark.parametrize("version", [1, 2])
def test_a_kill_during_the_migration_loses_nothing(words, tmp_path, version):
    path, shell = frozen(tmp_path, version), Shell(tmp_path)
    expected, statement = FORMAT_1_WORDS if version == 1 else FORMAT_2_WORDS, 1
    while shell.run("python", "-c", KILLED_AT_A_STATEMENT, statement).returncode == 9:
        assert words.words() == expected
        assert query(path, "PRAGMA user_version") == [(version,)]
        statement += 3
    assert statement > 20
    assert words.words()[1:] == expected
    assert query(path, "PRAGMA user_version") == [(3,)]


AT_A_SIGNAL = """
import os, sys
from sekka.user.dictionary import UserDictionary
words = UserDictionary(os.environ["SEKKA_HOME"])
print(len(words.words()), flush=True)
sys.stdin.read()
for number in range(10):
    words.register("a", f"{sys.argv[1]}{number}")
    words.words()
"""


def test_processes_that_migrate_at_once_lose_nothing(words, tmp_path):
    frozen(tmp_path, 1)
    writers = [Shell(tmp_path).start("python", "-c", AT_A_SIGNAL, name) for name in "abcd"]
    assert [writer.stdout.readline() for writer in writers] == [b"3\n"] * 4
    for writer in writers:
        writer.stdin.close()
    for writer in writers:
        with writer:
            assert writer.stderr.read() == b""
    assert words.words()[40:] == FORMAT_1_WORDS


def test_hidden_words_are_imported_and_exported_as_ddskk_writes_them(tmp_path):
    lines = 'かk /(skk-ignore-dic-word "掻")/\nかんじ /幹事/(skk-ignore-dic-word "莞爾" "幹事" "a\\057b")/\n'
    shell = Shell(tmp_path)
    assert shell.output("sekka", "user", "import", write(tmp_path / "d", lines)).endswith(
        "1 word, 4 hidden\n"
    )
    exported = shell.output("sekka", "user", "export").splitlines()
    assert exported[2::2] == [
        'かk /(skk-ignore-dic-word "掻")/',
        'かんじ /幹事/(skk-ignore-dic-word "莞爾" "a\\057b")/',
    ]


@pytest.mark.parametrize(
    ("header", "verb", "encoding"),
    [("", "動詞ラ行五段", "utf-8"), ("!Microsoft IME Dictionary Tool\r\n", "ら行五段", "utf-16")],
)
def test_a_word_list_brings_its_parts_of_speech(words, tmp_path, header, verb, encoding):
    lines = f"{header}せっか\t雪華\t名\tnote\r\nぐぐる\tググる\t{verb}\r\n"
    words.import_file(write(tmp_path / "d.txt", lines, encoding))
    words.register("せっか", "雪華")
    assert words.words() == [
        UserWord("せっか", "雪華", "note", (), True, False, part_of_speech="given-name"),
        UserWord("ぐぐr", "ググ", "", ("る",), True, False, part_of_speech="five-step-verb"),
    ]


def test_a_file_of_format_2_opens(words, tmp_path):
    frozen(tmp_path, 2)
    words.register("あ", "亜")
    assert words.words()[1:] == FORMAT_2_WORDS
    (row,) = words.database.with_neighbours()
    assert (row.neighbours, row.left_class) == ([("会の", "幹事"), ("幹事", "を")], 1847)
