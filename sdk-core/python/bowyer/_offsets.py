"""A stream's offset. Spark gives a Python source no checkpoint directory, so it holds all state.

The encoding is stored in checkpoints and must stay readable: a JSON array with an object for each
file, compressed with zlib and encoded as Base64.
"""

import base64
import json
import zlib

from ._storage import DataFile

Offset = dict[str, str]

_FIELD_NAMES = ("path", "length", "modified_millis", "partition")


def encode_offset(files: dict[str, DataFile]) -> Offset:
    """Equal `files` give equal offsets, from which Spark concludes that there is no new data."""
    rows = [{name: getattr(files[path], name) for name in _FIELD_NAMES} for path in sorted(files)]
    return {"files": base64.b64encode(zlib.compress(json.dumps(rows).encode())).decode()}


def decode_offset(offset: Offset) -> dict[str, DataFile]:
    rows = json.loads(zlib.decompress(base64.b64decode(offset["files"])))
    return {row["path"]: DataFile(**row) for row in rows}
