"""Listening on this machine alone, until Ctrl-C."""

import os
import socket
from threading import Thread
from types import FrameType

import uvicorn

from fluidgraph_core import InputError
from fluidgraph_core.language import _, current_language
from fluidgraph_plugins.app.desk import Desk
from fluidgraph_plugins.app.guard import HOSTS, Access, Guarded
from fluidgraph_plugins.app.model import Model
from fluidgraph_plugins.app.server import Server

USUAL_PORT = 8642


class Listener(uvicorn.Server):
    """It takes its port at once, and answers from when `serve_until_stopped` is called."""

    def __init__(self, model: Model, port: int | None = None) -> None:
        self._socket, self._server = _bound(port), Server(Desk(model), current_language())
        self.access = Access(self._socket.getsockname()[1])
        app = Guarded(self._server.app, self.access)
        super().__init__(
            uvicorn.Config(
                app, log_level="error", lifespan="off", ws="none", proxy_headers=False, timeout_graceful_shutdown=1
            )
        )

    def serve_until_stopped(self) -> None:
        with self._socket, self._server.running():
            self.run([self._socket])

    def stop(self) -> None:
        self._server.stopping.cancel()
        self.should_exit = True

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        Thread(target=self._server.stopping.cancel).start()  # it takes a lock, which the interrupted code may hold
        super().handle_exit(sig, frame)


def _bound(port: int | None) -> socket.socket:
    """With no port asked for, any free one serves if the usual one is taken."""
    try:
        return socket.create_server((HOSTS[0], USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _bound(0)
        message = _("Port {port} cannot be used: {cause}.").format(port=port, cause=os.strerror(error.errno or 0))
        raise InputError.of("invalid_setting", message, _("Leave out --port, and a free one is chosen.")) from None
