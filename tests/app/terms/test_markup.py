import pytest

from app.terms.markup import Page
from crossbook.books.display import text_html


def marked(markup, text, anchor, skip=""):
    """The anchor is the first in `text` after `skip`."""
    page, start = Page(markup), text.index(anchor, len(skip))
    span = page.find(text, start, start + len(anchor))
    return page.wrapped({span: "["} if span else {}, "]")


def test_the_very_use_that_the_offsets_name_is_marked():
    text = "The sample mean is near the mean, meaning little."
    markup = "<p>The <em>sample mean</em> is near the mean, meaning little.</p>"
    assert marked(markup, text, "mean", skip="The sample mean") == markup.replace("the mean", "the [mean]")


def test_formulas_around_a_term_do_not_mislead():
    text = r"A mean $\text{mean} = \frac{a}{b}$ and $x$ the mean $y$ again"
    assert "the [mean] <math" in marked(text_html(text), text, "mean", skip=text[: text.index("the")])


@pytest.mark.parametrize(
    "markup",
    [
        '<p>See <a href="https://example.org/median">the <b>median</b></a> now, or a median later.</p>',
        "<p>See the <code>median</code> now, or a median later.</p>",
        "<pre>See the median now</pre>",
        "<h4>See the median now</h4>",
        "<p>See the <math><mtext>median</mtext></math> now</p>",
        '<p>See the <img alt="a > median" src="images/median"> now</p>',
        "<p>See the <b>me</b>dian now</p>",
    ],
)
def test_nothing_is_marked_in_links_code_headings_maths_or_tags(markup):
    assert marked(markup, "See the median now, or a median later.", "median") == markup


def test_text_stays_text():
    text = "<script>alert(1)</script> & &amp; null\nhypothesis <b>"
    markup = "<p>&lt;script&gt;alert(1)&lt;/script&gt; &amp; &amp;amp; null hypothesis &lt;b&gt;</p>"
    assert marked(markup, text, "null\nhypothesis") == markup.replace("null hypothesis", "[null hypothesis]")


def test_several_terms_are_marked_in_one_text_node():
    page = Page("<p>mean and median</p>")
    spans = {page.find(page.text, *span): "[" for span in ((9, 15), (0, 4))}
    assert page.wrapped(spans, "]") == "<p>[mean] and [median]</p>"
