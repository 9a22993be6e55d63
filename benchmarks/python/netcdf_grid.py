"""Writes a synthetic netCDF file of hourly air temperature on a one-degree grid.

The values are packed in 16 bits and are not compressed, as in many reanalysis downloads.
"""

import argparse
import math

import netCDF4
import numpy as np

LATITUDES = np.arange(-89.5, 90, dtype="f4")
LONGITUDES = np.arange(0.5, 360, dtype="f4")


def write_grid(path: str, row_count: int, seed: int) -> None:
    """Writes the fewest time steps that have at least `row_count` cells."""
    rng = np.random.default_rng(seed)
    step_count = math.ceil(row_count / LATITUDES.size / LONGITUDES.size)
    coordinates = {"time": np.arange(step_count, dtype="f8"), "lat": LATITUDES, "lon": LONGITUDES}
    latitude, longitude = np.meshgrid(np.radians(LATITUDES), np.radians(LONGITUDES), indexing="ij")
    is_missing = np.sin(3 * longitude) * np.cos(2 * latitude) > 0.6
    with netCDF4.Dataset(path, "w") as file:
        for name, values in coordinates.items():
            file.createDimension(name, len(values))
            file.createVariable(name, values.dtype, (name,))[:] = values
        file["time"].units = "hours since 2024-01-01"
        air = file.createVariable(
            "air", "i2", tuple(coordinates), chunksizes=(1, *latitude.shape), fill_value=-32_767
        )
        air.setncatts({"scale_factor": 0.01, "add_offset": 273.15, "units": "K"})
        for hour in range(step_count):
            kelvin = 250 + 50 * np.cos(latitude) + 5 * np.sin(longitude + hour * np.pi / 12)
            air[hour] = np.ma.masked_array(kelvin + rng.normal(0, 0.3, kelvin.shape), is_missing)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path")
    parser.add_argument("row_count", type=int)
    parser.add_argument("seed", type=int)
    write_grid(**vars(parser.parse_args()))
