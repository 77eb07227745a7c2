"""The features of a hypothesis, in the order of its feature vector. docs/ranking.md defines each."""

from sekka.models.error_model import EDIT_KINDS

# Costs in nats that another model has already weighted, so that their weight is 1.
UNIT_FEATURES = ("spelling", "user_history", "user_writing")
FEATURE_NAMES = (
    *EDIT_KINDS[1:],
    *("word_edit", "word_deletion", "word_reading_edit"),
    *("word_cost", "connection", "character_model", "rare_character", "end_connection", "end_character"),
    *("word", "character", "kanji", "katakana", "dependent_word", "dependent_kanji", "kana_content_word"),
    *("collocation", "kana_collocation", "affix", "proper_noun", "numeral", "unknown_symbol", "composite"),
    *("misplaced_capital", "missing_capital", "unmarked_okurigana", "ascii_headword", "other_case"),
    *(
        "whole_word",
        "word_prior",
        "word_class_cost",
        "word_character_cost",
        "word_context",
        "word_lower_case",
    ),
    *("shift_missed", "shift_added", "word_ends_in_kana", "unknown_ending", "loanword", "loanword_sound"),
    *("latin_model", "latin_word", "latin_name", "latin_acronym", "latin_identifier"),
    *("spelled_number", "short_number", "bare_number", "ambiguous_number"),
    *UNIT_FEATURES,
)
FEATURE_INDEXES = {name: index for index, name in enumerate(FEATURE_NAMES)}
