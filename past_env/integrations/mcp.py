"""One session over the Model Context Protocol.

A server cannot clear its client's context, so it serves one session only, and never shows the next one's opening.
"""

import ipaddress
import re
import socket
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from past_env.core.errors import UsageError

try:
    import anyio
    import uvicorn
    from mcp import types
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server
    from mcp.server.transport_security import TransportSecuritySettings
    from starlette.datastructures import Headers
    from starlette.responses import Response
except ImportError:
    raise UsageError('This needs the MCP library. Install it with: pip install "past-env[mcp]"') from None

OVER = "The session is over. Make no more calls."
_REQUEST = "get_request"


class ServedSession(NamedTuple):
    """What a server needs to know of the session that it serves."""

    opening: str
    tools: list[dict[str, Any]]
    """OpenAI function schemas."""
    step: Callable[[dict[str, Any]], str]
    """Takes an action, and gives the text that came back. It is called for one action at a time."""


def over_stdio(session: ServedSession) -> None:
    """Serve on standard input and output, until the client leaves."""

    async def serve() -> None:
        server = _server(session)
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    anyio.run(serve)


@contextmanager
def over_http(session: ServedSession, host: str = "127.0.0.1", port: int = 0, path: str = "/mcp") -> Iterator[str]:
    """Serves in the background, and gives the address."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise UsageError(f"Cannot listen on {host}, port {port}: {error}") from None
    app = _server(session).streamable_http_app(
        streamable_http_path=path,
        json_response=True,
        stateless_http=True,
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    guarded = _guarded(app, host, listener.getsockname()[0])
    web = uvicorn.Server(uvicorn.Config(guarded, log_config=None, log_level="critical", timeout_graceful_shutdown=1))
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}{path}"
    thread = threading.Thread(target=web.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield address
    finally:
        web.should_exit = True
        thread.join(5)
        with suppress(OSError):
            listener.close()


def refusal(headers: Mapping[str, str], host: str, address: str) -> Response | None:
    """The answer to a request that a foreign web page may have sent. The server was given `host`, and has `address`.

    The library's own check covers only 127.0.0.1, and cannot check the Origin without the Host.
    """
    listening = ipaddress.ip_address(address)
    names = {"127.0.0.1", "localhost", "::1", host.lower(), address}
    if not listening.is_loopback:
        names.add(socket.gethostname().lower())
    ours = "|".join(re.escape(f"[{name}]" if ":" in name else name) for name in names if name)
    # A server on all addresses can be reached under any name. A browser's POST always has an Origin, which is enough.
    if not (listening.is_unspecified or re.fullmatch(rf"({ours})(:\d+)?", headers.get("host", "").lower())):
        return Response("Invalid Host header", status_code=421)
    if "origin" in headers and not re.fullmatch(rf"http://({ours})(:\d+)?", headers["origin"].lower()):
        return Response("Invalid Origin header", status_code=403)
    return None


def _guarded(app: Any, host: str, address: str) -> Any:
    async def guarded(scope: Any, receive: Any, send: Any) -> None:
        refused = refusal(Headers(scope=scope), host, address) if scope["type"] == "http" else None
        await (refused or app)(scope, receive, send)

    return guarded


def _server(session: ServedSession) -> Server[Any]:
    functions = [tool["function"] for tool in session.tools]
    tools = [types.Tool(name=f["name"], description=f["description"], input_schema=f["parameters"]) for f in functions]
    request = types.Tool(
        name=_REQUEST, description="Read what the user asks of you.", input_schema={"type": "object", "properties": {}}
    )
    one_at_a_time = threading.Lock()

    def answer(name: str, arguments: Any) -> str:
        """An exception would carry its text to the client, so only a user's mistake is passed on."""
        try:
            with one_at_a_time:
                return session.opening if name == _REQUEST else session.step({"name": name, "arguments": arguments})
        except UsageError as error:
            return f"Error: {error}"

    async def list_tools(context: Any, parameters: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[request, *tools])

    async def call_tool(context: Any, parameters: types.CallToolRequestParams) -> types.CallToolResult:
        text = await anyio.to_thread.run_sync(answer, parameters.name, parameters.arguments)
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=text)], is_error=text.startswith("Error:")
        )

    return Server("past-env", instructions=session.opening, on_list_tools=list_tools, on_call_tool=call_tool)
