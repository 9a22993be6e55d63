"""Hadoop's glob syntax."""

import re
from fnmatch import fnmatchcase

_METACHARACTER = re.compile(r"[*?\[{\\]")
_ESCAPE_SEQUENCE = re.compile(r"\\(.)", re.DOTALL)


def is_glob(pattern: str) -> bool:
    return _METACHARACTER.search(pattern) is not None


def has_wildcard(pattern: str) -> bool:
    """Returns whether `pattern` has a metacharacter that is not escaped."""
    return is_glob(_ESCAPE_SEQUENCE.sub("", pattern))


def escape_glob(path: str) -> str:
    return _METACHARACTER.sub(r"\\\g<0>", path)


def split_literal_prefix(pattern: str) -> tuple[str, list[str]]:
    """Returns the path of the leading components that have no wildcard, and the other ones."""
    components = pattern.split("/")
    index = next((i for i, each in enumerate(components) if has_wildcard(each)), len(components))
    return _ESCAPE_SEQUENCE.sub(r"\1", "/".join(components[:index])), components[index:]


def expand_braces(pattern: str) -> list[str]:
    """Returns a pattern for each alternative of `{a,b}`."""
    group = re.search(r"(?<!\\)\{([^{}]*)\}", pattern)
    if not group:
        return [pattern]
    prefix, suffix = pattern[: group.start()], pattern[group.end() :]
    alternatives = (prefix + alternative + suffix for alternative in group[1].split(","))
    return [expanded for each in alternatives for expanded in expand_braces(each)]


def matches_glob(name: str, pattern: str) -> bool:
    """Returns whether one path component matches `pattern`."""

    def translate_token(token: re.Match[str]) -> str:
        return f"[{token[1]}]" if token[1] else "[!"

    patterns = (re.sub(r"\\(.)|\[\^", translate_token, each) for each in expand_braces(pattern))
    return any(fnmatchcase(name, each) for each in patterns)
