"""A collection of three short books for tests that correct, hide and vote."""

from dataclasses import dataclass
from functools import cache

from tests.harness import Api
from tests.samples import sample

CHAPTERS = {"en": slice(3, 5), "de": slice(4, 6), "fr": slice(3, 4)}
"""On estimating and testing. Section 5.1 of the English book matches 6.1 of the German one."""


@dataclass(frozen=True)
class Course:
    api: Api
    id: str

    @classmethod
    def new(cls, api, *languages):
        course = cls(api, api.new_collection(public=True))
        api.add_books(course.id, **{language: course_book(language) for language in languages})
        return course

    def book(self, language):
        return f"{self.id}-{language}"

    def link(self, target_section, section="5.1", target="de"):
        return {
            "book": self.book("en"),
            "section": section,
            "target": self.book(target),
            "target_section": target_section,
        }

    def correct(self, kind, *ends, **named):
        response = self.api.post("/v1/admin/corrections", json={"kind": kind, **self.link(*ends, **named)})
        assert response.status_code == 201, response.text
        return response.json()

    def vote(self, helpful, *ends, times=1, voter=None):
        for _ in range(times):
            response = self.api.post("/v1/votes", json={"helpful": helpful, "voter": voter, **self.link(*ends)})
            assert response.status_code == 204, response.text

    def hide(self, language, section):
        assert self.api.put(f"/v1/admin/books/{self.book(language)}/sections/{section}/hidden").status_code == 204

    def make_draft(self, language):
        assert self.api.patch(f"/v1/admin/books/{self.book(language)}", json={"draft": True}).status_code == 200

    def linked(self, section="5.1", lang="de", **parameters):
        return [link["section"] for link in self.api.links(self.book("en"), section, lang, **parameters)["links"]]

    def address(self, name):
        return f"/v1/admin/collections/{self.id}/{name}"

    def listed(self, name, **parameters):
        return self.api.read(self.address(name), **parameters)["items"]


def course_book(language):
    return sample(language, CHAPTERS[language])


def untouched_course(served):
    """Linked once and shared, so a test must not change its books."""
    course = _shared_course(served)
    for table in ("corrections", "hidden_sections", "vote_tallies", "vote_ballots"):
        served.sql(f"DELETE FROM {table} WHERE collection_id = %s", course.id)
    served.sql("UPDATE books SET draft = false WHERE collection_id = %s", course.id)
    return course


@cache
def _shared_course(served):
    return Course.new(served.api, *CHAPTERS)
