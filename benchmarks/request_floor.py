"""The request floor: the least that a Flask service on Neo4j can do for a shopper, with no recommending.

It takes the same two calls as Catwalk. Its clicks are bare edges in the shop's graph, so give it a
throwaway shop, or delete them afterwards: their keys are negative, as Catwalk's never are.
"""

import argparse
import os
import random
from typing import Any

import neo4j
from flask import Flask, request
from granian import Granian
from granian.constants import Interfaces

LAST_EVENTS = """
MATCH (:User {id: $user_id})-[event:CLICKED|CARTED|ORDERED]->(item:Item)
WITH event, item ORDER BY event.at DESC LIMIT 200
RETURN collect(item.id) AS items, collect(type(event)) AS types, collect(event.at.epochMillis) AS times
"""
CLICK = """
MATCH (user:User {id: $user_id}), (item:Item {id: $item_id})
CREATE (user)-[:CLICKED {at: datetime(), key: $key}]->(item)
"""


def create_app() -> Flask:
    app = Flask(__name__)
    driver = neo4j.GraphDatabase.driver(
        os.environ["NEO4J_URI"],
        auth=("neo4j", os.environ["NEO4J_PASSWORD"]),
        notifications_min_severity="OFF",
    )

    @app.get("/readyz")
    def ready() -> str:
        return "ready"

    @app.get("/v1/recommendations")
    def last_events() -> dict[str, Any]:
        with driver.session(database="neo4j") as session:
            return dict(session.run(LAST_EVENTS, user_id=request.args["user_id"]).single(strict=True))

    @app.post("/v1/events")
    def click() -> dict[str, Any]:
        with driver.session(database="neo4j") as session:
            session.run(CLICK, request.get_json()["events"][0], key=~random.getrandbits(63)).consume()
        return {}

    return app


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, required=True)
    port = parser.parse_args().port
    server = Granian(
        "floor", port=port, interface=Interfaces.WSGI, workers=2, blocking_threads=2, websockets=False
    )
    server.serve(target_loader=create_app, wrap_loader=False)
