package io.serac.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.reflect.Reflection;
import io.serac.connector.handle.SeracTableHandle;
import io.trino.plugin.base.expression.ConnectorExpressions;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorFactory;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.JoinApplicationResult;
import io.trino.spi.connector.LimitApplicationResult;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.connector.TopNApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.Variable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Stands between Trino and Serac, and checks each accepted offer against the contract in {@code docs/planning.md}. */
public final class PushdownContract {
    private final Multiset<String> accepted = ConcurrentHashMultiset.create();
    private final SetMultimap<String, String> queriesByKindOfScan =
            Multimaps.synchronizedSetMultimap(HashMultimap.create());

    /** The names of the methods whose offers were accepted and checked, such as {@code applyFilter}. */
    public Multiset<String> accepted() {
        return accepted;
    }

    /** How many queries had a final plan with each kind of scan: {@code aggregation}, {@code partial} or {@code lookup}. */
    public Multiset<String> plans() {
        return queriesByKindOfScan.keys();
    }

    private void noteScan(ConnectorSession session, SeracTableHandle table) {
        if (table.spec().aggregation().isPresent()) {
            queriesByKindOfScan.put(
                    table.spec().isPartiallyAggregated() ? "partial" : "aggregation", session.getQueryId());
        }
        if (!table.lookups().isEmpty()) {
            queriesByKindOfScan.put("lookup", session.getQueryId());
        }
    }

    ConnectorFactory enforceOn(ConnectorFactory factory) {
        return intercept(ConnectorFactory.class, factory);
    }

    private <T> T intercept(Class<T> type, T target) {
        return Reflection.newProxy(type, (_, method, arguments) -> {
            Object result = call(target, method, arguments);
            if (result instanceof Connector connector) {
                return intercept(Connector.class, connector);
            }
            if (result instanceof ConnectorMetadata metadata) {
                return intercept(ConnectorMetadata.class, metadata);
            }
            if (method.getName().equals("validateScan")) {
                noteScan((ConnectorSession) arguments[0], (SeracTableHandle) arguments[1]);
            }
            if (target instanceof ConnectorMetadata metadata
                    && method.getName().startsWith("apply")
                    && result instanceof Optional<?> answer
                    && answer.isPresent()) {
                try {
                    check(new Offer(metadata, method, arguments), answer.get());
                } catch (AssertionError e) {
                    throw new IllegalStateException(method.getName() + " broke the contract: " + e.getMessage(), e);
                }
                accepted.add(method.getName());
            }
            return result;
        });
    }

    private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static final class Offer {
        private final ConnectorMetadata metadata;
        private final Method method;
        private final Object[] arguments;

        Offer(ConnectorMetadata metadata, Method method, Object[] arguments) {
            this.metadata = metadata;
            this.method = method;
            this.arguments = arguments;
        }

        @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
        <T> T argument(int index) {
            return (T) arguments[index];
        }

        /** The answer to the same offer with some arguments replaced, from the given one on. */
        Optional<?> again(int first, Object... replacements) throws Throwable {
            Object[] changed = arguments.clone();
            System.arraycopy(replacements, 0, changed, first, replacements.length);
            return (Optional<?>) call(metadata, method, changed);
        }
    }

    private static void check(Offer offer, Object answer) throws Throwable {
        switch (answer) {
            case ConstraintApplicationResult<?> result -> checkFilter(offer, result);
            case ProjectionApplicationResult<?> result -> checkProjection(offer, result);
            case AggregationApplicationResult<?> result -> checkAggregation(offer, result);
            case LimitApplicationResult<?> result -> {
                assertThat(result.isLimitGuaranteed()).as("guarantee").isFalse();
                assertThat(offer.again(1, result.getHandle()))
                        .as("second answer")
                        .isEmpty();
            }
            case TopNApplicationResult<?> result -> checkTopN(offer, result);
            case JoinApplicationResult<?> result -> checkJoin(offer, result);
            case ConnectorTableHandle handle ->
                assertThat(offer.again(1, handle)).as("second answer").isEqualTo(Optional.of(handle));
            default -> throw new AssertionError("No rule covers " + answer);
        }
    }

