"""Rejects misspelled options, and the options of Spark that a wheel does not implement."""

import re
from collections.abc import Sequence

#: Options of Spark that need no handling. A wheel skips no file for its age.
_IGNORED_NAMES = ("path", "paths", "maxFileAge", "maxCachedFiles")

#: Options of Spark's file sources and of the jar. Ignoring one would mislead the user.
_JAR_ONLY_NAMES = (
    "modifiedBefore",
    "modifiedAfter",
    "ignoreCorruptFiles",
    "ignoreMissingFiles",
    "maxFilesPerTrigger",
    "maxBytesPerTrigger",
    "latestFirst",
    "fileNameOnly",
    "cleanSource",
    "sourceArchiveDir",
    "aggregatePushdown",
)


class OptionNameValidator:
    """Unless `strict`, accepts unrelated names, because Spark and catalogs add their own."""

    def __init__(self, declared_names: Sequence[str], *, strict: bool) -> None:
        self._declared_names = declared_names
        self._strict = strict

    def validate(self, name: str) -> None:
        accepted_names = [*self._declared_names, *_IGNORED_NAMES]
        if name.lower() in map(str.lower, accepted_names):
            return
        if name.lower() in map(str.lower, _JAR_ONLY_NAMES):
            raise ValueError(f"Cannot use option {name} with the wheel. Remove it, or use the jar.")
        # A dotted name is a Hadoop or Spark setting.
        candidates = [] if "." in name else [*accepted_names, *_JAR_ONLY_NAMES]
        if similar := [each for each in candidates if _is_misspelling(name, each)]:
            closest = min(similar, key=lambda each: _compute_edit_distance(name, each))
            raise ValueError(f"There is no option {name}. Did you mean {closest}?")
        if self._strict:
            raise ValueError(
                f"There is no option {name}. The options are {', '.join(self._declared_names)}."
            )


def _is_misspelling(name: str, candidate: str) -> bool:
    # A transposition counts as two edits, which is otherwise too many for a short name.
    is_anagram = sorted(_normalize(name)) == sorted(_normalize(candidate))
    max_distance = 2 if len(_normalize(candidate)) > 6 or is_anagram else 1
    return _compute_edit_distance(name, candidate) <= max_distance


def _normalize(name: str) -> str:
    return re.sub(r"[-_\s]", "", name.lower())


def _compute_edit_distance(name: str, candidate: str) -> int:
    """Returns the Levenshtein distance of the normalized names.

    The standard library has none, and the SDK cannot add a dependency to a connector's wheel.
    """
    source, target = _normalize(name), _normalize(candidate)
    distances = list(range(len(target) + 1))
    for row, source_letter in enumerate(source, 1):
        previous, distances = distances, [row]
        for column, target_letter in enumerate(target):
            substitution = previous[column] + (source_letter != target_letter)
            distances.append(min(substitution, previous[column + 1] + 1, distances[column] + 1))
    return distances[-1]
