import pytest
from alembic import command

from app.db.connection import Database
from app.db.schema import alembic_config, migrate, require_current_schema
from crossbook.errors import SetupError


@pytest.fixture
def empty(served):
    return Database(served.new_database())


def test_the_migrations_match_the_models(empty):
    migrate(empty)

    with empty.engine().begin() as connection:
        command.check(alembic_config(connection))


def test_an_unmigrated_database_is_refused_with_the_way_out(empty):
    with pytest.raises(SetupError, match="crossbook migrate"):
        require_current_schema(empty)


def test_a_database_of_a_later_version_is_left_alone(empty):
    migrate(empty)
    with empty.engine().begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(SetupError, match="Upgrade Crossbook"):
        migrate(empty)


def test_a_malformed_url_is_refused_without_quoting_it():
    with pytest.raises(SetupError) as refusal:
        migrate(Database("mysql://user:secret@localhost/db"))

    assert "secret" not in str(refusal.value)
