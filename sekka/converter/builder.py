"""Turns hypotheses into candidates with segments. Compiled, with the types in builder.pxd."""

from sekka.converter import collocations
from sekka.converter.candidate import Candidate, Segment
from sekka.converter.scope import Scope
from sekka.converter.segmenter import starts_segment
from sekka.decoder.hypothesis import Hypothesis
from sekka.decoder.node import LatticeNode, Word
from sekka.lexicon import classes
from sekka.text.kana import is_hiragana

_FIRST_SPELLED_ID = classes.SPELLED.start
_MARKS = classes.MARKS


class _Token:
    """A word, the end of its letters, whether they were corrected, and its annotation."""

    def __init__(self, word: Word, end: int, is_guess: bool, annotation: str) -> None:
        self.word = word
        self.end = end
        self.is_guess = is_guess
        self.annotation = annotation
        self.left_id = word.left
        self.right_id = word.right


def _join_spelled(first: Word, second: Word) -> Word:
    text, reading = first.text + second.text, first.reading + second.reading
    entry = (reading, text) if is_hiragana(reading) else ()
    return Word(text, reading, first.left, second.right, *entry)


class CandidateBuilder:
    """For one scope. The segments of later candidates are marked where they differ from the first one's."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._vocabulary = scope.vocabulary
        composed = scope.span.composed
        self._offsets = composed.offsets
        self._leading_marks = scope.punctuate(composed.leading_marks) if not scope.start else ""
        self._trailing_marks = (
            scope.punctuate(composed.trailing_marks) if scope.end == len(composed.raw) else ""
        )
        self._first_segments: set[tuple[int, int, str]] | None = None

    def _add_tokens(self, tokens: list[_Token], node: LatticeNode) -> None:
        """Append a node as one word, or as the words of a collocation."""
        vocabulary = self._vocabulary
        word = vocabulary.get_word(node)
        lexicon = node.lexicon
        is_guess = node.edits != 0
        if node.left_id in _MARKS and self._scope.punctuation:
            word = word._replace(text=self._scope.punctuate(word.text))
        if len(node.text) > 2 and lexicon is not None and lexicon not in vocabulary.dictionaries:
            parts = collocations.split_collocation(word, lexicon.masks[node.entry_id])
            if parts:
                first, particle, rest = parts
                boundary, has_typo_before, has_typo_after = collocations.find_boundary(
                    self._scope.span.composed,
                    node.begin,
                    node.end,
                    first.reading + particle.reading,
                    rest.reading,
                )
                is_first_guess = is_guess and (has_typo_before or not has_typo_after)
                tokens.append(_Token(first, boundary, is_first_guess, vocabulary.find_annotation(first)))
                tokens.append(_Token(particle, boundary, False, ""))
                tokens.append(
                    _Token(rest, node.end, is_guess and has_typo_after, vocabulary.find_annotation(rest))
                )
                return
        annotation = lexicon.annotation(node.entry_id) if lexicon is not None else ""
        tokens.append(_Token(word, node.end, is_guess, annotation or vocabulary.find_annotation(word)))

    def build_text(self, hypothesis: Hypothesis) -> str:
        """The text of the candidate that `build` gives, which is far quicker to get."""
        if self._scope.punctuation:
            return self.build(hypothesis).text
        return self._leading_marks + hypothesis.text + self._trailing_marks

    def build(self, hypothesis: Hypothesis) -> Candidate:
        tokens: list[_Token] = []
        for node in hypothesis.nodes:
            self._add_tokens(tokens, node)
        segments = []
        words = [Word(self._leading_marks, "")] if self._leading_marks else []
        start = self._scope.start
        first_letter = self._scope.span.begin
        last_letter = self._scope.span.end
        is_guess, annotation, right_id = False, "", -1
        for index in range(len(tokens)):
            token = tokens[index]
            following = tokens[min(index + 1, len(tokens) - 1)]
            is_guess, annotation = is_guess or token.is_guess, annotation or token.annotation
            if words and token.left_id >= _FIRST_SPELLED_ID and token.left_id == right_id:
                words.append(_join_spelled(words.pop(), token.word))
            else:
                words.append(token.word)
            right_id = token.right_id
            if index == len(tokens) - 1:
                end = self._scope.end
                if self._trailing_marks:
                    words.append(Word(self._trailing_marks, ""))
            elif first_letter < token.end < last_letter and starts_segment(right_id, following.left_id):
                end = self._offsets[token.end]
                if end == start:  # inside one character of the input
                    continue
            else:
                continue
            text = "".join([word.text for word in words])
            reading = "".join([word.reading for word in words])
            segments.append(
                Segment(
                    text,
                    reading,
                    is_guess,
                    start,
                    end,
                    annotation,
                    self.is_changed(start, end, text),
                    tuple(words),
                    self._scope.request.text[start:end],
                )
            )
            words, start, first_letter, is_guess, annotation = [], end, token.end, False, ""
        return self.record(Candidate.of(segments))

    def is_changed(self, start: int, end: int, text: str) -> bool:
        """Whether there is a first candidate, and it has no such segment."""
        return self._first_segments is not None and (start, end, text) not in self._first_segments

    def record(self, candidate: Candidate) -> Candidate:
        """Take `candidate` as the first one, unless there is one. Returns it."""
        if self._first_segments is None:
            self._first_segments = {
                (segment.start, segment.end, segment.text) for segment in candidate.segments
            }
        return candidate
