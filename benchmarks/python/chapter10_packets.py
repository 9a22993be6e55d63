"""Splits a Chapter 10 file and iterates over its packets, for the Python baselines.

It supports only the benchmark's inputs, which are local, not corrupt, and have time packets with
a full date. It does not verify data checksums, which favors the baselines.
"""

import calendar
import mmap
import os
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from pyspark.sql.datasource import InputPartition

WORDS_SCHEMA = (
    "timestamp timestamp, time_of_year interval day to second, channel int, bus int, "
    "bus_name string, label string, sdi tinyint, ssm tinyint, data int, word bigint, "
    "parity_ok boolean, format_error boolean, high_speed boolean, rtc bigint, file_offset bigint"
)

# The label of each value of a word's low byte.
LABELS = [f"{int(f'{low:08b}'[::-1], 2):03o}" for low in range(256)]

# The offset of the first entry, the word count, the channel, the relative time counter (RTC), the
# ticks from the Unix epoch to RTC 0, and the microseconds from the Unix epoch to January 1.
Packet = tuple[int, int, int, int, int, int]

_HEADER = struct.Struct("<2xHI7xBIH2xH")
_SYNC_PATTERN = b"\x25\xeb"
_TIME_PACKET_TYPE = 0x11
_ARINC_429_PACKET_TYPE = 0x38


@dataclass
class Split(InputPartition):
    path: str
    start: int
    end: int


def plan_splits(path: str) -> list[Split]:
    """Returns an equal byte range for each of the benchmark's two cores."""
    size = os.path.getsize(path)
    return [Split(path, start, end) for start, end in pairwise([0, size // 2, size])]


def open_file(path: str) -> mmap.mmap:
    with open(path, "rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def read_bus_names(data: mmap.mmap) -> dict[tuple[int, int], str]:
    """Returns the bus names in TMATS, by channel and bus."""
    (length,) = struct.unpack_from("<I", data, 8)
    tmats = dict(re.findall(r"R-1\\([^:]+):([^;]*);", data[28 : 24 + length].decode()))
    return {
        (int(tmats["TK1-" + key.split("-")[1]]), int(tmats["ASN" + key[3:]]) - 1): name
        for key, name in tmats.items()
        if key.startswith("ANM-")
    }


def read_packets(data: mmap.mmap, split: Split) -> Iterator[Packet]:
    """Yields the ARINC 429 packets from the split's first time packet to the next split's."""
    offset = _find_time_packet(data, split.start)
    end = _find_time_packet(data, split.end)
    unpack = _HEADER.unpack_from
    rtc_epoch_ticks = year_start_micros = 0
    while offset < end:
        channel, length, packet_type, rtc_low, rtc_high, word_count = unpack(data, offset)
        rtc = rtc_high << 32 | rtc_low
        if packet_type == _ARINC_429_PACKET_TYPE:
            yield offset + 28, word_count, channel, rtc, rtc_epoch_ticks, year_start_micros
        elif packet_type == _TIME_PACKET_TYPE:
            ticks, year_start_micros = _parse_time(data[offset + 28 : offset + 36])
            rtc_epoch_ticks = ticks - rtc
        offset += length


def _parse_time(bcd: bytes) -> tuple[int, int]:
    hundredths, second, minute, hour, day, month, year, century = map(int, bcd.hex(" ").split())
    year += 100 * century
    seconds = calendar.timegm((year, month, day, hour, minute, second))
    return seconds * 10**7 + hundredths * 10**5, calendar.timegm((year, 1, 1, 0, 0, 0)) * 10**6


def _find_time_packet(data: mmap.mmap, offset: int) -> int:
    while 0 <= (offset := data.find(_SYNC_PATTERN, offset)) <= len(data) - 24:
        *header, checksum = struct.unpack_from("<12H", data, offset)
        if data[offset + 15] == _TIME_PACKET_TYPE and sum(header) & 0xFFFF == checksum:
            return offset
        offset += 1
    return len(data)
