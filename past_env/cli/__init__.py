"""The `past-env` command: argument parsing and printing only."""

import io
import sys
from importlib import metadata
from typing import Annotated

import typer

from past_env.cli import audit, bench, catalogue, evolve, examples, importing, play, rate, runs, serve
from past_env.core.errors import Unavailable, UsageError, quoted
from past_env.core.system.processes import INTERRUPTED, end_start_up
from past_env.core.system.terminal import printable

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command("bench")(bench.command)
app.command("rate")(rate.command)
app.command("report")(runs.report_command)
app.command("compare")(runs.compare_command)
app.command("table")(runs.table_command)
app.command("replay")(runs.replay_command)
app.command("export")(runs.export_command)
app.command("evolve")(evolve.command)
app.command("audit")(audit.command)
app.command("list")(catalogue.list_command)
app.command("show")(catalogue.show_command)
app.command("examples")(examples.command)
app.command("play")(play.command)
app.command("serve")(serve.command)
app.command("import")(importing.command)


@app.callback(invoke_without_command=True)
def _overview(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version and exit.")] = False,
) -> None:
    """Measure what an agent gains from experience, in a twin of one person's mail, calendar, files and chat."""
    if version:
        print(f"past-env {metadata.version('past-env')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main(arguments: list[str] | None = None) -> int:
    """A user's mistake is one line and exit status 2. A failure that is nobody's has status 1."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # Names and Δ must not crash an ASCII terminal.
    if "" not in sys.path:
        sys.path.append("")  # So that module:name and --include find a module in the current folder.
    try:
        end_start_up()
        return app(arguments, prog_name="past-env", standalone_mode=False) or 0
    except (UsageError, Unavailable) as error:
        return _complain(str(error), 2 if isinstance(error, UsageError) else 1)
    except (typer.Abort, KeyboardInterrupt):
        return _complain("Interrupted.", INTERRUPTED)
    except OSError as error:
        where = f"{quoted(error.filename, 200)}: " if error.filename else ""
        return _complain(f"{where}{error.strerror or error}.", 2)
    except Exception as error:
        # The parser's errors are known by their method: their class moves between versions of typer.
        if hasattr(error, "format_message"):
            return _complain(error.format_message(), 2)
        raise


def _complain(message: str, status: int) -> int:
    print(f"past-env: {printable(' '.join(message.split()))}", file=sys.stderr)
    return status
