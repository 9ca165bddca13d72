"""Finding the tool calls that a model wrote in its text, in the markup of any common model family.

A server with no parser for its model leaves them there, and the text protocol asks for them there.
"""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from past_env.agents.llm.component import Schema
from past_env.engine.calls import LARGEST_ACTION, Call, Garbled, as_data

_MOST_CANDIDATES = 200
_DECODER = json.JSONDecoder(strict=False)
_NAME = r"([\w.-]{1,64})"
_PREFIX = r"(?:\w+:|\WDSML\W)?"
_BAR, _SPACE = "[|\uff5c]", "[_\u2581]"  # DeepSeek's markers have a full-width bar, and a block for a space.

_START = re.compile(
    "|".join(
        [
            rf"<function={_NAME}>",  # Qwen3-Coder, Llama
            rf"<{_PREFIX}(?:invoke|function) name=[\"']{_NAME}[\"']>",  # MiniMax, DeepSeek V3.2
            rf"<tool_call>\s*{_NAME}\s*(?=<arg_key>|</tool_call>|\{{)",  # GLM
            rf"\[TOOL_CALLS\]\s*{_NAME}(?:\[CALL_ID\]\w+)?(?:\[ARGS\])?(?=\s*\{{)",  # Mistral
            rf"<\|tool_call_begin\|>\s*(?:functions\.)?{_NAME}:\d+\s*<\|tool_call_argument_begin\|>",  # Kimi
            rf"function<{_BAR}tool{_SPACE}sep{_BAR}>{_NAME}\s*```json",  # DeepSeek V3
            rf"call{_SPACE}begin{_BAR}>{_NAME}<{_BAR}tool{_SPACE}sep{_BAR}>(?=\s*\{{)",  # DeepSeek V3.1
            rf"to=functions\.{_NAME}[^{{\n]{{0,80}}(?=\{{)",  # gpt-oss
            r'\{(?=\s*")',  # A JSON object, which holds the name itself
        ]
    )
)
_TAGGED_ARGUMENTS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        rf"\s*<parameter={_NAME}>(.*?)(?:</parameter>|(?=<parameter=|</function>))",
        rf"\s*<{_PREFIX}parameter name=[\"']{_NAME}[\"'][^>]*>(.*?)</{_PREFIX}parameter>",
        rf"\s*<arg_key>{_NAME}</arg_key>\s*<arg_value>(.*?)</arg_value>",
    )
]
_END = re.compile(rf"\s*</{_PREFIX}(?:function|invoke|tool_call)>")
_AROUND_PYTHON = re.compile(r"^(?:<[^<>]{1,30}>|```\w*)\s*|\s*(?:<[^<>]{1,30}>|```)$")


def written_calls(text: str, tools: Sequence[Schema] = ()) -> list[Call | Garbled]:
    """The calls in a reply's text, in order. `tools` tell which arguments in tags are not text."""
    properties = {tool["function"]["name"]: tool["function"]["parameters"]["properties"] for tool in tools}
    return _python_calls(text, properties) or list(_marked_calls(text, properties))


def _marked_calls(text: str, properties: dict[str, Any]) -> Iterator[Call | Garbled]:
    """Reads from left to right, so markup inside an argument stays text. An unfinished call ends the search."""
    position = 0
    for _ in range(_MOST_CANDIDATES):
        if not (start := _START.search(text, position)):
            return
        try:
            if start.lastindex:
                name = start[start.lastindex]
                arguments, position = _arguments(text, start.end(), properties.get(name, {}))
                yield as_data({"name": name, "arguments": arguments})
            else:
                value, end = _DECODER.raw_decode(text, start.start())
                position = end if "name" in value else start.end()
                if "name" in value:
                    yield as_data({"arguments" if key == "parameters" else key: item for key, item in value.items()})
        except (ValueError, RecursionError):
            rest = text[start.start() :]
            if start.lastindex:
                problem = "The call is unfinished, or its arguments cannot be read."
                yield Garbled(start[start.lastindex], "invalid_action", problem, rest[:LARGEST_ACTION])
                return
            if re.match(r'\{\s*"name"', rest):
                yield as_data(rest)
                return
            position = start.end()


def _arguments(text: str, position: int, properties: dict[str, Any]) -> tuple[Any, int]:
    """The arguments that follow a call's name, as a JSON object or in tags, and where they end."""
    if brace := re.compile(r"\s*(?=\{)").match(text, position):
        return _DECODER.raw_decode(text, brace.end())
    arguments = {}
    while found := next(filter(None, (pattern.match(text, position) for pattern in _TAGGED_ARGUMENTS)), None):
        value = found[2].removeprefix("\n").removesuffix("\n")
        arguments[found[1]] = _typed(value, properties.get(found[1], {}))
        position = found.end()
    if not (end := _END.match(text, position)):
        raise ValueError("The call has no closing tag.")
    return arguments, end.end()


def _typed(value: str, schema: dict[str, Any]) -> Any:
    """Tags hold only text. Lists, numbers and flags are written in them as JSON or as Python."""
    if schema.get("type", "string") != "string":
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(value.strip())
    return value


def _python_calls(text: str, properties: dict[str, Any]) -> list[Call | Garbled]:
    """Calls such as Llama's `[mail_search(query="budget")]`, if the reply is nothing else. No code is run."""
    source = _AROUND_PYTHON.sub("", text)
    if not re.match(r"\[?\s*\w+\(", source):
        return []
    calls = []
    try:
        whole = ast.parse(source, mode="eval").body
        for node in whole.elts if isinstance(whole, ast.List) else [whole]:
            if not isinstance(node, ast.Call) or node.args or (name := ast.unparse(node.func)) not in properties:
                return []
            arguments = {keyword.arg: ast.literal_eval(keyword.value) for keyword in node.keywords}
            calls.append(as_data({"name": name, "arguments": arguments}))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return []
    return calls
