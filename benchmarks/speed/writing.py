"""The requests that write, each through the API and through the desk."""

import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.speed.measuring import measured, wait_until_idle
from benchmarks.speed.stopwatch import Stopwatch
from tests.harness import Api, Served

_OWN = "timed"
_LARGE_MEGABYTES = 490


def some_link(api: Api, collection: str) -> dict[str, str]:
    book = api.read("/v1/books", collection=collection, lang="en")["items"][0]["id"]
    return next(
        {"book": book, "section": answer["section"]["id"], "target": link["book"], "target_section": link["section"]}
        for answer in api.read(f"/v1/books/{book}/links", lang="de")["items"]
        for link in answer["links"]
        if not link["correction"]
    )


def teach(timed: Stopwatch, collection: str, link: dict[str, str]) -> None:
    """What students and teachers change from day to day. Each change is undone."""
    book, section = f"books/{link['book']}", f"books/{link['book']}/sections/{link['section']}"
    key = timed("POST", "/v1/admin/keys", json={"role": "reader", "collections": [collection]}).json()
    timed("DELETE", f"/v1/admin/keys/{key['id']}")
    timed("POST", "/v1/signed-urls", json={"book": link["book"], "section": link["section"]})

    timed("POST", "/v1/votes", json=link | {"helpful": False})
    match = {"book": link["target"], "match": link["target_section"]}
    timed("POST", f"/read/{link['book']}/{link['section']}/vote", params=match, data={"helpful": False, "page": "read"})
    first, second = timed.api.read(f"/v1/admin/collections/{collection}/votes", limit=2)["items"]
    timed("POST", f"/v1/admin/votes/{first['id']}/dismiss")
    timed("POST", f"/desk/votes/{second['id']}/dismiss")

    correction = timed("POST", "/v1/admin/corrections", json=link | {"kind": "pin"}).json()
    timed("DELETE", f"/v1/admin/corrections/{correction['id']}")
    timed("POST", f"/desk/{section}/corrections", data=link | {"kind": "reject"})
    [correction] = timed.api.read(f"/v1/admin/collections/{collection}/corrections", limit=1)["items"]
    timed("POST", f"/desk/corrections/{correction['id']}/delete")

    for wanted in (True, False):
        timed("PUT" if wanted else "DELETE", f"/v1/admin/{section}/hidden")
        timed("PATCH", f"/v1/admin/{book}", json={"draft": wanted})
    for wanted in (True, False):
        timed("POST", f"/desk/{section}/hidden", data={"hidden": wanted})
        timed("POST", f"/desk/{book}/draft", data={"draft": wanted})
    timed("DELETE", f"/v1/admin/collections/{collection}/hidden/gone")
    timed("POST", f"/desk/collections/{collection}/hidden/forget")
    timed("POST", "/v1/admin/recompute", json={"collection": collection})
    timed("POST", f"/desk/collections/{collection}/recompute")


def set_up_collection(timed: Stopwatch, served: Served, files: Path) -> None:
    """In a collection of its own, since a glossary or a refit would link the whole library again."""
    api, desk = f"/v1/admin/collections/{_OWN}", f"/desk/collections/{_OWN}"

    def upload(method: str, address: str, file: Path, field: str = "file", **form: Any) -> None:
        """The request until it is answered, and then the work that it queues."""
        note = f"{file.name}, {file.stat().st_size / 1e6:.1f} MB"
        with measured(served, f"{method} {address} ({note}) until the worker is idle"), file.open("rb") as content:
            timed(method, address, note, files={field: content}, data=form)
            wait_until_idle(served)
        [(error,)] = served.sql("SELECT error FROM jobs ORDER BY id DESC LIMIT 1")
        if error and file.is_relative_to(files):
            raise SystemExit(error)

    timed.api.delete(api)
    timed("PUT", api, json={})
    timed("POST", f"{desk}/settings", data={"title": "Timed"})
    upload("POST", f"{desk}/glossary", files / "glossaries/Statistik-Vokabular.xlsx")
    upload("PUT", f"{api}/glossary", files / "glossaries/stw.ttl")
    upload("POST", f"{desk}/memory", files / "parallel/AboutOmegaT.tmx")
    upload("PUT", f"{api}/memory", files / "parallel/omegat-en-de.tmx")
    timed("GET", f"{api}/memory")
    upload("POST", f"{desk}/books", files / "books/en-quene.epub", "files")
    upload("PUT", "/v1/admin/books/timed", files / "books/fr-marchand-lesson3.pdf", collection=_OWN)
    upload("POST", "/desk/books/timed/edition", files / "books/de-gerber.pdf")
    _look_at_pictures(timed)

    for answer in timed.api.read("/v1/books/en-quene/links", lang="de", all=True, limit=2)["items"]:
        for link, kind in zip(answer["links"], ("pin", "reject"), strict=True):
            ends = {"section": answer["section"]["id"], "target": "timed", "target_section": link["section"]}
            timed("POST", "/v1/admin/corrections", json={"book": "en-quene", "kind": kind} | ends)
    with measured(served, "Refit"):
        timed.api.succeeded(timed("POST", f"{api}/refit"))
    timed("POST", f"{desk}/refit")
    for part in ("refit", "memory", "glossary"):
        timed("DELETE", f"{api}/{part}")
        timed("POST", f"{desk}/{part}/delete")
    timed("DELETE", "/v1/admin/books/timed")
    timed("POST", "/desk/books/en-quene/delete")

    with TemporaryDirectory() as folder:
        # No book, so that its job fails at once: the wait that counts here is the one until it is stored.
        large = Path(folder, "large.pdf")
        large.write_bytes(os.urandom(_LARGE_MEGABYTES * 10**6))
        upload("PUT", "/v1/admin/books/timed", large, collection=_OWN)
        upload("POST", f"{desk}/books", large, "files")
    timed("DELETE", api)
    timed("POST", "/desk/collections", data={"id": _OWN, "title": "Timed"})
    timed("POST", f"{desk}/delete", data={"confirmation": _OWN})


def _look_at_pictures(timed: Stopwatch) -> None:
    for book in ("en-quene", "timed"):
        for chapter in timed.api.read(f"/v1/books/{book}")["sections"]:
            for section in chapter["sections"][:1]:
                page = timed("GET", f"/read/{book}/{section['id']}", book, params={"lang": "de"}).text
                for address in re.findall(r'src="(/(?:read|static)/[^"?]+)', page):
                    timed("GET", address)
