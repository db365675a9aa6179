"""Every name that the released docs and starters show still imports."""

import pkgutil
from contextlib import suppress

from tests.shared import SHARED, needs_shared


def imports(name):
    with suppress(ImportError, AttributeError):
        pkgutil.resolve_name(name)
        return True
    return False


@needs_shared
def test_released_names_import():
    names = (SHARED / "released-names.txt").read_text(encoding="utf-8").split()
    assert len(names) > 100
    assert [name for name in names if not imports(name)] == []
