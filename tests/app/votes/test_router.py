import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.votes.allowance import PERIOD_SECONDS, VOTES_PER_ADDRESS
from tests.courses import course_book, untouched_course
from tests.harness import eventually
from tests.samples import sections_of


@pytest.fixture
def course(served):
    return untouched_course(served)


def queue(course, **parameters):
    return [(item["target"]["id"], item["helpful"], item["unhelpful"]) for item in course.listed("votes", **parameters)]


def test_votes_queue_links_least_liked_first_and_change_no_ranking(course):
    first, second, third = before = course.linked(all=True, limit=3)

    course.vote(True, first, times=2)
    course.vote(False, second)
    course.vote(False, third, times=3)
    course.vote(True, third)

    assert queue(course) == [(third, 1, 3), (second, 0, 1), (first, 2, 0)]
    assert queue(course, after=course.api.read(course.address("votes"), limit=1)["next"]) == queue(course)[1:]
    assert course.linked(all=True, limit=3) == before


def test_votes_that_arrive_together_are_all_counted(course):
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda number: course.vote(number % 3 == 0, "6.1"), range(36)))

    assert queue(course) == [("6.1", 12, 24)]


def test_a_voters_vote_replaces_their_earlier_one_on_that_link_only(course, served):
    course.vote(True, "6.1", voter="ada", times=2)
    course.vote(True, "6.1", voter="bo\0")
    course.vote(True, "6.2", voter="ada")
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: course.vote(False, "6.1", voter="ada"), range(6)))

    assert queue(course) == [("6.1", 1, 1), ("6.2", 1, 0)]
    assert len(set(served.sql("SELECT digest FROM vote_ballots WHERE collection_id = %s", course.id))) == 3


def test_a_dismissed_or_corrected_link_returns_only_with_an_unhelpful_vote(course):
    course.vote(False, "6.1")
    dismissal = f"/v1/admin/votes/{course.listed('votes')[0]['id']}/dismiss"

    assert course.api.as_role("teacher", "demo").post(dismissal).status_code == 404
    assert course.api.post(dismissal).status_code == 204
    course.vote(True, "6.1")
    assert queue(course) == []
    course.vote(False, "6.1")
    assert queue(course) == [("6.1", 1, 2)]
    course.correct("pin", "6.1")
    assert queue(course) == []


def test_only_links_that_students_can_be_shown_take_votes(course):
    def status(*ends, **named):
        return course.api.post("/v1/votes", json={"helpful": False, **course.link(*ends, **named)}).status_code

    ranked = course.linked(all=True, limit=100)
    unranked = min({section["id"] for section in sections_of(course_book("de"))} - set(ranked))
    french = course.linked(lang="fr")[0]
    course.hide("de", "6.1")
    course.correct("reject", "6.2")
    course.make_draft("fr")

    assert [status(unranked), status("6.1"), status("6.2"), status(french, target="fr")] == [404] * 4
    assert queue(course) == []


def test_a_private_collection_takes_votes_only_with_its_key(course, served, public):
    vote = {"helpful": True, **course.link("6.1")}
    served.sql("UPDATE collections SET public = false WHERE id = %s", course.id)

    statuses = [
        client.post("/v1/votes", json=vote).status_code for client in (public, course.api.as_role("reader", course.id))
    ]

    served.sql("UPDATE collections SET public = true WHERE id = %s", course.id)
    assert statuses == [404, 204]


def test_an_address_that_has_used_its_allowance_waits_for_the_next_period(course, served, public):
    def vote(client):
        return client.post("/v1/votes", json={"helpful": True, **course.link("6.1")})

    eventually(lambda: time.time() % PERIOD_SECONDS < PERIOD_SECONDS - 10)
    vote(public)
    served.sql("UPDATE vote_allowances SET used = %s", VOTES_PER_ADDRESS - 1)

    last, refused, with_key = vote(public), vote(public), vote(course.api.as_role("reader", course.id))
    served.sql("UPDATE vote_allowances SET period = period - 1")

    assert [answer.status_code for answer in (last, refused, with_key, vote(public))] == [204, 429, 204, 204]
    assert 0 < int(refused.headers["Retry-After"]) <= PERIOD_SECONDS
    assert queue(course) == [("6.1", 4, 0)]


def test_a_made_up_key_beside_a_signed_url_opens_no_allowance_of_its_own(course, served, public):
    signed = course.api.post("/v1/signed-urls", json={"book": course.book("en"), "section": "5.1"}).json()["path"]
    address = f"{signed.replace('/embed/', '/read/').replace('?', '/vote?')}&book={course.book('de')}&match=6.1"

    def vote(key):
        form = {"helpful": True, "page": "embed"}
        return public.post(address, data=form, headers={"Authorization": f"Bearer {key}"}).status_code

    eventually(lambda: time.time() % PERIOD_SECONDS < PERIOD_SECONDS - 10)
    first = vote("one")
    served.sql("UPDATE vote_allowances SET used = %s", VOTES_PER_ADDRESS)
    second = vote("another")
    served.sql("DELETE FROM vote_allowances")

    assert (first, second) == (303, 429)
