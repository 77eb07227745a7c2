"""A modeless Japanese input method that converts whole sentences, and forgives slips."""

from sekka.api import Sekka, import_dictionaries
from sekka.converter.candidate import Candidate, Segment
from sekka.errors import FileError, InputError, SekkaError, StoreError, UserDataError
from sekka.lookup.search import Match
from sekka.session import Output, Session
from sekka.settings import Settings
from sekka.user.choices import Lesson
from sekka.user.dictionary import UserDictionary

__version__ = "0.3.0"
__all__ = [
    "Candidate",
    "FileError",
    "InputError",
    "Lesson",
    "Match",
    "Output",
    "Segment",
    "Sekka",
    "SekkaError",
    "Session",
    "Settings",
    "StoreError",
    "UserDataError",
    "UserDictionary",
    "import_dictionaries",
]
