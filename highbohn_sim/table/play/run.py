"""Setting a table up, or taking a saved game up again, and serving it until Ctrl-C."""

import contextlib
import secrets
import webbrowser
from collections.abc import Iterator

from waitress.server import create_server

from highbohn_sim.adapt.adapting import with_adapted_players
from highbohn_sim.command.answer import Answer, Say, warn
from highbohn_sim.command.options import new_seed
from highbohn_sim.errors import InputError
from highbohn_sim.files import validate
from highbohn_sim.files.names import shell_command
from highbohn_sim.files.paths import expand
from highbohn_sim.game.rules.warnings import warnings_of
from highbohn_sim.runs import folder as folders
from highbohn_sim.runs.inputs import Inputs, without_full_paths
from highbohn_sim.table.play import Options
from highbohn_sim.table.play.server import HOST, app_for
from highbohn_sim.table.play.session import Session
from highbohn_sim.table.saved import FILE, Saved, SavedGame, Seating, seated

UNREAD = 2**16  # bytes, from which a request is dropped and not even answered in words


def play(options: Options, say: Say) -> Answer:
    with _opened(options, say) as kept:
        table_rules = kept.job.table_rules
        session, secret = Session(kept), secrets.token_urlsafe(18)
        warn(say, warnings_of(table_rules.rule_set, table_rules.players))
        app = app_for(session, secret, lambda: port, say)
        try:
            server = create_server(app, host=HOST, port=options.port, max_request_body_size=UNREAD)
        except OSError as error:
            raise InputError(f"--port {options.port}: {error.strerror}. Choose another.") from error
        port: int = int(server.effective_port)  # type: ignore[union-attr]
        session.save()
        say.result(address := f"http://{HOST}:{port}/{secret}/")
        resume = shell_command("play", "--resume", kept.folder)
        say(f"The table is open until Ctrl-C. Each move is saved. To go on later: {resume}")
        if not options.no_browser:
            webbrowser.open(address)
        with contextlib.closing(server):
            server.run()  # which ends at Ctrl-C
    data = {"folder": str(kept.folder), "over": session.is_over, "resume": resume}
    return Answer(data, [f"The game is saved in {kept.folder}."])


@contextlib.contextmanager
def _opened(options: Options, say: Say) -> Iterator[SavedGame]:
    given = options.model_dump(include={*Seating.model_fields, "out"}, exclude_defaults=True)
    if options.resume is not None:
        if given:
            raise InputError(f"A saved game says who plays what, so leave out: {', '.join(given)}.")
        if not (folder := SavedGame.find(options.resume)):
            raise InputError(f"--resume: {options.resume} holds no saved game: it has no {FILE}.")
        with folders.locked(folder):
            yield SavedGame.read(folder, say.progress)
        return
    out, inputs = given.pop("out", None), Inputs()
    seating = validate(Seating, {"seed": new_seed()} | without_full_paths(given), "")
    job = with_adapted_players(seated(seating, inputs), say.progress)
    with folders.new_folder("play", out and expand(out)) as folder, folders.locked(folder):
        yield SavedGame(folder, Saved(seating=seating, origins=inputs.origins(folder)), job)
