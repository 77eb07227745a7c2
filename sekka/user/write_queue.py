"""Learning that is postponed while another process, such as a large import, holds the write lock."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
lazy from concurrent.futures import Future, ThreadPoolExecutor

from sekka.user.choices import Choice, Lesson, RuleChanges, check_choice, record_choices, undo
from sekka.user.database import UserDatabase
from sekka.user.tiers import sweep


@dataclass(frozen=True, slots=True)
class QueuedLesson(Lesson):
    """The lesson of choices that were not yet recorded when `learn` returned."""

    get_recorded: Callable[[], Lesson] = field(kw_only=True)  # waits for the write; empty if that failed

    def __bool__(self) -> bool:
        return True


def revert_lesson(database: UserDatabase, lesson: Lesson) -> None:
    """Undo `lesson`, and delete the saved indexes that hold it."""
    undo(database, lesson.get_recorded() if isinstance(lesson, QueuedLesson) else lesson)
    sweep(database)


class WriteQueue:
    """Writes in order, in one thread with its own connection. A normal exit of the process waits for them."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._executor: ThreadPoolExecutor | None = None
        self._futures: list[Future[Lesson] | Future[None]] = []

    def _submit[Result](self, write: Callable[[UserDatabase], Result]) -> Future[Result]:
        def run_write() -> Result:
            with closing(UserDatabase(self._path)) as database:
                return write(database)

        self._executor = self._executor or ThreadPoolExecutor(1)
        return self._executor.submit(run_write)

    def learn(self, choices: Sequence[Choice], rule_changes: RuleChanges, earlier: Lesson) -> Lesson:
        for choice in choices:
            check_choice(choice)
        future = self._submit(lambda database: record_choices(database, choices, rule_changes, earlier))
        self._futures.append(future)
        return QueuedLesson(get_recorded=lambda: earlier if future.exception() else future.result())

    def unlearn(self, lesson: Lesson) -> None:
        self._futures.append(self._submit(lambda database: revert_lesson(database, lesson)))

    def is_busy(self) -> bool:
        return not all(future.done() for future in self._futures)

    def flush(self) -> None:
        """Wait for every queued write. Raises the UserDataError of the first that failed."""
        if self._executor:
            self._executor.shutdown()
        futures, self._futures, self._executor = self._futures, [], None
        for future in futures:
            future.result()
