import json
import re

import pytest

from tests.conftest import PLATFORM_ORIGIN
from tests.harness import ADMIN_KEY, Api, Process, eventually
from tests.samples import sample

ADMIN_ONLY = {
    "PUT /v1/admin/collections/{id}",
    "DELETE /v1/admin/collections/{id}",
    "POST /v1/admin/keys",
    "GET /v1/admin/keys",
    "DELETE /v1/admin/keys/{id}",
    "GET /metrics",
    "POST /v1/admin/collections/{id}/refit",
    "DELETE /v1/admin/collections/{id}/refit",
}


@pytest.fixture(scope="module")
def private(served):
    collection = served.api.new_collection()
    served.api.add_books(collection, en=sample("en", slice(4, 5)), de=sample("de", slice(5, 6)))
    return collection


def operations(api, collection):
    """Every documented operation, with an address in this collection."""
    for path, methods in api.read("/openapi.json")["paths"].items():
        address = re.sub(r"(?<=/collections/){\w+}", collection, path)
        address = re.sub(r"(?<=/books/){\w+}", f"{collection}-en", address).replace("{section}", "5.1")
        address = re.sub(r"{\w+}", "2000000000", address.replace("{target}", f"{collection}-de"))
        for method in methods:
            yield f"{method.upper()} {path}", method, f"{address}?lang=de&q=test&collection={collection}"


def test_every_admin_route_refuses_strangers_and_readers(api, public, private):
    reader = api.as_role("reader", private)
    routes = [route for route in operations(api, private) if "/admin/" in route[0] or route[0] in ADMIN_ONLY]

    assert len(routes) > len(ADMIN_ONLY)
    for name, method, address in routes:
        assert public.request(method, address).status_code == 401, name
        assert reader.request(method, address).status_code == 403, name


def test_a_teacher_is_refused_by_the_admins_routes_and_by_no_other(api):
    own = api.new_collection()
    api.add_books(own, en=sample("en", slice(4, 5)), de=sample("de", slice(5, 6)))
    teacher = api.as_role("teacher", own)
    routes = sorted(operations(api, own), key=lambda route: route[1] == "delete")

    refused = {name for name, method, address in routes if teacher.request(method, address).status_code in (401, 403)}

    assert refused == ADMIN_ONLY


def test_a_private_book_looks_like_a_missing_one(public, private):
    hidden, missing = (public.get(f"/v1/books/{private}-{name}") for name in ("en", "xx"))

    assert (hidden.status_code, hidden.text) == (404, missing.text.replace("-xx", "-en"))


def test_a_key_reads_its_collection_until_it_is_revoked(api, served, private):
    key = api.post("/v1/admin/keys", json={"name": "Moodle", "role": "reader", "collections": [private]}).json()
    reader = Api(api.url, key["key"])

    assert reader.links(f"{private}-en", "5.1", "de")["links"]
    assert key["key"] not in api.get("/v1/admin/keys?limit=500").text
    assert key["key"] not in str(served.sql("SELECT * FROM keys"))
    assert api.delete(f"/v1/admin/keys/{key['id']}").status_code == 204
    assert reader.get("/v1/books").status_code == 401


def test_a_correction_a_deletion_and_a_revoked_key_hold_on_another_replica_at_once(api, served, tmp_path):
    own = api.new_collection()
    api.add_books(own, en=sample("en", slice(4, 5)), de=sample("de", slice(5, 6)))
    key = api.post("/v1/admin/keys", json={"role": "reader", "collections": [own]}).json()
    with Process(tmp_path, "api", "--port", 0, database_url=served.database_url) as replica:
        reader = Api(replica.wait_for(r"Crossbook is at (\S+)/ ")[1], key["key"])

        def linked():
            return [link["section"] for link in reader.links(f"{own}-en", "5.1", "de", all=True)["links"]]

        first = linked()[0]
        link = {"book": f"{own}-en", "section": "5.1", "target": f"{own}-de", "target_section": first}
        assert api.post("/v1/admin/corrections", json=link | {"kind": "reject"}).is_success
        assert linked() and first not in linked()
        assert api.delete(f"/v1/admin/books/{own}-de").is_success
        assert linked() == []
        assert api.delete(f"/v1/admin/keys/{key['id']}").is_success
        assert reader.get("/v1/books").status_code == 401


def test_a_teacher_manages_only_their_own_collection(api, private):
    own = api.new_collection()
    teacher, book = api.as_role("teacher", own), sample("en", slice(1))

    job = teacher.succeeded(teacher.send_book(own, f"{own}-en", book))

    assert teacher.send_book(private, "intruder", book).status_code == 403
    assert teacher.send_book(own, f"{private}-en", book).status_code == 409
    assert teacher.delete("/v1/admin/books/demo-en").status_code == 403
    assert [listed["id"] for listed in teacher.read("/v1/admin/jobs")["items"]] == [job["id"]]
    assert teacher.succeeded(teacher.post("/v1/admin/recompute"))["collections"] == [own]


def test_an_old_key_does_not_open_a_new_collection_of_the_same_name(api):
    collection = api.new_collection()
    reader = api.as_role("reader", collection)
    api.delete(f"/v1/admin/collections/{collection}")
    api.put(f"/v1/admin/collections/{collection}", json={})

    assert reader.get(f"/v1/collections/{collection}").status_code == 404


def test_a_new_collection_of_the_same_name_does_not_show_the_old_jobs(api):
    collection = api.new_collection()
    api.succeeded(api.post("/v1/admin/recompute", json={"collection": collection}))
    api.delete(f"/v1/admin/collections/{collection}")
    api.put(f"/v1/admin/collections/{collection}", json={})

    assert api.as_role("teacher", collection).read("/v1/admin/jobs")["items"] == []


def test_only_configured_origins_may_call_from_a_browser(public):
    def allowed(origin):
        headers = {"Origin": origin, "Access-Control-Request-Method": "GET"}
        return public.options("/v1/books", headers=headers).headers.get("access-control-allow-origin")

    assert allowed(PLATFORM_ORIGIN) == PLATFORM_ORIGIN
    assert allowed("https://elsewhere.example.org") is None


def test_the_log_has_the_requests_id_and_no_key(api, served):
    request_id = api.get(f"/v1/books?key={ADMIN_KEY}").headers["x-request-id"]

    assert eventually(lambda: f'"request_id":"{request_id}"' in served.log)
    assert ADMIN_KEY not in served.log


def test_the_workers_log_has_the_jobs_id(api, served):
    job = api.succeeded(api.send_book(api.new_collection(), "logged-book", sample("en", slice(1))))

    def logged():
        lines = (line for line in served.log.split("\n")[:-1] if '"Task done"' in line)
        return job["id"] in {json.loads(line).get("job_id") for line in lines}

    assert eventually(logged, seconds=30)
