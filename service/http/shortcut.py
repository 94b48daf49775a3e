"""Calls under `/v1` go straight to their operation. Flask's routing would cost as much as their ranking."""

from collections.abc import Iterable, Sequence
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response

from service.http.problems import render_problem
from service.http.routes import JSON, Operation, to_json


class Shortcut:
    """Flask still answers the console, the calls without a key, and any other path or method."""

    def __init__(self, app: Flask, operations: Sequence[Operation]) -> None:
        self._flask, self._extensions = app.wsgi_app, app.extensions
        self._operations = {(each.method, each.path): each for each in operations if each.key}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        operation = self._operations.get((environ["REQUEST_METHOD"], environ["PATH_INFO"]))
        if operation is None:
            return self._flask(environ, start_response)
        try:
            answer = operation.call(environ, self._extensions)
            if not isinstance(answer, Response):
                body = to_json(answer)
                start_response("200 OK", [("Content-Type", JSON), ("Content-Length", str(len(body)))])
                return [body]
        except Exception as error:
            answer = render_problem(error)
        return answer(environ, start_response)
