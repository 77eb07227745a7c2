"""The system store through imports and faults, with real processes."""

import gzip
import json
import lzma
import os
import shutil
import sys
import time
from pathlib import Path, PurePosixPath, PureWindowsPath
from random import Random

import pytest
from sqlitedict import SqliteDict

from sekka import Sekka, import_dictionaries
from sekka.dictionary.built import read_only_uri
from tests.dictionary.folders import DAMAGE, found, limited, names, parts, posix, tree, without_privileges
from tests.support import texts, write


@pytest.fixture
def extra(tmp_path):
    return write(tmp_path / "extra", "せっか /石火/\nかんじ /莞爾/\n")


@pytest.fixture
def large(tmp_path):
    random = Random(1)
    readings = ("".join(random.choices("あかさたなはまやらわ", k=7)) for _ in range(15_000))
    return write(tmp_path / "large", "おおきい /巨/\n" + "".join(f"{reading} /語/\n" for reading in readings))


def test_the_store_is_a_sqlitedict_of_json(built_home, tmp_path):
    (path,) = built_home.rglob("entries.sqlite")
    # A copy, because flag="r" makes sqlitedict leave a connection open.
    with SqliteDict(shutil.copy(path, tmp_path), encode=json.dumps, decode=json.loads) as table:
        assert {entry[0] for entry in table["kani"]} >= {"かに", "かんい"}


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\share\a b"), "file:////server/share/a%20b"),
        (PureWindowsPath(r"C:\Users\a#"), "file:///C:/Users/a%23"),
        (PurePosixPath("/home/a?%"), "file:///home/a%3F%25"),
    ],
)
def test_a_database_uri_names_no_host(path, uri):
    assert read_only_uri(path) == f"{uri}?mode=ro&immutable=1"


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="needs Linux's list of mapped files")
def test_closing_unmaps_every_file(home):
    sekka = Sekka(home)
    results = sekka.search("kanji"), sekka.search("kanji", prefilter=True), sekka.convert("Kanjo")
    assert all(results)
    assert sekka.preview("Kanji").text
    assert str(home) in Path("/proc/self/maps").read_text()
    sekka.close()
    assert str(home) not in Path("/proc/self/maps").read_text()


def test_the_first_run_builds_and_says_so(small):
    first, second = (small.run("aimai", "fuinki") for _ in range(2))
    assert "building the store" in first.stderr
    assert "雰囲気" in first.stdout
    assert (second.stdout, second.stderr) == (first.stdout, "")


def test_first_runs_at_once_all_succeed(small):
    for process in [small.start("aimai", "fuinki") for _ in range(4)]:
        assert "雰囲気" in process.communicate()[0].decode()
        assert process.returncode == 0


def test_import_list_update_and_remove(small, extra, tmp_path):
    other = write(tmp_path / "other", "かんじ /監事/漢字/\nbad line\n")
    assert "other: 1 entry, 2 words; skipped 1 line (2)" in small.output("sekka", "import", extra, other)
    assert small.words("Kanji")[:4] == ["漢字", "幹事", "莞爾", "監事"]
    write(extra, "かんじ /完治/\n")
    other.unlink()
    small.output("sekka", "import", extra)
    assert names(small) == ["SKK-JISYO.L", "extra", "other"]
    assert small.words("Kanji")[:4] == ["漢字", "幹事", "完治", "監事"]
    small.output("sekka", "import", "--remove", "extra")
    assert [word for word in small.words("Kanji") if "一" <= word[0] <= "鿿"] == ["漢字", "幹事", "監事"]
    assert "no imported dictionary" in small.refusal("sekka", "import", "--remove", "extra")
    assert "bundled" in small.refusal("sekka", "import", "--remove", "SKK-JISYO.L")


def test_priorities_hold_across_merged_lexicons(own, home, tmp_path):
    random = Random(1)
    files = []
    for number, filler in enumerate((0, 9000, 0, 9000, 0)):
        lines = [f"x{random.random()} /語/\n" for _ in range(filler)]
        words = f"ほげらっちょ /甲{number}/乙{number}/丙{';note' * (number > 1)}/\n"
        files.append(write(tmp_path / str(number), "".join(lines) + words))
    import_dictionaries(files, home=home)
    assert len(own.store.imported_arrays) == 2
    expected = ["甲0", "乙0", "丙", *(f"{word}{number}" for number in range(1, 5) for word in "甲乙")]
    candidates = [found for found in own.convert("Hogeraccho", None, False) if found.text in expected]
    assert texts(candidates) == expected
    assert candidates[2].annotation == "note"
    import_dictionaries(remove=["1"], home=home)
    assert texts(own.convert("Hogeraccho", None, False))[:4] == ["甲0", "乙0", "丙", "甲2"]
    assert len(list(home.glob("store/parts/merged*"))) == 1


