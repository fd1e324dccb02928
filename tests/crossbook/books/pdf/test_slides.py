import pytest

from tests.crossbook.books.pdf.typesetting import HEIGHT, SANS, WIDTH, Pdf, all_text, outline, texts

TOPICS = {"Location": ["The mean", "The median", "The mode"], "Spread": ["The range", "The variance", "Quartiles"]}
TREE = [line for part, titles in TOPICS.items() for line in (part, *(f"  {title}" for title in titles))]


class Deck(Pdf):
    def __init__(self):
        super().__init__()
        self.canvas.setPageSize((HEIGHT, WIDTH))
        self.slide(None, "A lecturer", middle="Statistics in brief")

    def slide(self, title, *points, size=32, middle=None, menu=None):
        self.canvas.translate(0, WIDTH - HEIGHT)
        # Some programs draw the title last.
        for row, point in enumerate(points):
            self.put(point, 80, 330 + 35 * row, SANS, 22)
        for text, y, its_size in ((title, 100, size), (middle, 280, 32), (menu, 30, 11)):
            if text:
                self.put(text, 60, y, SANS, its_size)
        self.turn()

    def topic(self, title, **options):
        self.slide(title, f"{title} is what this slide explains at length", "with a second point", **options)


@pytest.mark.parametrize("bookmarks", [None, "each slide", "parts"])
def test_slides_stand_under_those_that_divide_the_deck_or_under_its_bookmarks(bookmarks):
    deck = Deck()
    for part, titles in TOPICS.items():
        if bookmarks == "parts":
            deck.bookmark(part, 0)
        else:
            deck.slide(None, middle=part)
        for title in titles:
            if bookmarks == "each slide":
                deck.bookmark(f"Slide: {title}", 0)
            if title == "The mode":
                deck.slide(title)  # It has only a picture.
            else:
                deck.topic(title, size=26 if title == "Quartiles" else 32, menu=f"Menu at {title}")
    book = deck.read()
    assert (book.title, outline(book)) == ("Statistics in brief", TREE)
    assert texts(book)["The median"].startswith("The median is what")
    assert "Menu" not in all_text(book)
    assert {node.section.top for node in book.nodes()} == {0}


def test_a_slide_that_is_built_up_in_steps_or_goes_on_is_one_section_with_each_point_once():
    deck = Deck()
    deck.topic("The mean")
    points = ["Sort all of the values by their size", "Take the one that is in the middle", "Or average two of them"]
    deck.slide("The median", *points[:1])
    deck.slide("The median", *points[:2])
    deck.slide("The median (cont.)", points[2])
    deck.topic("The mode")
    deck.topic("The range")
    book = deck.read()
    assert outline(book) == ["The mean", "The median", "The mode", "The range"]
    assert texts(book)["The median"].split() == " ".join(points).split()
    assert book.sections[1].pages == (3, 5)
