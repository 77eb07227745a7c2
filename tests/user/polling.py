"""Waiting for what another process does."""

import time

TIMEOUT_SECONDS = 120


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
