"""Keeps a Python program to the servers that it was given. The recipes for agent frameworks use it.

The recipes switch off each thing that is known to call out. This catches what a later release adds. It is no sandbox.
"""

import socket
import sys
from urllib.parse import urlsplit

REFUSAL = "The recipe refused"


def allow_only(*urls: str) -> None:
    """From now on, looking up or connecting to any other server fails, and is named on standard error."""
    servers = [(url.hostname, url.port or (443 if url.scheme == "https" else 80)) for url in map(urlsplit, urls)]
    addresses = {found[4][:2] for server in servers for found in socket.getaddrinfo(*server)}
    hosts = {host for host, _ in (*servers, *addresses)}

    def check(event: str, arguments: tuple) -> None:
        if event in ("socket.getaddrinfo", "socket.gethostbyname"):
            target = arguments[0].decode() if isinstance(arguments[0], bytes) else arguments[0]
            allowed = target in hosts
        elif event in ("socket.connect", "socket.sendto"):
            target = arguments[1]
            allowed = isinstance(target, tuple) and target[:2] in (*servers, *addresses)
        else:
            return
        if not allowed:
            print(f"{REFUSAL} {target}.", file=sys.__stderr__)
            raise PermissionError(f"{REFUSAL} {target}.")

    sys.addaudithook(check)
