"""Identifies one execution of a scan, for the names of bad-record and metrics files."""

from __future__ import annotations

import uuid
from dataclasses import dataclass
from datetime import datetime, timezone


@dataclass(frozen=True)
class ScanExecution:
    """All task attempts of an execution share it, and no other query does."""

    #: When it was planned, in UTC.
    timestamp: str
    #: For a micro-batch, the same when a restarted query replays it.
    id: str
    batch_id: int | None = None
    #: For a micro-batch, new for each start of its query.
    run_id: str = ""
    #: Whether an earlier run of the query may have executed this micro-batch.
    may_be_replay: bool = False

    @staticmethod
    def start(*, may_be_replay: bool = False) -> ScanExecution:
        timestamp = datetime.now(timezone.utc).strftime("%Y%m%dT%H%M%S")
        return ScanExecution(timestamp, str(uuid.uuid4()), may_be_replay=may_be_replay)
