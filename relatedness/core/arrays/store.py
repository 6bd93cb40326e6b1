"""Named tuples of arrays, saved as .npy files and mapped back into memory."""

import mmap
import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np

from relatedness.core.arrays.kernels import Array, Bytes

Part = TypeVar("Part", bound=tuple[Any, ...])
SMALLEST_MAP = 1 << 18
# np.load evaluates this as Python, which takes longer than all the rest of mapping a file.
HEADER = re.compile(rb"(?s)\x93NUMPY.{4}\{'descr': '(.[biuf][1248])', .{24}'shape': \(([\d, ]*)\), \} *\n")


def save(folder: Path, name: str, part: tuple[Any, ...] | Array) -> None:
    """Write each array of a (nested) named tuple to `folder/name.field.npy`."""
    if isinstance(part, tuple):
        for field, value in zip(getattr(part, "_fields"), part, strict=True):  # noqa: B009
            save(folder, f"{name}.{field}", value)
        return
    array = np.asarray(part, order="C")
    # np.save would report a full disk without its error number.
    with (folder / f"{name}.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
        file.write(array.reshape(-1).view(np.uint8).data)


def save_pieces(folder: Path, name: str, pieces: Iterable[Bytes]) -> None:
    """Write one array of bytes that need not fit into memory."""
    header = np.lib.format.header_data_from_array_1_0(np.empty(0, np.uint8))
    with (folder / f"{name}.npy").open("wb") as file:
        # The header is padded, so that it has room for the final length.
        np.lib.format.write_array_header_1_0(file, header)
        length = sum(file.write(piece.data) for piece in pieces)
        file.seek(0)
        np.lib.format.write_array_header_1_0(file, header | {"shape": (length,)})


def load(folder: Path, name: str, kind: type[Part]) -> Part:
    return assemble(lambda array: map_array(folder, array), name, kind)


def map_array(folder: Path, name: str) -> Array:
    """Raises ValueError if the file is damaged."""
    with (folder / f"{name}.npy").open("rb", buffering=0) as file:
        # A copy-on-write map is shared between processes like a read-only one, but has the type of an
        # ordinary array, so that numba compiles each kernel only once.
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    # Each map keeps a file open, and a process may have few.
    buffer = bytearray(mapped) if len(mapped) < SMALLEST_MAP else mapped
    if not (header := HEADER.match(buffer)):
        raise ValueError(f"{name}.npy holds no array of numbers.")
    shape = [int(length) for length in header[2].replace(b",", b" ").split()]
    return np.frombuffer(buffer, header[1].decode(), offset=header.end()).reshape(shape)


def assemble(array_named: Callable[[str], Array], name: str, kind: type[Part]) -> Part:
    """Put a saved tuple together again."""
    fields = [
        assemble(array_named, path, hint) if hasattr(hint, "_fields") else array_named(path)
        for path, hint in ((f"{name}.{field}", hint) for field, hint in _hints(kind).items())
    ]
    return kind(*fields)


_hints = cache(get_type_hints)
