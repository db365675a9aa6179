"""An extension of mkdocstrings that completes each entry of the API from the running code."""

from pkgutil import resolve_name

import griffe

from mlref.settings import parameters_of


def import_line(path):
    """The import from the outermost package that offers the name."""
    *packages, name = path.split(".")
    modules = (".".join(packages[:depth]) for depth in range(1, len(packages) + 1))
    thing = resolve_name(path)
    home = next(m for m in modules if getattr(resolve_name(m), name, None) is thing)
    return f"from {home} import {name}"


class Entries(griffe.Extension):
    """Adds the import line, the source file and every parameter, inherited or not."""

    def on_function_instance(self, *, func, **_):
        if func.parent.is_module and func.docstring:
            self.locate(func)

    def on_class_members(self, *, cls, **_):
        if not (cls.parent.is_module and cls.docstring):
            return
        self.locate(cls)
        kind = resolve_name(cls.path)
        if not hasattr(kind, "__dataclass_fields__"):
            return
        declared = [p for p in parameters_of(kind).values() if p.meaning]
        if declared:
            cls.docstring.value += "\n\n**Parameters:**\n"
        for p in declared:
            values = f"; {p.values}" if p.values else ""
            cls.docstring.value += f"\n- `{p.name}` (default `{p.default!r}`{values}). {p.meaning}"
            if p.name in cls.members:  # so that the signature shows the default
                cls.members[p.name].value = repr(p.default)

    def locate(self, entry):
        file = entry.relative_package_filepath.as_posix()
        if not entry.name.startswith("_"):
            lines = f"`{import_line(entry.path)}`, defined in `{file}`"
            entry.docstring.value = f"{lines}\n\n{entry.docstring.value}"
