"""The admin API, as the command line uses it."""

import shutil
import tempfile
import time
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx2

from app.cli.terminal import progress_bar
from crossbook.errors import CrossbookError

Job = dict[str, Any]

_POLL_SECONDS = 0.15
_OUTAGE_SECONDS = 60


class UnavailableError(CrossbookError):
    """The service may be back soon."""


class Client:
    def __init__(self, url: str, key: str, trust_env: bool = True) -> None:
        headers = {"Authorization": f"Bearer {key}"}
        self._http = httpx2.Client(base_url=url, headers=headers, timeout=300, trust_env=trust_env)

    def published_book(self, book_id: str) -> dict[str, Any] | None:
        book = self._call("GET", f"/v1/books/{quote(book_id, safe='')}", missing_ok=True)
        return book if book and book["status"] == "ready" else None

    def ensure_collection(self, collection: str, **settings: object) -> bool:
        """Whether it had to be created. An existing one keeps its settings."""
        if self._call("GET", f"/v1/collections/{quote(collection, safe='')}", missing_ok=True):
            return False
        self._call("PUT", f"/v1/admin/collections/{quote(collection, safe='')}", json=settings)
        return True

    def upload_glossary(self, collection: str, path: Path) -> Job:
        return self._upload(f"/v1/admin/collections/{quote(collection, safe='')}/glossary", path)

    def upload_book(self, book_id: str, path: Path, **fields: object) -> Job:
        address = f"/v1/admin/books/{quote(book_id, safe='')}"
        if not path.is_dir():
            return self._upload(address, path, **fields)
        with tempfile.TemporaryDirectory() as scratch:
            archive = shutil.make_archive(str(Path(scratch, book_id)), "zip", path)
            return self._upload(address, Path(archive), **fields)

    def wait(self, jobs: list[Job], label: str) -> list[Job]:
        answered = time.monotonic()
        with progress_bar(label) as progress:
            while not all(job["finished_at"] for job in jobs):
                time.sleep(_POLL_SECONDS)
                try:
                    jobs = [
                        job if job["finished_at"] else self._call("GET", f"/v1/admin/jobs/{job['id']}") for job in jobs
                    ]
                    answered = time.monotonic()
                except UnavailableError:
                    if time.monotonic() - answered > _OUTAGE_SECONDS:
                        raise
                progress(sum(1 if job["finished_at"] else job["progress"] for job in jobs) / len(jobs))
        return jobs

    def _upload(self, address: str, path: Path, **fields: object) -> Job:
        with path.open("rb") as file:
            given = {name: value for name, value in fields.items() if value is not None}
            job: Job = self._call("PUT", address, data=given, files={"file": (path.name, file)})
        return job

    def _call(self, method: str, path: str, missing_ok: bool = False, **content: Any) -> Any:
        try:
            response = self._http.request(method, path, **content)
        except httpx2.TransportError as error:
            raise UnavailableError(
                f"No answer from {self._http.base_url} ({error}). Start `crossbook serve`, or give its --url."
            ) from None
        if "json" not in response.headers.get("content-type", ""):
            raise UnavailableError(f"{response.url} answered {response.status_code}, and not as Crossbook does.")
        if response.is_success:
            return response.json()
        if response.status_code == 404 and missing_ok:
            return None
        raise (UnavailableError if response.status_code == 503 else CrossbookError)(response.json().get("detail"))
