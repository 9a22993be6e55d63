"""The exception of mode `FAILFAST`, and errors that several modules raise."""

_REMEDY = (
    "To continue, set badRecordsPath=DIR to record corrupt data, mode=DROPMALFORMED to count it,"
    " or mode=PERMISSIVE to get a row for it."
)


class DamagedInputError(Exception):
    """Corrupt data in the file `path`. `offset` is its first byte, or 0 for a whole file."""

    # The defaults are for pickle, which passes only `message` and then restores the attributes.
    def __init__(self, message: str, path: str = "", offset: int = 0) -> None:
        super().__init__(message)
        self.path = path
        self.offset = offset


def create_bad_record_error(path: str, offset: int, length: int, reason: str) -> DamagedInputError:
    location = f"Corrupt data in {path} at offset {offset} ({length} bytes)"
    return DamagedInputError(f"{location}: {reason.removesuffix('.')}. {_REMEDY}", path, offset)


def create_bad_file_error(path: str, reason: str) -> DamagedInputError:
    return DamagedInputError(f"Cannot read {path}: {reason.removesuffix('.')}. {_REMEDY}", path)


def create_missing_table_error(table_name: str | None, candidates: set[str]) -> ValueError:
    problem = "is not set" if table_name is None else f"is '{table_name}', which no file has"
    names = ", ".join(sorted(candidates))
    remedy = f"Set it to one of {names}" if candidates else "The files have no table"
    return ValueError(f"Option table {problem}. {remedy}.")
