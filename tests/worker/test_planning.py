"""The real tasks on a real database, run one at a time in an order that the test chooses."""

import json
from dataclasses import replace
from types import SimpleNamespace

import pytest
from sqlalchemy import select, text
from sqlalchemy.orm import sessionmaker

from app.db import linkers
from app.db.connection import Database
from app.db.profiles import OverviewRow, WordingRow
from app.db.queue import Task, enqueue
from app.db.schema import migrate
from app.db.tables import BookRow, ChunkRow, CollectionRow, FileRow, JobKind, JobRow
from crossbook.encoder.model import DEFAULT_MODEL
from tests.samples import sample
from worker import linking
from worker.context import Context
from worker.planning import AFTER_PUBLISHING
from worker.tasks import perform


class Stepper:
    def __init__(self, engine):
        self.sessions = sessionmaker(engine, expire_on_commit=False)
        self.context = Context(self.sessions, "none")

    def queued(self):
        with self.sessions() as db:
            return db.execute(text("SELECT * FROM procrastinate_jobs ORDER BY priority DESC, id")).all()

    def run(self, *held, context=None):
        """All tasks but those named and the stages."""
        held = (*held, *AFTER_PUBLISHING)
        while task := next((task for task in self.queued() if task.task_name not in held), None):
            self.run_one(task, context)

    def run_one(self, task, context=None):
        with self.sessions.begin() as db:
            db.execute(text("DELETE FROM procrastinate_jobs WHERE id = :id"), {"id": task.id})
        perform(context or self.context, SimpleNamespace(job=task), **task.args)

    def upload(self, collection, book_id, language):
        with self.sessions.begin() as db:
            db.merge(CollectionRow(id=collection, title=collection, public=True, method={"name": "default"}))
            db.add(file := FileRow(name="book.json"))
            db.flush()
            db.add(BookRow(id=book_id, collection_id=collection))
            db.add(ChunkRow(file_id=file.id, number=0, data=json.dumps(sample(language, slice(2))).encode()))
            db.add(job := JobRow(kind=JobKind.BOOK, collections=[collection], book_id=book_id, file_id=file.id))
            db.flush()
            db.execute(enqueue(Task.READ, job_id=job.id))

    def recompute(self, *collections):
        with self.sessions.begin() as db:
            db.add(JobRow(kind=JobKind.RECOMPUTE, collections=list(collections), waiting_for=list(collections)))
            for collection in collections:
                db.execute(enqueue(Task.PLAN, collection_id=collection))

    def statuses(self):
        with self.sessions() as db:
            return {job.book_id or job.kind: job.status for job in db.scalars(select(JobRow))}


@pytest.fixture
def steps(served):
    database = Database(served.new_database())
    migrate(database)
    linkers._vectors_and_size.cache_clear()  # It goes by ids, which every new database counts from 1.
    engine = database.engine(connections=3)
    yield Stepper(engine)
    engine.dispose()


def test_a_book_that_cannot_be_linked_fails_no_other_upload(steps, monkeypatch):
    for book_id, language in (("en", "en"), ("de", "de"), ("poison", "fr"), ("innocent", "de")):
        steps.upload("a", book_id, language)
    steps.run(Task.LINK)
    link_pair = linking._link_pair

    def fail_on_the_third_book(context, linker, older, newer):
        if newer == 3:
            raise MemoryError
        link_pair(context, linker, older, newer)

    monkeypatch.setattr(linking, "_link_pair", fail_on_the_third_book)
    steps.run()

    assert steps.statuses() == {"en": "succeeded", "de": "succeeded", "poison": "failed", "innocent": "succeeded"}


def test_a_job_ends_although_a_worker_with_another_model_took_one_of_its_tasks(steps):
    steps.upload("a", "en", "en")
    steps.upload("a", "de", "de")
    steps.run(Task.LINK)

    steps.run(Task.BUILD, context=replace(steps.context, model=DEFAULT_MODEL))
    steps.run()

    assert steps.statuses() == {"en": "succeeded", "de": "succeeded"}


def test_a_collections_stages_do_not_wait_for_the_others_of_a_recompute(steps):
    steps.upload("slow", "slow-en", "en")
    steps.run(Task.BUILD)
    [slow_build] = steps.queued()
    steps.upload("quick", "quick-en", "en")
    steps.recompute("quick", "slow")

    while task := next(
        (t for t in steps.queued() if t.id != slow_build.id and t.task_name not in AFTER_PUBLISHING), None
    ):
        steps.run_one(task)

    assert steps.statuses()[JobKind.RECOMPUTE] == "running"
    assert {task.args["collection_id"] for task in steps.queued() if task.task_name in AFTER_PUBLISHING} == {"quick"}


def test_a_stage_makes_way_for_an_upload_and_is_queued_again(steps):
    steps.upload("a", "en", "en")
    steps.upload("a", "de", "de")
    steps.run()
    stages = [task for task in steps.queued() if task.task_name == Task.PROFILE]
    steps.upload("b", "urgent", "fr")

    steps.run_one(stages[0])

    assert len([task for task in steps.queued() if task.task_name == Task.PROFILE]) == len(stages)
    with steps.sessions() as db:
        assert db.scalar(select(WordingRow)) is not None
        assert db.scalar(select(OverviewRow)) is None
