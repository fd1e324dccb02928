"""What the tests of profiles and health share."""

from functools import cache

from crossbook.books.types import Book
from crossbook.encoder.loading import load_encoder
from crossbook.encoder.model import DEFAULT_MODEL
from crossbook.glossaries.reading import read_glossary
from crossbook.linking.default.linker import DefaultLinker
from crossbook.profiles.wording import Wording
from tests.harness import DEMO, eventually
from tests.samples import sample

BAKING = {
    "en": [
        ("Bread", "Knead the dough with flour, water, salt and yeast until it is smooth. Let the dough rise in a warm "
         "bowl, shape the loaf, and bake it in a hot oven until the crust is brown."),
        ("Sourdough", "A starter of rye flour and water ferments for five days. Feed the starter every morning, and "
         "stir a cup of it into the dough instead of yeast. The loaf tastes sour and keeps for a week."),
        ("Cakes", "Beat butter and sugar until pale, then add the eggs one by one. Fold in flour and baking powder, "
         "pour the batter into a greased tin, and bake until a skewer comes out clean."),
        ("Pastry", "Rub cold butter into the flour with your fingertips. Add a little iced water, chill the pastry for "
         "an hour, roll it thinly and line the tart tin. Bake it blind before you add the fruit."),
        ("Icing", "Melt dark chocolate over simmering water and whisk in warm cream. When the icing has cooled, spread "
         "it over the cake with a palette knife and scatter toasted almonds on top."),
    ],
    "de": [
        ("Brot", "Mehl, Wasser, Salz und Hefe zu einem glatten Teig kneten. Den Teig in einer warmen Schüssel gehen "
         "lassen, den Laib formen und im heißen Ofen backen, bis die Kruste braun ist."),
        ("Sauerteig", "Ein Ansatz aus Roggenmehl und Wasser gärt fünf Tage. Den Ansatz jeden Morgen füttern und eine "
         "Tasse davon statt Hefe in den Teig rühren. Der Laib schmeckt sauer und hält eine Woche."),
        ("Kuchen", "Butter und Zucker hell schlagen, dann die Eier einzeln zugeben. Mehl und Backpulver unterheben, "
         "den Teig in eine gefettete Form gießen und backen, bis ein Spieß sauber herauskommt."),
        ("Mürbeteig", "Kalte Butter mit den Fingerspitzen ins Mehl reiben. Etwas Eiswasser zugeben, den Mürbeteig eine "
         "Stunde kühlen, dünn ausrollen und die Tarteform auslegen. Blind backen, bevor das Obst hinzukommt."),
        ("Glasur", "Dunkle Schokolade über siedendem Wasser schmelzen und warme Sahne einrühren. Die abgekühlte Glasur "
         "mit einer Palette auf dem Kuchen verstreichen und geröstete Mandeln darüber streuen."),
    ],
}  # fmt: skip


def baking(language="en"):
    """A book of one chapter that has nothing to do with the demo. The two languages are translations."""
    sections = [
        {"id": f"b{at}", "title": title, "text": text, "sections": []}
        for at, (title, text) in enumerate(BAKING[language])
    ]
    title = {"en": "Baking", "de": "Backen"}[language]
    return {"title": title, "language": language, "sections": [{"id": "b", "title": title, "sections": sections}]}


def partly_translated(language):
    """A chapter on testing of the language's own, and then the one on baking."""
    book = sample(language, {"en": slice(4, 5), "de": slice(5, 6)}[language])
    book["sections"] += baking(language)["sections"]
    return book


@cache
def demo_glossary():
    return read_glossary(DEMO / "glossary.csv").glossary


@cache
def linker(glossary=False, model=False):
    return DefaultLinker(demo_glossary() if glossary else None, load_encoder(DEFAULT_MODEL) if model else None)


def vectors_of(book, **options):
    return linker(**options).prepare(Book.model_validate(book))


def wording_of(book, **options):
    return Wording.of(vectors_of(book, **options))


@cache
def demo_vectors(language, **options):
    return vectors_of(sample(language), **options)


def position(book, section_id):
    return next(node.position for node in Book.model_validate(book).nodes() if node.section.id == section_id)


def when_ready(api, path, /, **parameters):
    return eventually(lambda: (answer := api.read(path, **parameters))["status"] == "ready" and answer)
