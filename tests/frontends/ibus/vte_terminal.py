"""A VTE terminal for the system's Python. The arguments are the window's title and a command."""

import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Vte", "2.91")
from gi.repository import GLib, Gtk, Vte  # noqa: E402

title, *command = sys.argv[1:]
terminal = Vte.Terminal()
terminal.spawn_sync(Vte.PtyFlags.DEFAULT, None, command, None, GLib.SpawnFlags.SEARCH_PATH, None, None, None)
Gtk.Window(title=title, child=terminal).show_all()
Gtk.main()
