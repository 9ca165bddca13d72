"""Rewrite docs/world.schema.json from the models that check a world file."""

import json
from pathlib import Path
from typing import Any

from past_env.worlds.schema import WorldFile

PAGE = Path(__file__).parent.parent / "docs/world.schema.json"


def as_typed(schema: Any) -> Any:
    """The reader also takes a number for text, a single value for a list, and a key with nothing after it."""
    if not isinstance(schema, dict):
        return schema
    found = {key: value for key, value in schema.items() if key not in ("title", "default", "description")}
    for key in found.keys() & {"properties", "$defs"}:
        found[key] = {name: as_typed(part) for name, part in found[key].items()}
    for key in found.keys() & {"items", "additionalProperties"}:
        found[key] = as_typed(found[key])
    if "anyOf" in found:
        found["anyOf"] = [as_typed(part) for part in found["anyOf"]]
    if found.get("type") == "string" and "enum" not in found:
        found["type"] = ["string", "number"]
    return {"anyOf": [found, found["items"]]} if "items" in found else found


def schema() -> str:
    found = as_typed(WorldFile.model_json_schema())
    parts = found["$defs"]
    parts["FileEntry"] = {"anyOf": [parts["FileEntry"], {"type": ["string", "number", "null"]}]}
    del parts["Wanted"]["properties"]["added"]
    parts["Wanted"] |= {"additionalProperties": {"type": ["object", "null"]}, "minProperties": 1, "maxProperties": 1}
    for name in ("CalendarRespond", "CalendarEntry"):
        parts[name]["properties"]["response"] = {"type": ["string", "boolean"]}
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A past-env world file, format 1"}
    return json.dumps(head | found, indent=1, sort_keys=True) + "\n"


if __name__ == "__main__":
    PAGE.write_text(schema(), "utf-8")
