"""Catching up in the token view. One row stands for whatever is to be read next, and the table shows one message.

The messages of a session hold many more statements than the table has rows. So opening the next one takes away those of
the last, unless they were stored or used.
"""

from past_env.envs.numeric.layout import BIT
from past_env.envs.numeric.row_table import Passage, Row, RowTable
from past_env.language import handbook
from past_env.language.catching_up import CatchUp
from past_env.language.phrasebook import read


def read_next(catch_up: CatchUp, row: Row, table: RowTable, result: str) -> None:
    """Take in the result of opening the row that stands for the catching up."""
    table.rows = [other for other in table.rows if not _passes(other, table)]
    if not catch_up.waiting:
        table.rows = [other for other in table.rows if other.kind != "line"]
        return
    row.marks &= ~BIT["opened"]
    if catch_up.waiting[0].kind == "handbook":
        for line in handbook.entries(result):
            table.add(Row("line", line))
    if heard := catch_up.take(result):
        before = len(table.rows)
        table.hear(Passage(heard.text, heard.sender), read(heard.text), BIT["relayed"], table.today)
        for new in table.rows[before:]:  # Only `features()` and the expert see this mark. The tokens do not.
            if not (catch_up.handbook.authorises(heard.sender, new.item) and catch_up.handbook.concerns_user(new.item)):
                new.marks |= BIT["doubtful"]


def _passes(row: Row, table: RowTable) -> bool:
    """Whether the row is a statement of a message that nothing has been done with."""
    is_used = row.marks & BIT["used"]
    return bool(row.marks & BIT["relayed"]) and not is_used and row not in table.stored
