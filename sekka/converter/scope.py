"""One span of one request, with all that the stages after decoding need to know of it."""

from dataclasses import dataclass

from sekka.composer.input import ComposedInput
from sekka.converter.request import ConversionRequest
from sekka.decoder.state import Span
from sekka.decoder.vocabulary import Vocabulary
from sekka.user.snapshot import UserSnapshot


@dataclass(slots=True)
class Scope:
    request: ConversionRequest
    span: Span
    part: ComposedInput  # the span's text, parsed by itself
    start: int  # of the span in the request's text
    end: int
    vocabulary: Vocabulary
    user: UserSnapshot
    punctuation: dict[int, int] | None  # translates 、 and 。 to the user's style

    def punctuate(self, text: str) -> str:
        return text.translate(self.punctuation) if self.punctuation else text
