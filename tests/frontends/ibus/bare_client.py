"""An IBus client for the system's Python, which is sent what a panel would draw, and can be private.

The argument is the client's name. Each line of input is a method of IBus.InputContext with its
arguments; each line of output is the state.
"""

import json
import sys
import time

import gi

gi.require_version("IBus", "1.0")
from gi.repository import GLib, IBus  # noqa: E402

state = {
    "text": "",
    "preedit": "",
    "attributes": [],
    "auxiliary": "",
    "candidates": [],
    "forwarded": [],
    "deleted": 0,
}


def show_preedit(_, text, cursor, visible):
    attributes = []
    while text.get_attributes() and (attribute := text.get_attributes().get(len(attributes))):
        kind = IBus.AttrType(attribute.get_attr_type()).value_nick
        span = text.get_text()[attribute.get_start_index() : attribute.get_end_index()]
        attributes.append([span, kind, attribute.get_value()])
    state.update(preedit=text.get_text() * visible, cursor=cursor, attributes=attributes)


def show_table(_, table, visible):
    count = table.get_number_of_candidates() * visible
    state["candidates"] = [table.get_candidate(index).get_text() for index in range(count)]


def show_property(_, shown):
    state["symbols"] = {shown.get_key(): shown.get_symbol().get_text()} if shown else {}


context = IBus.Bus().create_input_context(sys.argv[1])
context.connect("commit-text", lambda _, text: state.update(text=state["text"] + text.get_text()))
context.connect("update-preedit-text", show_preedit)
context.connect(
    "update-auxiliary-text", lambda _, text, visible: state.update(auxiliary=text.get_text() * visible)
)
context.connect("update-lookup-table", show_table)
context.connect("hide-lookup-table", lambda _: state.update(candidates=[]))
context.connect("forward-key-event", lambda _, key, *rest: state["forwarded"].append(IBus.keyval_name(key)))
context.connect(
    "delete-surrounding-text", lambda _, offset, length: state.update(deleted=state["deleted"] + length)
)
context.connect("register-properties", lambda _, properties: show_property(_, properties.get(0)))
context.connect("update-property", show_property)
flags = IBus.Capabilite
context.set_capabilities(
    flags.PREEDIT_TEXT | flags.AUXILIARY_TEXT | flags.LOOKUP_TABLE | flags.PROPERTY | flags.FOCUS
)
context.focus_in()

for line in sys.stdin:
    method, *arguments = json.loads(line)
    if method == "process_key_event":
        arguments[0] = IBus.keyval_from_name(arguments[0]) if arguments[0][1:] else ord(arguments[0])
    start = time.perf_counter()
    result = getattr(context, method)(*arguments)
    milliseconds = 1000 * (time.perf_counter() - start)
    while GLib.MainContext.default().iteration(False):
        pass
    print(json.dumps(state | {"result": result, "milliseconds": milliseconds}), flush=True)
