package io.serac.services;

import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.DROP_TABLE;
import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.SELECT_COLUMN;
import static io.trino.testing.TestingAccessControlManager.privilege;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.plugin.hive.HivePlugin;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that Trino's Hive connector writes, to a real Hive Metastore and HDFS. */
@Tag("services")
@Execution(ExecutionMode.SAME_THREAD)
final class TestHiveImports extends AbstractTestQueryFramework {
    private static final String ROWS = """
            SELECT * FROM (VALUES
              (1, VARCHAR 'a', DECIMAL '1.50', ARRAY[1], MAP(ARRAY[VARCHAR 'k'], ARRAY[2]), CAST(ROW(3) AS row(x int)), DATE '2020-01-01', VARCHAR 'x/y'),
              (2, NULL, NULL, NULL, NULL, NULL, DATE '2020-01-01', NULL),
              (3, 'c', 2.25, ARRAY[], MAP(), CAST(ROW(NULL) AS row(x int)), DATE '1969-12-31', 'z'))
            t(id, name, price, xs, m, r, day, region)""";

    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        HadoopServices hadoop = closeAfterClass(new HadoopServices());
        QueryRunner runner = SeracQueryRunner.builder()
                .amendSession(session -> session.setCatalog("lake"))
                .build();
        Map<String, String> properties = new HashMap<>(Map.of(
                "hive.metastore.uri", hadoop.metastoreUri(),
                "hive.metastore.thrift.client.read-timeout", "2m",
                "fs.hadoop.enabled", "true"));
        runner.createCatalog("lake", "serac", properties);
        runner.createCatalog("bundled", "iceberg", properties);
        runner.installPlugin(new HivePlugin());
        properties.put("hive.collect-column-statistics-on-write", "false");
        runner.createCatalog("hive", "hive", properties);
        runner.execute("CREATE SCHEMA test");
        return runner;
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void migrates(String format) {
        String table = "migrated_" + format;
        assertUpdate(
                "CREATE TABLE hive.test.%s WITH (format = '%s', partitioned_by = ARRAY['day', 'region']) AS %s"
                        .formatted(table, format, ROWS),
                3);
        assertUpdate("CALL system.migrate('test', '%s')".formatted(table));
        assertThat(query("TABLE " + table)).matches(ROWS);
        assertThat(query("TABLE bundled.test." + table)).matches(ROWS);
        assertQuery("SELECT id FROM %s WHERE region = 'x/y' AND price = 1.5".formatted(table), "VALUES 1");
        assertQueryFails("CALL system.migrate('test', '%s')".formatted(table), ".*it is already an Iceberg table");

        assertUpdate("INSERT INTO %s (id) VALUES 4".formatted(table), 1);
        assertUpdate("DELETE FROM bundled.test.%s WHERE id = 1".formatted(table), 1);
        assertUpdate("ALTER TABLE %s RENAME TO %1$s_renamed".formatted(table));
        assertQuery("SELECT id FROM %s_renamed".formatted(table), "VALUES 2, 3, 4");
    }

    @Test
    void leavesFilesThatTheMigrationPassedOver() {
        assertUpdate(
                "CREATE TABLE hive.test.stray WITH (format = 'parquet', partitioned_by = ARRAY['p']) AS SELECT * FROM (VALUES (1, 1), (2, 2)) t(id, p)",
                2);
        String folder = ((String) computeScalar("SELECT \"$path\" FROM hive.test.stray WHERE p = 2"))
                .replaceFirst("/[^/]*$", "");
        assertUpdate("CALL hive.system.unregister_partition('test', 'stray', ARRAY['p'], ARRAY['2'])");
        assertUpdate("CALL system.migrate('test', 'stray')");
        assertQuery("TABLE stray", "VALUES (1, 1)");

        assertQuerySucceeds(
                Session.builder(getSession())
                        .setCatalogSessionProperty("lake", "remove_orphan_files_min_retention", "0s")
                        .build(),
                "ALTER TABLE stray EXECUTE remove_orphan_files(retention_threshold => '0s')");
        assertUpdate("DROP TABLE stray");
        assertUpdate("CREATE TABLE hive.test.found (id int) WITH (format = 'parquet', external_location = '%s')"
                .formatted(folder));
        assertQuery("TABLE hive.test.found", "VALUES 2");
    }

