"""A searcher over books in memory."""

from collections import defaultdict

import numpy as np

from benchmarks.search_data import links_between
from crossbook.books.types import Book, Section
from crossbook.glossaries.types import Concept, Glossary
from crossbook.linking.default import storage
from crossbook.linking.default.linker import DefaultLinker
from crossbook.search.concepts import Selection
from crossbook.search.index import BookIndex, build_index
from crossbook.search.query import QueryEncoder
from crossbook.search.searcher import Searcher
from crossbook.search.shelf import Shelf, Volume
from crossbook.search.wording import as_translation
from crossbook.translation.termbase import Termbase

TEXTS = {
    "Tasten": "Jede Taste der Tastatur sendet ein Zeichen. Eine Taste kann klemmen.",
    "Schlüssel": "Ein Schlüssel bestimmt jede Zeile einer Tabelle. Der Schlüssel ist eindeutig.",
    "Mäuse": "Die Maus bewegt den Zeiger. Eine Maus hat ein Rad und eine Taste. Maus, Maus, Maus!",
    "Geräte": "Ein Eingabegerät liefert Daten. Jedes Eingabegerät braucht einen Treiber.",
    "Abfragen": "Eine Abfrage liest eine Tabelle und wählt eine Zeile aus. Codd erfand sie.",
}
COMPUTERS = Book(id="b", language="de", sections=[Section(id=t, title=t, text=text) for t, text in TEXTS.items()])
GLOSSARY = Glossary(
    concepts=[
        Concept(id="button", terms={"en": ["key"], "de": ["Taste"]}),
        Concept(id="identifier", terms={"en": ["key"], "de": ["Schlüssel"]}),
        Concept(id="device", terms={"en": ["input device"], "de": ["Eingabegerät"]}, broader=["mouse"]),
        Concept(id="mouse", terms={"en": ["mouse"], "de": ["Rollkugel", "Maus"]}, broader=["device", "unknown"]),
        Concept(id="keyboard", terms={"en": ["keyboard"], "de": ["Tastatur"]}, broader=["device"]),
        Concept(id="table", terms={"en": ["table"], "de": ["Tabelle"]}),
        Concept(id="row", terms={"en": ["row"], "de": ["Zeile"]}),
    ]
)


class Library:
    def __init__(self, books, glossary=None, encoder=None, hidden=()):
        self.ids = {book.id: [node.section.id for node in book.nodes()] for book in books}
        termbase, volumes = Termbase(glossary), defaultdict(list)
        linker = DefaultLinker(glossary, encoder)
        vectors = {book.id: linker.prepare(book) for book in books}
        for book in books:
            index = build_index(book, vectors[book.id])
            visible = ~np.isin(self.ids[book.id], hidden)
            volumes[book.language].append(Volume(book.id, storage.unpack(BookIndex, storage.pack(index)), visible))
        shelves = [Shelf(language, some, termbase) for language, some in volumes.items()]
        self.searcher = Searcher(
            shelves, termbase, [], encoder and QueryEncoder(encoder), links_between(vectors, linker)
        )

    def select(self, *ids, **options):
        return Selection(tuple(self.searcher.termbase.numbers[id] for id in ids), **options)

    def hits(self, text, language="de", *concepts):
        return self.searcher.search(self.searcher.read(text), [language], 10, self.select(*concepts)).hits

    def find(self, *arguments):
        return self.named(self.hits(*arguments))

    def translated(self, text, language):
        chunks = self.searcher.search(self.searcher.read(text), [language], 1).translations[language]
        return [chunk.target for chunk in chunks if chunk.origin]

    def translation(self, text, language):
        found = self.searcher.search(self.searcher.read(text), [language], 1)
        return as_translation(found.query, found.translations[language])

    def by_concepts(self, *ids, **options):
        return self.named(self.searcher.search_concepts(self.select(*ids, **options), ["de"], 10).hits)

    def named(self, hits):
        return [self.ids[hit.book][hit.position] for hit in hits]
