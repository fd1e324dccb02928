from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints

from app.fields import Language
from crossbook.search.concepts import Match
from crossbook.translation.translating import Origin

MAX_QUERY_CHARACTERS = 4000
MAX_CONCEPTS = 20
MAX_RESULTS = 50

Status = Literal["found", "no_match", "no_books", "pending"]


def _split(values: list[str]) -> list[str]:
    return [part for value in values for part in map(str.strip, value.split(",")) if part]


Languages = Annotated[list[Language], BeforeValidator(_split), Field(max_length=50)]
OptionalLanguage = Annotated[Language | None, BeforeValidator(lambda value: value or None)]
ConceptIds = Annotated[list[str], BeforeValidator(lambda ids: [id for id in ids if id.strip()])]
ModelDiffers = Annotated[
    bool,
    Field(description="Only words were matched, because the books were indexed with another `CROSSBOOK_MODEL`."),
]
QueryText = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_QUERY_CHARACTERS)]


class SearchQuery(BaseModel):
    q: QueryText = Field(
        "",
        description="A word, a question or a paragraph, in any language. It may be left out if `concept` is given.",
        examples=["Konfidenzintervall"],
    )
    collection: str = Field("", description="Omitted: all that the caller may read.", examples=["demo"])
    lang: Languages = Field(
        [], description="The languages wanted, repeated or with commas. Omitted: all.", examples=[["en"]]
    )
    query_lang: OptionalLanguage = Field(None, description="The language of `q`. Omitted: detected.")
    concept: ConceptIds = Field(
        [],
        max_length=MAX_CONCEPTS,
        description="Ids of the collection's concepts. One that a term of `q` may mean is the sense chosen; results "
        "must name the others.",
    )
    match: Match = Field("all", description="Whether results must name all of the concepts or any one.")
    widen: bool = Field(False, description="Also accept broader and narrower concepts, at a lower weight.")
    limit: int = Field(10, ge=1, le=MAX_RESULTS, description="The most results.")


class Result(BaseModel):
    book: str = Field(examples=["intro-stats"])
    section: str = Field(examples=["5.2"])
    title: str = Field(examples=["Confidence intervals"])
    excerpt: str = Field(description="The place that matched.", examples=["A confidence interval gives a range…"])
    score: float = Field(description="From 0 to 1; under 0.5 the result is doubtful.", examples=[0.93])
    highlights: list[tuple[int, int]] = Field(
        description="Start and end of the excerpt's matching words, in code points.", examples=[[[2, 12], [13, 21]]]
    )
    collection: str = Field(examples=["statistics"])
    book_title: str = Field(examples=["Introductory Statistics"])
    language: str = Field(examples=["en"])
    path: list[str] = Field(description="The titles above the section.", examples=[["Inference"]])
    url: str | None = Field(description="Where the book's own site has the section, or failing that the book.")
    pages: tuple[int, int] | None = Field(description="First and last page of the PDF.", examples=[[201, 204]])


class ConceptName(BaseModel):
    id: str = Field(examples=["confidence interval"])
    collection: str = Field(examples=["statistics"])
    label: str = Field(description="Its preferred term.", examples=["Konfidenzintervall"])
    language: str = Field(description="Of the label.", examples=["de"])


class DescribedConcept(ConceptName):
    terms: dict[str, list[str]] = Field(
        description="By language, the preferred one first.",
        examples=[{"de": ["Konfidenzintervall"], "en": ["confidence interval"]}],
    )


class QueryConcept(DescribedConcept):
    matched: str | None = Field(
        description="The words of `q` that name it; null if only `concept` does.", examples=["Konfidenzintervall"]
    )
    ambiguous: bool = Field(description="Those words name other concepts too. Choose with `concept`.")
    chosen: bool = Field(description="It was passed as `concept`.")


class SharedConcept(ConceptName):
    results: int = Field(description="How many of the results name it.", examples=[6])


class TranslatedChunk(BaseModel):
    source: str = Field(examples=["Konfidenzintervall"])
    target: str = Field(examples=["confidence interval"])
    origin: Origin | None = Field(
        description="`books`: the nearest term of the books themselves. Null: left as it is.", examples=["glossary"]
    )


class Translation(BaseModel):
    collection: str = Field(examples=["statistics"])
    language: str = Field(examples=["en"])
    text: str | None = Field(
        description="Null if too few words were translated. The chunks with an `origin` were looked for even so.",
        examples=["confidence interval"],
    )
    chunks: list[TranslatedChunk]


class SearchResults(BaseModel):
    status: Status = Field(
        description="`no_match`: no book covers it. `no_books`: there is none in the languages wanted. `pending`: "
        "nothing was found, but a book is still being indexed, so ask again later."
    )
    query: str = Field(description="As it was understood, with accents restored.", examples=["Konfidenzintervall"])
    query_language: str | None = Field(description="Null if it cannot be told.", examples=["de"])
    results: list[Result]
    concepts: list[QueryConcept] = Field(description="Those of the query.")
    shared_concepts: list[SharedConcept] = Field(
        description="Others that at least half of the best collection's results name."
    )
    translations: list[Translation] = Field(description="Into each language wanted, as far as they were used.")
    pending_books: list[str] = Field(description="Books that could not be searched yet.")
    model_differs: ModelDiffers


class ListedConcept(DescribedConcept):
    sections: int = Field(description="How many sections name it.", examples=[12])


class ConceptDetails(DescribedConcept):
    definitions: dict[str, str] = Field(description="By language.")
    broader: list[ConceptName]
    narrower: list[ConceptName]
    related: list[ConceptName] = Field(description="Those that half of the explaining sections name too.")
    explanations: list[Result] = Field(description="For each book, the one or two sections that explain it best.")
    pending_books: list[str] = Field(description="Books that could not be searched yet.")
    model_differs: ModelDiffers
