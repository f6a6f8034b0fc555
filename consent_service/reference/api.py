"""An OpenAPI document as Markdown."""

from collections.abc import Iterator
from typing import Any

Spec = dict[str, Any]

_INTRODUCTION = """# HTTP API

Written from the OpenAPI document that the service gives at `/openapi.json`.

Send `Authorization: Bearer KEY`. A failure is an RFC 9457 problem document, whose `errors` name
each field at fault. A reply of 202 is a job, which `GET /v1/jobs/{job}` follows. Every route that
stores anything honours an [`Idempotency-Key`](operations.md#repeating-a-write).
"""
_BROWSER = {"token": "a person's token", "publishable": "a publishable key"}


def api_reference(spec: Spec) -> str:
    operations = [
        (method.upper(), path, operation)
        for path, item in spec["paths"].items()
        for method, operation in item.items()
        if method != "parameters"
    ]
    parts = [_INTRODUCTION]
    for tag in spec["tags"]:
        parts.append(f"## {tag['name']}\n\n{tag['description']}\n")
        for method, path, operation in operations:
            if tag["name"] in operation["tags"]:
                parts += _operation(method, path, operation)
    parts.append("## Schemas\n")
    for name, schema in sorted(spec["components"]["schemas"].items()):
        required = schema.get("required", ())
        fields = schema.get("properties", {}).items()
        rows = [
            _row(key, value, key in required, value.get("description")) for key, value in fields
        ]
        parts += [f"### {name}\n", _table("Field", rows)]
    return "\n".join(parts)


def _operation(method: str, path: str, operation: Spec) -> Iterator[str]:
    yield f"### `{method} {path}`\n"
    yield f"{operation['summary'].rstrip('.')}. {operation.get('description', '')}".strip() + "\n"
    lines = [f"- Access: {_access(operation)}"]
    if content := operation.get("requestBody", {}).get("content"):
        lines.append(f"- Body: {_content(content)}")
    for status, response in operation["responses"].items():
        if status.startswith("2"):
            reply = _content(response.get("content", {})) or response["description"]
            lines.append(f"- {status}: {reply}")
    yield "\n".join(lines) + "\n"
    if parameters := [p for p in operation.get("parameters", ()) if p.get("in") == "query"]:
        rows = [
            _row(p["name"], p["schema"], p["required"], p.get("description")) for p in parameters
        ]
        yield _table("Parameter", rows)


def _access(operation: Spec) -> str:
    if "x-scope" not in operation:
        return "no key"
    scope = operation["x-scope"]
    if scope == "operator":
        return "an operator key"
    key = "a secret key" if scope == "any" else f"a secret key with the scope `{scope}`"
    return ", or ".join([key, *map(_BROWSER.__getitem__, operation["x-browser-credentials"])])


def _content(content: Spec) -> str:
    return ", ".join(
        _type(body.get("schema", {})) if media == "application/json" else f"`{media}`"
        for media, body in content.items()
    )


def _type(schema: Spec) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return f"[{name}](#{name.lower()})"
    if options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return " or ".join(map(_type, options))
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"] if value is not None)
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    if isinstance(values := schema.get("additionalProperties"), dict) and values:
        return f"map to {_type(values)}"
    kinds = schema.get("type", "any")
    return kinds if isinstance(kinds, str) else " or ".join(kinds)


def _row(name: str, schema: Spec, required: bool, description: str | None) -> str:
    meaning = " ".join(f"{'Required.' * required} {description or ''}".split()).replace("|", "\\|")
    return f"| `{name}` | {_type(schema)} | {meaning} |\n"


def _table(heading: str, rows: list[str]) -> str:
    return f"| {heading} | Type | Meaning |\n|---|---|---|\n{''.join(rows)}"
