"""Real Crossbook processes, and a client that talks to them as a platform would."""

import json
import os
import re
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import psutil
import psycopg

from app.db.embedded import running_url
from app.demo.loading import FOLDER as DEMO

ADMIN_KEY = "the-admin-key-of-the-tests"
CROSSBOOK = Path(sys.executable).with_name("crossbook")
PATIENCE_SECONDS = 240


def eventually(condition, seconds=PATIENCE_SECONDS):
    """The condition's first true value."""
    started = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - started
        assert waited < seconds, "Gave up waiting."
        time.sleep(min(0.02 + waited / 50, 0.5))
    return value


def environment(**settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("CROSSBOOK_")}
    given = {"admin_key": ADMIN_KEY} | settings
    return inherited | {f"CROSSBOOK_{name.upper()}": str(value) for name, value in given.items()}


def crossbook(*arguments, **settings):
    """Runs a command to its end."""
    command = [CROSSBOOK, *map(str, arguments)]
    return subprocess.run(
        command, env=environment(**settings), capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )


class Process:
    """A `crossbook` command that keeps running. `settings` are CROSSBOOK_* variables in lower case."""

    def __init__(self, folder, *arguments, **settings):
        self.log_file = folder / f"{arguments[0]}-{uuid.uuid4().hex[:6]}.log"
        with self.log_file.open("wb") as log:
            command = [CROSSBOOK, *map(str, arguments)]
            self.popen = subprocess.Popen(command, env=environment(**settings), stdout=log, stderr=log, cwd=folder)

    @property
    def log(self):
        return self.log_file.read_text()

    def wait_for(self, pattern):
        def printed():
            ended = self.popen.poll() is not None
            match = re.search(pattern, self.log)
            assert match or not ended, self.log
            return match

        return eventually(printed)

    def stop(self):
        self.popen.terminate()
        return self.popen.wait(90)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class Api(httpx2.Client):
    def __init__(self, url, key=ADMIN_KEY):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        super().__init__(base_url=url, headers=headers, timeout=PATIENCE_SECONDS, trust_env=False)
        self.url, self.key = url, key

    def read(self, path, /, **parameters):
        response = self.get(path, params=parameters)
        assert response.status_code == 200, response.text
        return response.json()

    def as_role(self, role, *collections):
        """A client with a new key; for the role None, without one."""
        if role is None:
            return Api(self.url, None)
        response = self.post("/v1/admin/keys", json={"role": role, "collections": collections})
        assert response.status_code == 201, response.text
        return Api(self.url, response.json()["key"])

    def new_collection(self, **settings):
        collection = f"c{uuid.uuid4().hex[:8]}"
        response = self.put(f"/v1/admin/collections/{collection}", json=settings)
        assert response.status_code == 200, response.text
        return collection

    def send_book(self, collection, book_id, content, **fields):
        """`content` is Book JSON as a dict, a path, or a file's (name, bytes)."""
        data = {"collection": collection, **fields}
        return self.put(f"/v1/admin/books/{book_id}", data=data, files={"file": _as_file(content)})

    def send_glossary(self, collection, content, **fields):
        return self.put(f"/v1/admin/collections/{collection}/glossary", data=fields, files={"file": _as_file(content)})

    def finished(self, response, seconds=PATIENCE_SECONDS):
        """The job of a 202 response, once it has ended."""
        assert response.status_code == 202, response.text
        address = f"/v1/admin/jobs/{response.json()['id']}"
        return eventually(lambda: (job := self.read(address))["finished_at"] and job, seconds)

    def succeeded(self, response, seconds=PATIENCE_SECONDS):
        job = self.finished(response, seconds)
        assert job["status"] == "succeeded", job
        return job

    def add_books(self, collection, **contents):
        """Each gets the id `COLLECTION-NAME`."""
        for response in [self.send_book(collection, f"{collection}-{name}", book) for name, book in contents.items()]:
            self.succeeded(response)

    def links(self, book, section, lang, /, **parameters):
        return self.read(f"/v1/books/{book}/sections/{section}/links", lang=lang, **parameters)

    def all_links(self, collection):
        """Every stored link, without the collection's name, so that two collections can be compared."""
        books = self.read("/v1/books", collection=collection)["items"]
        pages = {
            f"{source['id']} {target['id']}": self.read(
                f"/v1/books/{source['id']}/links", lang=target["language"], book=target["id"], all=True, limit=10
            )["items"]
            for source in books
            for target in books
            if source is not target
        }
        return json.loads(json.dumps(pages).replace(f"{collection}-", ""))


class Served(Process):
    """`crossbook serve` on a free port, with its data in `folder`."""

    def __init__(self, folder, *arguments, **settings):
        self.data_dir = folder / "data dir"
        super().__init__(folder, "serve", "--port", 0, "--data-dir", self.data_dir, *arguments, **settings)
        self.url = self.wait_for(r"Crossbook is at (\S+)/ ")[1]
        self.api = Api(self.url)

    @property
    def database_url(self):
        return running_url(self.data_dir)

    def new_database(self):
        """The address of another, empty database on the same server."""
        name = f"d{uuid.uuid4().hex}"
        with psycopg.connect(self.database_url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self.database_url} dbname={name}"

    def sql(self, query, *parameters):
        with psycopg.connect(self.database_url) as connection:
            cursor = connection.execute(query, parameters)
            return cursor.fetchall() if cursor.description is not None else None

    @contextmanager
    def holding(self, statement, *parameters):
        """Keeps the locks that the statement takes."""
        with psycopg.connect(self.database_url) as connection:
            connection.execute(statement, parameters)
            yield

    def links_held_back(self):
        """Workers can read and build, but store no links."""
        return self.holding("LOCK links IN SHARE MODE")

    @property
    def worker(self):
        def running():
            with suppress(psutil.Error):
                children = psutil.Process(self.popen.pid).children()
                return next((child for child in children if child.cmdline()[-1:] == ["worker"]), None)

        return eventually(running)


def demo_file(language):
    return DEMO / f"demo-{language}.md"


def _as_file(content):
    if isinstance(content, dict):
        return "book.json", json.dumps(content).encode()
    return (content.name, content.read_bytes()) if isinstance(content, Path) else content
