import sys
from pathlib import Path

from app.cli.client import Client
from crossbook.errors import CrossbookError

FOLDER = Path(__file__).parent
BOOKS = ("demo-en", "demo-de", "demo-fr")
COLLECTION = "demo"


def load_demo(url: str, admin_key: str) -> None:
    """Uploads what is missing of it, as any admin would, and prints a query to try."""
    try:
        _upload(Client(url, admin_key, trust_env=False))
    except CrossbookError as error:
        print(f"The demo could not be loaded: {error}", file=sys.stderr)
        return
    print(
        "\nThe demo is ready. Read about hypothesis testing in English, with German beside it:\n"
        f"  {url}/read/demo-en/5.1?lang=de\n"
        "Or ask as a platform would:\n"
        f"  curl '{url}/v1/books/demo-en/sections/5.1/links?lang=de'",
        flush=True,
    )


def _upload(client: Client) -> None:
    client.ensure_collection(COLLECTION, title="Statistics (demo)", public=True)
    missing = [book for book in BOOKS if not client.published_book(book)]
    jobs = []
    if len(missing) == len(BOOKS):
        print("Loading the demo. The very first start downloads the language model (230 MB).", flush=True)
        jobs += client.wait([client.upload_glossary(COLLECTION, FOLDER / "glossary.csv")], "Glossary")
    uploads = [client.upload_book(book, FOLDER / f"{book}.md", collection=COLLECTION) for book in missing]
    for job in jobs + client.wait(uploads, "Linking the demo"):
        if job["error"]:
            raise CrossbookError(job["error"])
