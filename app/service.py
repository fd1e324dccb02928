"""What one API process holds, and the dependencies that hand it to endpoints."""

from collections.abc import AsyncIterator
from typing import Annotated, cast

from fastapi import Depends, Request
from sqlalchemy.ext.asyncio import AsyncSession, async_sessionmaker

from app.db.catalog import CatalogCache
from app.db.connection import Database
from app.db.links import LinkStore
from app.db.outlines import OutlineCache
from app.db.reader import Reader
from app.db.strays import StrayCache
from app.keys.secrets import key_digest
from app.links.answers import AnswerCache
from app.settings import Settings


class Service:
    def __init__(self, settings: Settings, database: Database, admin_key: str) -> None:
        self.settings = settings
        self.admin_digest = key_digest(admin_key)
        self.reader = Reader(database)
        self.search_reader = Reader(database)
        self.engine = database.async_engine(settings.database_connections - 2)
        self.sessions = async_sessionmaker(self.engine, expire_on_commit=False)
        self.catalog = CatalogCache(self.reader)
        self.outlines = OutlineCache(self.reader)
        self.strays = StrayCache(self.reader)
        self.links = LinkStore(self.reader)
        self.answers = AnswerCache()

    async def close(self) -> None:
        await self.reader.close()
        await self.search_reader.close()
        await self.engine.dispose()


def service_of(request: Request) -> Service:
    return cast(Service, request.app.state.service)


async def _transaction(request: Request) -> AsyncIterator[AsyncSession]:
    async with service_of(request).sessions.begin() as db:
        yield db


Transaction = Annotated[AsyncSession, Depends(_transaction, scope="function")]
"""Committed before the response leaves. It takes a connection on first use; a request must never hold two."""
