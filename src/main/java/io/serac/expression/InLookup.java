package io.serac.expression;

import static io.trino.spi.type.BooleanType.BOOLEAN;
import static java.util.stream.Collectors.joining;

import io.serac.type.Ranges;
import io.serac.type.ValueRange;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * Stands in a scan's filter for its join with a dimension. Planning can neither prove this conjunct nor rule it out, so
 * no file is answered from its metadata. A task replaces it before it reads a row.
 *
 * @param lookup the index of the join among the scan's
 * @param maxKeys how many different keys the rows can have after the join, or {@link Long#MAX_VALUE}
 * @param expectedKeys an estimate of the same, which allows for the dimension's filter
 * @param distinctValues by field id, an estimate for each column that the join adds
 * @param bounds by field id, what those columns' values are certain to lie in
 */
public record InLookup(
        int lookup,
        List<Expression> keys,
        long maxKeys,
        long expectedKeys,
        Map<Integer, Long> distinctValues,
        Map<Integer, Domain> bounds)
        implements Expression {
    private static final int MAX_COLUMNS = 1 << 16;

    public InLookup {
        keys = List.copyOf(keys);
        distinctValues = Map.copyOf(distinctValues);
        bounds = Map.copyOf(bounds);
    }

    /** The field id of a column that a join adds. It is negative, which no field of a table is. */
    public static int fieldId(int lookup, int column) {
        return -1 - (lookup * MAX_COLUMNS + Objects.checkIndex(column, MAX_COLUMNS));
    }

    public static boolean isLookedUp(int fieldId) {
        return fieldId < 0;
    }

    /** The index of the join that adds the field. */
    public static int lookupOf(int fieldId) {
        return (-1 - fieldId) / MAX_COLUMNS;
    }

    /** The field's place among the columns that its join adds. */
    public static int columnOf(int fieldId) {
        return (-1 - fieldId) % MAX_COLUMNS;
    }

    /** The joins among a filter's conjuncts. */
    public static Stream<InLookup> allOf(List<Expression> conjuncts) {
        return conjuncts.stream().filter(InLookup.class::isInstance).map(InLookup.class::cast);
    }

    /** The filter as if each join had just the keys that are expected of it. Only for estimates. */
    public static List<Expression> withExpectedKeys(List<Expression> conjuncts) {
        return conjuncts.stream()
                .map(conjunct -> conjunct instanceof InLookup join
                        ? new InLookup(
                                join.lookup,
                                join.keys,
                                join.expectedKeys,
                                join.expectedKeys,
                                join.distinctValues,
                                join.bounds)
                        : conjunct)
                .toList();
    }

    /** The ranges of a table's columns, and of those that the filter's joins add. */
    public static Ranges withBounds(List<Expression> conjuncts, Ranges ofTable) {
        return fieldId -> !isLookedUp(fieldId)
                ? ofTable.of(fieldId)
                : allOf(conjuncts)
                        .flatMap(join -> Stream.ofNullable(join.bounds.get(fieldId)))
                        .map(domain -> domain.getValues().getRanges().getSpan())
                        .map(span -> new ValueRange(
                                span.getLowBoundedValue(), span.getHighBoundedValue(), true, true, false))
                        .findFirst()
                        .orElse(ValueRange.UNKNOWN);
    }

    @Override
    public Type type() {
        return BOOLEAN;
    }

    @Override
    public List<Expression> arguments() {
        return keys;
    }

    @Override
    public Expression withArguments(List<Expression> replacements) {
        return new InLookup(lookup, replacements, maxKeys, expectedKeys, distinctValues, bounds);
    }

    @Override
    public String format(IntFunction<String> columnNames) {
        return "lookup " + (lookup + 1) + " by "
                + keys.stream().map(key -> key.format(columnNames)).collect(joining(" and "));
    }

    @Override
    public String toString() {
        return format();
    }
}
