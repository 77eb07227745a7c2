"""python -m sekka.cli.rebuild HOME: the process in which a session has the user's indexes rebuilt."""

import sys

from sekka.api import Sekka
from sekka.settings import Settings

if __name__ == "__main__":
    with Sekka(sys.argv[1], settings=Settings()) as sekka:
        sekka.catch_up()
