"""JSON-RPC 2.0, one message a line, with named parameters."""

import json
import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, BinaryIO, Literal, NoReturn, TypeVar

import msgspec

from sekka.errors import InputError, SekkaError
from sekka.files import bounded_lines
from sekka.text.plain import printable

MAX_MESSAGE_BYTES = 64 << 10
MAX_BATCH_REQUESTS = 100
# One short request can ask for a whole dictionary, so the number of requests alone bounds too little.
MAX_BATCH_ROWS = 100_000

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
SERVER_ERROR = -32000

T = TypeVar("T")
Params = dict[str, Any]
Method = Callable[[Params], object]


class Unbatched(msgspec.Struct):
    """A method whose work no count of rows describes, and which a batch therefore may not call."""

    method: Method

    def __call__(self, params: Params) -> object:
        return self.method(params)


class _Request(msgspec.Struct):
    jsonrpc: Literal["2.0"]
    method: str
    params: dict[Any, Any] | list[Any] = {}


def checked[T](params: Params, kind: type[T]) -> T:
    """`params` as a TypedDict or dataclass. Raises InputError unless names and types are as it declares."""
    for name in params.keys() - kind.__annotations__.keys():
        raise InputError(f"unknown parameter {name[:40]!r}")
    try:
        return msgspec.convert(params, kind)
    except (msgspec.ValidationError, UnicodeError, OverflowError) as error:
        raise InputError(str(error)) from None


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(name)


# msgspec's own parser refuses a whole line for one lone surrogate, and the answer could name no request.
_decode = json.JSONDecoder(parse_constant=_refuse_constant).decode
_encode = msgspec.json.Encoder().encode


def _response(identity: object, outcome: bytes, value: object) -> bytes:
    # json.dumps sends a lone surrogate back as the escape that it came in.
    written = json.dumps(identity).encode() if isinstance(identity, str) else _encode(identity)
    return b'{"jsonrpc":"2.0","id":%b,"%b":%b}' % (written, outcome, _encode(value))


def _error(identity: object, code: int, message: str) -> bytes:
    return _response(identity, b"error", {"code": code, "message": printable(message)})


def _call(method: Method | None, identity: object, params: object) -> bytes:
    if method is None:
        return _error(identity, METHOD_NOT_FOUND, "no such method")
    if not isinstance(params, dict):
        return _error(identity, INVALID_PARAMS, "parameters must be given by name")
    try:
        return _response(identity, b"result", method(params))
    except SekkaError as error:
        return _error(identity, INVALID_PARAMS if isinstance(error, InputError) else SERVER_ERROR, str(error))
    except Exception as error:  # one bad call must not take the input method down
        return _error(identity, INTERNAL_ERROR, f"{type(error).__name__}: {error}")


def _respond(methods: Mapping[str, Method], message: object) -> bytes | None:
    if not isinstance(message, dict):
        return _error(None, INVALID_REQUEST, "a request must be an object")
    identity = message.get("id")
    if type(identity) not in (str, int, type(None)) and not (
        type(identity) is float and math.isfinite(identity)
    ):
        return _error(None, INVALID_REQUEST, "id must be a string, a number or null")
    try:
        request = msgspec.convert(message, _Request)
    except msgspec.ValidationError, UnicodeError:
        return _error(
            identity, INVALID_REQUEST, 'a request needs "jsonrpc": "2.0", a method, and structured params'
        )
    response = _call(methods.get(request.method), identity, request.params)
    return response if "id" in message else None


def _respond_to_batch(methods: Mapping[str, Method], messages: list[object]) -> bytes | None:
    if len(messages) > MAX_BATCH_REQUESTS:
        return _error(None, INVALID_REQUEST, f"a batch may not hold more than {MAX_BATCH_REQUESTS} requests")
    rows = 0

    def metered(method: Method, params: Params) -> object:
        nonlocal rows
        if isinstance(method, Unbatched):
            raise SekkaError("not done: this method may not be called in a batch")
        if rows > MAX_BATCH_ROWS:
            raise SekkaError(f"not done: this batch has already asked for more than {MAX_BATCH_ROWS} rows")
        result = method(params)
        if isinstance(result, list):
            rows += max(len(result), getattr(result, "scored", 0))
        return result

    limited = {name: partial(metered, method) for name, method in methods.items()}
    responses = [response for message in messages if (response := _respond(limited, message))]
    return b"[%b]" % b",".join(responses) if responses else None


def handle(methods: Mapping[str, Method], line: bytes) -> bytes | None:
    """The response to one line; None if it held only notifications."""
    if len(line) > MAX_MESSAGE_BYTES:
        return _error(None, INVALID_REQUEST, f"a message may not be longer than {MAX_MESSAGE_BYTES} bytes")
    try:
        message = _decode(line.decode().removeprefix("\ufeff"))
    except ValueError, RecursionError:
        return _error(None, PARSE_ERROR, "not valid JSON in UTF-8")
    if isinstance(message, list) and message:
        return _respond_to_batch(methods, message)
    return _respond(methods, message)


def serve(methods: Mapping[str, Method], requests: BinaryIO, responses: BinaryIO) -> None:
    """Answer each line, in order, until the input ends."""
    for line in bounded_lines(requests, MAX_MESSAGE_BYTES):
        if line.strip() and (response := handle(methods, line)) is not None:
            responses.write(response + b"\n")
            responses.flush()
