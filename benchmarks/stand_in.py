"""A script behind an OpenAI-compatible server on loopback. It stands in for a model, to test the plumbing.

It is no model, and its scores say nothing about one. It keeps no state: each answer is worked out from the request's
messages alone, by reading them through the phrasebook as the scripted baselines do.
"""

import json
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from past_env.agents.protocol import Context
from past_env.agents.scripted.base import Play
from past_env.agents.scripted.forgetful import Forgetful, statements
from past_env.agents.scripted.keepers import Reference
from past_env.core.rng import number
from past_env.engine.calls import call
from past_env.language.meanings import Edit, Request, Rule, Statement
from past_env.language.phrasebook import as_note

Body = dict[str, Any]


class Competent(Reference):
    """A script that uses whichever memory it is given. If the prompt holds that memory, it does not search for it."""

    def __init__(self, opening: str, prompt: str, tools: list[str]) -> None:
        super().__init__(Context(number(opening), Path))
        self.tools = tools
        self.prompt = re.sub(r"(?m)^\[n\d+\] ", "", prompt)

    def may(self, tool: str) -> bool:
        return tool in self.tools

    def session(self, opening: str) -> Play[None]:
        """When a call is held back, it looks in the store and makes the call again."""
        play, result = super().session(opening), None
        with suppress(StopIteration):
            while made := play.send(result):
                if (result := (yield made)).startswith("Not done yet"):
                    yield call("skill_list")
                    result = yield made

    def learn(self, text: str) -> Play[None]:
        if self.may("memory_save"):
            yield from super().learn(text)
        for said in statements(text) if self.may("memory_store") else ():
            key = said.subject if isinstance(said, Rule) else said if isinstance(said, Edit) else said.scope
            yield call("memory_store", key=f"k{number(key)}", value=as_note(said))

    def recall(self, request: Request) -> Play[list[Statement]]:
        if self.may("memory_recall"):
            return statements(re.sub(r"(?m)^k\d+ = ", "", (yield call("memory_recall"))))
        if self.may("memory_save") and "# Your notes" not in self.prompt:
            return (yield from super().recall(request))
        return statements(self.prompt)

    def hand_back(self) -> Play[str]:
        while (answer := (yield from Forgetful.hand_back(self))).startswith("Not finished yet"):
            pass
        return answer


