"""Running slow rebuilds off the path of key presses."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
lazy import subprocess


def run_detached(command: Sequence[str]) -> None:
    """Run `command` to its end, in a session of its own, so that it survives a kill of this process.

    Failure is not reported: the caller finds the result missing, and then computes it itself.
    """
    with suppress(OSError):
        null = subprocess.DEVNULL
        subprocess.run(command, stdin=null, stdout=null, stderr=null, start_new_session=True, check=False)


class BackgroundTask[Result]:
    """Calls `function` in a daemon thread. An executor's thread would delay the exit of the process."""

    def __init__(self, function: Callable[[], Result]) -> None:
        self._outcome: tuple[Result] | Exception = RuntimeError("the background task was interrupted")
        self._thread = threading.Thread(target=self._run, args=(function,), daemon=True)
        self._thread.start()

    def _run(self, function: Callable[[], Result]) -> None:
        try:
            self._outcome = (function(),)
        except Exception as error:
            self._outcome = error

    def is_done(self) -> bool:
        return not self._thread.is_alive()

    def get_result(self) -> Result:
        """Wait for `function`, and return its result or raise its exception."""
        self._thread.join()
        if isinstance(self._outcome, Exception):
            raise self._outcome.with_traceback(None)
        return self._outcome[0]
