import psycopg

from app.db.metadata import metadata
from tests.harness import DEMO, Api, Served, crossbook, eventually
from tests.samples import sample


def contents(url):
    with psycopg.connect(url) as connection:
        query = "SELECT count(*), md5(string_agg(md5(t::text), '' ORDER BY md5(t::text))) FROM {} t"
        # Loading raises the catalog's version.
        tables = [*metadata.tables.keys() - {"state"}, "(SELECT signing_secret FROM state)"]
        return {table: connection.execute(query.format(table)).fetchone() for table in tables}


def database_of_a_plain_user(served):
    """An operations team hands out no superuser."""
    url = served.new_database()
    with psycopg.connect(url) as connection:
        connection.execute(f"CREATE ROLE plain LOGIN; ALTER DATABASE {connection.info.dbname} OWNER TO plain")
    return f"{url} user=plain"


def test_a_backup_moves_everything_to_an_external_server_and_back(fragile, tmp_path):
    api, collection = fragile.api, fragile.api.new_collection()
    api.succeeded(api.send_glossary(collection, DEMO / "glossary.csv"))
    api.add_books(collection, en=DEMO / "demo-en.md", de=DEMO / "demo-de.md")
    pin = {"book": f"{collection}-en", "section": "5.1", "target": f"{collection}-de", "target_section": "1.1"}
    assert api.post("/v1/admin/corrections", json=pin | {"kind": "pin"}).is_success
    reader, links = api.as_role("reader", collection), api.all_links(collection)
    eventually(lambda: not fragile.sql("SELECT 1 FROM procrastinate_jobs"))
    external = database_of_a_plain_user(fragile)
    first, second = tmp_path / "first.zip", tmp_path / "second.zip"
    # The sweep could otherwise delete the glossary's upload between the two looks at the database.
    with fragile.holding("LOCK files IN SHARE MODE"):
        assert crossbook("backup", first, "--data-dir", fragile.data_dir).returncode == 0
        original = contents(fragile.database_url)

    assert crossbook("restore", first, database_url=external).returncode == 0
    assert contents(external) == original
    assert crossbook("backup", second, database_url=external).returncode == 0
    assert crossbook("restore", second, "--data-dir", tmp_path / "data dir").returncode == 0

    with Served(tmp_path, model="none") as restored:
        assert Api(restored.url, reader.key).all_links(collection) == links
        restored.api.add_books(collection, fr=sample("fr"))
    assert first.stat().st_mode & 0o077 == 0


def test_a_restore_overwrites_nothing_and_a_cut_file_restores_nothing(fragile, tmp_path):
    whole, cut = tmp_path / "whole.zip", tmp_path / "cut.zip"
    crossbook("backup", whole, "--data-dir", fragile.data_dir)
    cut.write_bytes(whole.read_bytes()[:-200])

    assert "has tables already" in crossbook("restore", whole, "--data-dir", fragile.data_dir).stderr
    assert "not a complete Crossbook backup" in crossbook("restore", cut, "--data-dir", fragile.data_dir).stderr


def test_backing_up_a_mistyped_folder_is_an_error(tmp_path):
    result = crossbook("backup", tmp_path / "backup.zip", "--data-dir", tmp_path / "typo")

    assert "There is no database" in result.stderr
    assert list(tmp_path.iterdir()) == []
