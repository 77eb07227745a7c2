"""The list that a lookup returns."""

from typing import TypeVar

T = TypeVar("T")


class Results(list[T]):
    """Best first. `scored` is the number of keys or readings that were really compared with the input."""

    scored = 0
