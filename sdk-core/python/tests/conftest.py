"""These tests run against the installed wheels of the test decoders, which `ci/wheel` builds."""

import bowyer_lines
import pytest
from harness import create_spark_session


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    session = create_spark_session(tmp_path_factory.mktemp("spark"))
    bowyer_lines.register(session)
    yield session
    session.stop()
