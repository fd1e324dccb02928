"""Stylesheets, scripts and pictures. `reader/reader.css` names the file app/reader/static/reader.css."""

import hashlib
import mimetypes
from dataclasses import dataclass
from functools import cache

from fastapi import APIRouter, Response
from starlette.exceptions import HTTPException

from app.pages import FEATURES

_FOR_EVER = "max-age=31536000, immutable"

router = APIRouter(include_in_schema=False)


@dataclass(frozen=True, slots=True)
class Asset:
    content: bytes
    version: str


@cache
def assets() -> dict[str, Asset]:
    contents = {f"{path.parent.parent.name}/{path.name}": path.read_bytes() for path in FEATURES.glob("*/static/*.*")}
    return {name: Asset(content, hashlib.sha256(content).hexdigest()[:12]) for name, content in contents.items()}


@router.get("/static/{feature}/{name}")
async def get_asset(feature: str, name: str, v: str = "") -> Response:
    asset = assets().get(f"{feature}/{name}")
    if asset is None:
        raise HTTPException(404, "There is no such file.")
    # During an upgrade, an old replica may be asked for a new version. A changed font gets a new name.
    caching = _FOR_EVER if v == asset.version or name.endswith(".woff2") else "no-cache"
    return Response(asset.content, headers={"Cache-Control": caching}, media_type=mimetypes.guess_type(name)[0])
