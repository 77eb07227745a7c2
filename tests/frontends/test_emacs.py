"""The Emacs client, with real keystrokes in a terminal; and ddskk's reading of an export."""

import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(not shutil.which("emacs") or sys.platform == "win32", reason="needs Emacs")

CJ, CG, CK, CP, CR, CU, UNDO = "\n", "\x07", "\x0b", "\x10", "\x12", "\x15", "\x1f"
LEFT, RIGHT, SHIFT_LEFT, SHIFT_RIGHT = "\x1bOD", "\x1bOC", "\x1b[1;2D", "\x1b[1;2C"
CS, BACKSPACE, FORGET, HIDE, RECONVERT = "\x13", "\x7f", "\x1b\x04", "\x1b\x08", "\x1b\n"
COMPLETE = "\x1bj"
VISIBLE_INDENT = "(setq-default tab-always-indent t indent-line-function (lambda () (insert ?|)))"
WAIT_FOR_BINDINGS = """
(aimai--ask-for-keys)
(while (not (assq 'ctrl+g aimai--bindings)) (accept-process-output nil 0.05))
"""
PHRASE = "KaiginoShiryouwoOkuRimasu."
SETUP = """
(progn
  (switch-to-buffer "test")
  (aimai-mode)
  (setq aimai-timeout 20)
  (set-input-interrupt-mode nil)
  (set-quit-char ?\\C-\\\\)
  (defvar last-message nil)
  (advice-add 'message :filter-return (lambda (text) (setq last-message (or text last-message)) text))
  (setq command-error-function (lambda (data &rest _) (setq last-message (error-message-string data))))
  (define-key input-decode-map "\\e[1;2D" [S-left])
  (define-key input-decode-map "\\e[1;2C" [S-right])
  (defun shown (overlay)
    (vector (buffer-substring (overlay-start overlay) (overlay-end overlay))
            (format "%s" (or (overlay-get overlay 'after-string) (overlay-get overlay 'face)))))
  ;; Reports from the input layer, which a conversion does not see as a command.
  (define-key input-decode-map (kbd "C-^")
    (lambda (_)
      (let ((coding-system-for-write 'utf-8) (text (buffer-string))
            (overlays (vconcat (mapcar #'shown (overlays-in (point-min) (point-max))))))
        (with-temp-file "state.new" (insert (json-encode (vector text last-message overlays)))))
      (rename-file "state.new" "state" t)
      [])))
"""


