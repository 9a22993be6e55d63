"""Regenerates examples/stations.h5: two days of synthetic weather at two stations."""

from pathlib import Path

import h5py
import numpy as np

FILL_VALUE = -32768


def main() -> None:
    rng = np.random.default_rng(0)
    hours = np.arange(48, dtype="i4")
    with h5py.File(Path(__file__).parents[5] / "examples" / "stations.h5", "w") as file:
        file.attrs["title"] = "Synthetic hourly weather"
        for name, mean in ("coast", 14), ("summit", 3):
            station = file.create_group(f"stations/{name}")
            station["hour"] = hours
            station["hour"].attrs["units"] = "hours since 2024-06-01"
            celsius = mean - 5 * np.cos(hours * np.pi / 12) + rng.normal(0, 0.4, 48)
            packed = np.where(hours == 2, FILL_VALUE, celsius * 100).astype("i2")
            station.create_dataset("temperature", data=packed, chunks=(24,), compression="gzip")
            station["temperature"].attrs.update(
                units="degC",
                long_name="Air temperature",
                scale_factor=0.01,
                _FillValue=packed[2],
            )
            station["wind"] = rng.normal(4, 2, (48, 2)).round(1).astype("f4")
            station["wind"].attrs.update(units="m/s", long_name="Eastward and northward wind")
        sites = [(b"coast", 12, True), (b"summit", 1840, False)]
        file["sites"] = np.array(sites, [("name", "S8"), ("height", "u2"), ("staffed", "?")])


if __name__ == "__main__":
    main()
