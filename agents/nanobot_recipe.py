"""nanobot (nanobot-ai on PyPI, tested with 0.3) as an outside program. It needs an environment of its own:

    python -m venv nanobot && nanobot/bin/pip install nanobot-ai
    past-env bench --agent command --command "nanobot/bin/python agents/nanobot_recipe.py MODEL BASE_URL"

Its workspace, and so its own memory, is in the home, and its file tools reach no further. It gets no shell and no web.
The key comes from OPENAI_API_KEY.
"""

import json
import os
import secrets
import sys
from pathlib import Path

from fence import allow_only


def settings(model: str, base_url: str, mcp_url: str, home: Path) -> dict:
    return {
        "agents": {"defaults": {"model": model, "provider": "custom", "workspace": str(home / "workspace")}},
        "providers": {"custom": {"apiBase": base_url, "apiKey": "${OPENAI_API_KEY}"}},
        "tools": {
            **{name: {"enable": False} for name in ("web", "exec", "cliApps", "my")},
            "restrictToWorkspace": True,
            "mcpServers": {"workspace": {"type": "streamableHttp", "url": mcp_url}},
            "ssrfWhitelist": ["127.0.0.1/32"],  # It refuses an MCP server on loopback otherwise.
        },
    }


def main(model: str, base_url: str) -> None:
    home, mcp_url = Path(os.environ["PAST_ENV_HOME"]), os.environ["PAST_ENV_MCP_URL"]
    (config := home / "config.json").write_text(json.dumps(settings(model, base_url, mcp_url, home)))
    os.environ.setdefault("OPENAI_API_KEY", "no-key")
    os.environ["HOME"] = str(home)
    os.chdir(home)
    allow_only(base_url, mcp_url)
    import tiktoken

    tiktoken.get_encoding = None  # It would download a vocabulary. Without one, nanobot counts bytes.

    from nanobot.cli.entry import main as nanobot

    session = f"cli:{secrets.token_hex(8)}"  # Under its default id, it would carry on the last conversation.
    options = ["--config", str(config), "--no-markdown", "-s", session, "-m", os.environ["PAST_ENV_REQUEST"]]
    sys.argv = ["nanobot", "agent", *options]
    nanobot()


if __name__ == "__main__":
    main(*sys.argv[1:])
