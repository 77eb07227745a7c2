"""A GTK form for the system's Python. The arguments are the window's title and GTK's version."""

import sys

import gi
from form_protocol import POLL_MILLISECONDS, Reporter

title, version = sys.argv[1:]
gi.require_version("Gtk", version)
from gi.repository import GLib, Gtk  # noqa: E402

fields = {
    "entry": Gtk.Entry(),
    "password": Gtk.Entry(input_purpose=Gtk.InputPurpose.PASSWORD),  # visible, so that GTK 3 uses IBus
    "other": Gtk.Entry(),
    "hidden": Gtk.Entry(visibility=False),
    "page": Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR, height_request=200),
}
preedits = {}


def get_state():
    texts = {name: field.get_buffer().props.text for name, field in fields.items()}
    focus = next((name for name, widget in text_widgets.items() if widget.has_focus()), None)
    return {"focus": focus, "preedit": "".join(preedits.values()), **texts}


def set_text(name, text):
    fields[name].get_buffer().props.text = text


def focus_field(name):
    fields[name].grab_focus()
    if isinstance(fields[name], Gtk.Entry):
        fields[name].set_position(-1)


def report_release(keyval):
    """Called when idle, so after the commits and forwarded keys that the press caused."""
    # GTK 4 waits for IBus in a nested main loop, where a further key would overtake the pending one.
    if GLib.main_depth() > 1:
        GLib.timeout_add(POLL_MILLISECONDS, report_release, keyval)
    else:
        reporter.report_release(keyval)


reporter = Reporter(get_state, set_text, focus_field)
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
window = Gtk.Window(title=title, default_width=600, child=box)
if version == "3.0":
    text_widgets = fields
    for field in fields.values():
        box.add(field)
    # A release returns from IBus after everything that its press caused.
    window.connect_after("key-release-event", lambda _, event: GLib.idle_add(report_release, event.keyval))
    window.show_all()
else:
    text_widgets = {
        name: field.get_delegate() if isinstance(field, Gtk.Entry) else field
        for name, field in fields.items()
    }
    for field in fields.values():
        box.append(field)
    controller = Gtk.EventControllerKey(propagation_phase=Gtk.PropagationPhase.CAPTURE)
    controller.connect("key-released", lambda _, keyval, *rest: GLib.idle_add(report_release, keyval))
    window.add_controller(controller)
    window.present()
for widget in text_widgets.values():
    widget.connect("preedit-changed", preedits.__setitem__)
GLib.timeout_add(POLL_MILLISECONDS, reporter.poll)
GLib.MainLoop().run()
