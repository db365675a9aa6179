"""Opening and writing text files, the same way on every machine."""

import gzip
import os
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from mlref.errors import InputError

FilePath = str | os.PathLike[str]

_ENDINGS = {
    "arff", "bif", "csv", "dat", "data", "docx", "dot", "gz", "html", "ipynb", "joblib", "json",
    "md", "names", "net", "ods", "parquet", "pdf", "pickle", "pkl", "png", "py", "svg", "tab",
    "test", "tex", "tsv", "xls", "xlsx", "xml", "zip",
}  # fmt: skip


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[TextIO]:
    """Open a text file, or a gzipped one, as UTF-8 unless another encoding is named."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        file = opener(path, "rt", encoding=encoding or "utf-8-sig")
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Try cp1252 or utf-16.") from None
    try:
        with file:
            yield file
    except UnicodeError:
        raise InputError(
            f"{path} is not {encoding or 'UTF-8'} text. Save it as UTF-8, or name its encoding "
            "with --encoding (encoding= in Python): Windows often writes cp1252 or utf-16."
        ) from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path} is not a whole gzip file. Copy or compress it again.") from None


def write_whole(path: FilePath, content: str | bytes) -> None:
    """Write a file so that it holds either what it held before or all of `content`.

    An existing file keeps its permissions. A pipe or a device is written to, not replaced.
    """
    given, data = Path(path), content.encode() if isinstance(content, str) else content
    if given.exists() and (not given.is_file() or given.parent == Path("/dev")):
        with given.open("ab") as stream:
            stream.write(data)
        return
    target = given.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            if target.exists():
                target.open("ab").close()  # it may be read-only
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def check_ending(path: FilePath | None, ending: str) -> None:
    """Refuse to write one format under a name that promises another."""
    suffix = Path(path or "").suffix.lower().removeprefix(".")
    if suffix != ending and suffix in _ENDINGS:
        raise InputError(
            f"{path} would hold {ending.upper()}, which is not what its ending says. "
            f"Name a .{ending} file."
        )


def file_type(path: FilePath, types: Sequence[str]) -> str:
    """The ending of a file that is to be written, which must be one of `types`."""
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in types:
        raise InputError(f"{path} must end in one of {', '.join('.' + t for t in types)}.")
    return ending
