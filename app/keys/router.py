from datetime import datetime
from typing import Self

from fastapi import HTTPException
from pydantic import BaseModel, ConfigDict, Field, model_validator
from sqlalchemy import delete, select

from app.access import Admin, admin_router
from app.db.tables import KeyRow, Role
from app.fields import NewId, RowId, Title
from app.keys.secrets import key_digest, new_key
from app.paging import DEFAULT_PAGE_SIZE, AfterRow, Page, PageSize, page_of
from app.service import Transaction

router = admin_router("Keys")


class KeyRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Title = Field("unnamed", description="Who or what holds it.", examples=["Moodle"])
    role: Role = Field(
        description="A reader reads its collections, a teacher also manages them, and an admin may do everything."
    )
    collections: list[NewId] = Field([], max_length=1000, examples=[["demo"]])

    @model_validator(mode="after")
    def _admins_have_no_scope(self) -> Self:
        if self.role is Role.ADMIN and self.collections:
            raise ValueError("An admin key reaches every collection. Leave `collections` out, or use the role teacher")
        return self


class Key(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: int
    name: str
    role: Role
    collections: list[str]
    created_at: datetime


class NewKey(Key):
    key: str = Field(description="Shown this once: only its hash is stored.")


@router.post("/keys", status_code=201)
async def create_key(request: KeyRequest, _: Admin, db: Transaction) -> NewKey:
    """Make a key for a platform or a teacher."""
    secret = new_key()
    row = KeyRow(digest=key_digest(secret), **dict(request))
    db.add(row)
    await db.flush()
    return NewKey(key=secret, **dict(Key.model_validate(row)))


@router.get("/keys")
async def list_keys(
    _: Admin, db: Transaction, limit: PageSize = DEFAULT_PAGE_SIZE, after: AfterRow = None
) -> Page[Key]:
    """Oldest first, without their secrets."""
    keys = await db.scalars(select(KeyRow).where(KeyRow.id > (after or 0)).order_by(KeyRow.id).limit(limit + 1))
    return page_of(map(Key.model_validate, keys), limit, lambda key: key.id)


@router.delete("/keys/{id}", status_code=204)
async def revoke_key(id: RowId, _: Admin, db: Transaction) -> None:
    """It stops working at once, on every replica."""
    if await db.scalar(delete(KeyRow).filter_by(id=id).returning(KeyRow.id)) is None:
        raise HTTPException(404, f"There is no key {id}.")
