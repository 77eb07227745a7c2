"""A binary min-heap of integers by cost, without Python objects. Compiled, with the types in heap.pxd."""

from math import inf
from typing import Any

import numpy as np

from sekka.composer.syllables import enlarge

_ITEM = np.dtype([("cost", "f8"), ("value", "i8")])
_INFINITY = inf  # a C variable once compiled


class CostHeap:
    def __init__(self) -> None:
        self._items: Any = np.empty(256, _ITEM)
        self.size = 0

    def get_min_cost(self) -> float:
        """Infinity if the heap is empty."""
        return self._items[0].cost if self.size else _INFINITY

    def push(self, cost: float, value: int) -> None:
        if self.size == len(self._items):
            self._items = enlarge(self._items, self.size)
        index = self.size
        self.size += 1
        while index and self._items[(index - 1) >> 1].cost > cost:
            self._items[index] = self._items[(index - 1) >> 1]
            index = (index - 1) >> 1
        self._items[index].cost = cost
        self._items[index].value = value

    def pop(self) -> int:
        """The value with the lowest cost. The heap must not be empty."""
        value = self._items[0].value
        self.size -= 1
        last = self.size
        index = 0
        while 2 * index + 1 < last:
            child = 2 * index + 1
            child += child + 1 < last and self._items[child + 1].cost < self._items[child].cost
            if self._items[child].cost >= self._items[last].cost:
                break
            self._items[index] = self._items[child]
            index = child
        self._items[index] = self._items[last]
        return value
