package io.serac.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.connector.session.Shortcut;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.execution.QueryStats;
import io.trino.testing.BaseConnectorTest;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.MaterializedResult;
import io.trino.testing.QueryAssertions;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingConnectorBehavior;
import io.trino.testing.sql.TestTable;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Trino's own suite for connectors, on format version 3, which has default values. */
final class TestSeracConnectorTest extends BaseConnectorTest {
    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        QueryRunner runner = SeracQueryRunner.builder()
                .addSeracProperty("iceberg.format-version", "3")
                .build();
        QueryAssertions.copyTpchTables(runner, "tpch", "tiny", REQUIRED_TPCH_TABLES);
        return runner;
    }

    @Override
    protected boolean hasBehavior(TestingConnectorBehavior behavior) {
        return switch (behavior) {
            case SUPPORTS_CREATE_OR_REPLACE_TABLE, SUPPORTS_REPORTING_WRITTEN_BYTES -> true;
            // Its storage stays in the view's schema.
            case SUPPORTS_RENAME_MATERIALIZED_VIEW_ACROSS_SCHEMAS -> false;
            // Iceberg's catalogs have no such operation.
            case SUPPORTS_RENAME_SCHEMA -> false;
            // Older snapshots would have no value for the column.
            case SUPPORTS_ADD_COLUMN_NOT_NULL_CONSTRAINT -> false;
            // Serac takes these as hints, and the engine keeps its own operator.
            case SUPPORTS_LIMIT_PUSHDOWN, SUPPORTS_TOPN_PUSHDOWN -> false;
            default -> super.hasBehavior(behavior);
        };
    }

    /** Iceberg's strings have no length. */
    @Override
    protected MaterializedResult getDescribeOrdersResult() {
        MaterializedResult bounded = super.getDescribeOrdersResult();
        MaterializedResult.Builder result = MaterializedResult.resultBuilder(getSession(), bounded.getTypes());
        bounded.forEach(
                row -> result.row(row.getField(0), ((String) row.getField(1)).replaceAll("\\(\\d+\\)", ""), "", ""));
        return result.build();
    }

    /** Strings have no length, and the table has properties. */
    @Test
    @Override
    public void testShowCreateSchema() {
        String schema = getSession().getSchema().orElseThrow();
        assertThat(computeScalar("SHOW CREATE SCHEMA " + schema))
                .isEqualTo(
                        "CREATE SCHEMA serac.%s\nWITH (\n   location = 'local:///warehouse/%1$s'\n)".formatted(schema));
    }

    @Test
    @Override
    public void testShowCreateTable() {
        assertThat((String) computeScalar("SHOW CREATE TABLE region")).matches("""
                \\QCREATE TABLE serac.test.region (
                   regionkey bigint,
                   name varchar,
                   comment varchar
                )
                WITH (
                   format = 'PARQUET',
                   format_version = 3,
                   location = 'local:///warehouse/test/region\\E[^']*'
                \\)""");
    }

    /** Overridden only for its tag: it merges 1.5 million rows. */
    @Test
    @Tag("slow")
    @Override
    public void testMergeLarge() {
        super.testMergeLarge();
    }

    /** Iceberg has no char type, so the column becomes a varchar. */
    @Test
    @Override
    public void testCharVarcharComparison() {
        try (TestTable table = newTrinoTable("test_char_varchar", "AS SELECT CAST('x' AS char(3)) v")) {
            assertThat(getColumnType(table.getName(), "v")).isEqualTo("varchar");
        }
    }

    /** Iceberg's members need distinct names. */
    @Test
    @Override
    public void testDropRowFieldWhenDuplicates() {
        assertThatThrownBy(super::testDropRowFieldWhenDuplicates).hasMessage("Field name 'a' specified more than once");
    }

    /** Names that differ only in case count as the same. */
    @Test
    @Override
    public void testDropAmbiguousRowFieldCaseSensitivity() {
        assertThatThrownBy(super::testDropAmbiguousRowFieldCaseSensitivity)
                .hasMessage("Field name 'some_field' specified more than once");
    }

    /** Iceberg does not let a map's key change, as two keys might become equal. */
    @Test
    @Override
    public void testSetFieldMapKeyType() {
        assertThatThrownBy(super::testSetFieldMapKeyType).hasStackTraceContaining("Cannot alter map keys");
    }

    /** As for a key that is not nested. */
    @Test
    @Override
    public void testSetNestedFieldMapKeyType() {
        assertThatThrownBy(super::testSetNestedFieldMapKeyType).hasStackTraceContaining("Cannot alter map keys");
    }

    /** One node keeps this long suite quick. The other tests of writing run on three. */
    @Test
    @Override
    public void ensureDistributedQueryRunner() {
        assertThat(getQueryRunner()).isInstanceOf(DistributedQueryRunner.class);
    }

    /** Serac enforces the predicate, and shows it under another label. */
    @Test
    @Override
    public void testPredicateReflectedInExplain() {
        assertExplain("EXPLAIN SELECT name FROM nation WHERE nationkey = 42", "filter=.{0,10}nationkey");
    }

    @Override
    protected TestTable createTableWithDefaultColumns() {
        return newTrinoTable(
                "test_defaults",
                "(col_required bigint NOT NULL, col_nullable bigint, col_default bigint DEFAULT 43, col_nonnull_default bigint DEFAULT 42 NOT NULL, col_required2 bigint NOT NULL)");
    }

    /** A char column becomes a varchar, which does not pad. */
    @Override
    protected Optional<DataMappingTestSetup> filterDataMappingSmokeTestData(DataMappingTestSetup setup) {
        return Optional.of(setup).filter(_ -> !setup.getTrinoTypeName().startsWith("char"));
    }

    @Override
    protected Optional<DataMappingTestSetup> filterCaseSensitiveDataMappingTestData(DataMappingTestSetup setup) {
        return filterDataMappingSmokeTestData(setup);
    }

    /** Iceberg only widens, and stores narrow integers, times and strings in one type each, and instants in UTC. */
    @Override
    protected Optional<SetColumnTypeSetup> filterSetColumnTypesDataProvider(SetColumnTypeSetup setup) {
        String from = setup.sourceColumnType();
        String to = setup.newColumnType();
        if (to.matches("(var)?char.*") || to.equals("smallint") && from.equals("tinyint")) {
            return Optional.of(setup.withNewColumnType(to.equals("smallint") ? "integer" : "varchar"));
        }
        if (to.endsWith("with time zone")) {
            return Optional.of(setup.withNewValueLiteral(
                    setup.newValueLiteral().replace("15:03:00.123 +01:00", "14:03:00.123 UTC")));
        }
        boolean refused = from.equals("bigint") || to.matches("decimal\\(5,2\\)|time.*\\(3\\)|map\\(bigint.*");
        return Optional.of(refused ? setup.asUnsupported() : setup);
    }

    @Override
    protected Optional<SetColumnTypeSetup> filterSetFieldTypesDataProvider(SetColumnTypeSetup setup) {
        return filterSetColumnTypesDataProvider(setup);
    }

    @Override
    protected void verifySetColumnTypeFailurePermissible(Throwable e) {
        assertThat(e)
                .hasMessageMatching(
                        "(Cannot change column type|Type not supported for Iceberg|Cannot (update|alter) map keys).*");
    }

    @Override
    protected void verifySetFieldTypeFailurePermissible(Throwable e) {
        verifySetColumnTypeFailurePermissible(e);
    }

    @Override
    protected void verifyVersionedQueryFailurePermissible(Exception e) {
        assertThat(e).hasMessageMatching("(?i).*(version|snapshot|branch or tag|reference).*");
    }

    @Override
    protected void verifyConcurrentUpdateFailurePermissible(Exception e) {
        assertThat(e).hasMessageStartingWith("Failed to change rows of");
    }

    @Override
    protected String errorMessageForInsertIntoNotNullColumn(String column) {
        return "NULL value not allowed for NOT NULL column: " + column;
    }

    @Override
    protected OptionalInt maxSchemaNameLength() {
        return OptionalInt.of(255);
    }

    @Override
    protected OptionalInt maxTableNameLength() {
        return OptionalInt.of(255);
    }

    @Override
    protected void verifySchemaNameLengthFailurePermissible(Throwable e) {
        assertThat(e).hasMessageContaining("255");
    }

    @Override
    protected void verifyTableNameLengthFailurePermissible(Throwable e) {
        assertThat(e).hasMessageContaining("255");
    }

    /** The suite's files are a kilobyte each, and a small file is fetched whole. */
    @Override
    protected boolean supportsPhysicalPushdown() {
        return false;
    }

    /** Serac has no such threshold. The tests that ask compare bytes read, which caches would hide. */
    @Override
    protected Session withoutSmallFileThreshold(Session session) {
        return SeracQueryRunner.without(session, Shortcut.DATA_CACHE);
    }

    /** The same tests' second query must not profit from the footer that the first one cached. */
    @Override
    protected void assertQueryStats(
            Session session, String query, Consumer<QueryStats> statistics, Consumer<MaterializedResult> result) {
        assertUpdate("CALL system.flush_caches()");
        super.assertQueryStats(session, query, statistics, result);
    }
}