    private static void checkFilter(Offer offer, ConstraintApplicationResult<?> result) throws Throwable {
        Constraint offered = offer.argument(2);
        ConnectorExpression left = result.getRemainingExpression().orElse(offered.getExpression());
        assertThat(ConnectorExpressions.extractConjuncts(left))
                .as("conjuncts handed back")
                .isSubsetOf(ConnectorExpressions.extractConjuncts(offered.getExpression()));
        assertThat(result.getRemainingFilter().contains(offered.getSummary()))
                .as("domains handed back are among those offered")
                .isTrue();
        // The engine adds the enforced domains to whatever is left, unless that is nothing.
        boolean nothingLeft =
                left.equals(Constant.TRUE) && result.getRemainingFilter().isAll();
        Constraint next = nothingLeft
                ? Constraint.alwaysTrue()
                : new Constraint(offered.getSummary(), left, offered.getAssignments());
        assertThat(offer.again(1, result.getHandle(), next)).as("second answer").isEmpty();
    }

    private static void checkProjection(Offer offer, ProjectionApplicationResult<?> result) throws Throwable {
        List<ConnectorExpression> offered = offer.argument(2);
        Map<String, ColumnHandle> offeredColumns = offer.argument(3);
        Map<String, ColumnHandle> columns = columns(result.getAssignments());
        assertThat(variables(offered)).as("variables of the offer").isEqualTo(offeredColumns.keySet());
        assertThat(variables(result.getProjections())).as("variables").isEqualTo(columns.keySet());
        assertThat(result.getProjections().stream().map(ConnectorExpression::getType))
                .containsExactlyElementsOf(
                        offered.stream().map(ConnectorExpression::getType).toList());
        assertThat(offer.again(1, result.getHandle(), result.getProjections(), columns))
                .as("second answer")
                .isEmpty();
    }

    private static void checkAggregation(Offer offer, AggregationApplicationResult<?> result) throws Throwable {
        List<?> aggregates = offer.argument(2);
        List<List<ColumnHandle>> groupingSets = offer.argument(4);
        Map<String, ColumnHandle> columns = columns(result.getAssignments());
        assertThat(result.getProjections()).hasSameSizeAs(aggregates);
        assertThat(variables(result.getProjections())).as("variables").isSubsetOf(columns.keySet());
        assertThat(groupingSets.stream().flatMap(List::stream).map(result.getGroupingColumnMapping()::get))
                .as("keys")
                .isSubsetOf(columns.values());
        assertThat(offer.again(1, result.getHandle())).as("second answer").isEmpty();
    }

    /** A guarantee takes the engine's operator away, so it may be repeated, but it only marks the scan's own top-N. */
    private static void checkTopN(Offer offer, TopNApplicationResult<?> result) throws Throwable {
        SeracTableHandle handle = (SeracTableHandle) result.getHandle();
        if (result.isTopNGuaranteed()) {
            SeracTableHandle offered = offer.argument(1);
            assertThat(handle)
                    .isEqualTo(offered.withSpec(offered.spec()
                            .withTopN(offered.spec().topN().orElseThrow().withGuarantee(true))));
            assertThat(handle.spec().aggregation())
                    .as("aggregation of a guarantee")
                    .isPresent();
        } else {
            assertThat(offer.again(1, handle)
                            .map(TopNApplicationResult.class::cast)
                            .filter(next -> !next.isTopNGuaranteed()))
                    .as("second answer")
                    .isEmpty();
        }
    }

    private static void checkJoin(Offer offer, JoinApplicationResult<?> result) {
        ConnectorSession session = offer.argument(0);
        assertThat(result.getLeftColumnHandles().keySet())
                .containsAll(offer.metadata
                        .getColumnHandles(session, offer.argument(2))
                        .values());
        assertThat(result.getRightColumnHandles().keySet())
                .containsAll(offer.metadata
                        .getColumnHandles(session, offer.argument(3))
                        .values());
        // A result takes the engine's join away, so a further offer with it is of another join.
        assertThat(result.getTableHandle()).isNotEqualTo(offer.argument(2)).isNotEqualTo(offer.argument(3));
    }

    private static Map<String, ColumnHandle> columns(List<Assignment> assignments) {
        assertThat(assignments.stream().map(Assignment::getColumn))
                .as("columns")
                .doesNotHaveDuplicates();
        return assignments.stream().collect(Collectors.toMap(Assignment::getVariable, Assignment::getColumn));
    }

    private static Set<String> variables(List<ConnectorExpression> expressions) {
        return expressions.stream()
                .flatMap(expression -> ConnectorExpressions.extractVariables(expression).stream())
                .map(Variable::getName)
                .collect(Collectors.toSet());
    }
}
