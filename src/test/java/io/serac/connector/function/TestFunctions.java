package io.serac.connector.function;

import static io.serac.testing.TableBuilder.row;
import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.SELECT_COLUMN;
import static io.trino.testing.TestingAccessControlManager.privilege;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.format.ReadingTest;
import io.serac.testing.SeracQueryRunner;
import io.serac.testing.TableBuilder;
import io.trino.metadata.QualifiedObjectName;
import io.trino.spi.security.ViewExpression;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.EnvironmentContext;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class TestFunctions extends ReadingTest {
    @Test
    void testBucketAgreesWithTheBundledConnector() {
        String query = Stream.of(
                        "TINYINT '-3'",
                        "34",
                        "BIGINT '9007199254740993'",
                        "14.20",
                        "DECIMAL '-12345678901234567890123.45'",
                        "'Z\u00fcrich'",
                        "X'00010203'",
                        "DATE '1969-12-31'",
                        "TIMESTAMP '1969-12-31 23:59:59.999'",
                        "TIMESTAMP '2017-11-16 22:31:08.000001001'",
                        "TIMESTAMP '2017-11-16 14:31:08 -08:00'",
                        "TIMESTAMP '2017-11-16 14:31:08.000001 -08:00'",
                        "CAST(NULL AS bigint)")
                .map(value -> "CATALOG.system.bucket(%s, 1000003)".formatted(value))
                .collect(Collectors.joining(", ", "SELECT ", ", CATALOG.system.bucket(name, 7) FROM tpch.tiny.nation"));
        assertThat(query(query.replace("CATALOG", "serac"))).matches(query.replace("CATALOG", "iceberg"));
    }

    @Test
    void testBucketOfTheSpecificationsExamples() {
        assertThat(
                        query(
                                "SELECT serac.system.bucket(TIME '22:31:08', 2147483647), serac.system.bucket(UUID 'f79c3e09-677c-4bbd-a479-3f349cb785e7', 2147483647)"))
                .matches("VALUES (%s, 1488055340)".formatted(-662762989 & Integer.MAX_VALUE));
        assertQueryFails("SELECT serac.system.bucket(1, 0)", "The number of buckets must be positive: 0");
        assertQueryFails("SELECT serac.system.bucket(1e0, 4)", "Iceberg has no buckets for the type double");
        assertThat(computeActual("SHOW FUNCTIONS FROM serac.system").getMaterializedRows())
                .anyMatch(function -> function.getField(0).equals("bucket"));
    }

    @Test
    void testChangesAgreeWithTheBundledConnector() {
        assertUpdate("CREATE TABLE whole (id int, p varchar, r row(x int)) WITH (partitioning = ARRAY['p'])");
        long start = head("whole");
        assertUpdate("INSERT INTO whole VALUES (1, 'a', ROW(1)), (2, 'b', NULL)", 2);
        assertUpdate("INSERT INTO whole VALUES (3, 'a', ROW(3))", 1);
        assertQuerySucceeds("ALTER TABLE whole EXECUTE optimize");
        assertUpdate("ALTER TABLE whole ADD COLUMN added timestamp(6) with time zone");
        assertUpdate("DELETE FROM whole WHERE p = 'a'", 2);
        assertUpdate("INSERT INTO whole VALUES (4, NULL, NULL, TIMESTAMP '2020-01-01 00:00:00 UTC')", 1);

        String changes = changes("whole", start);
        assertThat(query("SELECT * FROM " + changes))
                .matches("SELECT * FROM " + changes.replace("serac.system", "iceberg.system"));
        assertQuery(
                "SELECT id, _change_type, _change_ordinal FROM " + changes,
                "VALUES (1, 'insert', 0), (2, 'insert', 0), (3, 'insert', 1), (1, 'delete', 2), (3, 'delete', 2), (4, 'insert', 3)");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void testChangesOfSingleRows(int version) {
        String table = "rows_" + version;
        assertUpdate(
                "CREATE TABLE %s WITH (format_version = %s) AS SELECT * FROM (VALUES 1, 2, 3, 4) t(id)"
                        .formatted(table, version),
                4);
        long start = head(table);
        assertUpdate("DELETE FROM %s WHERE id = 2".formatted(table), 1);
        assertUpdate("UPDATE %s SET id = 30 WHERE id = 3".formatted(table), 1);
        assertUpdate("TRUNCATE TABLE " + table);
        assertQuery(
                "SELECT id, _change_type, _change_ordinal FROM " + changes(table, start),
                "VALUES (2, 'delete', 0), (3, 'delete', 1), (30, 'insert', 1), (1, 'delete', 2), (4, 'delete', 2), (30, 'delete', 2)");
    }

    @Test
    void testChangesByEqualityDeletes() {
        try (TableBuilder table = create("keyed", 2, new Schema(optional(1, "id", Types.IntegerType.get())))) {
            table.append(row(1), row(2));
            long start = head("keyed");
            table.commit(table.equalityDeletes(List.of("id"), row(2), row(9)), table.dataFile(List.of(row(2))));
            assertQuery(
                    "SELECT id, _change_type FROM " + changes("keyed", start), "VALUES (2, 'delete'), (2, 'insert')");
        }
    }

    @Test
    void testChangesThatAreRefused() {
        assertUpdate("CREATE TABLE guarded AS SELECT 1 id", 1);
        long start = head("guarded");
        assertQueryFails("SELECT * FROM " + changes("guarded", start), ".* is not a parent ancestor of .*");
        assertQueryFails("SELECT * FROM " + changes("guarded", 7), "Snapshot not found in Iceberg table history: 7");
        assertQueryFails(
                "SELECT * FROM TABLE(system.table_changes('test', 'absent', 1, 2))", "Table 'test.absent' not found");
        assertQueryFails(
                "SELECT * FROM TABLE(system.table_changes('test', 'guarded', NULL, 2))",
                "start_snapshot_id cannot be null");

        assertUpdate("INSERT INTO guarded VALUES 2", 1);
        String query = "SELECT * FROM " + changes("guarded", start);
        assertAccessDenied(query, "Cannot select from columns .*", privilege("guarded.id", SELECT_COLUMN));
        try {
            getQueryRunner()
                    .getAccessControl()
                    .rowFilter(
                            new QualifiedObjectName("serac", "test", "guarded"),
                            getSession().getUser(),
                            ViewExpression.builder().expression("id < 2").build());
            assertQueryFails(query, "Access Denied: .*");
        } finally {
            getQueryRunner().getAccessControl().reset();
        }
    }

    @Test
    void testSnapshotsNameTheEngine() {
        // The bundled connector has the same copy of Iceberg's library here, and has set these
        EnvironmentContext.remove(EnvironmentContext.ENGINE_NAME);
        EnvironmentContext.remove(EnvironmentContext.ENGINE_VERSION);
        getQueryRunner().createCatalog("named", "serac", SeracQueryRunner.catalogProperties(getQueryRunner()));
        assertUpdate("CREATE TABLE named.test.marked AS SELECT 1 id", 1);
        assertThat(query("SELECT summary['engine-name'], summary['engine-version'] FROM \"marked$snapshots\""))
                .matches("SELECT VARCHAR 'trino', CAST(version() AS varchar)");
    }

    private String changes(String table, long start) {
        return "TABLE(serac.system.table_changes('test', '%s', %s, %s))".formatted(table, start, head(table));
    }

    private long head(String table) {
        return (long) computeScalar("SELECT snapshot_id FROM \"%s$refs\" WHERE name = 'main'".formatted(table));
    }
}
