import collections
from collections.abc import Iterator
from pathlib import Path

import h5py
import pytest
from pyspark.sql import SparkSession


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--jar", required=True, help="the packaged bowyer-hdf5 jar")
    parser.addoption("--corpus", help="a directory of public HDF5 files")
    parser.addoption("--seeds", type=int, default=90, help="the number of random files to test")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(metafunc.config.getoption("seeds")))
    for fixture, pattern in ("public_path", "**/*"), ("netcdf_path", "real/*.nc*"):
        if fixture in metafunc.fixturenames:
            paths = [pytest.param(None, marks=pytest.mark.skip("--corpus is not set"))]
            if corpus := metafunc.config.getoption("corpus"):
                files = filter(h5py.is_hdf5, sorted(Path(corpus).glob(pattern)))
                paths = [pytest.param(path, id=path.name) for path in files]
                assert paths, f"Cannot find an HDF5 file {pattern} in --corpus ({corpus})"
            metafunc.parametrize(fixture, paths)


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    """Prints how many datasets and attributes of the public files had each outcome."""
    counts = collections.Counter[str]()
    for report in terminalreporter.getreports("passed"):
        counts.update(dict(report.user_properties).get("outcomes", []))
    for outcome, count in sorted(counts.items()):
        terminalreporter.write_line(f"{count} {outcome}")


@pytest.fixture(scope="session")
def spark(request: pytest.FixtureRequest) -> Iterator[SparkSession]:
    session = (
        SparkSession.builder.master("local[2]")
        .config("spark.jars", request.config.getoption("jar"))
        .config("spark.driver.memory", "1g")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        # Each query runs once, so code generation would take longer than execution.
        .config("spark.sql.codegen.wholeStage", "false")
        .config("spark.sql.codegen.factoryMode", "NO_CODEGEN")
        .getOrCreate()
    )
    yield session
    session.stop()
