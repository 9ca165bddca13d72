"""A tool of your own, for any environment: `gym.make("PastBench-v0", tools=["print_file"])`."""

import past_env


@past_env.register_tool("write")
def print_file(workspace, path: str, copies: int = 1) -> str:
    """Print a file on the office printer."""
    if (text := workspace.call("files_read", path=path)).startswith("Error:"):
        raise ValueError(text.removeprefix("Error: "))
    return f"Printing {copies} of {path}, as job {len(workspace.done('print_file')) + 1}."
