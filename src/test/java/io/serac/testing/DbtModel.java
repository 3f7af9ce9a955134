package io.serac.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.testing.QueryRunner;
import java.util.HashMap;
import java.util.Map;

/** Sends the statements that dbt-trino sends for one model, whose materialization changes. */
public final class DbtModel {
    private static final String MATERIALIZED_VIEW = "materialized view";

    private final QueryRunner runner;
    private final String catalog;
    private final String schema;

    private DbtModel(QueryRunner runner, String catalog, String schema) {
        this.runner = runner;
        this.catalog = catalog;
        this.schema = schema;
    }

    /** Creates, refreshes and rebuilds a materialized view and changes it to a table, twice, in a new schema. */
    public static void checkMaterializedView(QueryRunner runner, String catalog) {
        new DbtModel(runner, catalog, "dbt").check();
    }

    private void check() {
        runner.execute("CREATE SCHEMA IF NOT EXISTS %s.%s".formatted(catalog, schema));
        runner.execute("CREATE TABLE %s (amount bigint)".formatted(name("orders")));
        for (long round = 1; round <= 2; round++) {
            build(MATERIALIZED_VIEW);
            runner.execute("INSERT INTO %s VALUES 10".formatted(name("orders")));
            runner.execute("REFRESH MATERIALIZED VIEW " + name("model"));
            runner.execute("REFRESH MATERIALIZED VIEW " + name("model"));
            runner.execute("COMMENT ON COLUMN %s.total IS 'In cents'".formatted(name("model")));
            assertModel(MATERIALIZED_VIEW, 10 * round);

            build(MATERIALIZED_VIEW);
            assertModel(MATERIALIZED_VIEW, 10 * round);
            build("table");
            assertModel("table", 10 * round);
        }
        build(MATERIALIZED_VIEW);
        runner.execute("DROP SCHEMA %s.%s CASCADE".formatted(catalog, schema));
    }

    /** What exists is replaced by way of a temporary name and a backup. */
    private void build(String kind) {
        String existing = relations().get("model");
        String create = "CREATE %s %s AS SELECT sum(amount) AS total FROM %s"
                .formatted(kind, name(existing == null ? "model" : "model__dbt_tmp"), name("orders"));
        runner.execute(create);
        if (existing != null) {
            runner.execute("ALTER %s %s RENAME TO %s".formatted(existing, name("model"), name("model__dbt_backup")));
            runner.execute("ALTER %s %s RENAME TO %s".formatted(kind, name("model__dbt_tmp"), name("model")));
            runner.execute("DROP %s IF EXISTS %s".formatted(existing, name("model__dbt_backup")));
        }
    }

    private void assertModel(String kind, long total) {
        assertThat(relations()).isEqualTo(Map.of("orders", "table", "model", kind));
        assertThat(runner.execute("SELECT total FROM " + name("model")).getOnlyValue())
                .isEqualTo(total);
    }

    private Map<Object, String> relations() {
        Map<Object, String> kinds = new HashMap<>();
        runner.execute("""
                        SELECT table_name, CASE WHEN name IS NOT NULL THEN 'materialized view'
                                                WHEN table_type = 'VIEW' THEN 'view' ELSE 'table' END
                        FROM %1$s.information_schema.tables
                        LEFT JOIN (SELECT name FROM system.metadata.materialized_views
                                   WHERE catalog_name = '%1$s' AND schema_name = '%2$s') ON name = table_name
                        WHERE table_schema = '%2$s'
                        """.formatted(catalog, schema))
                .forEach(row -> kinds.put(row.getField(0), (String) row.getField(1)));
        return kinds;
    }

    private String name(String relation) {
        return "\"%s\".\"%s\".\"%s\"".formatted(catalog, schema, relation);
    }
}
