"""A scripted OpenAI-compatible server on loopback, and ways to run the agent."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

from click.testing import CliRunner

from fluidgraph_core import default_engine
from fluidgraph_plugins.agent import Setting
from fluidgraph_plugins.agent.choosing import domain_named
from fluidgraph_plugins.agent.conversation import Conversation
from fluidgraph_plugins.cli.main import main
from tests.support import EXAMPLES

EXAMPLE = EXAMPLES / "example.toml"
KEY = "sk-test-0123456789"
HANG, TRICKLE = object(), object()


def say(text, **fields):
    return {"role": "assistant", "content": text, **fields}


def call(name, arguments=None, /, **more):
    arguments = arguments if isinstance(arguments, str) else json.dumps(more)
    return {"id": f"id-{name}", "type": "function", "function": {"name": name, "arguments": arguments}}


def calls(*wanted, **fields):
    return say(None, tool_calls=list(wanted), **fields)


class Server(ThreadingHTTPServer):
    """Plays its script: a message, `(status, body)`, `(status, body, headers)`, HANG or TRICKLE.

    The last entry repeats. A strict one refuses, as providers do, a message that comes back without its fields.
    """

    is_strict = False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests, self.keys, self.released = [], [], [], Event()
        self.sent, self.paths = [], []
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.released.set()
        self.shutdown()
        self.server_close()

    def replies(self):
        """The tools' replies, as the model last saw them."""
        return [json.loads(each["content"]) for each in self.requests[-1]["messages"] if each["role"] == "tool"]

    def codes(self):
        return [error["code"] for reply in self.replies() for error in reply["errors"]]


def _signatures(message):
    return {name: value for name, value in message.items() if name != "content"}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        server.keys.append(self.headers["Authorization"])
        entry = server.script[min(len(server.requests), len(server.script)) - 1]
        if entry is HANG:
            server.released.wait(30)
            return
        server.paths.append(self.path)
        if entry is TRICKLE:
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
                while not server.released.wait(0.05):
                    self.wfile.write(b"\n")
            return
        returned = [each for each in server.requests[-1]["messages"] if each["role"] == "assistant"]
        if returned and server.is_strict and list(map(_signatures, returned)) != list(map(_signatures, server.sent)):
            entry = 400, '{"error": "a field is missing"}'
        if isinstance(entry, dict):
            server.sent.append(entry)
            entry = 200, json.dumps({"choices": [{"index": 0, "message": entry, "finish_reason": "stop"}]})
        status, body, *headers = entry
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **dict(*headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


def run(*arguments, **keywords):
    return CliRunner().invoke(main, ["agent", *map(str, arguments)], catch_exceptions=False, **keywords)


def outcome(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def conversation(folder, file=None, domain="fluid", **options):
    engine = default_engine()
    return Conversation(domain_named(engine, domain), Setting(engine, folder, file), **options)
