"""Decodes Chapter 10 packets into columns with NumPy, many packets at a time."""

import mmap
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, Self

import chapter10_packets
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Column = NDArray[Any]

# Large enough to amortize NumPy's per-call overhead, and small enough for the CPU cache.
_BATCH_WORDS = 32_768
_LABELS = pa.array(chapter10_packets.LABELS)


@dataclass
class Words:
    header: Column
    word: Column
    channel: Column
    rtc: Column
    micros: Column
    year_start_micros: Column
    file_offset: Column

    def take(self, indices: Column) -> Self:
        return type(self)(*(getattr(self, field.name).take(indices) for field in fields(self)))

    def compute_bus_key(self) -> Column:
        """Returns the channel and the bus packed into one integer."""
        key: Column = self.channel << 8 | (self.header >> 24).view(np.int32)
        return key

    def check_parity(self) -> Column:
        ok: Column = (np.bitwise_count(self.word) & 1).view(np.bool_) & ~self.get_flag(22)
        return ok

    def get_flag(self, bit: int) -> Column:
        return (self.header & 1 << bit).astype(np.bool_)


class SharedColumns:
    """Builds the columns that the words and the parameters have in common."""

    def __init__(self, data: mmap.mmap) -> None:
        names = chapter10_packets.read_bus_names(data)
        self.names = pa.array([None, *names.values()], pa.string())
        self.name_index = np.zeros(1 << 24, np.int16)
        for index, (channel, bus) in enumerate(names, start=1):
            self.name_index[channel << 8 | bus] = index

    def build(self, words: Words) -> dict[str, Any]:
        return {
            "timestamp": pa.array(words.micros, pa.timestamp("us", "UTC")),
            "time_of_year": pa.array(words.micros - words.year_start_micros, pa.duration("us")),
            "channel": words.channel,
            "bus": (words.header >> 24).view(np.int32),
            "bus_name": self.names.take(self.name_index.take(words.compute_bus_key())),
            "label": _LABELS.take(words.word.astype(np.uint8)),
            "sdi": (words.word >> 8 & 3).astype(np.int8),
            "word": words.word.astype(np.int64),
            "rtc": words.rtc,
            "file_offset": words.file_offset,
        }


def build_word_columns(words: Words) -> dict[str, Any]:
    """Returns the columns specific to the words view."""
    return {
        "ssm": (words.word >> 29 & 3).astype(np.int8),
        "data": (words.word >> 10 & 0x7FFFF).view(np.int32),
        "parity_ok": words.check_parity(),
        "format_error": words.get_flag(23),
        "high_speed": words.get_flag(21),
    }


def read_batches(data: mmap.mmap, split: chapter10_packets.Split) -> Iterator[Words]:
    file_uint32s = np.frombuffer(data, "<u4")
    packets: list[chapter10_packets.Packet] = []
    word_count = 0
    for packet in chapter10_packets.read_packets(data, split):
        packets.append(packet)
        word_count += packet[1]
        if word_count >= _BATCH_WORDS:
            yield _decode_packets(file_uint32s, packets)
            packets, word_count = [], 0
    if packets:
        yield _decode_packets(file_uint32s, packets)


def _decode_packets(file_uint32s: Column, packets: list[chapter10_packets.Packet]) -> Words:
    packet_fields = np.array(packets, np.int64).T
    entry_offset, word_count, channel, rtc, rtc_epoch_ticks, year_start_micros = packet_fields
    first_word_index = word_count.cumsum() - word_count
    base_index = entry_offset // 4 - 2 * first_word_index
    uint32_index = base_index.repeat(word_count) + np.arange(0, 2 * word_count.sum(), 2)
    header = file_uint32s.take(uint32_index)
    uint32_index += 1
    gap = header & 0xFFFFF
    ticks = gap.cumsum(dtype=np.int64)
    ticks += (rtc - ticks[first_word_index] + gap[first_word_index]).repeat(word_count)
    return Words(
        header=header,
        word=file_uint32s.take(uint32_index),
        channel=channel.astype(np.int32).repeat(word_count),
        rtc=ticks,
        micros=(ticks + rtc_epoch_ticks.repeat(word_count)) // 10,
        year_start_micros=year_start_micros.repeat(word_count),
        file_offset=uint32_index * 4,
    )
