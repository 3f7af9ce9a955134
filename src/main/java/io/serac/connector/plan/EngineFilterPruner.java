package io.serac.connector.plan;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;

import com.google.common.base.Suppliers;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.RangeEvaluator;
import io.serac.expression.value.NativeValues;
import io.serac.plan.PlannedFile;
import io.serac.type.HiddenColumn;
import io.serac.type.ValueRange;
import io.trino.plugin.base.expression.ConnectorExpressions;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorExpressionEvaluator.EvaluationResult;
import io.trino.spi.connector.ConnectorExpressionEvaluator.Prepared;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.Constraint;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;

/**
 * Prunes files by the filter that stays with the engine. The engine's interpreter evaluates it on the partition columns
 * that have one value in a file, so the filter may use any function. Not thread-safe.
 */
public final class EngineFilterPruner implements Predicate<PlannedFile> {
    /** Files come by partition, so forgetting old verdicts costs little. */
    private static final int MAX_VERDICTS = 10_000;

    private record PartitionColumn(Type type, RangeEvaluator values) {}

    /** By the names of the filter's variables. */
    private final Map<String, PartitionColumn> columns = new HashMap<>();

    private final List<Supplier<Prepared>> conjuncts = new ArrayList<>();
    private final Map<Map<String, NullableValue>, Boolean> verdicts = new HashMap<>();

    public EngineFilterPruner(
            ConnectorExpressionEvaluator evaluator,
            ConnectorSession session,
            SeracTableHandle table,
            Constraint filter) {
        Set<Integer> partitionFieldIds = partitionFieldIds(table);
        for (ConnectorExpression conjunct : ConnectorExpressions.extractConjuncts(filter.getExpression())) {
            boolean usesPartition = false;
            for (Variable variable : ConnectorExpressions.extractVariables(conjunct)) {
                if (filter.getAssignments().get(variable.getName()) instanceof SeracColumnHandle column
                        && followsPartition(column.expression(), partitionFieldIds)) {
                    columns.computeIfAbsent(
                            variable.getName(),
                            _ -> new PartitionColumn(column.type(), RangeEvaluator.of(column.expression())));
                    usesPartition = true;
                }
            }
            if (usesPartition) {
                conjuncts.add(Suppliers.memoize(() -> evaluator.prepare(session, conjunct)));
            }
        }
    }

    /** A computed range holds neither a zone nor the sign of a zero, and the filter might look at them. */
    private static boolean followsPartition(Expression value, Set<Integer> partitionFieldIds) {
        return partitionFieldIds.containsAll(Expressions.fieldIds(value))
                && (value instanceof Column
                        || (Expressions.zone(value).equals(UTC_KEY) && !NativeValues.isFloatingPoint(value.type())));
    }

    private static Set<Integer> partitionFieldIds(SeracTableHandle table) {
        return Stream.concat(
                        table.snapshot().metadata().specs().stream()
                                .flatMap(spec -> spec.fields().stream())
                                .map(PartitionField::sourceId),
                        Stream.of(HiddenColumn.PARTITION.fieldId(), HiddenColumn.PATH.fieldId()))
                .collect(toImmutableSet());
    }

    /** Whether some row of the file may pass the filter. */
    @Override
    public boolean test(PlannedFile file) {
        if (columns.isEmpty()) {
            return true;
        }
        Map<String, NullableValue> bindings = new HashMap<>();
        columns.forEach((name, column) -> onlyValue(column, file).ifPresent(value -> bindings.put(name, value)));
        if (verdicts.size() == MAX_VERDICTS) {
            verdicts.clear();
        }
        return bindings.isEmpty()
                || verdicts.computeIfAbsent(
                        bindings, _ -> conjuncts.stream().allMatch(conjunct -> mayHold(conjunct.get(), bindings)));
    }

    private static Optional<NullableValue> onlyValue(PartitionColumn column, PlannedFile file) {
        ValueRange range = column.values().range(file.ranges());
        if (!range.mayBeNonNull()) {
            return Optional.of(NullableValue.asNull(column.type()));
        }
        if (range.mayBeNull()
                || range.mayBeNaN()
                || range.low() == null
                || !range.low().equals(range.high())) {
            return Optional.empty();
        }
        return Optional.of(NullableValue.of(column.type(), range.low()));
    }

    private static boolean mayHold(Prepared conjunct, Map<String, NullableValue> bindings) {
        try {
            return !(conjunct.tryEvaluate(bindings) instanceof EvaluationResult.Value(Object value))
                    || Boolean.TRUE.equals(value);
        } catch (TrinoException _) {
            // Whether the query fails is for the engine to decide, on the rows that reach this conjunct.
            return true;
        }
    }
}
