from crossbook.books.language import choose_language
from crossbook.books.language_model import _load
from crossbook.books.types import Book, Section

TEXTS = {"de": "Die Größe der Stichprobe ist wichtig", "fr": "La moyenne est la somme des valeurs"}


def test_the_model_is_the_same_from_its_copy_and_a_damaged_copy_is_replaced(tmp_path):
    copy = tmp_path / "languages.npy"
    copy.write_bytes(b"\x93NUMPY cut short")
    unpacked = _load.__wrapped__(copy)
    written = copy.stat()
    kept = _load.__wrapped__(copy)
    assert written.st_size > 10**6
    assert copy.stat().st_mtime_ns == written.st_mtime_ns
    for code, text in TEXTS.items():
        assert kept.classify(text) == unpacked.classify(text)
        assert kept.classify(text)[0] == code


def test_the_model_loads_without_a_writable_cache(tmp_path):
    (tmp_path / "file").touch()
    assert _load.__wrapped__(tmp_path / "file" / "languages.npy").classify(TEXTS["de"])[0] == "de"


def test_a_few_words_said_over_and_over_do_not_overrule_the_declared_language():
    book = Book(language="de", sections=[Section(text="Der Median teilt die Daten. " + "Median. " * 60)])

    assert choose_language(book, None, "buch.json") == ("de", [])
