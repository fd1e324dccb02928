"""Signed URLs: the endpoint that makes them, and the limits of one that opens a single section."""

import time
from datetime import UTC, datetime
from typing import Literal, Self

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field, model_validator
from starlette.exceptions import HTTPException

from app.access import Anyone, key_of
from app.fields import Language
from app.library import Place
from app.pages.visitor import Grant, Visit
from app.problems import problems
from app.reader.matches import offer_for

router = APIRouter(tags=["Embedding"])


class UrlRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    book: str = Field(examples=["demo-en"])
    section: str | None = Field(None, description="Omitted: the reader opens at the contents.", examples=["5.1"])
    lang: Language | None = Field(None, description="Omitted: the student chooses.", examples=["de"])
    scope: Literal["panel", "reader"] = Field(
        "panel", description="`panel` opens this section's links and no more; `reader` opens the book's collection."
    )
    expires_in: int = Field(3600, ge=1, le=12 * 3600, description="In seconds.")

    @model_validator(mode="after")
    def _a_panel_has_a_section(self) -> Self:
        if self.scope == "panel" and self.section is None:
            raise ValueError("A panel shows the links of one section. Give `section`, or the scope `reader`")
        return self


class SignedUrl(BaseModel):
    url: str = Field(examples=["https://crossbook.example.edu/embed/demo-en/5.1?lang=de&token=…"])
    path: str = Field(
        description="The same without the host, for a server that reaches Crossbook under another name than browsers.",
        examples=["/embed/demo-en/5.1?lang=de&token=…"],
    )
    expires_at: datetime


@router.post("/v1/signed-urls", responses=problems(403, 404))
async def sign_url(wanted: UrlRequest, library: Anyone, request: Request) -> SignedUrl:
    """An address that a student's browser can open without the key. It shows what students see, whatever the key's
    role, until it expires or the key is revoked."""
    if library.caller.role is None:
        raise HTTPException(401, "This needs a key. Public books need no signed URL.", {"WWW-Authenticate": "Bearer"})
    library = library.as_student()
    book = library.book(wanted.book)
    section = [] if wanted.section is None else [(await library.section(book, wanted.section)).card.id]
    is_panel = wanted.scope == "panel"
    grant = Grant(book.collection_id, book.id, *section) if is_panel else Grant(book.collection_id)
    expires = int(time.time()) + wanted.expires_in
    token = grant.token(library, key_of(request), expires)
    path = Visit(request).url("embed" if is_panel else "read", book.id, *section, lang=wanted.lang, token=token)
    url = f"{request.url.scheme}://{request.url.netloc}{path}"
    return SignedUrl(url=url, path=path, expires_at=datetime.fromtimestamp(expires, UTC))


def keep_to_section(visit: Visit, book_id: str, section_id: str) -> None:
    """Before any look-up, so that the answer does not tell which other sections exist."""
    grant = visit.grant
    if grant and grant.section and (grant.book, grant.section) != (book_id, section_id):
        raise HTTPException(403, visit.t("pages.panel_only"))


async def linked_section(visit: Visit, book_id: str, section_id: str) -> Place:
    """Any section that the visitor may read: in a panel, only one that lies within a link on offer."""
    library, grant = visit.library, visit.grant
    if grant is None or not grant.section:
        return await library.section(library.book(book_id), section_id)
    book = library.catalog.books.get(book_id)
    if book and book.language and library.sees(book):
        offer = await offer_for(library, await library.section(library.book(grant.book), grant.section), book.language)
        linked = [link.card for link in offer.links + offer.weaker if link.book is book]
        for place in await library.contents(book):
            if place.card.id == section_id and any(card.position <= place.card.position < card.end for card in linked):
                return place
    raise HTTPException(403, visit.t("pages.panel_only"))
