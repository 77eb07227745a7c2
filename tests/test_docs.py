"""The examples in the README and the docs do what they show."""

import re
import shlex

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        pytest.param(block, id=f"{page.name}-{number}")
        for page in PAGES
        for number, block in enumerate(re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S))
    ]


@pytest.mark.parametrize("block", blocks("console"))
def test_console_examples(shell, block):
    for line, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
        piped, _, command = line.rpartition(" | ")
        program, *arguments = shlex.split(command)
        stdin = shlex.split(piped)[1] if piped else ""
        assert (
            shell.output(program.removeprefix("scripts/"), *arguments, stdin=stdin).split()
            == expected.split()
        )


@pytest.mark.parametrize("block", blocks("python"))
def test_python_examples(shell, block):
    """A comment after a print call is what it prints."""
    printed = shell.output("python", "-X", "utf8", "-c", block).splitlines()
    assert printed == re.findall(r"print\(.*\)  # (.*)", block)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"`[^`\n]+`", "", page.read_text("utf-8"))  # a code span holds no link
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
