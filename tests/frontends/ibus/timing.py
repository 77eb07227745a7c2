"""Times a key press through IBus: python -m tests.frontends.ibus.timing"""

from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory

from tests.frontends.ibus.clients import BareClient
from tests.frontends.ibus.desktop import Desktop, create_user_shell

SENTENCES = [
    "KaiginoShiryouwoOkurimasu.",
    "AshitanoGogonaraJikangaarimasu.",
    "NaiyouwogoKakuninkudasia.",
    "RaisyuunoYoteiwoOsiietekudasai.",
    "KonoMondaihaSuguniNaoserutoOmoimasu.",
]
ROUNDS = 20


def main():
    with (
        TemporaryDirectory() as directory,
        Desktop((user := create_user_shell(directory, Path(directory, "sekka"))).environment) as desktop,
    ):
        user.output("sekka", "ibus", "install")
        desktop.log_in()
        desktop.select_sekka()
        client = BareClient(desktop)
        client.wait_for_engine()
        times = {"a letter, with its preview": [], "a modifier, which stops at the engine": []}
        letters, modifiers = times.values()
        for sentence in SENTENCES * ROUNDS:
            letters += [client.type(letter)["milliseconds"] for letter in sentence]
            modifiers += [client.type("", "Shift_L")["milliseconds"] for _ in sentence]
            client.type("", "ctrl+g")
    for name, milliseconds in times.items():
        cuts = quantiles(milliseconds, n=100)
        print(
            f"{name}: median {cuts[49]:.2f} ms, 99th percentile {cuts[98]:.2f} ms, {len(milliseconds)} keys"
        )


if __name__ == "__main__":
    main()
