"""The OpenAPI schema. The routes read their own bodies, so FastAPI is told what those hold."""

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from flisak_anon.service.schema import MODELS, DocumentRequest, Json, Problem

_REFERENCE = "#/components/schemas/{model}"
_REFUSALS = {
    401: "The service has a token, and the request lacks it.",
    403: "The request came from another site's page.",
    408: "The request took too long to arrive.",
    413: "The request is past a limit of size.",
    422: "The request, its mapping or its file cannot be used.",
    503: "The queue is full. Retry-After says how many seconds to wait.",
}


def without_request(gives: type[BaseModel]) -> Json:
    """Describe a route that takes nothing."""
    return {"responses": {"200": _response("Done.", gives)}}


def operation(takes: type[BaseModel], gives: type[BaseModel]) -> Json:
    """Describe a route that takes JSON, and its refusals."""
    refusals = {str(status): _response(why, Problem) for status, why in _REFUSALS.items()}
    return {
        "requestBody": {"required": True, "content": {"application/json": _schema(takes)}},
        "responses": {"200": _response("Done.", gives), **refusals},
    }


def upload(gives: type[BaseModel]) -> Json:
    """Describe the route that takes a form, and gives either JSON or a file."""
    described = operation(DocumentRequest, gives)
    encoding = {key: {"contentType": "application/json"} for key in ("mapping", "corrections")}
    form = _schema(DocumentRequest) | {"encoding": encoding}
    described["requestBody"]["content"] = {"multipart/form-data": form}
    described["responses"]["415"] = _response("The request is not a form.", Problem)
    done = described["responses"]["200"]
    done["description"] = "The masked file, or with `include`, JSON that holds it."
    done["content"]["*/*"] = {}
    return described


def describe(app: FastAPI, *, has_token: bool) -> Json:
    """Return the whole schema."""
    schema = get_openapi(
        title=app.title, version=app.version, description=app.description, routes=app.routes
    )
    _, models = models_json_schema([(one, "validation") for one in MODELS], ref_template=_REFERENCE)
    schema["components"] = {"schemas": models["$defs"]}
    if has_token:
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        for path, methods in schema["paths"].items():
            if path.startswith("/v1/"):
                methods["post"]["security"] = [{"token": []}]
    return schema


def _schema(model: type[BaseModel]) -> Json:
    return {"schema": {"$ref": _REFERENCE.format(model=model.__name__)}}


def _response(description: str, model: type[BaseModel]) -> Json:
    return {"description": description, "content": {"application/json": _schema(model)}}
