"""The table's web server. It answers only its own page, on this machine, at a secret address."""

import hmac
import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from highbohn_sim.errors import HighBohnError, InputError, StrategyError
from highbohn_sim.files import Model, validate
from highbohn_sim.report.page import render_table
from highbohn_sim.table.person import Move
from highbohn_sim.table.play.session import Session

HOST = "127.0.0.1"
LARGEST_REQUEST = 4096  # bytes
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Request(Model):
    version: str
    move: Move | None = None


def app_for(
    session: Session, secret: str, port: Callable[[], int], tell: Callable[[str], object] = print
) -> Flask:
    app, lock = Flask(__name__, static_folder=None), threading.Lock()
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
    replay_at = lru_cache(1)(lambda _version: session.replay())

    @app.before_request
    def guard() -> None:
        if request.host not in (f"{HOST}:{port()}", f"localhost:{port()}"):
            abort(403, "This table answers only at the address that it printed.")
        if request.origin not in (None, f"http://{request.host}"):
            abort(403, "This table answers only its own page.")
        given = request.path.split("/")[1].encode(errors="replace")
        if not hmac.compare_digest(given, secret.encode()):
            abort(403, "This address lacks the table's secret. Use the one that it printed.")

    @app.get(f"/{secret}/")
    def table() -> bytes:
        with lock:
            return render_table(session.state())

    @app.get(f"/{secret}/state")
    def state() -> dict[str, Any]:
        with lock:
            return session.state()

    @app.get(f"/{secret}/replay")
    def replay() -> bytes:
        with lock:
            return replay_at(session.version)

    @app.post(f"/{secret}/<any(move, undo, hint):action>")
    def act(action: str) -> dict[str, Any]:
        asked = validate(Request, request.get_json(), "The request")
        with lock:
            if asked.version != session.version:
                abort(409, "The game has moved on since this page was drawn.")
            if action == "hint":
                return {"hint": session.hint()}
            session.undo() if action == "undo" else session.move(asked.move or Move())
            return session.state()

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[dict[str, Any], int]:
        return {"error": error.description}, error.code or 500

    @app.errorhandler(OSError)
    @app.errorhandler(HighBohnError)
    def explain(error: Exception) -> tuple[dict[str, Any], int]:
        return {"error": str(error)}, 400 if isinstance(error, InputError) else 500

    @app.errorhandler(StrategyError)
    def keep_quiet(error: StrategyError) -> tuple[dict[str, Any], int]:
        tell(f"Error: {error}")  # it gives the seed, and so all the cards
        return {"error": "A rival's strategy has failed. The terminal says how."}, 500

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    return app
