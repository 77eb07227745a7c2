"""`sekka emacs-path`."""

import click

from sekka.resources import EMACS_CLIENT


@click.command("emacs-path")
def command() -> None:
    """Print the path of aimai.el, the Emacs client.

    Example: emacs -l "$(sekka emacs-path)" -f global-aimai-mode
    """
    click.echo(EMACS_CLIENT)
