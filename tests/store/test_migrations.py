from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from faultsift.store.database import upgrade
from faultsift.store.tables import metadata


def test_the_migrations_give_the_tables_that_a_new_store_has(bench):
    store = bench.home.store
    assert store.is_current()
    with store.write() as connection:
        metadata.drop_all(connection)
        connection.exec_driver_sql("DROP TABLE alembic_version")
        upgrade(connection)
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    assert store.is_current()