def test_files_of_one_name_are_both_kept(small, extra, tmp_path):
    (tmp_path / "b").mkdir()
    small.output("sekka", "import", extra, write(tmp_path / "b/extra", "べつ /別/\n"), extra)
    assert names(small) == ["SKK-JISYO.L", "extra", "extra~2"]
    assert (small.words("Sekka")[0], small.words("Betsu")[0]) == ("石火", "別")


@pytest.mark.parametrize("line", ["きょう /(skk-current-date)/", "かk /掻/"])
def test_a_dictionary_that_gives_search_no_key(small, tmp_path, line):
    small.output("sekka", "import", write(tmp_path / "odd", line))
    assert names(small) == ["SKK-JISYO.L", "odd"]
    assert found(small, "kanji") == found(small, "kanji", "--prefilter") == ["漢字", "幹事"]
    assert small.words("Kanji")[0] == "漢字"


def test_the_encoding_can_be_named(small, tmp_path):
    path = write(tmp_path / "jis", "せっか /石火/\n", "iso2022_jp")
    small.output("sekka", "import", "--encoding", "iso2022_jp", path)
    assert small.words("Sekka")[0] == "石火"
    assert "nonesuch" in small.refusal("sekka", "import", "--encoding", "nonesuch", path)


def test_a_running_sekka_finds_and_corrects_imported_words(own, home, tmp_path):
    own.register("せっか", "雪花火")
    path = write(
        tmp_path / "d", "ほげらっちょ /歩下楽著/\nぐぐr /ググ/\nzzyzx /ザイジックス/\nかんじ /歩楽著/\n"
    )
    assert [source.entries for source in import_dictionaries([path], home=home)] == [4]
    for typed, word in (
        ("Hogeratcho", "歩下楽著"),
        ("Hogracho", "歩下楽著"),
        ("GuguRy", "ググる"),
        ("Zaijikkusu", "ザイジックス"),
    ):
        assert word in texts(own.convert(typed))[:3]
    assert own.search("hogeracho")[0].words == ("歩下楽著",)
    *bundled, imported = own.search("kanji")[0].words
    listed = [word for word in texts(own.convert("Kanji", None, False)) if word in (*bundled, imported)]
    assert (set(listed[:-1]), listed[-1]) == (set(bundled), "歩楽著")
    assert own.convert("Sekka")[0].text == "雪花火"


def test_a_failed_import_changes_nothing(small, extra, tmp_path):
    small.output("sekka", "info")
    for bad, cause in (
        (write(tmp_path / "empty", ""), "no dictionary entries"),
        (tmp_path / "gone", "No such file"),
    ):
        assert cause in small.refusal("sekka", "import", extra, bad)
    assert names(small) == ["SKK-JISYO.L"]


def test_a_kill_at_any_moment_leaves_a_working_store(small, extra, large):
    small.output("sekka", "import", extra)
    for steps, delay in ((1, 0), (2, 0), (2, 0.05), (3, 0.02), (4, 0), (5, 0), (5, 0.005), (5, 0.02)):
        with large.open("a") as file:
            file.write("; changed, so that it is built again\n")
        with small.start("sekka", "import", large) as process:
            for _ in range(steps):
                assert process.stderr.readline().startswith(b"building")
            time.sleep(delay)
            process.kill()
        assert small.words("Sekka")[0] == "石火"
    small.output("sekka", "import", large)
    assert small.words("Ookii")[0] == "巨"
    assert len(parts(small)) == 3
    assert len(list(small.home.glob("store/imports/*"))) == 4


@posix
@pytest.mark.parametrize("room", [0, 60_000, 400_000, 900_000])
def test_a_full_disk_leaves_the_old_store(small, extra, large, room):
    small.output("sekka", "import", extra)
    before = tree(small.home)
    assert "cannot use the store" in small.refusal("sekka", "import", large, **limited("RLIMIT_FSIZE", room))
    assert names(small) == ["SKK-JISYO.L", "extra"]
    assert tree(small.home) == before


