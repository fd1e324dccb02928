import pytest

from crossbook.books.excerpts import excerpt


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        ("$H_0$", "H₀"),
        (r"\(H_{1}\)", "H₁"),
        (r"$\alpha=0.05$", "α = 0.05"),
        (r"$\chi^2$", "χ²"),
        (r"$\bar{x}_i$", "x̄ᵢ"),
        (r"$\mu_A < \mu_B$", "μA < μB"),
        (r"$\sigma/\sqrt{n}$", "σ/√n"),
        (r"$\frac{a+b}{2}$", "((a+b)/2)"),
        (r"$\binom{n}{k}$", "…"),
        (r"$e^{\lambda}$", "…"),
        (r"$x_{$", "…"),
        (r"$$\frac{1}{n}\sum x_i$$", "…"),
    ],
)
def test_a_formula_is_in_unicode_or_left_out(tex, shown):
    assert excerpt(f"So {tex} holds.") == f"So {shown} holds."


def test_prices_keep_their_signs():
    assert excerpt("It costs \\$5, or $6 in town and 7$ here.") == "It costs $5, or $6 in town and 7$ here."


def test_a_list_reads_as_prose():
    text = "- Two errors:\n\n- rejecting $H_0$\n  - wrongly\n• keeping it.\n- Both - alas - happen"
    assert excerpt(text) == "Two errors: rejecting H₀; wrongly; keeping it. Both - alas - happen"


def test_a_long_text_is_cut_after_a_word():
    assert excerpt("word " * 100, length=22) == "word word word word…"
    assert excerpt("$x$ is " * 100, length=22) == "x is x is x is x is x…"
