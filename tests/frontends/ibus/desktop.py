"""An isolated desktop session for the tests: Xvfb, a session bus and ibus-daemon."""

import os
import select
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, suppress
from functools import cache
from tempfile import TemporaryDirectory

from tests.support import Shell

SYSTEM_PYTHON = "/usr/bin/python3"
TIMEOUT_SECONDS = 60  # only so that a broken run ends
_BINDINGS = "import gi; gi.require_version('IBus', '1.0'); gi.require_version('Gtk', '3.0')"


@cache
def can_run_python(source):
    return subprocess.run([SYSTEM_PYTHON, "-c", source], capture_output=True).returncode == 0


def is_available():
    programs = (SYSTEM_PYTHON, "ibus-daemon", "dbus-run-session", "Xvfb", "xdotool", "setxkbmap", "xprop")
    return all(map(shutil.which, programs)) and can_run_python(_BINDINGS)


def wait_until(condition, describe_state=lambda: ""):
    """Poll `condition` until its result is true, and return that result."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timeout after {TIMEOUT_SECONDS} s {describe_state()}"
        time.sleep(0.02)
    return result


def read_line(process, description="a line of output"):
    is_readable = select.select([process.stdout], [], [], TIMEOUT_SECONDS)[0]
    assert is_readable, f"timeout after {TIMEOUT_SECONDS} s, expected {description}"
    line = process.stdout.readline()
    assert line, f"{process.args} closed its output, expected {description}"
    return line.decode().strip()


def create_user_shell(home_directory, data_directory):
    """A shell with HOME set to `home_directory`, and no variable of the real desktop."""
    shell = Shell(data_directory)
    kept = {name: value for name, value in shell.environment.items() if name in ("PATH", "SEKKA_HOME")}
    shell.environment = kept | {"HOME": str(home_directory), "LANG": "C.UTF-8", "GSETTINGS_BACKEND": "memory"}
    return shell


def _kill_group(group_id, signal_number):
    with suppress(ProcessLookupError):
        os.killpg(group_id, signal_number)


class Desktop(ExitStack):
    """Stops the processes that it started on exit."""

    def __init__(self, environment):
        super().__init__()
        self.environment = {name: value for name, value in environment.items() if name != "SEKKA_HOME"}
        self.environment |= {"GTK_IM_MODULE": "ibus", "QT_IM_MODULE": "ibus", "XMODIFIERS": "@im=ibus"}
        self.environment |= {"NO_AT_BRIDGE": "1", "GTK_A11Y": "none", "GIO_USE_VFS": "local"}
        self.environment |= {"GSK_RENDERER": "cairo", "GDK_DEBUG": "gl-disable"}

    def start(self, *command, stop_signal=signal.SIGTERM, **variables):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        process = subprocess.Popen(command, env=self.environment | variables, start_new_session=True, **pipes)
        self.enter_context(process)
        self.callback(_kill_group, process.pid, stop_signal)
        return process

    def run(self, *command):
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, timeout=TIMEOUT_SECONDS
        )

    def log_in(self, panel="disable"):
        screen = self.start("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x800x24")
        self.environment["DISPLAY"] = f":{read_line(screen)}"
        self.run("setxkbmap", "-layout", "us", "-variant", "altgr-intl", "-option", "compose:menu")
        daemon = f"ibus-daemon --panel {panel} --config disable --emoji-extension disable"
        sockets = self.enter_context(TemporaryDirectory())  # a test's home is too long for a socket's path
        self.environment["XDG_RUNTIME_DIR"] = sockets
        script = f"echo $DBUS_SESSION_BUS_ADDRESS; echo $$; exec {daemon} --address unix:tmpdir={sockets}"
        session = self.start("dbus-run-session", "sh", "-c", script)
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = read_line(session)
        self._daemon_pid = int(read_line(session))
        self.callback(_kill_group, self._daemon_pid, signal.SIGKILL)  # it leads its own process group
        wait_until(self.list_engines)

    def list_engines(self):
        return self.run("ibus", "list-engine", "--name-only").stdout.split()

    def select_sekka(self):
        self.run("ibus", "engine", "sekka")
        assert self.run("ibus", "engine").stdout == "sekka\n"

    def get_server_pid(self):
        """The process id of `sekka serve`, which is the child of the daemon's newest child."""
        pid = self._daemon_pid
        for _ in range(2):
            pid = int(self.run("pgrep", "--newest", "--parent", str(pid)).stdout)
        return pid

    def get_focused_context(self):
        """The number of the input context that has IBus's focus. Numbers rise with each new context."""
        source = f"{_BINDINGS}; from gi.repository import IBus; print(IBus.Bus().current_input_context())"
        return int(self.run(SYSTEM_PYTHON, "-c", source).stdout.rpartition("_")[2])

    def find_window(self, title_pattern):
        """Wait for a window whose title matches `title_pattern`, and return its id."""
        search = ("xdotool", "search", "--onlyvisible", "--name", title_pattern)
        return wait_until(lambda: self.run(*search).stdout.split(), lambda: f"for {title_pattern!r}")[0]

    def focus_window(self, title_pattern):
        window = self.find_window(title_pattern)
        self.run("xdotool", "windowraise", window, "windowfocus", window)
        return window

    def send_keys(self, *keys):
        """Send `keys` without waiting for the program to process them."""
        self.run("xdotool", "key", "--delay", "0", *keys)
