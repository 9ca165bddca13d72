"""A typed function as a JSON Schema, and as a validator that forgives harmless forms."""

import inspect
import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, NotRequired, Union, get_args, get_origin, get_type_hints

from pydantic import BeforeValidator, ConfigDict, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from past_env.core.errors import ToolError, quoted, suggestion

_ITEM = re.compile(r'(?:"[^"]*"|[^,;\n])+')


def _as_list(value: object) -> object:
    """One item, items separated by commas, or a list sent as JSON text."""
    if not isinstance(value, str):
        return value
    if value.startswith("["):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            pass
    return [item.strip() for item in _ITEM.findall(value) if item.strip()]


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("Input should be a number, not true or false")
    return value


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


Texts = Annotated[tuple[str, ...], BeforeValidator(_as_list)]
Number = BeforeValidator(_not_a_flag)
AnyCase = BeforeValidator(_lower)


def _forgiving(hint: Any) -> Any:
    """The type hint, extended so that an argument that can only be a list may also be given as text."""
    choices = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    is_list = all((get_origin(one) or one) in (list, tuple, set, frozenset, Sequence, NoneType) for one in choices)
    return Annotated[hint, BeforeValidator(_as_list)] if is_list else hint


class Signature:
    """The parameters of a function after its first. Lines `name: text` in its docstring describe them."""

    def __init__(self, function: Callable[..., object], callable_as: str = "") -> None:
        self._function = function
        _, *parameters = inspect.signature(function).parameters.values()
        self.names = tuple(parameter.name for parameter in parameters)
        self.required = tuple(p.name for p in parameters if p.default is inspect.Parameter.empty)
        summary, _, details = (inspect.getdoc(function) or "").partition("\n\n")
        self.summary = " ".join(summary.split())
        self._details = dict(re.findall(r"^(\w+): (.+)$", details, re.MULTILINE))
        self.called = callable_as

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return self._adapted(self.required)

    @cached_property
    def _lenient(self) -> TypeAdapter[Any]:
        return self._adapted(())

    def _adapted(self, required: tuple[str, ...]) -> TypeAdapter[Any]:
        hints = {name: _forgiving(hint) for name, hint in get_type_hints(self._function, include_extras=True).items()}
        fields = {name: hints[name] if name in required else NotRequired[hints[name]] for name in self.names}
        arguments = TypedDict("arguments", fields)  # type: ignore[misc]
        arguments.__pydantic_config__ = ConfigDict(extra="forbid", coerce_numbers_to_str=True)  # type: ignore[attr-defined]
        return TypeAdapter(arguments)

    def __str__(self) -> str:
        return ", ".join(name if name in self.required else f"{name}?" for name in self.names)

    def validate(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments in their declared types. A mistake raises a `ToolError` that says how to mend it."""
        try:
            valid: dict[str, Any] = self._adapter.validator.validate_python(arguments)
        except ValidationError as error:
            # Models send null or "" for what they mean to leave out.
            given = {
                name: value
                for name, value in arguments.items()
                if value is not None and (name in self.required or not isinstance(value, str) or value)
            }
            if len(given) < len(arguments):
                return self.validate(given)
            advice = f" Call {self.called}({self})." if self.called else ""
            raise ToolError("invalid_arguments", explain(error, self.names) + advice) from None
        return valid

    def validate_some(self, arguments: object) -> dict[str, Any]:
        """Like `validate`, but any of the arguments may be left out."""
        try:
            return dict(self._lenient.validate_python(arguments))
        except ValidationError as error:
            raise ToolError("invalid_arguments", explain(error, self.names)) from None

    def schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = json.loads(self._schema)
        return schema

    @cached_property
    def _schema(self) -> str:
        """Kept as text, so that every caller gets a copy of its own."""
        properties = {}
        for name, found in self._adapter.json_schema().get("properties", {}).items():
            found = found["anyOf"][0] if "anyOf" in found else found
            properties[name] = {key: found[key] for key in ("type", "items", "enum") if key in found}
            if name in self._details:
                properties[name]["description"] = self._details[name]
        return json.dumps({"type": "object", "properties": properties, "required": self.required})


def explain(error: ValidationError, known: tuple[str, ...]) -> str:
    """Our own words for a failed validation. pydantic's hold a URL that changes with its version."""
    problems = []
    for problem in error.errors()[:4]:
        name = quoted(".".join(part for part in problem["loc"] if isinstance(part, str)))
        if problem["type"] == "missing":
            problems.append(f"{name} is missing.")
        elif problem["type"] == "extra_forbidden":
            problems.append(f"{name} is not known. {suggestion(problem['loc'][-1], known) if known else ''}".strip())
        else:
            message = problem["msg"].removeprefix("Value error, ").replace("Input ", "").replace("tuple", "list")
            problems.append(f"{name} {message.removesuffix('.')}.")
    return " ".join(problems)