    @Test
    void refusesAndChangesNothing() {
        assertUpdate("CREATE TABLE hive.test.plain WITH (format = 'textfile') AS SELECT 1 id", 1);
        assertQueryFails("CALL system.migrate('test', 'plain')", ".*not Parquet, ORC or Avro.*");
        assertUpdate("CREATE TABLE hive.test.renamed WITH (format = 'orc') AS SELECT 1 id, 2 earlier", 1);
        assertUpdate("ALTER TABLE hive.test.renamed RENAME COLUMN earlier TO later");
        assertQueryFails(
                "CALL system.migrate('test', 'renamed')", ".*the column earlier where the Hive table has later");
        assertAccessDenied(
                "CALL system.migrate('test', 'renamed')", "Cannot drop table .*", privilege("renamed", DROP_TABLE));
        assertQuery("TABLE hive.test.renamed", "VALUES (1, 2)");
        assertQueryFails("CALL system.migrate('test', 'renamed', 'maybe')", "recursive_directory must be .*");
        assertQueryFails(
                "CALL serac.system.migrate('test', 'any')", "Only a catalog of type hive_metastore has Hive tables");
    }

    @Test
    void addsFilesByPartition() {
        assertUpdate(
                "CREATE TABLE hive.test.source WITH (format = 'parquet', partitioned_by = ARRAY['day', 'region']) AS "
                        + ROWS,
                3);
        assertUpdate(
                "CREATE TABLE target WITH (partitioning = ARRAY['region', 'day']) AS " + ROWS + " WITH NO DATA", 0);
        String add = "ALTER TABLE target EXECUTE add_files_from_table('test', 'source', MAP(ARRAY['%s'], ARRAY['%s']))";

        assertAccessDenied(
                add.formatted("day", "2020-01-01"),
                "Cannot select from columns .*",
                privilege("source.name", SELECT_COLUMN));
        assertQueryFails(add.formatted("id", "1"), "partition_filter names 'id'.*");
        assertQueryFails(add.formatted("day", "2021-01-01"), ".*has no partition with .*");
        assertQuerySucceeds(add.formatted("day", "2020-01-01"));
        assertQuery("SELECT id FROM target", "VALUES 1, 2");
        assertQueryFails(
                "ALTER TABLE target EXECUTE add_files_from_table('test', 'source')", "File already exists: .*");
        assertQuerySucceeds(add.formatted("region", "z"));
        assertThat(query("TABLE target")).matches(ROWS);
        assertThat(query("TABLE bundled.test.target")).matches(ROWS);

        assertUpdate("CREATE TABLE flat (id int)");
        assertQueryFails(
                "ALTER TABLE flat EXECUTE add_files_from_table('test', 'source')",
                ".*must be partitioned as test.source is.*");
        assertUpdate("DROP TABLE target");
        assertThat(query("TABLE hive.test.source")).matches(ROWS);
    }

    @Test
    void dropsASchemaWithAMaterializedViewWholeOrNotAtAll() {
        assertUpdate("CREATE SCHEMA mixed");
        assertUpdate("CREATE TABLE mixed.base AS SELECT 1 id", 1);
        assertUpdate("CREATE MATERIALIZED VIEW bundled.mixed.kept AS TABLE bundled.mixed.base");
        assertUpdate("CREATE TABLE hive.mixed.other (id integer)");
        assertQueryFails("DROP SCHEMA mixed CASCADE", ".*nothing in it was dropped: Not an Iceberg table: mixed.other");
        assertQuery("TABLE mixed.base", "VALUES 1");
        assertQuery("TABLE mixed.kept", "VALUES 1");

        assertUpdate("DROP TABLE hive.mixed.other");
        assertUpdate("DROP SCHEMA mixed CASCADE");
        assertQueryReturnsEmptyResult("SHOW SCHEMAS FROM bundled LIKE 'mixed'");
    }
}