def completion(body: Body, mind: type[Competent] = Competent) -> Body:
    """A chat completion with the next call of `mind`, which replays the session so far from the messages."""
    system, opening, *rest = body["messages"]
    tools = [tool["function"]["name"] for tool in body.get("tools") or ()]
    written = not tools and re.findall(r"(?m)^(\w+)\(", system["content"])
    if not (tools or written):
        message = {"content": aside(system["content"], opening["content"])}
    else:
        play = mind(opening["content"], system["content"], tools or written).session(opening["content"])
        made = next(play, call("finish"))
        for result in [m["content"].removeprefix("Result: ") for m in rest if m["role"] != "assistant"]:
            try:
                made = play.send(result)
            except StopIteration:
                made = call("finish")
        function = {"name": made.name, "arguments": json.dumps(made.arguments)}
        native = {
            "content": None,
            "tool_calls": [{"id": f"call_{len(rest)}", "type": "function", "function": function}],
        }
        message = {"content": f"```json\n{made.json()}\n```"} if written else native
    prompt, answer = len(json.dumps(body)) // 4, len(json.dumps(message)) // 4
    return {
        "id": "stand-in",
        "object": "chat.completion",
        "created": 0,
        "model": body["model"],
        "choices": [{"index": 0, "message": {"role": "assistant", **message}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": prompt, "completion_tokens": answer, "total_tokens": prompt + answer},
    }


def response(body: Body, answer: Callable[[Body], Any] = completion) -> Any:
    """`answer` behind the Responses API, as a reasoning model that refuses a call sent back without its reasoning."""
    messages, previous = [], {}
    for item in body["input"]:
        kind = item.get("type", "message")
        if kind == "function_call" and previous.get("encrypted_content") != f"thought before {item['call_id']}":
            return 400, "A function_call was provided without its required reasoning item."
        if kind == "function_call_output":
            messages.append({"role": "tool", "content": item["output"]})
        elif kind == "message":
            messages.append({"role": item["role"], "content": item["content"]})
        previous = item
    tools = [{"function": {"name": tool["name"]}} for tool in body.get("tools", ())]
    found = answer({"model": body["model"], "messages": messages, "tools": tools})
    if isinstance(found, tuple):
        return found
    message = found["choices"][0]["message"]
    if message.get("tool_calls"):
        (made,) = message["tool_calls"]
        said = {"type": "function_call", "id": f"fc_{len(messages)}", "call_id": made["id"], **made["function"]}
    else:
        content = [{"type": "output_text", "text": message["content"], "annotations": []}]
        said = {"type": "message", "id": f"msg_{len(messages)}", "role": "assistant", "content": content}
    thought = {"type": "reasoning", "id": f"rs_{len(messages)}", "summary": []}
    if "reasoning.encrypted_content" in body.get("include", ()):
        thought["encrypted_content"] = f"thought before {said.get('call_id', said['id'])}"
    usage = {"input_tokens": len(json.dumps(body)) // 4, "output_tokens": len(json.dumps(said)) // 4}
    return {"id": "stand-in", "object": "response", "status": "completed", "output": [thought, said], "usage": usage}


def behind_a_framework(body: Body) -> Any:
    """A framework puts a prefix on the tools' names, wraps their results, and may ask for a stream."""
    names = [tool["function"]["name"] for tool in body.get("tools") or ()]
    prefix = next((name.removesuffix("get_request") for name in names if name.endswith("get_request")), None)
    system, opening, *rest = body["messages"]
    results = [{"role": "tool", "content": _unwrapped(m["content"])} for m in rest if m["role"] == "tool"]
    tools = [{"function": {"name": name.removeprefix(prefix)}} for name in names if prefix and name.startswith(prefix)]
    messages = [{**system, "content": ""}, opening, *results]
    over = results and results[-1]["content"].startswith("The session is over")
    answer = completion({**body, "messages": messages, "tools": [] if over else tools})
    message = answer["choices"][0]["message"]
    for made in message.get("tool_calls", ()):
        made["index"], made["function"]["name"] = 0, f"{prefix}{made['function']['name']}"
        answer["choices"][0]["finish_reason"] = "tool_calls"
    if not body.get("stream"):
        return answer
    answer["choices"][0]["delta"] = answer["choices"][0].pop("message")
    return 200, f"data: {json.dumps(answer)}\n\ndata: [DONE]\n\n", {"Content-Type": "text/event-stream"}


def _unwrapped(result: str) -> str:
    found = re.search(r'\{"(?:result|error)": ("(?:[^"\\]|\\.)*")', result)
    return json.loads(found[1]) if found else result


def aside(task: str, material: str) -> str:
    """The answer to a design's own question: the rules that the material states, or that every lesson held."""
    notes = [as_note(said) for said in statements(re.sub(r"(?m)^\[[nc]\d+\] (.*?\| .*?: )?", "", material))]
    if "numbered lesson" in task:
        return "\n".join(f"{found}: held" for found in re.findall(r"(?m)^(\d+)\. ", material))
    return f"knowledge: {notes[-1]}" if "cause: lesson" in task and notes else "\n".join(notes) or "none"


def behind_mem0(body: Body) -> Body:
    """mem0 asks for the facts in a session as JSON. All other requests are the agent's own."""
    answer = completion(body)
    if "response_format" in body:
        session = body["messages"][-1]["content"].partition("## New Messages")[2]
        facts = [{"text": as_note(said)} for said in statements(session)]
        answer["choices"][0]["message"]["content"] = json.dumps({"memory": facts})
    return answer


def embeddings(body: Body) -> Body:
    """For each text, how many of its words fall in each of 64 bins."""
    bins = [[number(word) % 64 for word in re.findall(r"\w+", text.lower())] for text in body["input"]]
    data = [{"index": index, "embedding": [float(x.count(n)) for n in range(64)]} for index, x in enumerate(bins)]
    return {"object": "list", "model": body["model"], "data": data}


@contextmanager
def serving(
    answer: Callable[[Body], Any] = completion, delay: float = 0, responses: Callable[[Body], Any] = response
) -> Iterator[str]:
    """Serve on loopback, and give the base URL.

    `answer` is called for chat completions, and `responses` for the Responses API. Each returns the JSON to send, or
    a status with text and perhaps headers. Every answer takes at least `delay` seconds.
    """
    routes = {"/v1/chat/completions": answer, "/v1/responses": responses, "/v1/embeddings": embeddings}

    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def do_POST(self) -> None:
            began = time.monotonic()
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            found = routes[self.path](body) if self.path in routes else (404, "Not found")
            status, text, *headers = found if isinstance(found, tuple) else (200, json.dumps(found))
            time.sleep(max(0, delay - (time.monotonic() - began)))
            kind = "application/json" if text.startswith("{") else "text/html"
            with suppress(ConnectionError):  # The client may have given up.
                self.send_response(status)
                for name, value in {
                    "Content-Type": kind,
                    "Content-Length": len(text.encode()),
                    **dict(*headers),
                }.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(text.encode())

        def log_message(self, *arguments: Any) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size, block_on_close = 64, False

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
