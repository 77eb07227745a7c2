"""The literal forms: the input itself in hiragana, katakana, full-width letters, and as typed."""

import re
from typing import NamedTuple

from sekka.converter.candidate import Candidate, Segment
from sekka.converter.scope import Scope
from sekka.decoder.node import Word
from sekka.lexicon.classes import NOUN
from sekka.text.kana import is_hiragana, to_full_width, to_half_width_katakana, to_katakana

_search_ambiguous_n = re.compile("nn[aiueo]").search


class LiteralForm(NamedTuple):
    text: str
    reading: str
    script: str
    stem: str = ""  # the text without marks, if it can be learned as a word


def list_kana_readings(scope: Scope) -> list[str]:
    """kanna is かんな or かんあ: the best exact conversion decides which comes first, and else Hepburn."""
    part = scope.part
    readings = [part.kana]
    if (
        _search_ambiguous_n(part.letters)
        and (skk_reading := part.to_kana(0, len(part.letters), False)) != part.kana
    ):
        hypotheses = scope.span.list_exact_words()[:1]
        best = min(
            [*hypotheses, *filter(None, [next(scope.span.generate_paths(False), None)])],
            key=lambda one: one.cost,
            default=None,
        )
        best_reading = (
            "".join([scope.vocabulary.get_word(node).reading for node in best.nodes]) if best else ""
        )
        readings.insert(skk_reading != best_reading, skk_reading)
    return [reading.strip(">") or reading for reading in readings]


def _pad(scope: Scope, text: str) -> str:
    """A span keeps the spaces around it, which parsing it has dropped."""
    raw = scope.part.raw
    if scope.span.is_whole_input or raw is raw.strip():
        return text
    return raw[: len(raw) - len(raw.lstrip())] + text + raw[len(raw.rstrip()) :]


def create_kana_form(scope: Scope, reading: str, script: str) -> LiteralForm:
    part = scope.part
    kana = reading if script == "hiragana" else to_katakana(reading)
    # Hiragana that was typed without a capital was never a choice between words.
    is_word = (
        "^" not in part.capitals and not (part.prefers_kana and kana == reading) and is_hiragana(reading)
    )
    text = _pad(scope, scope.punctuate(part.leading_marks + kana + part.trailing_marks))
    return LiteralForm(text, reading, script, kana if is_word else "")


def list_literal_forms(scope: Scope) -> list[LiteralForm]:
    """Hiragana first, unless a ー makes a loanword likelier. Without a limit, half-width katakana too."""
    part, readings = scope.part, list_kana_readings(scope)
    forms = [
        create_kana_form(scope, reading, script)
        for reading in readings
        for script in ("hiragana", "katakana")
    ]
    if "ー" in readings[0]:
        forms[:2] = forms[1], forms[0]
    forms.append(LiteralForm(_pad(scope, to_full_width(part.text)), readings[0], "full-width"))
    forms.append(LiteralForm(_pad(scope, part.text), readings[0], "typed"))
    if part.raw.strip() != part.text:
        forms.append(LiteralForm(_pad(scope, part.raw.strip()), readings[0], "typed"))
    if scope.request.limit is None and is_hiragana(part.kana):
        text = scope.punctuate(part.leading_marks + to_half_width_katakana(part.kana) + part.trailing_marks)
        forms.append(LiteralForm(_pad(scope, text), part.kana, "half-width"))
    return forms


def create_literal(scope: Scope, form: LiteralForm, is_changed: bool) -> Candidate:
    text, reading, script, stem = form
    part = scope.part
    headword = reading if stem else ""
    word = Word(stem or text, reading, NOUN, NOUN, headword, stem)
    segment = Segment(text, reading, False, scope.start, scope.end, "", is_changed, (word,), part.raw)
    okurigana = ""
    if script in ("hiragana", "katakana") and part.capitals.count("^") == 1:
        okurigana = part.to_kana(part.capitals.index("^"), len(part.letters))
    return Candidate(text, reading, "", False, True, script, headword, stem, okurigana, (segment,))
