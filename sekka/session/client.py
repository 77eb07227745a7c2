"""A session's access to the shared engine, with the decoder state that the session owns."""

from collections.abc import Sequence

from sekka.converter.candidate import Candidate
from sekka.converter.converter import ConversionState, Converter
from sekka.converter.request import ConversionRequest, SpanConstraint
from sekka.engine import Engine
from sekka.learning.commit_event import CommitEvent
from sekka.prediction.completion import complete_text
from sekka.user.choices import Lesson


class EngineClient:
    """No method waits for a large index of the user's data."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._state = ConversionState()

    def set_private(self, is_private: bool) -> None:
        """A private state is always replaced, so that nothing of its input stays reachable."""
        if is_private or self._state.is_private:
            self._state.clear_input()  # breaks a reference cycle, so that the state is freed now
            self._state = ConversionState(is_private)

    def _create_request(
        self, converter: Converter, text: str, preceding_text: str, following_text: str, limit: int | None
    ) -> ConversionRequest:
        settings = converter.settings
        return ConversionRequest(
            text, preceding_text, following_text, limit, True, settings.kana_first, settings.rescore
        )

    def preview(self, text: str, preceding_text: str, following_text: str) -> tuple[str, bool]:
        with self.engine.lock:
            converter = self.engine.get_converter(wait=False)
            return converter.preview(
                self._state, self._create_request(converter, text, preceding_text, following_text, 1)
            )

    def convert_first(self, text: str, preceding_text: str, following_text: str) -> Candidate:
        with self.engine.lock:
            converter = self.engine.get_converter(wait=False)
            request = self._create_request(converter, text, preceding_text, following_text, 1)
            return converter.convert_first(self._state, request)

    def convert_span(
        self,
        text: str,
        preceding_text: str,
        following_text: str,
        constraint: SpanConstraint,
        limit: int | None,
    ) -> Sequence[Candidate]:
        with self.engine.lock:
            converter = self.engine.get_converter(wait=False)
            request = self._create_request(converter, text, preceding_text, following_text, limit)
            return converter.convert_span(self._state, request, constraint)

    def complete(self, text: str, limit: int) -> Sequence[Candidate]:
        with self.engine.lock:
            converter = self.engine.get_converter(wait=False)
            state = ConversionState(self._state.is_private)  # so that the preedit's lattice stays
            request = ConversionRequest(text, limit=limit, rescore=converter.settings.rescore)
            return complete_text(converter, state, request)

    def learn(self, event: CommitEvent) -> Lesson:
        return self.engine.learn(event, wait=False)

    def unlearn(self, lesson: Lesson) -> None:
        with self.engine.lock:
            self.engine.get_user_dictionary().unlearn(lesson, wait=False)

    def register(self, reading: str, word: str) -> None:
        with self.engine.lock:
            self.engine.get_user_dictionary().register(reading, word)
