"""The tools with which `itinerary` is booked. The offers are the lines of the travel desk's files."""

from collections.abc import Iterable

from past_env.core.errors import ToolError, quoted
from past_env.core.signature import Texts
from past_env.core.state import Transaction
from past_env.core.tool import tool
from past_env.engine.toolbox import add_tool, record
from past_env.language.plans.itinerary import FOLDER

BOOKINGS = "travel bookings"
"""The journal's entry for the bookings as a call has left them."""


@tool("write")
def travel_desk_book(transaction: Transaction, offers: Texts) -> str:
    """Book services and hotels, and list all that is booked. Booking an offer again changes nothing.

    offers: their codes, such as S123 and H456
    """
    return _keep(transaction, [*_booked(transaction), *_codes(transaction, offers)])


@tool("write")
def travel_desk_cancel(transaction: Transaction, offers: Texts) -> str:
    """Cancel bookings, and list all that is still booked. It is free, but what the user set off with is not refunded.

    offers: their codes
    """
    booked, unwanted = _booked(transaction), _codes(transaction, offers)
    if missing := [code for code in unwanted if code not in booked]:
        raise ToolError("not_found", f"{missing[0]} is not booked, so nothing was cancelled.")
    return _keep(transaction, [code for code in booked if code not in unwanted])


TOOLS = tuple([add_tool(one).name for one in (travel_desk_book, travel_desk_cancel)])


def _lines(transaction: Transaction) -> dict[str, str]:
    """Each offer's line by its code. The desk's files are read-only, so an agent cannot write offers of its own."""
    files = [file for path, file in transaction.state.files.rows.items() if path.startswith(FOLDER) and file.read_only]
    return {line.partition(" ")[0]: line for file in files for line in file.content.splitlines() if " | €" in line}


def _codes(transaction: Transaction, given: Iterable[str]) -> list[str]:
    lines, codes = _lines(transaction), [code.upper() for text in given for code in text.replace(",", " ").split()]
    if not codes:
        raise ToolError("invalid_arguments", "'offers' is empty. Give the code of at least one offer.")
    if unknown := [code for code in codes if code not in lines]:
        raise ToolError("not_found", f"No offer in {FOLDER} has the code {quoted(unknown[0])}, so nothing was changed.")
    return codes


def _booked(transaction: Transaction) -> tuple[str, ...]:
    return next((change.after["codes"] for change in reversed(transaction.state.journal) if change.key == BOOKINGS), ())


def _keep(transaction: Transaction, codes: list[str]) -> str:
    booked = {code: line for code, line in _lines(transaction).items() if code in codes}
    record(transaction, BOOKINGS, {"codes": tuple(booked)})
    total = sum(int(line.rpartition("€")[2]) for line in booked.values())
    return "\n".join([f"Booked: {len(booked)}, for €{total} in all.", *booked.values()])
