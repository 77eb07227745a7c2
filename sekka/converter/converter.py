"""The pipeline: decode, N-best, rescore, rewrite, and build the candidates."""

from bisect import bisect_left
from dataclasses import replace
from itertools import islice

from sekka.composer.input import ComposedInput, InputParser
from sekka.composer.spellings import SpellingTrie
from sekka.composer.syllables import SyllableTable
from sekka.converter.builder import CandidateBuilder
from sekka.converter.candidate import Candidate, Segment
from sekka.converter.literals import (
    LiteralForm,
    create_kana_form,
    create_literal,
    list_kana_readings,
    list_literal_forms,
)
from sekka.converter.request import ConversionRequest, SpanConstraint
from sekka.converter.rescorer import RescoringStage
from sekka.converter.rewriters import apply_rewriters
from sekka.converter.scope import Scope
from sekka.converter.semantic_rescorer import SemanticRescorer
from sekka.decoder.hypothesis import Hypothesis
from sekka.decoder.models import DecoderModels
from sekka.decoder.state import DecoderState
from sekka.decoder.suppression import SuppressionFilter
from sekka.decoder.vocabulary import Vocabulary
from sekka.language.model import CharacterModel, bundled_model
from sekka.lexicon.build import build_lexicon
from sekka.lexicon.bundled import Bundled
from sekka.lexicon.headwords import symbol_entries
from sekka.lexicon.lexicon import Lexicon
from sekka.models.error_model import ErrorModel
from sekka.models.weights import Weights
from sekka.results import Results
from sekka.settings import Settings
from sekka.text.kana import is_hiragana
from sekka.user.snapshot import UserSnapshot

_CONTEXT_LENGTH = 64  # characters on each side; no model reads more


class ConversionState:
    """What one caller keeps between conversions, so that the next one reuses the lattice.

    A private state shares no cache with other states, so nothing of its input outlives it.
    """

    def __init__(self, is_private: bool = False) -> None:
        self.is_private = is_private
        self.decoder: DecoderState | None = None
        self.rescoring: RescoringStage | None = None

    def clear_input(self) -> None:
        if self.decoder is not None:
            self.decoder.clear()
        if self.rescoring is not None:
            self.rescoring.rescorer.clear()


