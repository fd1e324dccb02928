"""The peer of the links query: the same FastAPI and uvicorn, asking pgvector for the nearest sections."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

import numpy as np
import orjson
import psycopg
from fastapi import FastAPI, Header, HTTPException, Response
from psycopg import sql
from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool

from app.keys.secrets import key_digest
from crossbook.linking.default import storage
from crossbook.linking.default.arrays import unit
from crossbook.linking.default.vectors import Vectors

_NEAREST = sql.SQL("""
SELECT book, id AS section, title, excerpt FROM {table} WHERE language = {language} AND book <> %(book)s
ORDER BY embedding <#> (SELECT embedding FROM {table} WHERE book = %(book)s AND id = %(section)s) LIMIT 5
""")


def fill(source_url: str, peer_url: str) -> None:
    """Copies the published sections with their mean passage vectors, once for each kind of search."""
    with psycopg.connect(source_url) as source, psycopg.connect(peer_url) as peer:
        peer.execute("CREATE EXTENSION vector")
        peer.execute(
            "CREATE TABLE exact (book text, id text, language text, title text, excerpt text, "
            "embedding vector(384) STORAGE PLAIN, PRIMARY KEY (book, id))"
        )
        books = "SELECT b.id, language, e.id, vectors FROM books b JOIN analyses a ON a.id = analysis_id "
        with peer.cursor().copy("COPY exact FROM STDIN") as copy:
            for book, language, edition, data in source.execute(
                f"{books} JOIN editions e ON e.id = edition_id", binary=True
            ):
                cards = "SELECT id, title, excerpt FROM sections WHERE edition_id = %s ORDER BY position"
                vectors = _section_vectors(storage.unpack(Vectors, data))
                for (id, title, excerpt), vector in zip(
                    source.execute(cards, [edition]), vectors.tolist(), strict=True
                ):
                    copy.write_row((book, id, language, title, excerpt, orjson.dumps(vector).decode()))
        peer.execute("CREATE INDEX ON exact (language); SET maintenance_work_mem = '1GB'")
        peer.execute(
            "CREATE TABLE hnsw (LIKE exact INCLUDING STORAGE, PRIMARY KEY (book, id)); INSERT INTO hnsw TABLE exact"
        )
        # An index for each language is pgvector's advice for such a filter.
        for (language,) in peer.execute("SELECT DISTINCT language FROM exact").fetchall():
            index = sql.SQL("CREATE INDEX ON hnsw USING hnsw (embedding vector_ip_ops) WHERE language = {}")
            peer.execute(index.format(language))
        peer.execute("ANALYZE")


def _section_vectors(vectors: Vectors) -> np.ndarray:
    own = vectors.titles.values.astype(np.float32)
    np.add.at(own, vectors.passages.sections, vectors.passages.encodings.values)
    return unit(vectors.outline.within @ own)


def create_app() -> FastAPI:
    table, digest = os.environ["PEER_TABLE"], os.environ["PEER_KEY_DIGEST"]
    pool = AsyncConnectionPool(
        os.environ["PEER_URL"],
        min_size=4,
        max_size=10,
        open=False,
        kwargs={"autocommit": True, "row_factory": dict_row},
    )
    queries: dict[str, str] = {}

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with pool:
            yield

    app = FastAPI(lifespan=lifespan)

    @app.get("/v1/books/{book}/sections/{section}/links")
    async def links(book: str, section: str, lang: str, authorization: Annotated[str, Header()]) -> Response:
        if key_digest(authorization.removeprefix("Bearer ")) != digest:
            raise HTTPException(401)
        if lang not in queries:
            queries[lang] = _NEAREST.format(table=sql.Identifier(table), language=lang).as_string()
        async with pool.connection() as connection:
            rows = await (await connection.execute(queries[lang], {"book": book, "section": section})).fetchall()
        return Response(orjson.dumps({"links": rows}), media_type="application/json")

    return app
