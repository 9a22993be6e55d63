"""These tests run against the installed wheel. `ci/wheel` builds it and passes the options."""

from pathlib import Path

import bowyer_arinc429
import pytest
from harness import create_spark_session


def pytest_addoption(parser):
    parser.addoption("--jar", help="the packaged ARINC 429 jar, to compare the wheel with")
    parser.addoption("--corpus", help="the directory of public recordings")


@pytest.fixture(scope="session")
def spark(pytestconfig, tmp_path_factory):
    """A session in which the format `wheel` is the wheel and, with --jar, `arinc429` is the jar."""
    jar = pytestconfig.getoption("jar") or ""
    session = create_spark_session(tmp_path_factory.mktemp("warehouse"), jar)
    bowyer_arinc429.register(session, "wheel")
    yield session
    session.stop()


@pytest.fixture
def jar_reader(pytestconfig, spark):
    if not pytestconfig.getoption("jar"):
        pytest.skip("Needs --jar=FILE")
    return spark.read.format("arinc429")


@pytest.fixture
def wheel_reader(spark):
    return spark.read.format("wheel")


@pytest.fixture
def recordings_directory(pytestconfig):
    if not pytestconfig.getoption("corpus"):
        pytest.skip("Needs --corpus=DIR")
    return Path(pytestconfig.getoption("corpus")).resolve() / "arinc429"
