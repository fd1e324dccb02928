"""Tags every whole GET response with a hash of its body, and answers 304 to a caller who has it."""

import hashlib

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_ENTITY_HEADERS = (b"content-length", b"content-type")


class ConditionalGets:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        held: Message | None = None

        async def send_tagged(message: Message) -> None:
            nonlocal held
            if message["type"] == "http.response.start":
                headers = message["headers"] = [*message["headers"], (b"x-content-type-options", b"nosniff")]
                names = [name for name, _ in headers]
                if b"cache-control" not in names:
                    # Asking again is cheap, and lets a correction or a revoked key take effect at once.
                    headers.append((b"cache-control", b"private, no-cache"))
                if scope["method"] == "GET" and message["status"] == 200 and b"etag" not in names:
                    held = message
                    return
            elif held is not None:
                start, held = held, None
                if message["type"] == "http.response.body" and not message.get("more_body"):
                    _tag(scope, start, message)
                await send(start)
            await send(message)

        await self._app(scope, receive, send_tagged)


def _tag(scope: Scope, start: Message, body: Message) -> None:
    tag = f'"{hashlib.sha256(body.get("body", b"")).hexdigest()[:32]}"'.encode()
    start["headers"].append((b"etag", tag))
    if any(name == b"if-none-match" and (tag in known or known == b"*") for name, known in scope["headers"]):
        start["status"], body["body"] = 304, b""
        start["headers"] = [header for header in start["headers"] if header[0] not in _ENTITY_HEADERS]
