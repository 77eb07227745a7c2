"""What the learners are told of a commit."""

from dataclasses import dataclass

from sekka.converter.candidate import Candidate


@dataclass(frozen=True, slots=True)
class CommitEvent:
    candidate: Candidate
    # The text around the cursor. It serves to convert the input again as it was offered, and is not stored.
    preceding_text: str = ""
    following_text: str = ""
