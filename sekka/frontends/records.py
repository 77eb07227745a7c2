"""Results as JSON: a dataclass becomes an object with the same field names."""

import json
from collections.abc import Callable
from dataclasses import fields
from functools import cache
from operator import attrgetter
from typing import Any


@cache
def _reader(kind: type) -> tuple[list[str], Callable[[Any], tuple[object, ...]]]:
    names = [field.name for field in fields(kind)]
    return names, attrgetter(*names)


def _record(value: Any) -> dict[str, object]:
    """Like dataclasses.asdict, which copies deeply and would take longer than a conversion."""
    names, read = _reader(value.__class__)
    return dict(zip(names, read(value), strict=True))


to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=_record).encode
