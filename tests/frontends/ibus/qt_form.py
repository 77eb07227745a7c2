"""A Qt form for the system's Python. The arguments are the window's title and PyQt's package name."""

import sys
from importlib import import_module

from form_protocol import POLL_MILLISECONDS, Reporter

title, package = sys.argv[1:]
QtCore, QtWidgets = import_module(f"{package}.QtCore"), import_module(f"{package}.QtWidgets")

application = QtWidgets.QApplication([])
fields = {name: QtWidgets.QLineEdit() for name in ("entry", "password", "other")}
fields["password"].setEchoMode(QtWidgets.QLineEdit.EchoMode.Password)
page = fields["page"] = QtWidgets.QPlainTextEdit()
page.text, page.setText = page.toPlainText, page.setPlainText
preedits = {}


def get_state():
    texts = {name: field.text() for name, field in fields.items()}
    focus = next((name for name, field in fields.items() if field.hasFocus()), None)
    return {"focus": focus, "preedit": "".join(preedits.values()), **texts}


class EventFilter(QtCore.QObject):
    def eventFilter(self, field, event):
        if event.type() == QtCore.QEvent.Type.InputMethod:
            preedits[field] = event.preeditString()
        elif event.type() == QtCore.QEvent.Type.KeyRelease:
            reporter.report_release(event.nativeVirtualKey())
        return False


reporter = Reporter(
    get_state, lambda name, text: fields[name].setText(text), lambda name: fields[name].setFocus()
)
event_filter = EventFilter()
window = QtWidgets.QWidget(windowTitle=title)
window.resize(600, 200)
for index, field in enumerate(fields.values()):
    field.setParent(window)
    field.setGeometry(0, 50 * index, 600, 50)
    field.installEventFilter(event_filter)
window.show()
timer = QtCore.QTimer(timeout=reporter.poll)
timer.start(POLL_MILLISECONDS)
application.exec()
