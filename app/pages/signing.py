"""Signed statements that stand in for a key in a browser. They hold no key, and die with it."""

import time
from dataclasses import dataclass

from itsdangerous import BadData, URLSafeSerializer

from app.access import caller_with
from app.db.catalog import Catalog
from app.keys.secrets import key_digest
from app.library import Caller, Library
from app.service import Service

_ADMIN = "0"
"""In place of a key's id: the admin key has no row."""


@dataclass(frozen=True, slots=True)
class Statement:
    signer: Caller
    claims: list[str]


def sign(library: Library, key: str, purpose: str, claims: list[str], expires: int) -> str:
    """`key` must be valid. `expires` is in seconds since 1970."""
    digest = key_digest(key)
    entry = library.catalog.keys.get(digest)
    return f"{entry.id if entry else _ADMIN}.{_serializer(library.catalog, purpose, digest).dumps([expires, *claims])}"


def verify(service: Service, catalog: Catalog, purpose: str, text: str) -> Statement | None:
    """None if it is forged, expired, for another purpose, or from a key that is revoked."""
    key_id, _, signed = text.partition(".")
    digests = (digest for digest, key in catalog.keys.items() if str(key.id) == key_id)
    digest = service.admin_digest if key_id == _ADMIN else next(digests, "")
    signer = caller_with(digest, service, catalog)
    if signer is None or not signed.isascii():
        return None
    try:
        expires, *claims = _serializer(catalog, purpose, digest).loads(signed)
    except BadData:
        return None
    return Statement(signer, claims) if time.time() < expires else None


def _serializer(catalog: Catalog, purpose: str, digest: str) -> URLSafeSerializer:
    signer = {"key_derivation": "hmac", "digest_method": "sha256"}
    return URLSafeSerializer(catalog.signing_secret, f"{purpose} {digest}", signer_kwargs=signer)
