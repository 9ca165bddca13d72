"""The `llm` agent: a language model behind any OpenAI-compatible endpoint, with a memory design around it."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, Json, ValidationError

from past_env.agents.llm.agent import ModelAgent
from past_env.agents.llm.component import Component, section
from past_env.agents.llm.designs import DESIGNS
from past_env.agents.llm.endpoint import Api, Endpoint
from past_env.agents.llm.mechanisms import MECHANISMS
from past_env.agents.llm.protocols import PROTOCOLS
from past_env.agents.protocol import Context
from past_env.core.errors import UsageError, require_known
from past_env.core.signature import explain

_LONGEST_FEEDBACK = 24_000
_SENT = {"model", "temperature", "max_tokens", "reasoning_effort"}


class Options(BaseModel):
    """The arguments of the `llm` agent, which docs/models.md describes."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    model: Annotated[str, Field(min_length=1)]
    base_url: str | None = None
    api_key: str | None = None
    memory: str = "tools"
    mechanisms: str | list[str] = ""
    instructions: Annotated[str, Field(max_length=1_000_000)] = ""
    api: Api = "auto"
    protocol: Literal["native", "text", "compact"] = "native"
    request_timeout: Annotated[float, Field(gt=0, le=86_400)] = 120
    embedder: str = "sentence-transformers/all-MiniLM-L6-v2"
    temperature: Annotated[float, Field(ge=0, le=100)] | None = None
    max_tokens: Annotated[int, Field(le=100_000_000)] | None = None
    reasoning_effort: str | None = None
    extra: dict[str, Any] | Json[dict[str, Any]] = {}
    """Further fields for the body of each request."""


def make(context: Context, **args: Any) -> ModelAgent:
    """A language model, given with --model."""
    for name in args:
        require_known("argument of the llm agent", name, Options.model_fields)
    if "model" not in args:
        raise UsageError("The llm agent needs a model. Give --model NAME.")
    try:
        options = Options(**args)
    except ValidationError as error:
        raise UsageError(f"Bad argument of the llm agent: {explain(error, ())}") from None
    require_known("memory design", options.memory, DESIGNS)
    fields = options.model_dump(include=_SENT, exclude_none=True) | options.extra
    endpoint = Endpoint(options.base_url, options.api_key, options.request_timeout, fields, options.api)
    components = [*_mechanisms(options.mechanisms), DESIGNS[options.memory]]
    instructions = [options.instructions, _feedback(context)]
    return ModelAgent(context, endpoint, PROTOCOLS[options.protocol], components, options.embedder, instructions)


def _feedback(context: Context) -> str:
    """The failed training runs that a study's feedback control shows to the agent."""
    failed = "\n\n".join(run["text"] for run in context.feedback if not run["solved"])
    return section("Your latest failures, in other people's workspaces", failed[-_LONGEST_FEEDBACK:])


def _mechanisms(given: str | list[str]) -> list[type[Component]]:
    names = given.replace(",", " ").split() if isinstance(given, str) else given
    for name in names:
        require_known("mechanism", name, (*MECHANISMS, "all", "none"))
    return [mechanism for name, mechanism in MECHANISMS.items() if name in names or "all" in names]