class Emacs:
    def __init__(self, shell, folder, more=""):
        self._state = folder / "state"
        client = shell.output("sekka", "emacs-path").strip()
        arguments = ["-Q", "-nw", "-l", client, "--eval", f'(progn {SETUP} {more} (message "rea%s" "dy"))']
        environment = shell.environment | {"TERM": "vt100", "LANG": "C.UTF-8", "LC_ALL": "C.UTF-8"}
        self.process = pexpect.spawn("emacs", arguments, env=environment, cwd=folder, timeout=60)
        self.process.expect("ready")

    def type(self, keys):
        """Returns the buffer's text, and keeps the last message and the overlays."""
        self._state.unlink(missing_ok=True)
        self.process.send(keys + "\x1e")
        deadline = time.monotonic() + 60
        while not self._state.exists():
            assert time.monotonic() < deadline, self.process.before
            self.process.expect([pexpect.TIMEOUT], timeout=0.02)
        text, self.message, self.overlays = json.loads(self._state.read_text("utf-8"))
        return text

    def with_face(self, face):
        return [text for text, faces in self.overlays if face in faces]

    def wait_for(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, (self.message, self.overlays)
            self.type("")

    def quit(self):
        self.process.send("\x18\x03")
        self.process.expect(pexpect.EOF)


@pytest.fixture
def start(shell, tmp_path):
    started = []

    def launch(more=""):
        started.append(Emacs(shell, tmp_path, more))
        return started[-1]

    yield launch
    for emacs in started:
        emacs.process.close(force=True)


def learned(shell):
    return [word["word"] for word in json.loads(shell.output("sekka", "user", "list", "--json"))]


def test_convert_walk_and_accept(start, shell):
    emacs = start()
    assert emacs.type("Kanji" + CJ) == "漢字"
    assert emacs.type(CJ + CJ + CP) == "幹事"
    assert "[幹事; manager]" in emacs.message
    assert learned(shell) == []
    assert emacs.type("wo" + CJ + "KaKu." + CJ) == "幹事を書く。"
    emacs.quit()
    deadline = time.monotonic() + 30  # the server outlives Emacs for a moment
    while learned(shell) != ["書", "幹事"]:
        assert time.monotonic() < deadline


def test_a_guess_is_marked_and_can_be_cancelled(start, shell):
    emacs = start()
    assert emacs.type("Fuinki" + CJ) == "雰囲気"
    assert "[雰囲気? ふんいき]" in emacs.message
    assert emacs.type(CJ + CG) == "Fuinki"
    emacs.quit()
    assert learned(shell) == []


def test_one_undo_reverts_a_conversion(start, shell):
    emacs = start()
    assert emacs.type("Kanji" + CJ * 3 + UNDO) == "Kanji"
    assert emacs.type(CJ + " " + UNDO) == "漢字"
    assert emacs.type(UNDO) == "Kanji"


def test_kana_keys_and_converting_after_ascii(start):
    emacs = start()
    assert emacs.type("Kanji" + CJ + CK) == "カンジ"
    assert emacs.type(CU) == "かんじ"
    assert emacs.type(" method/wo" + CJ) == "かんじ methodを"
    assert emacs.type(CG) == "かんじ method/wo"
    assert emacs.type(" " + CJ).endswith("\n")


def test_registering_a_word(start, shell):
    emacs = start()
    assert emacs.type("Hogera" + CJ + CR + "\r" + "Yuki" + CJ + " 100%s\r") == "雪 100%s"
    assert emacs.type(" Hogera" + CJ) == "雪 100%s 雪 100%s"
    assert "100%s" in emacs.message


def test_registering_keeps_okurigana_and_punctuation(start, shell):
    emacs = start()
    assert emacs.type("HogeRu." + CJ + CR + "\r" + "hoge" + CJ + CK + "\r") == "ホゲる。"
    assert emacs.type(" HogeRanai" + CJ) == "ホゲる。 ホゲらない"
    assert "ほげr /ホゲ/" in shell.output("sekka", "user", "export")


def test_punctuation_before_a_word_and_a_slash_in_a_date(start):
    emacs = start()
    assert emacs.type("Kyou" + CJ + ",Ashita" + CJ) == "今日、明日"
    assert emacs.type(" 2024/10gatu" + CJ).startswith("今日、明日 2024/")


def test_text_that_is_not_romaji_stays(start):
    emacs, expected = start(), ""
    for typed, converted in [
        ("<p>Kanji", "<p>漢字"),
        (">Kanji", ">漢字"),
        ("'Kanji", "'漢字"),
        ("--Kanji", "--漢字"),
        ("[[https://example.org][Kanji]]", "[[https://example.org][漢字]]"),
        ("thumbs_up", "thumbs_up"),
        (f"Kanji{CJ}/Henkan", "漢字/変換"),
    ]:
        expected += converted
        assert emacs.type(typed + CJ) == expected
        expected = emacs.type("\r")
    assert emacs.type("(Kanji)" + CJ + " --" + CJ) == expected + "(漢字) --\n"


def test_segments_are_chosen_resized_and_marked(start):
    emacs = start()
    assert emacs.type("KaiginoSjiryouwoOkuRimasu." + CJ) == "会議の資料を送ります。"
    assert (emacs.with_face("aimai-focus"), emacs.with_face("aimai-guess")) == (["会議の"], ["資料を"])
    assert "[資料を? しりょうを" in emacs.message
    assert emacs.type(CG + " " + PHRASE + CJ + RIGHT + CK).endswith(" 会議のシリョウヲ送ります。")
    emacs.type(SHIFT_LEFT + CK)
    assert emacs.with_face("aimai-focus") == ["シリョウ"]
    emacs.type(SHIFT_RIGHT + CU)
    assert emacs.with_face("aimai-focus") == ["しりょうを"]
    assert emacs.type(LEFT + CK + " ").endswith(" カイギノしりょうを送ります。 ")
    assert emacs.overlays == []


def test_a_digit_picks_only_from_a_list(start):
    emacs = start()
    assert emacs.type("Kanji" + CJ + "3 Kanji" + CJ + CJ).startswith("漢字3 ")
    fourth = re.search(r"4:(\w+)", emacs.message)[1]
    assert emacs.type("4") == f"漢字3 {fourth}"
    assert emacs.type("4") == f"漢字3 {fourth}4"


def test_tab_completes_only_after_converting(start):
    emacs = start(VISIBLE_INDENT)
    assert emacs.type("Name\tAge\t") == "Name|Age|"
    assert emacs.type(" Tokugawaie" + COMPLETE) == "Name|Age| 徳川家康"
    assert emacs.type(" tokugawaie" + CJ + "\t") == "Name|Age| 徳川家康 徳川家康"


def test_tab_bound_to_complete_completes_only_a_capitalised_word(start, home):
    (home / "settings.toml").write_text('[keys]\ncomplete = ["tab"]')
    emacs = start(VISIBLE_INDENT + WAIT_FOR_BINDINGS)
    assert emacs.type("Tokugawaie\t") == "徳川家康"
    assert emacs.type(" tokugawaie\t Xqzzq\t") == "徳川家康 tokugawaie| Xqzzq|"
    assert emacs.type(" tokugawaie" + CJ + "\t").endswith("| 徳川家康")


def test_read_only_letters_are_not_converted(start):
    emacs = start("(insert (propertize \"name\" 'read-only t 'rear-nonsticky t))")
    assert emacs.type("Nihon" + CJ) == "name日本"
    assert emacs.type(CG + BACKSPACE * 5 + CJ) == "name\n"


def test_markdown_link_brackets_stay(start):
    emacs = start()
    assert emacs.type("[Tejunsyo" + CJ + "](url)woMiru" + CJ) == "[手順書](url)を見る"
    assert emacs.type("\r[Kanji]wo" + CJ).endswith("\n「漢字」を")
    assert emacs.type("\r[" + CJ + "Kanji" + CJ + "]" + CJ).endswith("\n「漢字」")
    assert emacs.type("\r\x1bxelectric-pair-mode\r[Tejunsyo" + CJ).endswith("\n[手順書]")


def test_emacs_keeps_mark_sexp_and_comment_continuation(start):
    emacs = start("(emacs-lisp-mode) (aimai-mode)" + WAIT_FOR_BINDINGS)
    assert emacs.type("hello\x01\x1b\x00\x17") == ""  # C-a C-M-SPC C-w
    assert emacs.type(";; Name" + COMPLETE + "Age") == ";; Name\n;; Age"


def test_undo_commit_and_revert_keys(start, home):
    (home / "settings.toml").write_text('[keys]\nrevert = "ctrl+o"')
    control_backspace = '(define-key input-decode-map "\\C-]" [C-backspace])'
    emacs = start(control_backspace + WAIT_FOR_BINDINGS)
    assert emacs.type("Kanji" + CJ + CK + "\x1d") == "漢字"
    assert emacs.type("\x0f") == "Kanji"
    assert emacs.type(CJ + " word\x1d") == "漢字 "


def test_forgetting_and_hiding(start, shell):
    shell.output("sekka", "user", "add", "かんじ", "寒時")
    emacs = start()
    assert emacs.type("Kanji" + CJ) == "寒時"
    assert emacs.type(FORGET) == "漢字"
    assert emacs.type(HIDE) != "漢字"
    assert "hid 漢字" in emacs.message
    assert not {"寒時", "漢字"} & set(shell.words("Kanji"))


def test_converting_again_takes_back_what_was_learned(start, shell):
    emacs = start()
    assert emacs.type("Kanji" + CJ + CK + RECONVERT) == "漢字"
    assert emacs.type(CG) == "Kanji"
    assert emacs.type(CJ + CK + " and on\x1bxaimai-reconvert\r") == "漢字 and on"
    assert learned(shell) == []


def test_the_buffer_is_the_context(start):
    emacs = start('(insert "またの\\n精密")')
    assert emacs.type("Kikai" + CJ).endswith("精密機械")
    assert emacs.type(CG + "\x10\x05Kikai" + CJ).startswith("またの機会")


def test_the_preview(start):
    emacs = start("(setq aimai-preview t)")
    assert emacs.type("Kanji" + CJ + " Sjiryou") == "漢字 Sjiryou"
    emacs.wait_for(lambda: emacs.overlays == [["", " 資料?"]])
    assert (emacs.type(" "), emacs.overlays) == ("漢字 Sjiryou ", [])


def test_searching(start):
    emacs = start('(insert "カンジ 漢字 カンジ 漢字を") (goto-char (point-min))')
    assert emacs.type(CS + "Kanji" + CJ + "\r1") == "カンジ 漢字1 カンジ 漢字を"
    assert emacs.type(CS + "Kanji" + CJ + CK + "\r2") == "カンジ 漢字1 カンジ2 漢字を"
    assert emacs.type("\x01" + CS + "Kanji" + CJ + CG + BACKSPACE * 5 + "wo" + CJ + "\r3").endswith("漢字を3")


def test_the_minibuffer_converts_but_not_a_password(start):
    emacs = start("""
        (global-set-key (kbd "C-t") (lambda () (interactive) (insert (read-string "Say"))))
        (global-set-key (kbd "C-o") (lambda () (interactive) (insert (read-passwd "Secret"))))""")
    assert emacs.type("\x14Kanji" + CJ + "\r") == "漢字"
    assert emacs.type("\x0fKanji" + CJ) == "漢字Kanji"


def test_a_private_buffer_teaches_nothing(start, shell):
    emacs = start("(setq-local aimai-private t)")
    assert emacs.type("Gakkou" + CJ + CK + " Gakkou" + CJ) == "ガッコウ 学校"
    assert learned(shell) == []


def test_the_settings_apply(start, shell):
    settings = 'sticky_shift = ";"\nspace_converts = true\n[keys]\nkatakana = "ctrl+t"\n'
    (shell.home / "settings.toml").write_text(settings)
    emacs = start("(advice-add 'aimai--bind-keys :after (lambda (_) (message \"bound\")) '((depth . 1)))")
    emacs.type("")
    emacs.wait_for(lambda: emacs.message == "bound")
    assert emacs.type(";kanji ") == "漢字"
    assert emacs.type("\x14") == "カンジ"
    assert emacs.type(CG + " ") == ";kanji "


def test_a_key_of_ones_own_and_raw_bytes(start):
    emacs = start("""
        (define-key aimai-mode-map (kbd "C-o") 'aimai-convert) (insert (unibyte-string 255))
        (global-set-key (kbd "C-t") (lambda () (interactive) (delete-region 1 2)))""")
    assert emacs.type("Kanji\x0f\x14") == "漢字"


def test_code_keeps_its_keys(start):
    emacs = start("(global-aimai-mode) (lisp-interaction-mode)")
    assert emacs.type("(max 1 2)" + CJ) == "(max 1 2)\n2\n"
    assert emacs.type("Tokugawaie\t") == "(max 1 2)\n2\nTokugawaie"


def test_one_undo_reverts_the_work_on_segments(start):
    emacs = start()
    assert emacs.type(PHRASE + CJ + RIGHT + CJ + SHIFT_LEFT + CK + UNDO) == PHRASE
    accepted = emacs.type(CJ + RIGHT + CK + "\x05")
    assert emacs.type(RECONVERT + UNDO) == accepted


def test_giving_up_a_registration_puts_the_romaji_back(start, shell):
    emacs = start()
    assert emacs.type("Hogera" + CJ + CR + "\rx" + CG) == "Hogera"
    assert emacs.type(CJ + CR + " bad reading\rx\r") == "Hogera"
    assert "reading" in emacs.message
    assert learned(shell) == []


def test_a_server_that_dies_during_a_conversion_loses_no_text(start):
    emacs = start('(define-key input-decode-map (kbd "C-t") (lambda (_) (delete-process aimai--process) []))')
    assert emacs.type("Henkan" + CJ + "\x14" + CJ) == "変換"
    assert emacs.type("wo" + CJ) == "変換を"


def test_closing_the_terminal_ends_emacs(start):
    emacs = start()
    assert emacs.type("Kanji" + CJ) == "漢字"
    emacs.process.ptyproc.fileobj.close()
    deadline = time.monotonic() + 30
    while emacs.process.isalive():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_server_is_restarted(start):
    emacs = start('(global-set-key (kbd "C-t") (lambda () (interactive) (signal-process aimai--process 9)))')
    assert emacs.type("Kanji" + CJ + " \x14Henkan" + CJ) == "漢字 変換"


@pytest.mark.parametrize(
    ("command", "timeout", "message"),
    [
        ('("sleep" "600")', 0.3, "still starting"),
        ('("false")', 20, "stopped"),
        ('("no-such-program")', 20, "cannot start"),
    ],
)
def test_a_silent_or_missing_server_loses_no_text(start, command, timeout, message):
    emacs = start(f"(setq aimai-command '{command} aimai-timeout {timeout})")
    assert emacs.type("Kanji" + CJ + "x") == "Kanjix"
    assert message in emacs.message


def test_the_client_compiles_without_warnings(shell, tmp_path):
    client = shutil.copy(shell.output("sekka", "emacs-path").strip(), tmp_path)
    result = subprocess.run(
        ["emacs", "-Q", "--batch", "-f", "batch-byte-compile", client], capture_output=True
    )
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.skipif(not list(Path("/usr/share/emacs").glob("site-lisp/**/skk.el")), reason="needs ddskk")
def test_ddskk_loads_an_export(shell, tmp_path):
    words = ["Fate/Zero", "[x]", "(+ 1 2)", '(concat "a")', "a;b", "\\n"]
    readings = "あいうえおか"
    for reading, word in zip(readings, words, strict=True):
        shell.output("sekka", "user", "add", f"ため{reading}", word, "--annotation", "(kill-emacs 3)")
    shell.output("sekka", "user", "add", "ぐぐる", "ググる", "--okurigana", "る")
    shell.output("sekka", "user", "export", tmp_path / "jisyo")
    keys = [f"Tame{romaji} " for romaji in ("a", "i", "u", "e", "o", "ka")] + ["GuguRu"]
    program = f"""(progn
      (setq skk-jisyo (expand-file-name "jisyo") skk-jisyo-code 'utf-8
            skk-search-prog-list '((skk-search-jisyo-file skk-jisyo 0 t)))
      (require 'skk) (switch-to-buffer "test") (skk-mode 1)
      (dolist (keys '({" ".join(map(json.dumps, keys))}))
        (execute-kbd-macro (concat keys "\\C-j")) (insert "\\n"))
      (let ((coding-system-for-write 'utf-8)) (write-region nil nil "typed"))
      (setq kill-emacs-hook nil))"""
    environment = shell.environment | {"HOME": str(tmp_path)}
    subprocess.run(
        ["emacs", "--batch", "--eval", program], cwd=tmp_path, env=environment, check=True, timeout=60
    )
    assert (tmp_path / "typed").read_text("utf-8").splitlines() == [*words, "ググる"]
