"""A database of a million runs, and how long listing them takes."""

import os
import sqlite3
import statistics
import time
from contextlib import closing
from pathlib import Path

from load import Figures
from server import Server

RUNS = 1_000_000
# A filter that matches nothing is the worst case: no page fills early.
LISTS = {
    "newest": "",
    "deep_page": "cursor=00000001",
    "thread": "threadId=00000001-0000",
    "status_none": "status=failed",
    "tool_all": "tool=getProductStockStatus",
    "tool_none": "tool=decline",
    "confidence_all": "maxConfidence=1",
    "confidence_none": "maxConfidence=0.5",
    "rejected_none": "rejected=true",
    "text_all": "q=prd002",
    "text_none": "q=walrus",
}


def fill(database: Path) -> None:
    """Copies the one run that the database holds, under older ids."""
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        connection.executescript(f"""
            PRAGMA journal_mode = OFF;
            CREATE TEMP TABLE first AS SELECT * FROM runs LIMIT 1;
            WITH RECURSIVE numbers (n) AS (
                VALUES (1) UNION ALL SELECT n + 1 FROM numbers WHERE n < {RUNS}
            ), ids (new) AS (SELECT printf('%08x-%04x', n >> 16, n & 65535) FROM numbers)
            INSERT INTO runs
            SELECT new, new, status, owner, tools, min_confidence, rejected, search, record,
                source, replaced, replay_of
            FROM ids CROSS JOIN first;
        """)
    # Otherwise the disk would still be busy with this during the rounds.
    os.sync()


def listing_ms(service: Server) -> Figures:
    def once(query: str) -> float:
        started = time.perf_counter()
        service.get(f"/api/runs?{query}")
        return (time.perf_counter() - started) * 1000

    return {
        name: statistics.median(once(q) for _ in range(3)) for name, q in LISTS.items()
    }
