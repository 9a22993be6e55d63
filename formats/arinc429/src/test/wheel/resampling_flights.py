"""Seeded synthetic flights for the resampled table, encoded independently of the decoder."""

import struct
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import pandas as pd

SECOND = 1_000_000
START = datetime(2024, 6, 12, 14, 30)
START_MICROS = (START - datetime(1970, 1, 1)) // pd.Timedelta(microseconds=1)

ICD = """\
name,label,channel,bus,sdi,encoding,msb,lsb,resolution,unit,timeout_ms,interpolation,part_of
altitude,203,10,0,,bnr,29,11,1/4,ft,,,
altitude,203,11,1,,bnr,29,11,1/4,ft,700,linear,
engine speed,346,,,1,bnr,29,11,1/8,%,,,
engine speed,346,,,2,bnr,29,11,1/8,%,90000,,
heading,314,,,,bnr,29,11,180/2^18,deg,,angle,
course,100,,,,unsigned,29,11,360/2^19,deg,90000,angle,
coarse,110,,,,bnr,29,11,1,deg,,,latitude
fine,120,,,,bnr,29,11,2^-18,deg,1500,,latitude
prefix,233,,,,iso5,24,11,,,20000,,flight
digits,234,,,,iso5,24,11,,,20000,,flight
"""


@dataclass(frozen=True)
class Signal:
    """One label from one source. `column` is None if the ICD does not define it."""

    column: str | None
    label: int
    channel: int
    bus: int
    sdi: int
    interval_ms: int
    resolution: float | None
    timeout_ms: int = 3000
    interpolation: str = "hold"
    is_signed: bool = True


SIGNALS = (
    Signal("altitude_c10_b0", 0o203, 10, 0, 0, 60, 1 / 4),
    Signal("altitude_c11_b1", 0o203, 11, 1, 0, 500, 1 / 4, 700, "linear"),
    Signal("engine_speed_s1", 0o346, 11, 0, 1, 200, 1 / 8),
    Signal("engine_speed_s2", 0o346, 11, 0, 2, 200, 1 / 8, 90_000),
    Signal("heading", 0o314, 10, 1, 3, 900, 180 / 2**18, interpolation="angle"),
    Signal("course", 0o100, 12, 0, 0, 7000, 360 / 2**19, 90_000, "angle", is_signed=False),
    Signal("latitude", 0o110, 12, 1, 0, 1000, 1),
    Signal("latitude", 0o120, 12, 1, 0, 1000, 2**-18, 1500),
    Signal("flight", 0o233, 10, 2, 0, 5000, None, 20_000),
    Signal("flight", 0o234, 10, 2, 0, 5000, None, 20_000),
    Signal(None, 0o377, 12, 2, 0, 300, 1),
)


def generate_samples(seed):
    """Returns the samples of a flight in file order, with their true times and values.

    Each signal has dropouts, failed words and parity errors. The whole flight has gaps of about
    40 s and 100 s. Each channel is written up to 20 s late, so its packets are out of order too.
    """
    rng = np.random.default_rng(seed)
    frames = [generate_signal(rng, index) for index in range(len(SIGNALS))]
    samples = pd.concat(frames, ignore_index=True).sort_values("time")
    for start, length in (70, 40), (170, 100), (330, rng.uniform(59.5, 60.5)):
        samples = samples[~samples.time.between(start * SECOND, (start + length) * SECOND)]
    samples = samples.assign(packet=samples.time // SECOND * 100 + samples.channel)
    packets = samples.packet.unique()
    write_times = dict(zip(packets, packets / 100 + rng.uniform(0, 20, len(packets)), strict=True))
    samples = samples.sort_values("packet", key=lambda ids: ids.map(write_times), kind="stable")
    return samples.reset_index(drop=True)


def generate_signal(rng, index):
    signal = SIGNALS[index]
    intervals = rng.uniform(0.5, 1.5, 420_000 // signal.interval_ms) * signal.interval_ms
    intervals += (rng.random(len(intervals)) < 0.01) * rng.uniform(0, 9000, len(intervals))
    # Whole multiples of 10 ms put samples exactly on rows and on timeouts.
    times = np.cumsum(intervals).astype(np.int64) // 10 * 10_000
    count = len(times)
    if signal.resolution is None:
        characters = rng.integers(ord("A"), ord("Z") + 1, (count, 2))
        fields, normal_ssm = characters[:, 0] | characters[:, 1] << 7, 0
        values = ["".join(map(chr, pair)) for pair in characters]
    else:
        integers = rng.integers(0, 2**19, count) - signal.is_signed * 2**18
        fields, normal_ssm, values = integers % 2**19, 3, integers * signal.resolution
    has_failed, has_parity_error = rng.random((2, count)) < 0.04
    ssm = np.where(has_failed, 1, normal_ssm)
    words = ssm << 29 | fields << 10 | signal.sdi << 8 | int(f"{signal.label:08b}"[::-1], 2)
    words |= (np.bitwise_count(words).astype(np.int64) + 1 + has_parity_error) % 2 << 31
    return pd.DataFrame(
        {
            "signal": index,
            "channel": signal.channel,
            "bus": signal.bus,
            "time": times,
            "word": words,
            "value": pd.Series(values, dtype=object).where(~(has_failed | has_parity_error)),
        }
    )


def encode_chapter10(samples):
    """A packet ends where the gap between two words exceeds its 20 bits."""
    time_fields = int(START.strftime("%Y%m%d%H%M%S00"), 16)
    packets = [encode_packet(0x11, 1, 0, struct.pack("<IQ", 0x301, time_fields))]
    gaps = samples.time.diff()
    is_first = (samples.packet.diff() != 0) | (gaps > 100_000)
    entries = np.column_stack([gaps.mask(is_first, 0) * 10 + samples.bus * 2**24, samples.word])
    starts = np.flatnonzero(is_first)
    headers = samples[["channel", "time"]].to_numpy()[starts].tolist()
    bodies = np.split(entries.astype("<u4"), starts[1:])
    for (channel, time), body in zip(headers, bodies, strict=True):
        data = struct.pack("<I", len(body)) + body.tobytes()
        packets.append(encode_packet(0x38, channel, time * 10, data))
    return b"".join(packets)


def encode_packet(data_type, channel, rtc, data):
    header = struct.pack("<HHII4B", 0xEB25, channel, 24 + len(data), len(data), 6, 0, 0, data_type)
    header += rtc.to_bytes(6, "little")
    return header + struct.pack("<H", sum(struct.unpack("<11H", header)) % 2**16) + data


def encode_text(samples):
    table = samples.assign(time=samples.time + START_MICROS, word=samples.word.map("{:08X}".format))
    return table[["time", "channel", "bus", "word"]].to_csv(index=False).encode()
