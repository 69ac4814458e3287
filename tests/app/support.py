"""The real server on a free port of this machine, and plain requests to it."""

import json
import shlex
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from threading import Thread

from click.testing import CliRunner

from fluidgraph_core import default_engine
from fluidgraph_plugins.app.model import Model
from fluidgraph_plugins.app.serving import Listener
from fluidgraph_plugins.cli.main import main
from tests.support import EXAMPLES

PLAN = EXAMPLES / "town_plan.toml"


class App:
    def __init__(self, path, port, engine, options):
        self.listener = Listener(Model(engine or default_engine(), path, options), port)
        self.access = self.listener.access
        self.address, self.port = self.access.address, self.access.port
        self._thread = Thread(target=self.listener.serve_until_stopped, daemon=True)
        self._thread.start()

    def stop(self):
        self.listener.stop()
        self._thread.join()

    def send(self, path, body=None, **headers):
        """The open connection. It has the cookie unless another is given."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=300)
        headers = {"Cookie": f"{self.access.cookie}={self.access.token}"} | headers
        connection.request("GET" if body is None else "POST", path, body, headers)
        return connection

    def request(self, path, body=None, **headers):
        with closing(self.send(path, body, **headers)) as connection:
            response = connection.getresponse()
            response.body = response.read()
            return response

    def ask(self, study, /, path="/api/answer", more=None, **values):
        response = self.request(path, question(study, more, **values))
        return json.loads(response.body.splitlines()[-1])


def question(study, more=None, /, **values):
    values = {name: [value] if isinstance(value, str) else value for name, value in values.items()}
    return json.dumps({"study": study, "values": values} | (more or {}))


@contextmanager
def serving(path=PLAN, port=0, engine=None, **options):
    app = App(path, port, engine, options)
    try:
        yield app
    finally:
        app.stop()


def result_of(command, engine=None):
    """What a command that the page offers prints as JSON."""
    done = CliRunner().invoke(main, [*shlex.split(command)[1:], "--format", "json"], obj=engine)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)
