"""Reading queries from a terminal, with the best candidates shown while typing."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.filters import is_done
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout.processors import AfterInput, ConditionalProcessor

from sekka.api import Sekka
from sekka.errors import InputError

_SHOWN = 5
_ROOM = 30  # characters for them all, so that a sentence comes alone


def live_candidates(sekka: Sekka, text: str) -> list[str]:
    """Words and phrases, with a ? after each guess; completions take the places that are left."""
    shown: list[str] = []
    with suppress(InputError):  # it is reported if the line is entered
        converted = sekka.convert(text, _SHOWN)
        shown += [choice.text + "?" * choice.guess for choice in converted if not choice.literal]
        shown += [word.text + "…" for word in sekka.complete(text, _SHOWN) if word.text + "?" not in shown]
    lengths = accumulate(map(len, shown[:_SHOWN]))
    return shown[: max(1, sum(length <= _ROOM for length in lengths))]


def prompted_lines(sekka: Sekka) -> Iterator[str]:
    """Lines typed at the prompt, until Ctrl-D or Ctrl-C. History is kept in memory only."""

    def preview() -> StyleAndTextTuples:
        words = live_candidates(sekka, get_app().current_buffer.text)
        return [("italic ansicyan", "   " + " ".join(words))] if words else []

    # Nothing here needs the cursor's position, and asking stalls terminals that do not answer.
    os.environ.setdefault("PROMPT_TOOLKIT_NO_CPR", "1")
    session: PromptSession[str] = PromptSession(
        input_processors=[ConditionalProcessor(AfterInput(preview), ~is_done)]
    )
    while True:
        try:
            yield from session.prompt("> ").splitlines()
        except EOFError, KeyboardInterrupt:
            return
