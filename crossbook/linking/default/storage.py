"""Dataclasses of arrays and strings as bytes. Without pickle, since the bytes come back from a database."""

import io
import json
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, get_origin

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

T = TypeVar("T")


def pack(value: Any) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **dict(_arrays(value, "")))
    return buffer.getvalue()


def unpack(kind: type[T], data: bytes) -> T:
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        value: T = _rebuild(kind, arrays, "")
    return value


def _arrays(value: Any, name: str) -> Iterator[tuple[str, NDArray[Any]]]:
    if is_dataclass(value):
        for field in fields(value):
            yield from _arrays(getattr(value, field.name), f"{name}.{field.name}")
    elif isinstance(value, sparse.csr_array):
        yield f"{name}.values", value.data
        yield f"{name}.places", np.concatenate([value.shape, value.indptr, value.indices], dtype=np.int32)
    elif isinstance(value, np.ndarray):
        yield name, value
    else:
        yield name, np.frombuffer(json.dumps(value).encode(), np.uint8)


def _rebuild(kind: Any, arrays: Mapping[str, NDArray[Any]], name: str) -> Any:
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(*(_rebuild(field.type, arrays, f"{name}.{field.name}") for field in fields(kind)))
    if kind is sparse.csr_array:
        places = arrays[f"{name}.places"]
        shape, starts, columns = np.split(places, [2, 3 + places[0]])
        return sparse.csr_array((arrays[f"{name}.values"], columns, starts), shape=tuple(shape))
    if get_origin(kind) is np.ndarray:
        return arrays[name]
    return json.loads(arrays[name].tobytes())
