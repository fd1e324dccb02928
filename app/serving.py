"""Start the API, alone or with its database and worker."""

import gc
import os
import signal
import socket
import sys
from contextlib import ExitStack
from threading import Thread
from typing import TYPE_CHECKING

from app.data_dir import admin_key_file, owning, stored_admin_key
from app.db.connection import Database
from app.db.embedded import embedded_server
from app.db.locating import external_database, running_database
from app.db.schema import migrate, require_current_schema
from app.logs import configure_logging
from app.settings import Settings
from app.supervising import WORKER_COMMAND, supervising
from app.tether import Tethered
from crossbook.errors import SetupError

if TYPE_CHECKING:
    from uvicorn import Server

_GRACE_SECONDS = 5


def serve_api(settings: Settings, host: str, port: int) -> None:
    _begin(settings)
    database = running_database(settings)
    require_current_schema(database)
    with _listen(host, port) as listener:
        key = _admin_key(settings)
        server = _api_server(settings, database, key)
        _announce(listener, settings, key)
        server.run([listener])


def serve_everything(settings: Settings, host: str, port: int, demo: bool) -> None:
    _begin(settings)
    with ExitStack() as running:
        running.enter_context(owning(settings.data_dir))
        listener = running.enter_context(_listen(host, port))
        children = {}
        database = external_database(settings)
        if database is None:
            postgres = running.enter_context(embedded_server(settings.data_dir))
            children["database"], database = postgres.process, Database(postgres.url)
        migrate(database)
        environment = {
            **os.environ,
            "CROSSBOOK_DATABASE_URL": database.url,
            "CROSSBOOK_LOG_LEVEL": _log_level(settings),
        }
        children["worker"] = Tethered(WORKER_COMMAND, when_orphaned=signal.SIGKILL, env=environment)
        running.callback(children["worker"].stop, _GRACE_SECONDS)
        key = _admin_key(settings)
        server = _api_server(settings, database, key)
        running.enter_context(supervising(children, give_up=lambda: setattr(server, "should_exit", True)))
        url = _announce(listener, settings, key)
        if demo:
            from app.demo.loading import load_demo

            Thread(target=load_demo, args=(url, key), daemon=True).start()
        server.run([listener])


def _begin(settings: Settings) -> None:
    configure_logging(_log_level(settings))
    # Leave through the `with` blocks, which stop the children in order. Uvicorn raises its signal again as it ends.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))


def _log_level(settings: Settings) -> str:
    """On a terminal, a line for every request would bury the progress bars and the address."""
    return "warning" if sys.stderr.isatty() and "log_level" not in settings.model_fields_set else settings.log_level


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise SetupError(f"Cannot listen on {host}, port {port}: {cause}. Choose another --host or --port.") from None
    return listener


def _admin_key(settings: Settings) -> str:
    return settings.admin_key.get_secret_value() if settings.admin_key else stored_admin_key(settings.data_dir)


def _api_server(settings: Settings, database: Database, admin_key: str) -> "Server":
    # Imported late, so that the worker is already starting meanwhile.
    import uvicorn

    from app.main import create_app
    from app.service import Service

    app = create_app(Service(settings, database, admin_key))
    # Garbage collections would otherwise walk every imported module, and every request in flight many times over.
    gc.freeze()
    gc.set_threshold(20_000)
    config = uvicorn.Config(
        app, log_config=None, access_log=False, server_header=False, ws="none", timeout_graceful_shutdown=_GRACE_SECONDS
    )
    return uvicorn.Server(config)


def _announce(listener: socket.socket, settings: Settings, admin_key: str) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    lines = [f"Crossbook is at {url}/ and its API docs at {url}/docs"]
    if settings.admin_key is None:
        shown = f"{admin_key}, kept " if sys.stdout.isatty() else ""
        lines.append(f"The admin key is {shown}in {admin_key_file(settings.data_dir)}")
    print(*lines, sep="\n", flush=True)
    return url