def test_imports_while_another_process_reads(small, extra, large):
    small.output("sekka", "import", extra)
    with small.start("sekka", "convert", "--limit", "1") as reader:

        def first(text):
            reader.stdin.write(text + b"\n")
            reader.stdin.flush()
            return reader.stdout.readline().decode().split("\t")[0]

        writers = [small.start("sekka", "import", path) for path in (large, extra)]
        while any(writer.poll() is None for writer in writers):
            assert first(b"Sekka") == "石火"
        assert [writer.communicate() and writer.returncode for writer in writers] == [0, 0]
        assert first(b"Ookii") == "巨"


@pytest.mark.parametrize("name", ["entries.sqlite", "arrays.bin", "counts.json", "checksums.json"])
def test_damaged_parts_are_rebuilt(small, extra, name):
    small.output("sekka", "import", extra)
    extra.unlink()
    for damage in DAMAGE.values():
        for part in parts(small):
            damage(part / name)
        assert found(small, "kanji") == ["漢字", "幹事", "莞爾"]
    assert len(parts(small)) == 2


def test_rebuild_replaces_every_part(small, extra):
    small.output("sekka", "import", extra)
    earlier = parts(small)
    small.output("sekka", "import", "--rebuild")
    assert len(parts(small)) == 2
    assert set(earlier).isdisjoint(parts(small))
    assert found(small, "kanji") == ["漢字", "幹事", "莞爾"]


def test_imports_outlive_a_lost_catalog_and_a_stray_folder(small, extra, tmp_path):
    small.output("sekka", "import", extra, write(tmp_path / "other", "かんじ /監事/\n"))
    small.output("sekka", "import", write(extra, "かんじ /完治/\n"))
    (small.home / "store/parts/20270101").mkdir()
    for damage in DAMAGE.values():
        damage(small.home / "store/catalog.json")
        assert found(small, "kanji") == ["漢字", "幹事", "完治", "監事"]
    small.output("sekka", "import", extra)
    assert names(small) == ["SKK-JISYO.L", "extra", "other"]


def test_a_copy_outlives_the_catalog_and_its_note(small, extra):
    small.output("sekka", "import", extra)
    for path in (small.home / "store/catalog.json", *small.home.glob("store/imports/*.json")):
        path.unlink()
    assert found(small, "sekka") == ["石火"]


@pytest.mark.parametrize("damage", ["emptied", "zeroed", "deleted"])
def test_a_lost_copy_is_named_and_can_be_removed_or_imported_again(small, extra, damage):
    for mend in ([extra], ["--remove", "extra"]):
        small.output("sekka", "import", extra)
        for path in (*small.home.rglob("arrays.bin"), *small.home.glob("store/imports/*.gz")):
            DAMAGE[damage](path)
        assert "--remove extra" in small.refusal("aimai", "a")
        small.output("sekka", "import", *mend)
        assert small.words("Kanji")[0] == "漢字"


def test_an_import_builds_only_itself_and_a_removal_leaves_nothing(small, extra, large):
    small.output("sekka", "import", large)
    before = tree(small.home)
    small.output("sekka", "import", extra)
    small.output("aimai", "--prefilter", "sekka")
    assert before.items() <= tree(small.home).items()
    assert len(parts(small)) == 4
    assert small.run("sekka", "import", large).stderr == ""
    assert small.run("sekka", "import", "--remove", "extra").stderr == ""
    assert tree(small.home).keys() == before.keys()


