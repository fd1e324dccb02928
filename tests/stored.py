"""All that the worker has stored for a collection, in a form that does not depend on the order in which it did so."""

import json

from tests.harness import eventually

_BOOKS = """(SELECT b.id AS book, analysis_id AS analysis, edition_id AS edition
FROM books b JOIN analyses a ON a.id = analysis_id WHERE b.collection_id = %s)"""
_OF_ONE_BOOK = {
    "analyses": ("id", "fingerprint, method, weights, md5(vectors), terms"),
    "search_indexes": ("analysis_id", "version, model, md5(data)"),
    "wordings": ("analysis_id", "version, md5(data)"),
    "section_profiles": ("analysis_id", "position, data"),
    "term_surveys": ("analysis_id", "version, md5(entries), md5(anchors)"),
}
_OF_TWO_BOOKS = {
    "links": "position, language, best, packed",
    "dictionaries": "language, data",
    "book_overlaps": "linked",
}
_OF_AN_EDITION = {
    "editions": ("id", "digest, title, language, section_count, warnings"),
    # Not the identities, which tell of earlier editions.
    "sections": ("edition_id", 'position, parent, "end", t.id, title, excerpt, text, html'),
}


def all_stored(served, collection):
    """Once the stages after publishing are done. Rows that hold ids in packed form are read through the API."""
    eventually(lambda: not served.sql("SELECT FROM procrastinate_jobs WHERE args->>'collection_id' = %s", collection))
    queries = {
        **{
            table: f"SELECT book, {columns} FROM {table} t JOIN {_BOOKS} b ON t.{key} = b.{joined}"
            for joined, tables in (("analysis", _OF_ONE_BOOK), ("edition", _OF_AN_EDITION))
            for table, (key, columns) in tables.items()
        },
        **{
            table: f"WITH b AS {_BOOKS} SELECT s.book, t.book, {columns} FROM {table} "
            "JOIN b s ON source = s.analysis JOIN b t ON target = t.analysis"
            for table, columns in _OF_TWO_BOOKS.items()
        },
        "books": "SELECT id, draft, analysis_id IS NULL FROM books WHERE collection_id = %s",
        "analyses in use": "SELECT count(*) FROM analyses WHERE collection_id = %s AND retired_at IS NULL",
        "pairs": "SELECT done, count(*) FROM pairs JOIN analyses o ON o.id = older JOIN analyses n ON n.id = newer "
        "WHERE n.collection_id = %s AND (NOT done OR coalesce(o.retired_at, n.retired_at) IS NULL) GROUP BY done",
    }
    stored = {name: sorted(map(repr, served.sql(query, collection))) for name, query in queries.items()}
    assert all(stored.values()), [name for name, rows in stored.items() if not rows]
    text = json.dumps(stored | _answers(served.api, collection))
    return json.loads(text.replace(f"{collection}-", "").replace(collection, "")) | {
        "answers": served.api.all_links(collection)
    }


def _answers(api, collection):
    books = api.read("/v1/books", collection=collection)["items"]
    sections = [
        f"/v1/books/{book['id']}/sections/{answer['section']['id']}"
        for book in books
        for answer in api.read(f"/v1/books/{book['id']}/links", lang="en")["items"]
    ]
    languages = sorted({book["language"] for book in books})
    return {
        "collection": api.read(f"/v1/collections/{collection}"),
        "map": api.read(f"/v1/collections/{collection}/map"),
        "health": api.read(f"/v1/admin/collections/{collection}/health"),
        "term links": [api.read(f"{section}/terms", lang=language) for section in sections for language in languages],
    }
