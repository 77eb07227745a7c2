import bz2
import gzip
import lzma
import subprocess
from random import Random

import pytest

from sekka import FileError, files
from sekka.files import lines_of, read_text, stream_lines
from tests.support import write

LINES = ["ふさいそうがく /負債総額/\n", "じっこうしはい /実効支配/\n", "かんじ /漢字/\n", "へんかん /変換/\n"]
ENCODINGS = {"utf-8": "UTF-8", "utf-8-sig": "UTF-8", "euc_jp": "EUC-JP", "cp932": "Shift_JIS"}


@pytest.mark.parametrize("encoding", [*ENCODINGS, "utf-16"])
@pytest.mark.parametrize("text", [*LINES, ";; -*- coding: euc-jp -*-\n" + LINES[1], "ねこ /ﾈｺ/\n", ""])
def test_short_files(tmp_path, caplog, text, encoding):
    assert read_text(write(tmp_path / "d", text, encoding)) == text
    assert not caplog.records


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("bad", range(4))
def test_a_cut_character_is_placed(tmp_path, bad, encoding, named):
    lines = [line.encode(encoding) for line in LINES]
    lines[bad] = lines[bad][:-3] + b"/\n"
    (tmp_path / "d").write_bytes(b"".join(lines))
    with pytest.raises(
        FileError, match=f"line {bad + 1} is not valid {'' if named else ENCODINGS[encoding]}"
    ):
        read_text(tmp_path / "d", encoding if named else None)


def test_cut_utf_16_is_placed(tmp_path):
    (tmp_path / "d").write_bytes("".join(LINES).encode("utf-16")[:-3])
    with pytest.raises(FileError, match="line 4 is not valid"):
        read_text(tmp_path / "d")


def test_damaged_euc_is_not_read_as_shift_jis(tmp_path):
    data = "あいうえお /亜/".encode("euc_jp")[:-2] + b"/\n"
    assert data.decode("cp932")
    (tmp_path / "d").write_bytes(data)
    with pytest.raises(FileError, match="line 1 is not valid EUC-JP"):
        read_text(tmp_path / "d")


@pytest.mark.parametrize("encoding", ["nonesuch", "base64", "idna", "\0"])
def test_an_unusable_encoding_is_refused(tmp_path, encoding):
    with pytest.raises(FileError):
        read_text(write(tmp_path / "d", LINES[0]), encoding)


def test_a_byte_order_mark_goes_only_from_the_start_of_a_line(tmp_path):
    assert (
        read_text(write(tmp_path / "d", "\ufeffa /x\ufeffy/\r\n\ufeffb /\ufeff/"))
        == "a /x\ufeffy/\nb /\ufeff/"
    )


@pytest.mark.parametrize("name", ["d", "d.gz", "d.xz"])
@pytest.mark.parametrize("compress", [bytes, gzip.compress, lzma.compress, bz2.compress])
def test_the_content_says_how_to_unpack_and_no_program_runs(tmp_path, monkeypatch, compress, name):
    monkeypatch.delattr(subprocess.Popen, "_execute_child")
    (tmp_path / name).write_bytes(compress(LINES[0].encode()))
    assert read_text(tmp_path / name) == LINES[0]


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_BYTES", 37)
    monkeypatch.setattr(files, "_START_CHUNKS", 3)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", [*ENCODINGS, "utf-16"])
@pytest.mark.parametrize("repeats", [0, 1, 40])
def test_streamed_lines_are_those_of_the_whole_text(tmp_path, small_chunks, repeats, encoding, line_end):
    text = "".join(LINES) * repeats
    assert list(stream_lines(write(tmp_path / "d", text.replace("\n", line_end), encoding))) == text.split(
        "\n"
    )


def test_a_long_line_is_streamed_in_pieces(tmp_path, small_chunks):
    pieces = list(stream_lines(write(tmp_path / "d", "あ" * 1000)))
    assert "".join(pieces) == "あ" * 1000
    assert max(map(len, pieces)) < 100


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_streaming_places_a_cut_character(tmp_path, small_chunks, encoding):
    (tmp_path / "d").write_bytes(("".join(LINES) * 10).encode(encoding)[:-3] + b"/\n")
    with pytest.raises(FileError, match=f"line 40 is not valid {ENCODINGS[encoding]}"):
        list(stream_lines(tmp_path / "d"))
    with pytest.raises(FileError, match="cannot be read as base64"):
        list(stream_lines(tmp_path / "d", "base64"))


def test_lines_are_those_of_split(monkeypatch):
    monkeypatch.setattr(files, "_BLOCK", 3)
    random = Random(0)
    for _ in range(300):
        text = "".join(random.choices("a\n", k=random.randrange(20)))
        assert list(lines_of(text)) == text.split("\n")


@pytest.mark.parametrize(
    ("template", "encoding"),
    [
        (";; -*- coding: euc-jp -*-\n{}", "euc_jp"),
        (";; -*- mode: fundamental; coding: euc-jis-2004 -*-\n{}", "euc_jp"),
        (";; -*-coding:EUC-JP-unix;-*-\n{}", "euc_jp"),
        (";; title\r\n;; -*- coding: japanese-iso-8bit-dos -*-\r\n{}", "euc_jp"),
        ("{};; Local Variables:\n;; coding: euc-japan\n;; End:\n", "euc_jp"),
        (";; -*- coding: shift_jis -*-\n{}", "cp932"),
        (";; -*- coding: iso-2022-jp -*-\n{}", "iso2022_jp"),
        (";; -*- coding: utf-8-with-signature -*-\n{}", "utf-8-sig"),
        (";; -*- coding: no-such-coding -*-\n{}", "utf-8"),
    ],
)
def test_a_declaration_decides(tmp_path, template, encoding):
    text = template.format("test /単/\n")
    path = write(tmp_path / "d", text, encoding)
    assert read_text(path) == "\n".join(stream_lines(path)) == text.replace("\r", "")


@pytest.mark.parametrize(("name", "word"), [("cp932-dos", "ﾈｺ"), ("sjis", "ﾃｽﾄ"), ("utf-8", "ñ")])
def test_a_declaration_decides_for_other_ambiguous_bytes(tmp_path, name, word):
    text = f";; -*- coding: {name} -*-\ntest /{word}/\n"
    assert read_text(write(tmp_path / "d", text, name.removesuffix("-dos"))) == text


def test_a_named_encoding_overrides_the_declaration(tmp_path):
    text = ";; -*- coding: euc-jp -*-\ntest /ñ/\n"
    assert read_text(write(tmp_path / "d", text), "utf-8") == text


@pytest.mark.parametrize("name", ["euc-jp", "shift_jis", "utf-8", "latin-1", "iso-2022-jp", "utf-16"])
@pytest.mark.parametrize("encoding", [*ENCODINGS, "utf-16"])
def test_a_stale_declaration_is_ignored(tmp_path, name, encoding):
    for line in (*LINES, "あ /亜/\n"):
        text = f";; -*- coding: {name} -*-\n{line}"
        assert read_text(write(tmp_path / "d", text, encoding)) == text


@pytest.mark.parametrize(("name", "word"), [("euc-jp", "café"), ("euc-jp", "横綱"), ("shift_jis", "横綱")])
def test_a_declaration_that_may_be_stale_is_reported(tmp_path, name, word):
    with pytest.raises(FileError, match=r"declares (EUC-JP|Shift_JIS), but also reads as UTF-8"):
        read_text(write(tmp_path / "d", f";; -*- coding: {name} -*-\ntest /{word}/\n"))
