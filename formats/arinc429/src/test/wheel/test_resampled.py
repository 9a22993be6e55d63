"""The resampled table equals a pandas oracle that sorts the whole flight in memory."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from bowyer_arinc429 import read
from harness import write_file
from resampling_flights import (
    ICD,
    SECOND,
    SIGNALS,
    START,
    START_MICROS,
    encode_chapter10,
    encode_text,
    generate_samples,
)

MAX_GAP = 60 * SECOND
TEXT_OPTIONS = {
    "wordOrder": "wire",
    "timeColumn": "time",
    "timeFormat": "us:unix",
    "channelColumn": "channel",
    "busColumn": "bus",
}


def compute_row_times(word_times, rate_hz):
    word_times, period = np.sort(word_times), SECOND / Fraction(rate_hz)
    first, last = (int((START_MICROS + int(time)) / period) for time in word_times[[0, -1]])
    times = np.array([int(index * period) - START_MICROS for index in range(first, last + 2)])
    times = times[(times >= word_times[0]) & (times <= word_times[-1])]
    previous = word_times[np.searchsorted(word_times, times, "right") - 1]
    return times[word_times[np.searchsorted(word_times, times)] - previous <= MAX_GAP]


def resample_signal(samples, signal, times):
    rows = pd.DataFrame({"row": times})
    samples = samples.sort_values("time", kind="stable")[["time", "value"]]
    timeout, keys = signal.timeout_ms * 1000, {"left_on": "row", "right_on": "time"}
    before = pd.merge_asof(rows, samples, **keys, tolerance=timeout)
    if signal.resolution is None:
        return before.value.astype("str")
    start = before.value.astype(float)
    if signal.interpolation == "hold":
        return start
    after = pd.merge_asof(rows, samples, **keys, direction="forward", allow_exact_matches=False)
    span, end = after.time - before.time, after.value.astype(float)
    fraction = (rows.row - before.time) / span
    if signal.interpolation == "linear":
        values = start * (1 - fraction) + end * fraction
    else:
        turn = np.angle(np.exp(1j * np.radians(end - start)), deg=True)
        minimum = -180 * signal.is_signed
        values = (start + turn * fraction - minimum) % 360 + minimum
    return values.where(span <= min(timeout, MAX_GAP)).fillna(start)


def compute_expected(samples, rate_hz):
    times = compute_row_times(samples.time.to_numpy(), rate_hz)
    timestamps = pd.Series(pd.to_datetime(times + START_MICROS, unit="us", utc=True))
    columns = {
        "timestamp": timestamps,
        "seconds_of_year": (
            timestamps - pd.Timestamp(f"{START.year}", tz="UTC")
        ).dt.total_seconds(),
        "elapsed_seconds": (times - samples.time.min()) / SECOND,
    }
    for index, signal in enumerate(SIGNALS):
        if name := signal.column:
            part = resample_signal(samples[samples.signal == index], signal, times)
            columns[name] = columns[name] + part if name in columns else part
    return pd.DataFrame(columns)


def assert_same_table(actual, expected):
    assert expected.notna().mean().iloc[3:].between(0.2, 0.99).all()
    pd.testing.assert_frame_equal(
        actual.to_pandas(), expected, check_dtype=False, rtol=0, atol=1e-7
    )
    assert actual["timestamp"].to_pandas().equals(expected.timestamp)


@pytest.mark.parametrize(("seed", "rate_hz"), [*enumerate(["1", "10", "3", "0.4", "64", "12.5"])])
def test_a_flight_equals_the_oracle(tmp_path, seed, rate_hz):
    samples = generate_samples(seed)
    expected = compute_expected(samples, rate_hz)
    write_file(tmp_path / "icd.csv", ICD.encode())
    write_file(tmp_path / "flight.c10", encode_chapter10(samples))
    write_file(tmp_path / "flight.csv", encode_text(samples))
    options = {"table": "resampled", "icd": str(tmp_path / "icd.csv"), "rateHz": rate_hz}

    recording = read(tmp_path / "flight.c10", **options, batchSize=37).read_all()
    export = read(tmp_path / "flight.csv", **options, **TEXT_OPTIONS).read_all()

    assert_same_table(recording, expected)
    assert_same_table(export, expected)


def test_both_spark_sources_equal_the_oracle(jar_reader, wheel_reader, tmp_path):
    samples = generate_samples(19)
    write_file(tmp_path / "icd.csv", ICD.encode())
    write_file(tmp_path / "flight.c10", encode_chapter10(samples))
    options = {"table": "resampled", "icd": str(tmp_path / "icd.csv"), "rateHz": 10}

    for reader in jar_reader, wheel_reader.option("maxPartitionBytes", 30_000):
        frame = reader.load(str(tmp_path / "flight.c10"), **options)
        assert frame.schema["heading"].metadata["unit"] == "deg"
        assert_same_table(frame.toArrow(), compute_expected(samples, "10"))
