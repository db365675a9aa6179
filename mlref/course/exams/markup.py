"""A working as plain HTML, with nothing that folds, for paper and for a quiz system's pages."""

from collections.abc import Callable, Iterable

from mlref.display.picture import Picture
from mlref.display.text import html_text
from mlref.display.working_html import Markup
from mlref.errors import InputError
from mlref.working import Working

_CELL = ' style="padding: 0 .6em; text-align: right"'
_IMAGE = 'alt="The picture described below" style="max-width: min(100%, 45em)"'


def plain_markup(
    address: Callable[[Picture], str], typeset: Callable[[str], str], notes: list[str]
) -> Markup:
    """Headings for sections, and images for pictures.

    Args:
        address: Stores a picture, and gives the address of it.
        typeset: Gives the HTML of some arithmetic.
        notes: Why pictures could not be drawn is added to this. Their captions then stand alone.
    """

    def image(picture: Picture, caption: str) -> str:
        try:
            tag = f'<img src="{address(picture)}" {_IMAGE}><br>'
        except InputError as error:
            tag, note = "", f"Words stand in for the pictures. {error}"
            notes.extend({note} - {*notes})
        return f'<p class="picture">{tag}{html_text(caption)}</p>'

    return Markup(_headed, image, typeset, _CELL)


def _headed(section: Working, level: int, inside: str) -> str:
    return f"<h{level}>{html_text(section.title)}</h{level}>{inside}"


def page(title: str, style: str, body: Iterable[str]) -> str:
    """A whole page, which needs no script and no network."""
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{html_text(title)}</title>\n<style>{style}</style>\n{''.join(body)}</html>\n"
    )
