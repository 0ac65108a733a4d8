"""An OpenAPI or Swagger file as a manual, with a section for each operation and each schema."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ...models.document import Document
from ...models.http import Json
from ...text import clip, one_line
from ..build.check import Check
from ..build.compose import Part, compose
from ..errors import TooLargeError
from ..file import File
from .json_schema import Schemas, code, is_true, mapping, sequence, string

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
# A request body's `$ref`s are resolved to the greatest depth that keeps it to this size.
_DEEPEST_REF = 3
_BODY_SIZE = 3000
_LONGEST_FIELD_LIST = 600
_JSON = "application/json"
_GUIDE = (
    "A schema that is only named has its own section under Schemas. Examples, callbacks, "
    "response headers and the like are left out; the `full` option gives the file itself, by key."
)


class _Operation(NamedTuple):
    method: str
    path: str
    fields: Json
    # The parameters that all of the path's operations have.
    shared: list[Any]


def from_openapi(root: Any, file: File) -> Document | None:
    """The manual, or None if the data describes no API or its aliases make it too large."""
    root = mapping(root)
    if not (root.keys() & {"openapi", "swagger"} and root.keys() & {"paths", "webhooks"}):
        return None
    info = mapping(root.get("info"))
    title = f"{string(info.get('title'))} {string(info.get('version'))}".strip() or "API"
    try:
        manual = _Manual(root, Check(len(file.body), file.check))
        parts = [part._replace(base_url=file.url) for part in manual.parts()]
    except TooLargeError:
        return None
    document = compose(title, parts, check=file.check)
    return document._replace(source="openapi", is_abridged=True)


class _Manual:
    def __init__(self, root: Json, check: Check) -> None:
        self._root, self._check = root, check
        self._schemas = Schemas(root, check)
        self._components = mapping(root.get("components"))

    def parts(self) -> Iterator[Part]:
        root = self._root
        yield self._text([string(mapping(root.get("info")).get("description"))])
        yield self._text([*self._servers(root), *self._security(root), _GUIDE], "\n\n")
        schemes = mapping(
            self._components.get("securitySchemes") or root.get("securityDefinitions")
        )
        if schemes:
            yield Part("heading", "Authentication")
            yield self._text(self._scheme(name, scheme) for name, scheme in schemes.items())
        about = {string(tag.get("name")): tag for tag in map(mapping, sequence(root.get("tags")))}
        for tag, operations in self._by_tag().items():
            yield Part("heading", tag, string(about.get(tag, {}).get("description")))
            for operation in operations:
                yield from self._operation(operation)
        yield from self._named_schemas()

    def _text(self, lines: Iterable[str], separator: str = "\n") -> Part:
        """The lines as a part. They are counted as they come, since aliases can multiply them."""
        kept = []
        for line in lines:
            self._check.grow(len(line) + 1)
            kept.append(line)
        return Part("text", body=separator.join(kept).replace("\n\n\n**", "\n\n**"))

    def _by_tag(self) -> dict[str, list[_Operation]]:
        tagged = defaultdict(list)
        for key, untagged in (("paths", "Operations"), ("webhooks", "Webhooks")):
            for path, item in mapping(self._root.get(key)).items():
                self._check()
                item = self._schemas.resolve(item)
                if "$ref" in item:  # Its operations are in another file.
                    elsewhere = {"summary": f"See {code(string(item['$ref']))}, not in this file."}
                    tagged[untagged].append(_Operation("", path, elsewhere, []))
                for method in (method for method in item if method in _METHODS):
                    fields = {"servers": item.get("servers")} | self._schemas.resolve(item[method])
                    tags = sequence(fields.get("tags")) if key == "paths" else []
                    operation = _Operation(method, path, fields, sequence(item.get("parameters")))
                    tagged[string(next(iter(tags), "")) or untagged].append(operation)
        return tagged

    def _operation(self, operation: _Operation) -> Iterator[Part]:
        fields = operation.fields
        title = f"{operation.method.upper()} {operation.path}"
        anchor = "-".join(string(fields.get("operationId")).split())
        self._check.grow(len(title) + len(anchor))
        yield Part("heading", title, anchors=(anchor,), depth=1)
        deprecated = "Deprecated." if is_true(fields.get("deprecated")) else ""
        texts = (deprecated, string(fields.get("summary")), string(fields.get("description")))
        yield self._text(dict.fromkeys(texts), "\n\n")
        yield self._text(self._details(operation))

    def _details(self, operation: _Operation) -> Iterator[str]:
        fields = operation.fields
        yield from (f"{line}\n" for line in (*self._servers(fields), *self._security(fields)))
        listed = map(self._schemas.resolve, operation.shared + sequence(fields.get("parameters")))
        # An operation's own parameter replaces the path's of that name.
        parameters = {
            (string(p.get("in")), string(p.get("name", p.get("$ref")))): p for p in listed
        }
        named = [(*key, p) for key, p in parameters.items() if key[0] != "body"]
        if named:
            yield "**Parameters**\n"
        for place, name, parameter in named:
            yield from self._parameter(place, name, parameter)
        # Swagger 2 has the body among the parameters.
        in_body = (p for (place, _), p in parameters.items() if place == "body")
        if body := self._schemas.resolve(fields.get("requestBody")) or next(in_body, {}):
            yield "\n**Request body**\n"
            yield from self._body(body, fields)
        if responses := mapping(fields.get("responses")):
            yield "\n**Responses**\n"
        for status, response in responses.items():
            yield self._response(status, self._schemas.resolve(response))

    def _parameter(self, place: str, name: str, parameter: Json) -> Iterator[str]:
        schema = next((schema for _, schema in _contents(parameter)), parameter)
        flags = (flag for flag in ("required", "deprecated") if is_true(parameter.get(flag)))
        style = one_line(string(parameter.get("style", parameter.get("collectionFormat"))))
        facts = (f"in {one_line(place)}" if place else "", *flags, style and f"style {style}")
        note = string(parameter.get("description"))
        yield f"- {code(name)} {self._schemas.summary(schema, *facts, note=note)}"
        yield from self._schemas.fields(schema, 1, indent=1)

    def _body(self, body: Json, operation: Json) -> Iterator[str]:
        consumes = sequence(operation.get("consumes", self._root.get("consumes")))
        required = "required" if is_true(body.get("required")) else ""
        note = string(body.get("description"))
        for types, schema in _contents(body) or [("", body)]:
            types = one_line(types or " or ".join(map(string, consumes)))
            depth = self._depth_for(schema)
            is_cut = self._size(schema, depth + 1) != self._size(schema, depth)
            stated = f"$ref resolved to depth {depth}" if is_cut else ""
            summary = self._schemas.summary(schema, required, stated, note=note)
            yield f"{types or 'Body'} {summary}\n"
            yield from self._schemas.fields(schema, depth)
            yield ""

    def _depth_for(self, schema: Any) -> int:
        deeper = range(_DEEPEST_REF, 1, -1)
        return next((depth for depth in deeper if self._size(schema, depth) <= _BODY_SIZE), 1)

    def _size(self, schema: Any, depth: int) -> int:
        """The size of the schema's fields, counted only until it is too large."""
        size = 0
        for line in self._schemas.fields(schema, depth):
            if (size := size + len(line)) > _BODY_SIZE:
                return _BODY_SIZE + depth
        return size

    def _response(self, status: str, response: Json) -> str:
        line = f"- {code(status)} {one_line(string(response.get('description')))}"
        for types, schema in _contents(response) or [("", response)][: "$ref" in response]:
            shown = (self._schemas.type_of(schema), "" if types == _JSON else one_line(types))
            line += f" ({', '.join(filter(None, shown))})"
            if fields := list(self._schemas.fields(schema, 0, indent=1)):
                line = "\n".join([line, *fields])
            elif status.startswith("2") and (names := self._schemas.field_names(schema)):
                line += f": {clip(one_line(', '.join(names)), _LONGEST_FIELD_LIST)}"
        return line

    def _named_schemas(self) -> Iterator[Part]:
        pointer = "/components/schemas" if "schemas" in self._components else "/definitions"
        named = mapping(self._components.get("schemas") or self._root.get("definitions"))
        if named:
            yield Part("heading", "Schemas")
        for name, schema in named.items():
            yield Part("heading", name, anchors=(f"{pointer}/{name}",), depth=1)
            yield self._text([f"{code(name)} {self._schemas.summary(schema)}"])
            yield self._text(self._schemas.fields(schema, 0))

    def _servers(self, fields: Json) -> Iterator[str]:
        urls = [string(mapping(server).get("url")) for server in sequence(fields.get("servers"))]
        if base := string(fields.get("host")) + string(fields.get("basePath")):
            schemes = sequence(fields.get("schemes")) if "host" in fields else []
            urls += [f"{string(scheme)}://{base}" for scheme in schemes] or [base]
        if urls:
            yield f"Server: {' or '.join(map(code, urls))}"

    def _security(self, fields: Json) -> Iterator[str]:
        def need(name: str, scopes: Any) -> str:
            return f"{name} ({', '.join(map(string, scopes))})" if sequence(scopes) else name

        if "security" in fields:
            ways = (mapping(way).items() for way in sequence(fields["security"]))
            names = (" and ".join(need(*scheme) for scheme in way) or "none" for way in ways)
            yield one_line(f"Authentication: {' or '.join(names) or 'none'}")

    def _scheme(self, name: str, node: Any) -> str:
        scheme = self._schemas.resolve(node)
        flows = [scheme, *map(mapping, mapping(scheme.get("flows")).values())]
        facts = (
            f"{key} {value}"
            for flow in flows
            for key, value in flow.items()
            if string(value) and key != "description" and not key.startswith("x-")
        )
        note = string(scheme.get("description"))
        return one_line(f"- {code(name)} ({', '.join(facts)})" + (f": {note}" if note else ""))


def _contents(holder: Json) -> list[tuple[str, Any]]:
    """Each schema of a body, response or parameter, with the media types that share it."""
    if "schema" in holder:
        return [("", holder["schema"])]
    types: dict[object, tuple[list[str], Any]] = {}
    for name, content in mapping(holder.get("content")).items():
        schema = mapping(mapping(content).get("schema"))
        types.setdefault(string(schema.get("$ref")) or id(schema), ([], schema))[0].append(name)
    return [(" or ".join(names), schema) for names, schema in types.values()]
