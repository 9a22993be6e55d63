"""Writes synthetic ULog files. Usage: synthetic_log.py DIRECTORY FILE_COUNT CYCLE_COUNT SEED

Each cycle is 4 ms of flight: one `vehicle_attitude`, three `sensor_combined` and one `esc_status`
message, which alternates between two instances. Like a flight controller's log, a file also has a
hundred definitions and hundreds of parameters, unless it is short enough to be a test sample.
"""

import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

FORMATS = [
    "vehicle_attitude:uint64_t timestamp;float rollspeed;float pitchspeed;float yawspeed;"
    "float[4] q;uint8_t quat_reset_counter;uint8_t[3] _padding0;",
    "sensor_combined:uint64_t timestamp;float[3] gyro_rad;uint32_t gyro_integral_dt;"
    "float[3] accelerometer_m_s2;int32_t accelerometer_timestamp_relative;double baro_alt_meter;",
    "esc_report:int16_t rpm;int8_t temperature;uint8_t[1] _padding0;",
    "esc_status:uint64_t timestamp;int64_t energy;uint16_t counter;bool armed;char[3] tag;"
    "esc_report[2] esc;esc_report mean;",
]
ATTITUDE = [("rates", "<f4", (3,)), ("q", "<f4", (4,)), ("counter", "u1")]
SENSORS = [("gyro", "<f4", (3,)), ("dt", "<u4"), ("acceleration", "<f4", (3,)), ("lag", "<i4")]
ESC = [("energy", "<i8"), ("counter", "<u2"), ("armed", "?"), ("bytes", "i1", (15,))]
# The topic and instance of each message ID.
SUBSCRIPTIONS = [
    ("vehicle_attitude", 0),
    ("sensor_combined", 0),
    ("esc_status", 0),
    ("esc_status", 1),
]
HEADER = [("size", "<u2"), ("type", "S1"), ("id", "<u2"), ("timestamp", "<u8")]
CYCLE = np.dtype(
    [
        ("attitude", [*HEADER, *ATTITUDE], (1,)),
        ("sensors", [*HEADER, *SENSORS, ("altitude", "<f8")], (3,)),
        ("esc", [*HEADER, *ESC], (1,)),
    ]
)
CYCLES_PER_BLOCK = 1 << 16
MAX_SAMPLE_CYCLE_COUNT = 1000


def encode_message(message_type: bytes, body: bytes) -> bytes:
    return struct.pack("<H", len(body)) + message_type + body


def encode_definitions(is_sample: bool) -> Iterator[bytes]:
    yield b"ULog\x01\x12\x35\x01" + bytes(8) + encode_message(b"B", bytes(40))
    fields = "".join(f"float field_{index};" for index in range(16))
    unused_formats = [f"unused_{index}:uint64_t timestamp;{fields}" for index in range(100)]
    for text in FORMATS if is_sample else FORMATS + unused_formats:
        yield encode_message(b"F", text.encode())
    for index in range(1 if is_sample else 800):
        key = f"int32_t PARAMETER_{index}".encode()
        yield encode_message(b"P", bytes([len(key)]) + key + struct.pack("<i", index))
    for message_id, (topic, instance) in enumerate(SUBSCRIPTIONS):
        yield encode_message(b"A", struct.pack("<BH", instance, message_id) + topic.encode())


def fill_randomly(values: NDArray[Any], random: np.random.Generator) -> None:
    if values.dtype.kind == "f":
        values[...] = random.normal(0, 100, values.shape)
    elif values.dtype.kind == "b":
        values[...] = random.integers(0, 2, values.shape)
    else:
        limits = np.iinfo(values.dtype)
        values[...] = random.integers(limits.min, limits.max, values.shape, endpoint=True)


def encode_cycles(indices: NDArray[np.int64], random: np.random.Generator) -> bytes:
    cycles = np.zeros(len(indices), CYCLE)
    column = indices[:, np.newaxis]
    for name, message_id in [("attitude", 0), ("sensors", 1), ("esc", 2 + column % 2)]:
        messages = cycles[name]
        messages["size"], messages["type"] = messages.dtype.itemsize - 3, b"D"
        messages["id"] = message_id
        messages["timestamp"] = 4000 * column + 1000 * np.arange(1, messages.shape[1] + 1)
        for field in (messages.dtype.names or ())[len(HEADER) :]:
            fill_randomly(messages[field], random)
    return cycles.tobytes()


def write_log(path: Path, cycle_count: int, seed: int = 1) -> None:
    random = np.random.default_rng(seed)
    with path.open("wb") as file:
        file.writelines(encode_definitions(cycle_count <= MAX_SAMPLE_CYCLE_COUNT))
        for start in range(0, cycle_count, CYCLES_PER_BLOCK):
            indices = np.arange(start, min(start + CYCLES_PER_BLOCK, cycle_count))
            file.write(encode_cycles(indices, random))


def write_logs(directory: Path, file_count: int, cycle_count: int, seed: int) -> None:
    """Divides `cycle_count` among the files."""
    for index in range(file_count):
        path = directory / f"log_{index:03}.ulg"
        write_log(path, (cycle_count + index) // file_count, seed + index)


if __name__ == "__main__":
    write_logs(Path(sys.argv[1]), *map(int, sys.argv[2:]))
