"""What the models cannot express: the state row, the catalog's triggers and storage hints."""

from alembic import op

revision = "0003"
down_revision = "0002"

CATALOG_TABLES = ("keys", "collections", "books", "hidden_sections", "corrections")
# Compressing these would cost much and save little.
UNCOMPRESSED = (("analyses", "vectors"), ("file_chunks", "data"), ("images", "data"))


def upgrade() -> None:
    op.execute("INSERT INTO state VALUES (1, 0, gen_random_uuid()::text || gen_random_uuid()::text)")
    op.execute(
        """
        CREATE FUNCTION raise_catalog_version() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            -- Once a transaction: each further update of the row would cost more than the last.
            IF OLD IS DISTINCT FROM NEW AND current_setting('crossbook.raised', true) IS DISTINCT FROM 'yes' THEN
                UPDATE state SET catalog_version = catalog_version + 1;
                PERFORM set_config('crossbook.raised', 'yes', true);
            END IF;
            RETURN NULL;
        END $$
        """
    )
    for table in CATALOG_TABLES:
        # Deferred to the commit, so that the state row is every writer's last lock and cannot be part of a deadlock.
        op.execute(
            f"CREATE CONSTRAINT TRIGGER catalog_changed AFTER INSERT OR UPDATE OR DELETE ON {table} "
            "INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION raise_catalog_version()"
        )
    for table, column in UNCOMPRESSED:
        op.execute(f"ALTER TABLE {table} ALTER {column} SET STORAGE EXTERNAL")
