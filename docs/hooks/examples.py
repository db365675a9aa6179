"""Hooks of mkdocs that make a page's examples behave as they will for its reader."""

import re
import tempfile
from contextlib import ExitStack, chdir

TYPED = ("python", "sh")

_page = ExitStack()


def on_page_markdown(markdown, **_):
    """Run each page's code in an empty folder of its own."""
    _page.enter_context(chdir(_page.enter_context(tempfile.TemporaryDirectory())))
    return markdown


def on_page_content(html, **_):
    """Leave the folder, and keep the copy button only on what is to be typed."""
    _page.close()
    others = rf'<div class="(?=language-(?!(?:{"|".join(TYPED)}) ))'
    html = re.sub(r'class="(?=mlref-working|[^"]*doc-signature)', 'class="no-copy ', html)
    return re.sub(others, '<div class="no-copy ', html)


def on_build_error(**_):
    _page.close()