def test_the_prefilter_is_built_once_for_each_set_of_dictionaries(small, extra):
    assert found(small, "kanji", "--prefilter") == ["漢字", "幹事"]
    before = tree(small.home)
    assert found(small, "kanji", "--prefilter") == ["漢字", "幹事"]
    assert tree(small.home) == before
    small.output("sekka", "import", extra)
    assert found(small, "sekka", "--prefilter") == ["石火"]
    DAMAGE["zeroed"](*small.home.glob("store/parts/prefilter*/arrays.bin"))
    assert found(small, "sekka", "--prefilter") == ["石火"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that takes any bytes as a name")
def test_a_path_that_is_not_utf_8(small, tmp_path):
    path = write(tmp_path / os.fsdecode(b"\xa4\xab"), "せっか /石火/\n")
    for _ in range(2):
        small.output("sekka", "import", path)
    assert found(small, "sekka") == ["石火"]
    assert len(parts(small)) == 2


@pytest.fixture
def other_version(small_package, tmp_path):
    """The environment for a version of Sekka whose bundled dictionary and romaji table differ."""
    package = shutil.copytree(small_package, tmp_path / "version")
    (package / "dict/SKK-JISYO.L.xz").write_bytes(lzma.compress("かんじ /感じ/\n".encode("euc_jp")))
    with (package / "sekka/text/romaji.tsv").open("a") as table:
        table.write("# changed\n")
    return {"PYTHONPATH": str(package)}


def test_two_versions_on_one_folder_each_build_once(small, extra, other_version):
    small.output("sekka", "import", extra)
    assert found(small, "kanji", env=other_version) == ["感じ", "莞爾"]
    before = tree(small.home)
    assert found(small, "kanji") == ["漢字", "幹事", "莞爾"]
    assert found(small, "kanji", env=other_version) == ["感じ", "莞爾"]
    assert tree(small.home) == before
    small.output("sekka", "import", "--remove", "extra")
    assert found(small, "kanji", env=other_version) == ["感じ"]
    assert len(parts(small)) == 2


def test_builds_that_no_version_opened_for_a_month_are_deleted(small, extra, other_version):
    small.output("sekka", "import", extra)
    own = parts(small)
    small.output("sekka", "info", env=other_version)
    for days, kept in ((29, 4), (31, 2)):
        for part in parts(small):
            os.utime(part, (time.time() - days * 86400,) * 2)
        assert small.run("sekka", "info").stderr == ""
        assert len(parts(small)) == kept
    assert parts(small) == own


def test_a_store_from_a_newer_version_is_left_alone(small, extra):
    small.output("sekka", "info")
    catalog = write(small.home / "store/catalog.json", '{"format": 99}')
    assert "newer version" in small.refusal("aimai", "a")
    assert "newer version" in small.refusal("sekka", "import", extra)
    assert catalog.read_text() == '{"format": 99}'


def test_a_copied_folder_needs_no_rebuild(small, tmp_path):
    small.output("sekka", "info")
    shutil.copytree(small.home, tmp_path / "copy", copy_function=shutil.copyfile)
    assert small.run("aimai", "a", env={"SEKKA_HOME": str(tmp_path / "copy")}).stderr == ""


@posix
def test_a_read_only_folder(small, extra):
    prefix = without_privileges()
    small.home.mkdir(mode=0o500)
    assert "Permission denied" in small.refusal("aimai", "a", prefix=prefix)
    small.home.chmod(0o700)
    small.output("sekka", "info")
    small.output("sekka", "user", "add", "せっか", "石火")
    for path in (small.home, *small.home.rglob("*")):
        path.chmod(0o500)
    assert small.output("sekka", "convert", "Sekka", prefix=prefix).startswith("石火")
    assert "雰囲気" in small.output("aimai", "--prefilter", "funiki", prefix=prefix)
    assert "Permission denied" in small.refusal("sekka", "import", extra, prefix=prefix)
    assert "user dictionary" in small.refusal("sekka", "user", "add", "あ", "亜", prefix=prefix)


def test_a_file_in_place_of_the_folder(small):
    write(small.home, "mine")
    assert "Not a directory" in small.refusal("aimai", "a")
    assert small.home.read_text() == "mine"


HOSTILE = {
    "binary": (lambda: Random(1).randbytes(300_000), "line 1 is not valid"),
    "zeros": (lambda: b"\0\n" * 1001, "binary"),
    "huge line": (lambda: b"a /" + b"x" * 5_000_000, "line is longer"),
    "gzip bomb": (lambda: gzip.compress(b"a /b/\n" * 2_000_000) * 400, "larger than the limit"),
    "xz bomb": (lambda: lzma.compress(bytes(20_000_000), preset=0) * 400, "line is longer"),
    "cut gzip": (lambda: gzip.compress(b"a /b/\n" * 1000)[:-10], "ended before"),
}


@posix
@pytest.mark.parametrize("kind", HOSTILE)
def test_hostile_files_are_refused_under_a_memory_cap(small, tmp_path, kind):
    make, cause = HOSTILE[kind]
    (tmp_path / "bad").write_bytes(make())
    cap = limited("RLIMIT_DATA", 450 << 20) | {"env": {"OPENBLAS_NUM_THREADS": "1"}}
    for command in (["import"], ["user", "import"], ["eval"]):
        assert cause in small.refusal("sekka", *command, tmp_path / "bad", **cap)


def test_a_declared_encoding_applies_to_the_file_and_not_to_its_copy(small, tmp_path):
    path = write(tmp_path / "d", ";; -*- coding: euc-jp -*-\ntest /単/\n", "euc_jp")
    small.output("sekka", "import", path)
    small.output("sekka", "import", "--rebuild")
    assert found(small, "test") == ["単"]
    small.output("sekka", "user", "import", path)
    assert small.output("sekka", "user", "list") == "test\t単\tregistered\n"
