"""The library's methods, as `sekka serve` offers them."""

from typing import BinaryIO, Required, TypedDict

from sekka.api import Sekka
from sekka.converter.candidate import Candidate
from sekka.frontends import jsonrpc
from sekka.frontends.jsonrpc import Method, Params, Unbatched, checked
from sekka.frontends.sessions import Sessions


class _Query(TypedDict, total=False):
    text: Required[str]
    limit: int | None


class _Convert(_Query, total=False):
    fuzzy: bool
    before: str
    after: str
    kana_first: bool | None
    rescore: bool | None
    span: tuple[int, int] | None


class _Search(_Query, total=False):
    threshold: float
    prefilter: bool
    prefilter_size: int


class _Learn(TypedDict):
    candidate: Params


class _Word(TypedDict, total=False):
    reading: Required[str]
    word: Required[str]
    okurigana: str


class _Register(_Word, total=False):
    annotation: str


class _Train(TypedDict, total=False):
    paths: Required[list[str]]
    encoding: str | None


class _Untrain(TypedDict):
    names: list[str]


class _Nothing(TypedDict):
    pass


def _candidate(params: Params) -> Candidate:
    return checked(checked(params, _Learn)["candidate"] if "candidate" in params else params, Candidate)


def methods_of(sekka: Sekka) -> dict[str, Method]:
    return {
        **Sessions(sekka).methods(),
        "convert": lambda params: sekka.convert(**checked(params, _Convert)),
        "complete": lambda params: sekka.complete(**checked(params, _Query)),
        "search": lambda params: sekka.search(**checked(params, _Search)),
        "learn": lambda params: sekka.learn(_candidate(params)),
        "register": lambda params: sekka.register(**checked(params, _Register)),
        "forget": lambda params: sekka.forget(**checked(params, _Word)),
        "hide": lambda params: sekka.hide(**checked(params, _Word)),
        "unhide": lambda params: sekka.unhide(**checked(params, _Word)),
        "train": Unbatched(lambda params: sekka.train(**checked(params, _Train))),
        "trained": lambda params: sekka.trained(**checked(params, _Nothing)),
        "untrain": Unbatched(lambda params: sekka.untrain(*checked(params, _Untrain)["names"])),
    }


def serve(sekka: Sekka, requests: BinaryIO, responses: BinaryIO) -> None:
    jsonrpc.serve(methods_of(sekka), requests, responses)
