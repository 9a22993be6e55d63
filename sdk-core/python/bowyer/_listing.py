"""Lists input files by the rules of Spark's file sources."""

from collections.abc import Iterator, Sequence

from pyarrow import fs

from ._common_options import CommonOptions
from ._globs import expand_braces, has_wildcard, is_glob, matches_glob, split_literal_prefix
from ._partition_columns import parse_partition
from ._storage import (
    DataFile,
    canonicalize_path,
    get_file_info,
    get_modified_millis,
    is_within,
    list_directory,
)


def list_files(
    paths: Sequence[str], options: CommonOptions, *, allow_unmatched_glob: bool = False
) -> list[DataFile]:
    """Returns the non-empty data files under `paths`, sorted by path.

    Raises `ValueError` if a data file would be skipped and `recursiveFileLookup` is unset.
    """
    files: list[DataFile] = []
    skipped_paths: list[str] = []
    for path in paths:
        roots = _find_roots(path, options)
        if not roots and not (allow_unmatched_glob and is_glob(path)):
            raise FileNotFoundError(f"Path does not exist: {path}")
        for root, info in roots.items():
            if info.is_file and info.size and is_hidden(info.base_name) and not has_wildcard(path):
                raise ValueError(f"Cannot read {root}: its name starts with _ or a dot. Rename it.")
            root_files, root_skipped_paths = _list_root(root, info, options)
            files += root_files
            skipped_paths += root_skipped_paths
    # Another root may contain a file that one root skips.
    unread_paths = set(skipped_paths) - {file.path for file in files}
    if unread_paths and options.recursive_file_lookup is None:
        raise ValueError(
            f"{min(unread_paths)} would be skipped, because it is in a subdirectory that is not a"
            " name=value partition, or beside partition directories. Set"
            " recursiveFileLookup=true to read every file, without partition columns, or"
            " recursiveFileLookup=false to skip such files."
        )
    return sorted(files, key=lambda file: file.path)


def validate_output_paths(paths: Sequence[str], options: CommonOptions) -> None:
    """Rejects a `badRecordsPath` or `metricsPath` whose files would be listed as input."""
    for name, directory, example_file in (
        ("badRecordsPath", options.bad_records_path, "20000101T000000/bad_records/part-0.json"),
        ("metricsPath", options.metrics_path, "part-0.json"),
    ):
        for path in paths if directory else ():
            if _covers_file(path, f"{directory}/{example_file}"):
                raise ValueError(
                    f"Invalid {name}: {directory} is inside the input {path}, so its files would be"
                    " listed with the input files. Choose a directory outside the input, or one"
                    " whose name starts with an underscore."
                )


def _covers_file(path: str, file_path: str) -> bool:
    """Returns whether `file_path` is under the input `path`, and not in a hidden directory."""
    for pattern in expand_braces(path):
        literal_prefix, components = split_literal_prefix(pattern)
        for prefix, target in (
            (literal_prefix, file_path),
            (canonicalize_path(f"{literal_prefix}/"), canonicalize_path(file_path)),
        ):
            names = target.removeprefix(prefix).strip("/").split("/")
            if (
                is_within(target, prefix)
                and len(components) <= len(names)
                and all(map(matches_glob, names, components))
                and not any(map(is_hidden, names))
            ):
                return True
    return False


def _find_roots(path: str, options: CommonOptions) -> dict[str, fs.FileInfo]:
    """Returns the files and directories that `path` names or, as a glob, matches."""
    if not is_glob(path):
        info = get_file_info(path)
        return {} if info.type == fs.FileType.NotFound else {path: info}
    roots: dict[str, fs.FileInfo] = {}
    for pattern in expand_braces(path):
        prefix, components = split_literal_prefix(pattern)
        matches = {prefix: get_file_info(f"{prefix}/" if components else prefix)}
        for component in components:
            matches = {
                child: child_info
                for parent, info in matches.items()
                for child, child_info in _list_children(parent, info).items()
                if matches_glob(child_info.base_name, component)
                and not (is_hidden(child_info.base_name) and _contains_output(child, options))
            }
        roots |= {root: info for root, info in matches.items() if info.type != fs.FileType.NotFound}
    return roots


def _contains_output(directory: str, options: CommonOptions) -> bool:
    """A glob matches hidden directories too, but must not match the query's own output."""
    outputs = filter(None, (options.bad_records_path, options.metrics_path))
    return any(is_within(canonicalize_path(each), canonicalize_path(directory)) for each in outputs)


def _list_root(
    root: str, root_info: fs.FileInfo, options: CommonOptions
) -> tuple[list[DataFile], list[str]]:
    """Returns the files to read, and the paths of the skipped data files."""
    base_path = options.base_path or root
    if not is_within(root, base_path):
        raise ValueError(f"Option basePath is '{base_path}', which does not contain {root}.")
    recursive = options.recursive_file_lookup
    files, skipped_paths = [], []
    for path, info in _walk_files(root, root_info, options):
        if not recursive and not all("=" in name for name in _get_directory_names(path, root)):
            skipped_paths.append(path)
            continue
        partition = {} if recursive else parse_partition(_get_directory_names(path, base_path))
        files.append(DataFile(path, info.size, get_modified_millis(info), partition))
    partitioned_files = [file for file in files if file.partition]
    if partitioned_files:
        skipped_paths += [file.path for file in files if not file.partition]
    return partitioned_files or files, skipped_paths


def _walk_files(
    path: str, info: fs.FileInfo, options: CommonOptions
) -> Iterator[tuple[str, fs.FileInfo]]:
    """Yields data files. With `recursiveFileLookup=false`, enters only partition directories."""
    name, name_pattern = info.base_name, options.path_glob_filter or "*"
    if info.is_file and info.size and not is_hidden(name) and matches_glob(name, name_pattern):
        yield path, info
    enters_all = options.recursive_file_lookup is not False
    for child, child_info in _list_children(path, info).items():
        name = child_info.base_name
        if not is_hidden(name) and (child_info.is_file or enters_all or "=" in name):
            yield from _walk_files(child, child_info, options)


def _list_children(path: str, info: fs.FileInfo) -> dict[str, fs.FileInfo]:
    return list_directory(path) if info.type == fs.FileType.Directory else {}


def _get_directory_names(path: str, ancestor: str) -> list[str]:
    return path.removeprefix(ancestor).strip("/").split("/")[:-1]


def is_hidden(name: str) -> bool:
    return (name[:1] == "_" and "=" not in name) or name[:1] == "." or name.endswith("._COPYING_")
