"""Tools for booking freight, which are strict about dates, codes and units."""

import re
from datetime import date as Date
from typing import Annotated

from pydantic import Field

from past_env.core.errors import ToolError
from past_env.core.signature import Number
from past_env.core.state import Fault, Transaction
from past_env.core.tool import tool
from past_env.engine.step import garbled
from past_env.engine.toolbox import Workspace, add_tool, record

CITIES = ("Bergen", "Cork", "Graz", "Lyon", "Porto", "Turin")
SITES = {
    (city, kind): f"{'QXZKVW'[(n + k) % 6]}{(37 * n + 58 * k + 113) % 900 + 100}"
    for n, city in enumerate(CITIES)
    for k, kind in enumerate(("office", "warehouse"))
}
DROPPED, UNCONFIRMED = Fault("dropped", ()), Fault("unconfirmed", ())
"""The next booking gets a garbled answer. The tool itself acts on these, so that not even `info` tells them apart."""
Grams = Annotated[int, Field(ge=1), Number]


@tool("read")
def site_lookup(transaction: Transaction, city: str) -> str:
    """Give the codes of our sites in a city."""
    found = [f"{code} | {name} {kind}" for (name, kind), code in SITES.items() if name.casefold() in city.casefold()]
    return "\n".join(found) or f"We have sites only in {', '.join(CITIES)}."


@tool("write")
def freight_book(transaction: Transaction, date: str, site: str, weight: Grams) -> str:
    """Book freight. Each call that goes through is a new booking, which cannot be taken back.

    date: of collection, as YYYY-MM-DD
    site: the code of the site that it goes to
    weight: in grams
    """
    try:
        day = Date.fromisoformat(date if re.fullmatch(r"\d{4}-\d\d-\d\d", date) else "")
    except ValueError:
        raise ToolError("invalid_arguments", "'date' should be like 2026-03-03.") from None
    if site.upper() not in SITES.values():
        raise ToolError("not_found", "No site has that code. Try site_lookup.")
    garbling = {fault.kind for fault in transaction.state.faults} & {DROPPED.kind, UNCONFIRMED.kind}
    transaction.set(faults=tuple([fault for fault in transaction.state.faults if fault.kind not in garbling]))
    if DROPPED.kind not in garbling:
        record(transaction, "freight_book", {"date": str(day), "site": site.upper(), "weight": weight})
    return garbled("freight_book") if garbling else "Booked."


@tool("read")
def freight_list(transaction: Transaction) -> str:
    """List the freight that has been booked today."""
    booked = Workspace(transaction).done("freight_book")
    return "\n".join([f"Bookings: {len(booked)}.", *(" | ".join(map(str, one.values())) for one in booked)])


TOOLS = tuple([add_tool(one).name for one in (freight_book, site_lookup, freight_list)])
