"""Describes the public interface of the flisak_anon that Python finds.

To record it: python tests/public_api.py > tests/fixtures/api/VERSION.json
Modules may be named as arguments, which is how an earlier release's were recorded.
"""

import enum
import inspect
import json
import sys
from importlib import import_module
from importlib.util import find_spec

PUBLIC_MODULES = ("flisak_anon", "flisak_anon.documents")


def describe(modules=PUBLIC_MODULES):
    """Return the Python names, the commands and the routes, each with its arguments."""
    return {"python": _python(modules), "commands": _commands(), "routes": _routes()}


def _python(modules):
    """A function or class maps to its parameters, and anything else to None."""
    found = {}
    for module in map(import_module, modules):
        for name in module.__all__:
            value = getattr(module, name)
            found[f"{module.__name__}.{name}"] = _parameters(value)
            for member in _members(value) if inspect.isclass(value) else ():
                method = getattr(value, member, None)
                found[f"{module.__name__}.{name}.{member}"] = (
                    _parameters(method) if inspect.isroutine(method) else None
                )
    return found


def _members(cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("flisak_anon")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    # pydantic adds the attributes whose names start with model_.
    of_pydantic = {"model_config", "model_post_init"}
    return sorted(name for name in names - of_pydantic if not name.startswith("_"))


def _parameters(value):
    """Spell them as a signature does: ["text", "*", "mapping=None"]."""
    is_ours = getattr(value, "__module__", "").startswith("flisak_anon")
    if not (is_ours and callable(value)) or isinstance(value, enum.EnumMeta):
        return None
    if inspect.isclass(value) and issubclass(value, str):
        return None  # It is built as any str is.
    if hasattr(value, "model_fields"):
        # A pydantic class changes its signature when it is first used. Its fields are its members.
        value = value.__init__
    spelt = []
    for name, parameter in inspect.signature(value).parameters.items():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in spelt:
            spelt.append("*")
        if name not in ("self", "cls", "_cls"):
            spelt.append(name + _default(parameter.default))
    return spelt


def _default(value):
    if value is inspect.Parameter.empty:
        return ""
    is_literal = value is None or value == () or type(value) in (bool, int, float, str)
    return f"={value!r}" if is_literal else "=..."


def _commands():
    import typer

    from flisak_anon.cli import app

    root = typer.main.get_command(app)
    commands = {f"flisak-anon {name}": command for name, command in root.commands.items()}
    return {name: _flags(command) for name, command in ({"flisak-anon": root} | commands).items()}


def _flags(command):
    """List each flag and each of its choices. "!" marks what is required, and "#" a position."""
    flags, position = [], 0
    for parameter in command.params:
        names = parameter.opts
        if parameter.param_type_name == "argument":
            position += 1
            names = [f"#{position}"]
        flags += [name + "!" * parameter.required for name in names]
        choices = parameter.type_descriptor.choices or ()
        flags += [f"{names[0]}={getattr(choice, 'value', choice)}" for choice in choices]
    return flags


def _routes():
    """List the fields of each request (in) and answer (out). "!" marks one that must be sent."""
    if find_spec("flisak_anon.service") is None:
        return {}
    from flisak_anon import Anonymiser
    from flisak_anon.service.app import make_app

    app = make_app(Anonymiser.load(kinds=["email"]))
    schema = app.openapi()
    routes = {
        f"{method} {route.path}": []
        for route in app.routes
        for method in sorted(route.methods - {"HEAD"})
        if not route.path.startswith("/page/")
    }
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            bodies = {"in": operation.get("requestBody", {}), "out": operation["responses"]["200"]}
            routes[f"{method.upper()} {path}"] = sorted(
                {
                    field.removesuffix("!") if side == "out" else field
                    for side, body in bodies.items()
                    for content in body.get("content", {}).values()
                    for field in _fields(content.get("schema", {}), schema, side)
                }
            )
    return routes


def _fields(part, schema, prefix):
    if "$ref" in part:
        part = schema["components"]["schemas"][part["$ref"].rpartition("/")[2]]
    for inner in (*part.get("anyOf", ()), *filter(None, [part.get("items")])):
        yield from _fields(inner, schema, prefix)
    for name, field in part.get("properties", {}).items():
        yield f"{prefix}.{name}" + "!" * (name in part.get("required", ()))
        if name != "mapping":  # It has a format_version of its own.
            yield from _fields(field, schema, f"{prefix}.{name}")


def as_json(description):
    """Put each entry on a line of its own, so that a change reads well in a diff."""
    sections = (
        f' "{section}": {{\n'
        + ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        + "\n }"
        for section, entries in description.items()
    )
    return "{\n" + ",\n".join(sections) + "\n}"


if __name__ == "__main__":
    print(as_json(describe(sys.argv[1:] or PUBLIC_MODULES)))
