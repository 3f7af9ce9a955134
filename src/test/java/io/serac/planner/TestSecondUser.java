package io.serac.planner;

import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.SELECT_COLUMN;
import static io.trino.testing.TestingAccessControlManager.privilege;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trino.Session;
import io.trino.metadata.QualifiedObjectName;
import io.trino.spi.security.Identity;
import io.trino.spi.security.ViewExpression;
import io.trino.testing.TestingAccessControlManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What holds for a user after another, who sees everything, has warmed the caches. */
@ExtendWith(PlannerQueries.Shared.class)
final class TestSecondUser {
    private static final QualifiedObjectName FACTS = new QualifiedObjectName("serac", "test", "facts");
    private static final String CHART =
            "SELECT region, mode, sum(price), count(*) FROM %s JOIN stores USING (store) GROUP BY ROLLUP (region, mode)";

    private final PlannerQueries first;
    private final PlannerQueries second;
    private final TestingAccessControlManager access;

    TestSecondUser(PlannerQueries queries) {
        first = queries;
        second = queries.with(Session.builder(queries.session()).setIdentity(Identity.ofUser("second")));
        access = queries.runner().getAccessControl();
    }

    @BeforeEach
    void warmCaches() {
        first.execute(CHART.formatted("facts"));
    }

    @AfterEach
    void liftRestrictions() {
        access.reset();
    }

    @Test
    void testRowFilters() {
        access.rowFilter(FACTS, "second", expression("quantity > 4"));
        access.rowFilter(FACTS, "second", expression("contains(ARRAY[0, store], part)"));
        assertSecondSees("(SELECT * FROM facts WHERE quantity > 4 AND contains(ARRAY[0, store], part))");
    }

    @Test
    void testColumnMasks() {
        access.columnMask(FACTS, "price", "second", expression("IF(store = 1, price)"));
        access.columnMask(FACTS, "mode", "second", expression("CAST('hidden' AS varchar)"));
        assertSecondSees("(SELECT store, IF(store = 1, price) AS price, 'hidden' AS mode FROM facts)");
    }

    @Test
    void testRestrictionsOnADimension() {
        QualifiedObjectName stores = new QualifiedObjectName("serac", "test", "stores");
        String sql = CHART.formatted("facts");
        access.rowFilter(stores, "second", expression("size <> 2"));
        access.columnMask(stores, "region", "second", expression("substr(region, 1, 1)"));
        assertThat(second.explain(sql)).contains("lookup=");
        assertThat(second.rows(sql))
                .isEqualTo(first.bundled()
                        .rows(sql.replace(
                                "stores", "(SELECT store, substr(region, 1, 1) region FROM stores WHERE size <> 2)")))
                .isNotEqualTo(first.rows(sql));
        first.assertRight(sql);

        access.deny(privilege("second", "stores.region", SELECT_COLUMN));
        assertThatThrownBy(() -> second.execute(sql)).hasMessageContaining("Access Denied");
    }

    @Test
    void testDeniedColumns() {
        access.deny(privilege("second", "facts.price", SELECT_COLUMN));
        assertThatThrownBy(() -> second.execute(CHART.formatted("facts"))).hasMessageContaining("Access Denied");
        first.assertGrouped(CHART.formatted("facts"));
    }

    private void assertSecondSees(String rows) {
        String sql = CHART.formatted("facts");
        assertThat(second.explain(sql)).contains(PlannerQueries.PARTIAL);
        assertThat(second.rows(sql))
                .isEqualTo(first.bundled().rows(CHART.formatted(rows)))
                .isNotEqualTo(first.rows(sql));
        first.assertRight(sql);
    }

    private static ViewExpression expression(String sql) {
        return ViewExpression.builder().expression(sql).build();
    }
}
