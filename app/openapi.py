"""The OpenAPI document, and the page that shows it from local files."""

from http import HTTPStatus
from importlib.resources import files
from typing import Any

from fastapi import FastAPI, Request
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from app.problems import PROBLEM_TYPE, Problem

DESCRIPTION = """
Links each section of a textbook to the sections of other books that explain the same thing in the student's language.

**For a platform**, one call does it: `GET /v1/books/{book}/sections/{section}/links?lang=de`.

**To set up**, create a collection, upload its books, poll each job until it has succeeded, and make a reader key.

- Keys travel as `Authorization: Bearer KEY`. Public collections need none. What a key may not read is a 404.
- Errors are RFC 9457 problem documents, whose `detail` names the cause and the way out.
- Lists are paged: pass a page's `next` as `after`.
- Answers carry an `ETag`; send it back as `If-None-Match` to get a 304.
"""

_MEANINGS = {
    "400": "The body cannot be parsed.",
    "401": "The key is missing, unknown or revoked.",
    "403": "The key lacks the role or the collection.",
    "404": "It does not exist, or the key may not read it.",
    "413": "The body is too large.",
    "422": "A value is not valid.",
    "429": "Too many requests; see `Retry-After`.",
    "503": "The database is unavailable; see `Retry-After`.",
}


def serve_api_docs(app: FastAPI) -> None:
    app.mount("/docs/assets", StaticFiles(directory=str(files("fastapi_offline") / "static")))
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        return app.openapi_schema or _completed(generate())

    app.openapi = openapi  # type: ignore[method-assign]

    @app.get("/docs", include_in_schema=False)
    async def show_api_docs(request: Request) -> HTMLResponse:
        root = request.scope.get("root_path", "")
        return get_swagger_ui_html(
            openapi_url=f"{root}/openapi.json",
            title="Crossbook API",
            swagger_js_url=f"{root}/docs/assets/swagger-ui-bundle.js",
            swagger_css_url=f"{root}/docs/assets/swagger-ui.css",
            swagger_favicon_url=f"{root}/docs/assets/favicon.png",
            swagger_ui_parameters={"validatorUrl": None, "tryItOutEnabled": True, "defaultModelsExpandDepth": 0},
        )


def _completed(document: dict[str, Any]) -> dict[str, Any]:
    schemas = document["components"]["schemas"]
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    schemas["Problem"] = Problem.model_json_schema()
    for path, operations in document["paths"].items():
        for operation in operations.values():
            _add_problems(path, operation)
            for parameter in operation.get("parameters", []):
                # Swagger UI fills a form from `example` alone.
                if parameter["required"] and (examples := parameter["schema"].get("examples")):
                    parameter["example"] = examples[0]
    return document


def _add_problems(path: str, operation: dict[str, Any]) -> None:
    responses = operation["responses"]
    statuses = {status for status in responses if status >= "400"}
    if "security" in operation:
        statuses |= {"401", "503"}
        if "403" not in statuses:
            operation["security"].append({})  # The key is optional.
    if "{" in path:
        statuses.add("404")
    if "requestBody" in operation:
        statuses |= {"400", "413"}
    for status in sorted(statuses):
        meaning = _MEANINGS.get(status, f"{HTTPStatus(int(status)).phrase}.")
        example = Problem(title=HTTPStatus(int(status)).phrase, status=int(status), detail=meaning).model_dump()
        responses.pop(status, None)
        responses[status] = {
            "description": meaning,
            "content": {PROBLEM_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}, "example": example}},
        }