class Converter:
    """Its methods raise InputError for text that is too long, or is not plain."""

    def __init__(
        self, bundled: Bundled, imports: list[Lexicon], settings: Settings, weights: Weights
    ) -> None:
        self.settings = settings
        self.parser = InputParser(settings.table)
        self._bundled = bundled
        self._imports = imports
        self._weights = weights
        outputs = {symbol for rule in settings.table.rules for symbol in rule.kana if not is_hiragana(symbol)}
        unlisted = sorted(
            symbol for symbol in outputs if not symbol.isascii() and not bundled.mozc.find(symbol)
        )
        self._symbol_lexicons = [Lexicon(build_lexicon(symbol_entries(unlisted)))] if unlisted else []
        self._punctuation = (
            str.maketrans("、。", settings.punctuation) if settings.punctuation != "、。" else None
        )
        self._spellings = SpellingTrie(settings.table)
        self._errors = ErrorModel(settings.table, settings.neighbours, weights.features)
        self._shared_table = self._create_table()
        self._load_models(UserSnapshot(), None)

    def _create_table(self) -> SyllableTable:
        return SyllableTable(self._spellings, self._errors, self._weights.input.unusual_spelling)

    def _load_models(self, user: UserSnapshot, user_model: CharacterModel | None) -> None:
        dictionaries = [*user.lexicons, self._bundled.skk, *self._imports]
        lexicons = [self._bundled.mozc, *dictionaries, *self._symbol_lexicons]
        vocabulary = Vocabulary(lexicons, dictionaries, self.settings.digits == "full-width")
        suppression = SuppressionFilter(user.hidden, vocabulary) if user.hidden else None
        self.user = user
        self.models = DecoderModels(
            self._weights, self._bundled, vocabulary, bundled_model(), user_model, user.bonuses, suppression
        )

    def set_user_data(self, user: UserSnapshot, user_model: CharacterModel | None) -> None:
        """Use this snapshot of the user's words, and this model of their writing, from now on."""
        if user is not self.user or user_model is not self.models.user_character_model:
            self._load_models(user, user_model)

    def _get_decoder(self, state: ConversionState) -> DecoderState:
        decoder = state.decoder
        if decoder is None or decoder.models is not self.models or decoder.table.is_full():
            if self._shared_table.is_full():
                self._shared_table = self._create_table()
            table = self._create_table() if state.is_private else self._shared_table
            decoder = state.decoder = DecoderState(self.models, table)
        return decoder

    def decode(self, state: ConversionState, request: ConversionRequest) -> Scope | None:
        """The scope of the whole text; None if that is blank."""
        composed = self.parser.parse(request.text, request.sticky_shift)
        if composed is None:
            return None
        context = self.models.create_context(
            (request.preceding_text + composed.leading_marks)[-_CONTEXT_LENGTH:],
            (composed.trailing_marks + request.following_text)[:_CONTEXT_LENGTH],
        )
        span = self._get_decoder(state).update(composed, context, request.fuzzy)
        return Scope(
            request,
            span,
            composed,
            0,
            len(request.text),
            self.models.vocabulary,
            self.user,
            self._punctuation,
        )

    def rank(self, state: ConversionState, scope: Scope) -> list[Hypothesis | LiteralForm]:
        """The `limit` first conversions of a scope, in their final order."""
        hypotheses = scope.span.generate_nbest()
        if scope.request.rescore:
            state.rescoring = state.rescoring or RescoringStage(SemanticRescorer(), self._weights.rescorer)
            hypotheses = state.rescoring.rescore(scope.span, hypotheses)
        ranked = list(islice(apply_rewriters(scope, hypotheses), scope.request.limit))
        return ranked or [create_kana_form(scope, list_kana_readings(scope)[0], "hiragana")]

    def _list_candidates(
        self, state: ConversionState, scope: Scope, with_literals: bool
    ) -> Results[Candidate]:
        builder = CandidateBuilder(scope)
        by_text: dict[str, Candidate] = {}
        for item in self.rank(state, scope):
            if isinstance(item, Hypothesis):
                candidate = builder.build(item)
            else:
                candidate = builder.record(
                    create_literal(scope, item, builder.is_changed(scope.start, scope.end, item.text))
                )
            by_text.setdefault(candidate.text, candidate)
        if with_literals or _may_be_literal(scope.part, candidate):
            for form in list_literal_forms(scope):
                if (same := by_text.get(form.text)) is not None:
                    by_text[form.text] = same if same.script else _with_script(same, form.script)
                elif with_literals:
                    by_text[form.text] = create_literal(scope, form, True)
        return Results(by_text.values())

    def convert(self, state: ConversionState, request: ConversionRequest) -> Results[Candidate]:
        """The first `limit` candidates, and then the literal forms that are not among them."""
        scored_count = self._get_decoder(state).get_scored_count()
        if (scope := self.decode(state, request)) is None:
            return Results()
        candidates = self._list_candidates(state, scope, True)
        candidates.scored = scope.span.state.get_scored_count() - scored_count
        return candidates

    def convert_first(self, state: ConversionState, request: ConversionRequest) -> Candidate:
        """The first candidate of `convert`, or blank text as it is. The request's `limit` must be 1."""
        if (scope := self.decode(state, request)) is None:
            return Candidate(request.text, "", literal=True, script="typed")
        return self._list_candidates(state, scope, False)[0]

    def preview(self, state: ConversionState, request: ConversionRequest) -> tuple[str, bool]:
        """The text of `convert_first`, and whether it is a guess."""
        if (scope := self.decode(state, request)) is None:
            return request.text, False
        first = self.rank(state, scope)[0]
        if isinstance(first, Hypothesis):
            return CandidateBuilder(scope).build_text(first), first.is_guess
        return first.text, False

    def convert_span(
        self, state: ConversionState, request: ConversionRequest, constraint: SpanConstraint
    ) -> Results[Candidate]:
        """As `convert`, for a part of the text. Segments count their letters from the start of all of it."""
        start, end = constraint.start, constraint.end
        whole, text = self.decode(state, request), request.text[start:end]
        if whole is None or (part := self.parser.parse(text, request.sticky_shift)) is None:
            return Results([Candidate.of([Segment(text, text, False, start, end)])])
        if (start, end) == (0, len(request.text)):
            return self._list_candidates(state, whole, True)
        preceding_text = request.preceding_text + "".join(
            [segment.text for segment in constraint.left_segments]
        )
        following_text = (
            "".join([segment.text for segment in constraint.right_segments]) + request.following_text
        )
        composed = whole.span.composed
        offsets = [0, *composed.offsets[1:], len(request.text)]
        begin_index, end_index = bisect_left(offsets, start), bisect_left(offsets, end)
        if offsets[begin_index] != start or offsets[end_index] != end:
            # The span cuts the marks around the letters, or a symbol's spelling, so no column bounds it.
            alone = replace(
                request,
                text=text,
                preceding_text=preceding_text,
                following_text=following_text,
                kana_first=False,
            )
            return Results(
                candidate.shift(start) for candidate in self.convert(ConversionState(state.is_private), alone)
            )
        leading_marks = "" if start else composed.leading_marks
        trailing_marks = composed.trailing_marks if end == len(request.text) else ""
        left_words = [word for segment in constraint.left_segments[-1:] for word in segment.words]
        right_words = [word for segment in constraint.right_segments[:1] for word in segment.words]
        context = self.models.create_context(
            (preceding_text + leading_marks)[-_CONTEXT_LENGTH:],
            (trailing_marks + following_text)[:_CONTEXT_LENGTH],
            left_words[-1].right if left_words else 0,
            right_words[0].left if right_words else 0,
        )
        span = whole.span.create_subspan(begin_index, end_index, context)
        scope = replace(
            whole, request=replace(request, kana_first=False), span=span, part=part, start=start, end=end
        )
        return self._list_candidates(state, scope, True)


def _may_be_literal(part: ComposedInput, candidate: Candidate) -> bool:
    """A quick test: text with kanji that were not typed is no literal form."""
    return not candidate.script and not (
        part.raw.isascii() and any("一" <= character <= "鿿" for character in candidate.text)
    )


def _with_script(candidate: Candidate, script: str) -> Candidate:
    """For a conversion that has the text of a literal form. It is literal unless a dictionary gave it."""
    has_entry = any(word.headword for segment in candidate.segments for word in segment.words)
    return replace(candidate, script=script, literal=candidate.literal or not has_entry)
