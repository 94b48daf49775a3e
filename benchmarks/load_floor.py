"""The load floor: the least that writing events to Neo4j can cost, with nothing parsed or checked.

One thread unwinds 20,000 rows, matches user and item by id, and creates an edge with one property. Java
is warmed first, on other labels.
"""

import time
from collections.abc import Iterable

import neo4j
import pyarrow as pa
import pyarrow.compute as pc

from cypher.graph import Address, Graph

BATCH = 20_000
WARM_UP_ROWS = 500_000


def load_floor(address: Address, tables: Iterable[pa.Table]) -> float:
    """The seconds that a warm server takes for these events. Call it once for each server."""
    events = pa.concat_tables(table.select(["user_id", "item_id", "at"]) for table in tables)
    with Graph(address) as graph, graph.session() as session:
        _load(session, events.slice(0, WARM_UP_ROWS), "WarmUp")
        return _load(session, events, "Floor")


def _load(session: neo4j.Session, events: pa.Table, name: str) -> float:
    for label, column in ((f"{name}User", "user_id"), (f"{name}Item", "item_id")):
        session.run(f"CREATE CONSTRAINT IF NOT EXISTS FOR (node:{label}) REQUIRE node.id IS UNIQUE").consume()
        ids = pc.unique(events[column])
        for start in range(0, len(ids), BATCH):
            create = f"UNWIND $ids AS id CREATE (:{label} {{id: id}})"
            session.run(create, ids=ids.slice(start, BATCH).to_pylist()).consume()
    create_events = f"""
        UNWIND $rows AS row
        MATCH (user:{name}User {{id: row[0]}}), (item:{name}Item {{id: row[1]}})
        CREATE (user)-[:FLOOR_EVENT {{at: row[2]}}]->(item)
    """
    seconds = 0.0
    for start in range(0, len(events), BATCH):
        rows = list(zip(*events.slice(start, BATCH).to_pydict().values(), strict=True))
        began = time.perf_counter()
        session.run(create_events, rows=rows).consume()
        seconds += time.perf_counter() - began
    return seconds
