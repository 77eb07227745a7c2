"""Romaji, kana, okurigana and numerals, and the checks on text that comes from outside."""
