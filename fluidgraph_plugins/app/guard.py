"""Keeps other sites, and other users of the machine, away from the server, as Jupyter does."""

import secrets
from collections.abc import Iterable

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fluidgraph_core.language import _

HOSTS = ("127.0.0.1", "localhost")
POLICY = (
    "default-src 'none'; connect-src 'self'; img-src data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; script-src 'self'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Access:
    def __init__(self, port: int) -> None:
        self.port, self.token = port, secrets.token_urlsafe(24)
        self.cookie = f"fluidgraph-{port}"  # a browser shares its cookies among the ports of a host
        self._once: str | None = None

    @property
    def address(self) -> str:
        return self._address(self.token)

    def address_for_one_use(self) -> str:
        """For starting a browser, since other users can read its command line."""
        self._once = secrets.token_urlsafe(24)
        return self._address(self._once)

    def is_token(self, given: str | None) -> bool:
        if _matches(given, self._once):
            self._once = None
            return True
        return _matches(given, self.token)

    def _address(self, token: str) -> str:
        return f"http://{HOSTS[0]}:{self.port}/?token={token}"


class Guarded:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access
        self._hosts = {*_with_port(HOSTS, access.port)}
        self._advice = _("Open the address that 'fluidgraph serve' printed, with its token.")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        request, access = HTTPConnection(scope), self._access
        host, origin = request.headers.get("host"), request.headers.get("origin")
        is_local = host in self._hosts and origin in (None, f"http://{host}")
        has_token = is_local and access.is_token(request.query_params.get("token"))

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if has_token:
                    headers.append("Set-Cookie", f"{access.cookie}={access.token}; HttpOnly; SameSite=Strict; Path=/")
            await send(message)

        is_admitted = has_token or (is_local and _matches(request.cookies.get(access.cookie), access.token))
        await (self._app if is_admitted else PlainTextResponse(self._advice, 403))(scope, receive, with_headers)


def _with_port(hosts: Iterable[str], port: int) -> Iterable[str]:
    return (host if port == 80 else f"{host}:{port}" for host in hosts)


def _matches(given: str | None, secret: str | None) -> bool:
    return bool(given and secret and secrets.compare_digest(given.encode("utf-8", "replace"), secret.encode()))
