"""Helpers that tests share."""

import os
import subprocess
import sysconfig
from pathlib import Path

ROOT = Path(__file__).parent.parent
BIN = Path(sysconfig.get_path("scripts"))


class Shell:
    """Runs the installed commands as real processes, on one data folder."""

    def __init__(self, home, **environment):
        self.home = home
        path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
        self.environment = {**os.environ, "SEKKA_HOME": str(home), "PATH": path, **environment}

    def start(self, program, *arguments, prefix=(), env=None, **options):
        command = [*prefix, str(BIN / program), *map(str, arguments)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, env=self.environment | (env or {}), **pipes | options)

    def run(self, *command, stdin=b"", **options):
        with self.start(*command, **options) as process:
            try:
                out, err = process.communicate(
                    stdin.encode() if isinstance(stdin, str) else stdin, timeout=300
                )
            finally:
                process.kill()
        return subprocess.CompletedProcess(command, process.returncode, (out or b"").decode(), err.decode())

    def output(self, *command, **options):
        result = self.run(*command, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def refusal(self, *command, **options):
        """The one line with which a command fails."""
        result = self.run(*command, **options)
        lines = [line for line in result.stderr.splitlines() if not line.startswith("building the store")]
        assert result.returncode in (1, 2), result
        assert len(lines) == 1, lines
        assert lines[0].startswith("error: ")
        return lines[0]

    def words(self, text, *options):
        return self.output("sekka", "convert", "--no-fuzzy", *options, text).rstrip("\n").split("\t")


def rows(table):
    """Rows end at a | or a newline, and cells at a space."""
    return [tuple(row.split()) for row in table.replace("\n", "|").split("|") if row.strip()]


def texts(candidates):
    return [candidate.text for candidate in candidates]


def write(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def add_typo(text, random, alphabet="aiueoknstrhymz"):
    """One random edit."""
    at = random.randrange(len(text))
    start, letter, rest = text[:at], text[at], text[at + 1 :]
    other = random.choice(alphabet)
    middle = random.choice(["", other, other + letter, letter + other])
    return (start + middle + rest if random.random() < 0.8 else start + rest[:1] + letter + rest[1:]) or text
