"""Recording the words that a user chose, and taking that back."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sekka.errors import InputError
from sekka.formats.entries import MAX_WORD_LENGTH, is_okuri_ari
from sekka.text.plain import check_text
from sekka.user.database import Change, UserDatabase
from sekka.user.rows import Neighbour, Row, check_entry, check_okurigana, stem_keys
from sekka.user.rules import KEY_LENGTH, Correction, Rule, SpellingRule, hash_context


@dataclass(frozen=True, slots=True)
class Choice:
    headword: str
    word: str
    okurigana: str = ""
    preferred: bool = True  # it was chosen over another word, not just accepted
    first_strength: float = 1.0  # if it was never chosen before; with 0, it is then not recorded
    is_new: bool = False  # no dictionary has it, so it is registered
    classes: tuple[int, int] = (0, 0)  # left and right, in the lattice
    classes_version: str = ""
    neighbours: tuple[Neighbour, ...] = ()


class NewCorrection(NamedTuple):
    correction: Correction  # without its `context_hash`, since the file with the salt may not exist yet
    context: str


class RuleChanges(NamedTuple):
    corrections: tuple[NewCorrection, ...] = ()
    spellings: tuple[SpellingRule, ...] = ()
    removed_spellings: tuple[SpellingRule, ...] = ()


NO_RULE_CHANGES = RuleChanges()


@dataclass(frozen=True, slots=True)
class Lesson:
    """What one `learn` changed, so that it can be taken back. It is false if that was nothing."""

    rows: tuple[tuple[Row, Row], ...] = ()  # each as it was, and as it became
    rules: tuple[tuple[Rule | None, Rule | None], ...] = ()  # likewise, in order; None if absent
    clock: int = 0  # of its first transaction

    def __bool__(self) -> bool:
        return bool(self.rows or self.rules)


def check_choice(choice: Choice) -> None:
    check_entry(choice.headword, choice.word)
    if is_okuri_ari(choice.headword) != bool(choice.okurigana):
        raise InputError("the candidate's okurigana does not go with its headword")
    if choice.okurigana:
        check_okurigana(choice.okurigana)
    for neighbour in choice.neighbours:
        for text in neighbour:
            check_text(text, "the word", 2 * MAX_WORD_LENGTH)


def _chosen(row: Row, choice: Choice, clock: int, now: float) -> Row:
    row = row.with_endings(choice.okurigana.split()).with_neighbours([*choice.neighbours, *row.neighbours])
    return row._replace(
        registered=row.registered or choice.is_new,
        strength=row.strength_at(now) + 1 if row.is_own else choice.first_strength,
        chosen_at=now,
        clock=clock,
        preferred=clock if choice.preferred else row.preferred,
        left_class=choice.classes[0],
        right_class=choice.classes[1],
        classes_version=choice.classes_version,
    )


def _record_rules(
    database: UserDatabase, change: Change, changes: RuleChanges
) -> list[tuple[Rule | None, Rule | None]]:
    """Returns each rule as it was, and as it became."""
    removed: list[Rule] = [*changes.removed_spellings]
    for spelling in changes.spellings:  # it overrules older rules that give the spelling which it replaces
        for rule_type in (Correction, SpellingRule):
            rules: Sequence[Rule] = database.read_rules(rule_type, spelling.reading)
            removed += [rule for rule in rules if rule.text.startswith(spelling.source)]
    log: list[tuple[Rule | None, Rule | None]] = []
    for rule in dict.fromkeys(removed):
        if rule in database.read_rules(type(rule), *rule[:KEY_LENGTH]):
            change.delete_rule(rule)
            log.append((rule, None))
    salt, clock, now = database.read_salt(), change.tick(), time.time()
    added: list[Rule] = [
        correction._replace(context_hash=hash_context(salt, context))
        for correction, context in changes.corrections
    ]
    for rule in (*added, *changes.spellings):
        old = next(iter(database.read_rules(type(rule), *rule[:KEY_LENGTH])), None)
        change.put_rule(new := rule._replace(clock=clock, created_at=now))
        log.append((old, new))
    change.prune_rules()
    return log


def record_choices(
    database: UserDatabase,
    choices: Sequence[Choice],
    rule_changes: RuleChanges = NO_RULE_CHANGES,
    earlier: Lesson | None = None,
) -> Lesson:
    """Save them in one transaction. A word that is there twice counts once. The result includes `earlier`."""
    earlier = earlier or Lesson()
    for choice in choices:
        check_choice(choice)
    stems = stem_keys([choice.headword for choice in choices])
    named = {
        (stem, choice.headword, choice.word): choice for stem, choice in zip(stems, choices, strict=True)
    }
    database.state()
    known = {row[:3] for row in database.under(stems) if row.is_own}
    named = {name: choice for name, choice in named.items() if choice.first_strength or name in known}
    if not named and not any(rule_changes):
        return earlier
    changed = []
    with database.change() as change:
        now = time.time()
        for name, choice in sorted(named.items()):  # the order of the clocks must not spell the sentence
            old = change.get(*name)
            change.put(new := _chosen(old, choice, change.tick(), now))
            changed.append((old, new))
        rules = _record_rules(database, change, rule_changes) if any(rule_changes) else []
    return Lesson((*earlier.rows, *changed), (*earlier.rules, *rules), earlier.clock or change.clock)


def undo(database: UserDatabase, lesson: Lesson) -> None:
    """Put back each row and rule as it was, unless something else has changed it since."""
    if not lesson or not database.state().clock:
        return
    with database.change() as change:
        for old, new in lesson.rows:
            if change.get(*new[:3]) == new:
                change.put(old)
                change.take_back(new.clock)
        may_restore = database.read_forget_clock() < lesson.clock  # an old rule may hold a forgotten word
        for old_rule, new_rule in reversed(lesson.rules):
            rule = new_rule or old_rule
            assert rule
            if next(iter(database.read_rules(type(rule), *rule[:KEY_LENGTH])), None) == new_rule:
                change.delete_rule(rule)
                if old_rule and may_restore:
                    change.put_rule(old_rule)
