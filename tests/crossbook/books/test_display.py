import pytest

from crossbook.books.display import section_html
from crossbook.books.types import Section


def shown(text):
    return section_html(Section(text=text))


def test_a_sections_own_html_is_shown():
    assert section_html(Section(text="a", html="<p>b</p>")) == "<p>b</p>"


def test_text_stays_text():
    assert shown("a <b> & c\nd\n\ne") == "<p>a &lt;b&gt; &amp; c<br>d</p><p>e</p>"


@pytest.mark.parametrize(
    "text",
    ["$5 and $10", "from $5 to 10$", "5 $ et 10 $", "$40,000-$50,000", "df$age and then df$sex", r"\$5, \$x"],
)
def test_prices_and_code_are_not_formulas(text):
    assert shown(text) == f"<p>{text}</p>".replace("\\", "")


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("pay $5 for $x$", "$5 for <math><mrow><mi>x</mi>"),
        ("$2n$ and $ x $", "</math> and <math>"),
        (r"\[ \frac{a}{b} \]", '<math display="block"><mrow><mfrac>'),
        ("\\begin{aligned} a &= b \\\\\n\n c &= d \\end{aligned}".join(["$$", "$$"]), "<mtable"),
        (r"$$x \text{ if $y$}$$", "<mi>y</mi>"),
        (r"$\R$", "ℝ"),
        (r"$X \sim N$", "<mo>∼</mo>"),
        (r"$\Var X$", "<mi>Var</mi>"),
    ],
)
def test_formulas_become_mathml(text, part):
    assert part in shown(text)


def test_a_formula_that_fails_stays_readable():
    assert shown("$a < e^$") == "<p><code>a &lt; e^</code></p>"


def test_a_formula_cannot_bring_markup_or_links():
    html = shown(r"$\text{<img src=x>} \href{javascript:f()}{a} \style{top:0}{b}$")
    assert "&lt;img" in html
    assert not any(part in html for part in ("<img", "href=", "style="))
