"""The compact prompt's notation: a tool as a short signature, and a call as a line of Python. No code is run."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from past_env.agents.llm.component import Schema
from past_env.engine.calls import LARGEST_ACTION, Call, Garbled, as_data

HOW_TO_CALL = 'Call a tool on a line of its own, like mail_read(id="m1"). ? marks an option. Times are ISO 8601.'
_HINTS = {"contacts_search": ': The user follows the rules of any "Head of".'}
"""What a built-in tool's description says that a task depends on, and that no error message would tell."""

_CALL_START = re.compile(r"^[ \t`]*([A-Za-z_]\w{0,63})\(", re.MULTILINE)
_STRING_OR_BRACKET = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[()]""", re.DOTALL)
_ESCAPE = re.compile(r"""(\\[\\'"bfnrtu])|\\""")
_JSON_WORDS = {"true": True, "false": False, "null": None}
_MOST_CALLS = 200


def short_signature(function: Schema) -> str:
    """A built-in tool by its name and arguments alone. `page` is left out, since a long result says how to go on."""
    parameters = function["parameters"]
    names = [name for name in parameters["properties"] if name != "page"]
    shown = [name if name in parameters.get("required", ()) else f"{name}?" for name in names]
    return f"{function['name']}({', '.join(shown)}){_HINTS.get(function['name'], '')}"


def line_calls(text: str, tools: Sequence[Schema]) -> list[Call | Garbled]:
    """The calls that begin a line of a reply, in order. One that cannot be read ends the search."""
    parameters = {tool["function"]["name"]: [*tool["function"]["parameters"]["properties"]] for tool in tools}
    return list(islice(_calls(text, parameters), _MOST_CALLS))


def _calls(text: str, parameters: dict[str, list[str]]) -> Iterator[Call | Garbled]:
    position = 0
    while start := _CALL_START.search(text, position):
        name, position = start[1], start.end()
        if name not in parameters and "_" not in name:  # Prose, such as "Attendee(s): two".
            continue
        try:
            position = _closing_bracket(text, position)
            yield as_data(
                {"name": name, "arguments": _arguments(text[start.end() : position], parameters.get(name, []))}
            )
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            problem = 'The call cannot be read. Write it like name(argument="value").'
            yield Garbled(name, "invalid_action", problem, text[start.start(1) :][:LARGEST_ACTION])
            return


def _closing_bracket(text: str, position: int) -> int:
    depth = 1
    for found in _STRING_OR_BRACKET.finditer(text, position, position + LARGEST_ACTION):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if not depth:
            return found.start()
    raise ValueError("The call is unfinished.")


def _arguments(source: str, names: list[str]) -> dict[str | None, object]:
    """Models break lines inside quotes, give the first arguments by position, and write JSON's `true`."""
    source = _ESCAPE.sub(lambda found: found[1] or r"\\", source)  # Any other backslash stands for itself.
    source = _STRING_OR_BRACKET.sub(lambda found: found[0].replace("\n", "\\n"), source)
    node = ast.parse(f"call({source})", mode="eval").body
    if not isinstance(node, ast.Call) or len(node.args) > len(names):
        raise ValueError("These are not the arguments of one call.")
    given = [*zip(names, node.args, strict=False), *((keyword.arg, keyword.value) for keyword in node.keywords)]
    return {name: _value(value) for name, value in given}


def _value(node: ast.expr) -> object:
    return _JSON_WORDS[node.id] if isinstance(node, ast.Name) and node.id in _JSON_WORDS else ast.literal_eval(node)
