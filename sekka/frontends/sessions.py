"""The server's named sessions, and the methods that reach them."""

from dataclasses import replace
from typing import Required, TypedDict

from sekka.api import Sekka
from sekka.errors import InputError, SekkaError
from sekka.frontends.jsonrpc import Method, Params, checked
from sekka.session import Output, Session

MAX_SESSIONS = 64
_LONGEST_NAME = 200


class _Named(TypedDict, total=False):
    session: str


class _Press(_Named, total=False):
    key: str
    action: str
    pick: int
    before: str
    after: str
    adopt: str
    private: bool
    terminal: bool
    direct: bool
    can_delete: bool


class _Word(_Named, total=False):
    word: Required[str]
    reading: str


class Sessions:
    def __init__(self, sekka: Sekka) -> None:
        self._sekka = sekka
        self._by_name: dict[str, Session] = {}  # the one that has waited longest comes first

    def _make_room(self) -> None:
        # A session with a mode set is never evicted: its next key would start a session without that mode.
        evictable_names = (
            name
            for name, session in self._by_name.items()
            if not (session.private or session.direct or session.terminal)
        )
        if (name := next(evictable_names, None)) is None:
            raise SekkaError(
                f"{MAX_SESSIONS} direct, terminal or private sessions are open; end one with end_session"
            )
        self._by_name.pop(name).reset()

    def _session(self, params: _Named) -> Session:
        name = params.get("session", "")
        session = self._by_name.pop(name, None)
        if session is None:
            if len(name) > _LONGEST_NAME:
                raise InputError(f"a session's name may not be longer than {_LONGEST_NAME} characters")
            if len(self._by_name) >= MAX_SESSIONS:
                self._make_room()
            session = self._sekka.session()
        self._by_name[name] = session
        return session

    @staticmethod
    def _step(session: Session, press: _Press) -> Output | None:
        if "key" in press:
            return session.press(press["key"])
        if "pick" in press:
            return session.pick(press["pick"])
        match press.get("action"):
            case None:
                return None
            case "flush":
                return session.flush()
            case "reset":
                return session.reset()
            case action:
                return session.perform(action)

    def press(self, params: Params) -> Output:
        press = checked(params, _Press)
        steps = ("key" in press) + ("action" in press) + ("pick" in press)
        if steps > 1 or not (steps or press.keys() & {"adopt", "terminal", "direct"}):
            raise InputError("press takes one of key, action and pick")
        session = self._session(press)
        if "private" in press:
            session.private = press["private"]
        session.can_delete = press.get("can_delete", session.can_delete)
        if "terminal" in press:
            session.terminal = press["terminal"]
        if "direct" in press:
            session.direct = press["direct"]
        if "before" in press or "after" in press:
            session.set_context(press.get("before", ""), press.get("after", ""))
        adopted = session.adopt(press["adopt"]) if "adopt" in press else None
        output = self._step(session, press)
        if adopted and output:
            return replace(
                output,
                delete=adopted.delete + output.delete,
                commit=adopted.commit + output.commit,
                message=output.message or adopted.message,
            )
        return output or adopted or session.get_output()

    def enter_word(self, params: Params) -> Output:
        entered = checked(params, _Word)
        return self._session(entered).register(entered["word"], entered.get("reading"))

    def bindings(self, params: Params) -> dict[str, str]:
        return self._session(checked(params, _Named)).bindings

    def end_session(self, params: Params) -> None:
        if session := self._by_name.pop(checked(params, _Named).get("session", ""), None):
            session.reset()

    def methods(self) -> dict[str, Method]:
        return {
            "press": self.press,
            "enter_word": self.enter_word,
            "bindings": self.bindings,
            "end_session": self.end_session,
        }
