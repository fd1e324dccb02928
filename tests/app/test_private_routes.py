"""Every route but the desk's, with a request that succeeds for an admin, so that a refusal is for want of rights."""

import re
from dataclasses import dataclass, field

import pytest
from fastapi.routing import iter_route_contexts

from app.main import ROUTERS
from tests.courses import Course, course_book
from tests.crossbook.books.pdf.typesetting import Pdf
from tests.harness import DEMO, Api, eventually

ROUTES = [
    (method, route.path)
    for router in ROUTERS
    for route in iter_route_contexts(router.routes)
    for method in route.methods
    if not route.path.startswith(("/desk", "/static"))
]
FOR_ALL = {"/", "/healthz", "/readyz", "/v1/collections"}
"""They name no collection."""
MEMORY = b"""<tmx version="1.4"><header/><body><tu><tuv xml:lang="en"><seg>The mean is small.</seg></tuv>
<tuv xml:lang="de"><seg>Der Mittelwert ist klein.</seg></tuv></tu></body></tmx>"""
SVG = "PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciLz4="
LAST = ("DELETE /v1/admin/collections/{id}", "DELETE /v1/admin/books/{id}")


@dataclass
class Furnished:
    """A private collection with something of every kind that a route can name."""

    course: Course
    ids: dict = field(default_factory=dict)

    def request(self, method, path):
        """The arguments of `Client.request`."""
        course = self.course
        book, section = course.book("en"), "5.1"
        if "/pages/" in path or "/images/" in path:
            book, section = course.book("pdf" if "/pages/" in path else "figure"), "1"
        elif path.endswith("/hidden"):
            section = "4.1"
        named = {"book": book, "section": section, "collection": course.id, "name": "a.svg", "number": 1, **self.ids}
        named["id"] = {"books": book, **self.ids}.get(re.sub(r".*?(\w+)/{id}.*", r"\1", path), course.id)
        query = {"lang": "de", "collection": course.id, "q": "test", "id": self.ids["concept"]}
        if path.endswith("/vote"):
            query |= {"book": course.book("de"), "match": "6.1"}
        return {"method": method, "url": path.format(**named), "params": query, **self._body(method, path)}

    def _body(self, method, path):
        course = self.course
        glossary, note = (DEMO / "glossary.csv").read_bytes(), (DEMO / "demo-en.md").read_bytes()
        return {
            "PUT /v1/admin/collections/{id}": {"json": {"public": True}},
            "PUT /v1/admin/collections/{id}/glossary": {"files": {"file": ("terms.csv", glossary)}},
            "PUT /v1/admin/collections/{id}/memory": {"files": {"file": ("memory.tmx", MEMORY)}},
            "PUT /v1/admin/books/{id}": {"files": {"file": ("book.md", note)}, "data": {"collection": course.id}},
            "PATCH /v1/admin/books/{id}": {"json": {"draft": True}},
            "POST /v1/admin/recompute": {"json": {"collection": course.id}},
            "POST /v1/admin/keys": {"json": {"role": "reader", "collections": [course.id]}},
            "POST /v1/admin/corrections": {"json": {"kind": "add", **course.link("6.3")}},
            "POST /v1/votes": {"json": {"helpful": True, **course.link("6.1")}},
            "POST /v1/signed-urls": {"json": {"book": course.book("en"), "section": "5.1"}},
            "POST /read/{book}/{section}/vote": {"data": {"helpful": True, "page": "read"}},
        }.get(f"{method} {path}", {})


@pytest.fixture
def furnished(api):
    course = Course(api, api.new_collection())
    pdf = Pdf()
    pdf.heading("1 Means", level=0)
    pdf.prose()
    figure = {"id": "1", "title": "Means", "text": "The mean of the values.", "html": '<img src="images/a.svg">'}
    pictured = {
        "language": "en",
        "sections": [figure],
        "images": {"a.svg": {"media_type": "image/svg+xml", "data": SVG}},
    }
    job = api.succeeded(api.send_glossary(course.id, DEMO / "glossary.csv"))
    api.succeeded(api.put(course.address("memory"), files={"file": ("memory.tmx", MEMORY)}))
    api.add_books(course.id, en=course_book("en"), de=course_book("de"), pdf=("a.pdf", pdf.save()), figure=pictured)
    course.vote(False, "6.1")
    ids = {
        "jobs": job["id"],
        "keys": api.post("/v1/admin/keys", json={"role": "reader", "collections": [course.id]}).json()["id"],
        "votes": course.listed("votes")[0]["id"],
        "corrections": course.correct("add", "5.2")["id"],
        "concept": api.read(f"/v1/collections/{course.id}/concepts")["items"][0]["id"],
        "topic": eventually(lambda: api.read(f"/v1/collections/{course.id}/map")["topics"])[0]["id"],
    }
    return Furnished(course, ids)


def with_cookie(client):
    """Pages know a caller by the cookie, the API by the key."""
    if client.key:
        client.post("/desk/sign-in", data={"key": client.key})
    return client


def test_no_route_opens_a_private_collection_to_outsiders(api, public, furnished):
    collection = furnished.course.id
    outsiders = [public, *(with_cookie(api.as_role(role, "demo")) for role in ("reader", "teacher"))]
    for method, path in ROUTES:
        request = furnished.request(method, path)
        for outsider in outsiders:
            response = outsider.request(**request)
            if path not in FOR_ALL:
                assert response.status_code in (401, 403, 404), (method, path, response.text)
            # Without its filters, a list must leave the collection out.
            if method == "GET" and "{" not in path:
                assert collection not in outsider.get(path, params={"q": "test", "limit": 50}).text, path

    def harm(route):
        method, path = route
        return (
            method != "GET",
            path.startswith("/v1/admin"),
            *(f"{method} {path}" == last for last in LAST),
            method == "DELETE",
        )

    admin = with_cookie(Api(api.url))
    for method, path in sorted(ROUTES, key=harm):
        response = admin.request(**furnished.request(method, path))
        assert response.status_code < 400, (method, path, response.text)
