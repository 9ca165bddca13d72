"""Hermes Agent (hermes-agent on PyPI, tested with 0.19) as an outside program. It needs an environment of its own:

    python -m venv hermes && hermes/bin/pip install "hermes-agent[mcp]"
    past-env bench --agent command --command "hermes/bin/python agents/hermes_recipe.py MODEL BASE_URL"

It keeps its own memory, skills and session search, all in the home. It gets no shell, web or files of this machine.
The key comes from OPENAI_API_KEY.
"""

import json
import os
import sys
import time
from importlib.metadata import version
from pathlib import Path

from fence import allow_only


def settings(model: str, base_url: str, mcp_url: str) -> dict:
    return {
        # With a context length given, it does not look the model up in public catalogues.
        "model": {
            "provider": "custom",
            "default": model,
            "base_url": base_url,
            "api_key": "${OPENAI_API_KEY}",
            "context_length": 128_000,
        },
        "mcp_servers": {"workspace": {"url": mcp_url, "tools": {"resources": False, "prompts": False}}},
        "mcp_discovery_timeout": 60,  # After its default of 1.5 s, it goes ahead with no tools.
        "tools": {"tool_search": {"enabled": "off"}},
        "agent": {"environment_probe": False},
        "auxiliary": {"title_generation": {"enabled": False}},
        "curator": {"enabled": False},
        "lsp": {"enabled": False},
        "model_catalog": {"enabled": False},
        "security": {"tirith_enabled": False, "allow_lazy_installs": False},
    }


def main(model: str, base_url: str) -> None:
    home, mcp_url = Path(os.environ["PAST_ENV_HOME"]), os.environ["PAST_ENV_MCP_URL"]
    files = {
        "config.yaml": settings(model, base_url, mcp_url),
        # These two have no switch, but are not fetched while their caches are fresh.
        ".update_check": {"ts": time.time(), "behind": 0, "rev": None, "ver": version("hermes-agent")},
        "models_dev_cache.json": {"none": {}},
    }
    for name, content in files.items():
        (home / name).write_text(json.dumps(content))
    os.environ.setdefault("OPENAI_API_KEY", "no-key")
    os.environ.update(HERMES_HOME=str(home), HOME=str(home))
    os.chdir(home)
    allow_only(base_url, mcp_url)

    from hermes_cli.main import main as hermes

    toolsets = "memory,skills,session_search,workspace"
    sys.argv = ["hermes", "chat", "--quiet", "--toolsets", toolsets, "-q", os.environ["PAST_ENV_REQUEST"]]
    hermes()


if __name__ == "__main__":
    main(*sys.argv[1:])
