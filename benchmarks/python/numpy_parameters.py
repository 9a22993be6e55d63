"""Converts words to engineering units with NumPy, for the encodings of the benchmark's ICD."""

import csv
from typing import Any

import chapter10_packets
import numpy as np
import pyarrow as pa
from numpy_words import Column, Words

SCHEMA = (
    "timestamp timestamp, time_of_year interval day to second, channel int, bus int, "
    "bus_name string, label string, sdi tinyint, parameter string, value double, text string, "
    "unit string, status string, word bigint, rtc bigint, file_offset bigint"
)

_STATUSES = pa.array(
    [
        "normal",
        "no_computed_data",
        "functional_test",
        "failure_warning",
        "parity_error",
        "format_error",
    ]
)
_STATUS_BY_SSM = {"bnr": [3, 1, 2, 0], "binary_time": [3, 1, 2, 0], "discrete": [0, 1, 2, 3]}
_BCD_STATUS_BY_SSM = [0, 1, 2, 0]
_BNR, _BCD, _OTHER = range(3)
_KINDS = {"bnr": _BNR, "bcd": _BCD}


class Icd:
    """The definitions as arrays, with a lookup table from bus and label to their indices."""

    def __init__(self, path: str) -> None:
        with open(path, newline="") as file:
            self.rows = rows = sorted(csv.DictReader(file), key=_compute_lookup_key)
        keys, first_index, match_count = np.unique(
            [_compute_lookup_key(row) for row in rows], return_index=True, return_counts=True
        )
        self.first_index = np.zeros(keys.max() + 2, np.int32)
        self.match_count = np.zeros(keys.max() + 2, np.int8)
        self.first_index[keys], self.match_count[keys] = first_index, match_count

        self.names = pa.array([row["name"] for row in rows])
        self.units = pa.array([row["unit"] or None for row in rows])
        self.kind = np.array([_KINDS.get(row["encoding"], _OTHER) for row in rows], np.int8)
        self.status = np.array(
            [_STATUS_BY_SSM.get(row["encoding"], _BCD_STATUS_BY_SSM) for row in rows], np.int8
        )
        msb = np.array([int(row["msb"] or 29) for row in rows], np.int32)
        lsb = np.array([int(row["lsb"] or 9) for row in rows], np.int32)
        self.left_shift, self.right_shift = 32 - msb, 31 - msb + lsb
        ranges = np.array([float(row["range"] or 0) for row in rows])
        resolutions = np.array([float(row["resolution"] or 1) for row in rows])
        self.scale = np.where(ranges > 0, ranges / 2.0 ** (msb - lsb), resolutions)

    def decode_parameters(self, words: Words) -> tuple[Words, dict[str, Any]]:
        """Returns the source word of each row, and the columns specific to parameters."""
        key = words.compute_bus_key() << 8 | (words.word & 0xFF).view(np.int32)
        match_count = self.match_count.take(key, mode="clip")
        word_indices = np.arange(len(key)).repeat(match_count)
        row_offset = match_count.cumsum() - match_count
        definition = (self.first_index.take(key, mode="clip") - row_offset).take(word_indices)
        definition += np.arange(len(word_indices))
        words = words.take(word_indices)

        word = words.word
        ssm = word >> 29 & 3
        status = self.status.take(definition * 4 + ssm)
        status[words.get_flag(23)] = 5
        status[~words.check_parity()] = 4
        valid = status == 0

        field = (
            word.view(np.int32)
            << self.left_shift.take(definition)
            >> self.right_shift.take(definition)
        )
        value = field * self.scale.take(definition)
        kind = self.kind.take(definition)
        bcd_indices = np.flatnonzero(kind == _BCD)
        sign = np.where(ssm[bcd_indices] == 3, -1, 1)
        value[bcd_indices] = (
            sign
            * _decode_bcd(word[bcd_indices] >> 10 & 0x7FFFF)
            * self.scale[definition[bcd_indices]]
        )

        # Times, dates, states and BCD positions repeat, so each distinct word is decoded once.
        other_indices = np.flatnonzero((kind == _OTHER) & valid)
        distinct, inverse_indices = np.unique(
            definition[other_indices] << 32 | word[other_indices], return_inverse=True
        )
        readings = [
            _decode_scalar(self.rows[packed >> 32], packed & 0xFFFFFFFF)
            for packed in distinct.tolist()
        ]
        distinct_values = np.array([number for number, _ in readings], np.float64)
        value[other_indices] = distinct_values[inverse_indices]
        text_index = np.zeros(len(word), np.int32)
        text_index[other_indices] = inverse_indices + 1

        return words, {
            "parameter": self.names.take(definition),
            "value": pa.array(value, mask=~valid | np.isnan(value)),
            "text": pa.array([None, *(text for _, text in readings)], pa.string()).take(text_index),
            "unit": self.units.take(definition),
            "status": _STATUSES.take(status),
        }


def _compute_lookup_key(row: dict[str, str]) -> int:
    return (
        int(row["channel"]) << 16
        | int(row["bus"]) << 8
        | chapter10_packets.LABELS.index(row["label"])
    )


def _decode_bcd(digits: Column) -> Column:
    number: Column = digits & 15
    for digit_index in range(1, 5):
        number += (digits >> 4 * digit_index & 15) * 10**digit_index
    return number


def _decode_scalar(row: dict[str, str], word: int) -> tuple[float | None, str | None]:
    def extract_bits(msb: int, lsb: int) -> int:
        return word >> (lsb - 1) & (1 << (msb - lsb + 1)) - 1

    def extract_bcd(msb: int, lsb: int) -> int:
        return int(f"{extract_bits(msb, lsb):x}")

    def convert_time(hour: int, minute: int, second: int) -> tuple[float, str]:
        return 3600 * hour + 60 * minute + second, f"{hour:02}:{minute:02}:{second:02}"

    match row["encoding"]:
        case "discrete":
            state = extract_bits(int(row["msb"]), int(row["lsb"]))
            return state, dict(pair.split("=") for pair in row["values"].split("|"))[str(state)]
        case "bcd_position":
            degrees = extract_bcd(29, 21) + extract_bcd(20, 9) / 600
            return -degrees if extract_bits(31, 30) == 3 else degrees, None
        case "bcd_time":
            return convert_time(extract_bcd(29, 23), extract_bcd(22, 15), 6 * extract_bcd(14, 11))
        case "binary_time":
            return convert_time(extract_bits(28, 24), extract_bits(23, 18), extract_bits(17, 12))
        case "bcd_date":
            year, month, day = extract_bcd(18, 11), extract_bcd(23, 19), extract_bcd(29, 24)
            return None, f"20{year:02}-{month:02}-{day:02}"
        case other:
            raise ValueError(f"Cannot decode encoding {other!r}: the baseline does not support it.")
