"""Converts PySpark's filters, whose classes exist from PySpark 4.1 on, to predicates."""

from datetime import date, datetime, timedelta, timezone
from typing import Any

from ._filters import Operator, Predicate

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)

#: The operator of each filter class, and whether the class is its negation.
_OPERATORS = {
    "EqualTo": (Operator.IN, False),
    "EqualNullSafe": (Operator.IN, False),
    "In": (Operator.IN, False),
    "LessThan": (Operator.LESS_THAN, False),
    "GreaterThanOrEqual": (Operator.LESS_THAN, True),
    "GreaterThan": (Operator.GREATER_THAN, False),
    "LessThanOrEqual": (Operator.GREATER_THAN, True),
}


def convert_filter(spark_filter: Any, *, negated: bool = False) -> Predicate | None:
    """Returns `None` for a filter that a decoder cannot apply."""
    class_name = type(spark_filter).__name__
    if class_name == "Not":
        return convert_filter(spark_filter.child, negated=not negated)
    # The negation of EqualNullSafe is true for null, which these predicates never are.
    if class_name not in _OPERATORS or (class_name == "EqualNullSafe" and negated):
        return None
    literals = spark_filter.value if class_name == "In" else [spark_filter.value]
    values = [value for literal in literals if (value := _convert_literal(literal)) is not None]
    if len(spark_filter.attribute) != 1 or len(values) != len(literals):
        return None
    operator, is_negation = _OPERATORS[class_name]
    return Predicate(spark_filter.attribute[0], operator, values, negated != is_negation)


def _convert_literal(literal: object) -> int | str | None:
    if isinstance(literal, datetime):
        since_epoch = literal.replace(tzinfo=literal.tzinfo or timezone.utc) - _EPOCH
        return since_epoch // timedelta(microseconds=1)
    if isinstance(literal, date):
        return (literal - _EPOCH.date()).days
    return literal if isinstance(literal, int | str) else None
