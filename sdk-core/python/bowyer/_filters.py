"""Folds predicates into the allowed values of each column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

import pyarrow as pa
from pyarrow import types

_MIN_INT64, _MAX_INT64 = -(2**63), 2**63 - 1

#: An inclusive minimum and maximum.
_Range = tuple[int, int]


class Operator(Enum):
    """The other comparisons are negations of these."""

    IN = "in"
    LESS_THAN = "<"
    GREATER_THAN = ">"


@dataclass(frozen=True)
class Predicate:
    """A comparison with `values`, in which dates are days, and times are microseconds."""

    column: str
    operator: Operator
    values: Sequence[int | str]
    negated: bool = False
    matches_null: bool = False


def fold_predicates(
    conjunctions: Sequence[Sequence[Predicate]], decoded_fields: Mapping[str, pa.Field]
) -> dict[str, object]:
    """Returns the `filters` of a scan for the rows that match any of `conjunctions`.

    `decoded_fields` is keyed by table column name. A predicate that does not fit its column is
    omitted, which only lets more rows through.
    """
    filters: dict[str, object] = {}
    columns = {predicate.column for conjunction in conjunctions for predicate in conjunction}
    for column in columns & decoded_fields.keys():
        field = decoded_fields[column]
        data_type = field.type.value_type if types.is_dictionary(field.type) else field.type
        is_string = data_type in (pa.string(), pa.large_string(), pa.string_view())
        is_integral = types.is_integer(data_type) or types.is_temporal(data_type)
        applicable = [
            [
                each
                for each in conjunction
                if each.column == column
                # A decoder's filter never matches null.
                and not (each.matches_null and field.nullable)
                and (_is_string_set(each) if is_string else is_integral and _has_values(each, int))
            ]
            for conjunction in conjunctions
        ]
        if all(applicable):
            filters[field.name] = (_fold_strings if is_string else _fold_integers)(applicable)
    return filters


def _is_string_set(predicate: Predicate) -> bool:
    return predicate.operator is Operator.IN and _has_values(predicate, str)


def _has_values(predicate: Predicate, value_type: type) -> bool:
    return {type(value) for value in predicate.values} == {value_type}


def _fold_strings(conjunctions: Sequence[Sequence[Predicate]]) -> object:
    allowed: set[int | str] = set()
    exclusions = []
    for predicates in conjunctions:
        excluded = {value for each in predicates if each.negated for value in each.values}
        if included := [set(each.values) for each in predicates if not each.negated]:
            allowed |= set.intersection(*included) - excluded
        else:
            exclusions.append(excluded)
    values = set.intersection(*exclusions) - allowed if exclusions else allowed
    return {"type": "strings", "values": sorted(values), "negated": bool(exclusions)}


def _fold_integers(conjunctions: Sequence[Sequence[Predicate]]) -> object:
    overlapping = [each for predicates in conjunctions for each in _intersect_ranges(predicates)]
    ranges = _complement_ranges(_complement_ranges(overlapping))
    return {"type": "integers", "ranges": [{"min": each[0], "max": each[1]} for each in ranges]}


def _intersect_ranges(predicates: Sequence[Predicate]) -> list[_Range]:
    excluded: list[_Range] = []
    for predicate in predicates:
        values = [int(value) for value in predicate.values]
        match predicate.operator:
            case Operator.IN:
                ranges = [(value, value) for value in values]
            case Operator.LESS_THAN:
                ranges = _complement_ranges([(values[0], _MAX_INT64)])
            case Operator.GREATER_THAN:
                ranges = _complement_ranges([(_MIN_INT64, values[0])])
        excluded += ranges if predicate.negated else _complement_ranges(ranges)
    return _complement_ranges(excluded)


def _complement_ranges(ranges: Sequence[_Range]) -> list[_Range]:
    """Returns the 64-bit integers outside `ranges`, as ascending and disjoint ranges."""
    gaps, start = [], _MIN_INT64
    for minimum, maximum in sorted(ranges):
        if start < minimum:
            gaps.append((start, minimum - 1))
        start = max(start, maximum + 1)
    return [*gaps, (start, _MAX_INT64)] if start <= _MAX_INT64 else gaps
