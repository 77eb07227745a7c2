"""What a frontend does and draws after a key."""

from dataclasses import dataclass

PAGE_SIZE = 9  # one digit for each


@dataclass(frozen=True, slots=True)
class Choice:
    """A segment of the preedit, or a candidate for one."""

    text: str
    reading: str = ""  # for a guess, the reading that it assumes
    annotation: str = ""
    guess: bool = False


@dataclass(frozen=True, slots=True)
class Output:
    """Apply `delete`, then `commit`; then pass the key on, unless it was `consumed`; draw the rest."""

    consumed: bool = True
    delete: int = 0  # characters left of the cursor
    commit: str = ""
    preedit: str = ""  # the romaji, or what it was converted to
    preview: str = ""  # what converting now would give
    guess: bool = False  # the preview, or a segment, is one
    segments: tuple[Choice, ...] = ()  # of a converted preedit
    focus: int | None = None  # in segments
    candidates: tuple[Choice, ...] = ()  # one page of those for the segment in focus
    selected: int | None = None  # in candidates
    listed: bool = False  # the user asked to see the candidates, and digits pick them
    page_start: int = 0  # how many candidates are on earlier pages
    total: int = 0
    registering: str = ""  # the reading for which a word is being typed, with * before its okurigana
    prompt: str = ""  # asks for that word
    message: str = ""  # to be shown once
    direct: bool = False  # the session is in direct mode, and passes keys on
