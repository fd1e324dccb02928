from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossbook.text.analysis import Analyzer


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "The Samples", "sample"),
        ("en", "normalised centres", "normalized center"),
        ("en", "hypotheses, analyses, matrices, maxima", "hypothesis, analysis, matrix, maximum"),
        ("en", "coefﬁcient", "coef\xadficient"),
        ("de", "Meßfehler", "MESSFEHLERN"),
        ("de", "Differentialrechnung Graph", "Differenzialrechnung Graf"),
        ("de", "Schätzung", "Schaetzungen"),
        ("de", "$t$-Test", "t-Test"),
        ("fr", "l'Echantillon", "des échantillons"),
        ("fr", "médiane", "me\u0301diane"),
        ("tr", "İSTATİSTİK", "istatistik"),
        ("ru", "выборки", "Выборка"),
    ],
)
def test_forms_of_a_word_share_a_stem(language, one, other):
    analyzer = Analyzer(language)
    assert analyzer.stems(one) == analyzer.stems(other) != []


@pytest.mark.parametrize(
    "noise",
    [
        r"$\sigma = x_i$",
        "$$a\n+ b$$",
        r"\[ a + b \]",
        r"\(ab\)",
        r"\begin{align*} ab \end{align*}",
        "https://example.org/page",
        "12.5 % of the",
    ],
)
def test_formulas_addresses_numbers_and_stop_words_are_dropped(noise):
    assert Analyzer("en").stems(f"mean {noise} median") == ["mean", "median"]


def test_text_between_prices_or_after_a_stray_dollar_is_kept():
    assert Analyzer("en").stems("$5 tea, $10 milk.\n\nCost in $\n\nrice $x$") == ["tea", "milk", "cost", "rice"]


@pytest.mark.parametrize(
    ("language", "term", "sentence"),
    [
        ("zh", "标准差", "样本的标准差是方差的平方根"),
        ("ja", "データ", "標準偏差はデータのばらつきです"),
        ("ko", "표준편차", "표준편차는 분산의 제곱근이다"),
        ("th", "ค่าเฉลี่ย", "การหาค่าเฉลี่ยเลขคณิต"),
        ("hi", "विचलन", "मानक विचलन का मान"),
        ("sw", "wastani", "Wastani wa hesabu"),
    ],
)
def test_a_term_is_found_in_a_sentence_of_any_script(language, term, sentence):
    analyzer = Analyzer(language)
    assert analyzer.stems(term)
    assert " ".join(analyzer.stems(term)) in " ".join(analyzer.stems(sentence))


def test_combining_marks_do_not_split_a_word():
    assert Analyzer("hi").words("मानक विचलन") == ["मानक", "विचलन"]


@settings(derandomize=True, deadline=None)
@given(st.text() | st.text("ab é$\\-\n标准ค่าि"), st.sampled_from(["en", "de", "zh", "xx"]))
def test_tokens_are_the_stems_with_their_places(text, language):
    analyzer = Analyzer(language)
    tokens = analyzer.tokens(text)
    assert [token.stem for token in tokens] == analyzer.stems(text)
    assert all(text[token.start : token.end] == token.spelling for token in tokens)


def test_threads_may_share_an_analyzer():
    texts = [" ".join(f"{a}{b}{c}ations" for b in "aeiou" for c in "bcdfgklmnprst") for a in "bcdfgklmnprst"]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(Analyzer("en").stems, texts)) == list(map(Analyzer("en").stems, texts))
