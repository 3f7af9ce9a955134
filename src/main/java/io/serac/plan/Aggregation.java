package io.serac.plan;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import io.serac.expression.Expression;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** A pushed-down aggregation. Its output columns are the keys, then the calls. */
public record Aggregation(List<Expression> keys, List<AggregateCall> calls, Step step) {
    /** How far the scan takes the aggregation. */
    public enum Step {
        /** Each group comes once, with its calls' results. Without keys there is exactly one row. */
        FINAL,
        /** The same rows as {@link #FINAL}, but sets of files that share no group have owners of their own. */
        DIVIDED,
        /** A group may come many times, with states that Trino merges. No row stands for an empty input. */
        PARTIAL
    }

    public Aggregation(List<Expression> keys, List<AggregateCall> calls) {
        this(keys, calls, Step.FINAL);
    }

    public Aggregation {
        keys = List.copyOf(keys);
        calls = List.copyOf(calls);
        checkArgument(!keys.isEmpty() || !calls.isEmpty(), "an aggregation needs a key or a call");
    }

    public Aggregation divided() {
        return new Aggregation(keys, calls, Step.DIVIDED);
    }

    public boolean isPartial() {
        return step == Step.PARTIAL;
    }

    /** The keys and the calls' arguments. */
    public List<Expression> inputs() {
        return Stream.concat(keys.stream(), calls.stream().flatMap(call -> call.arguments().stream()))
                .toList();
    }

    /** The type of a key, or of a call's result. */
    public Type outputType(int output) {
        return output < keys.size()
                ? keys.get(output).type()
                : calls.get(output - keys.size()).type();
    }

    public String formatOutput(int output, IntFunction<String> columnNames) {
        return output < keys.size()
                ? keys.get(output).format(columnNames)
                : calls.get(output - keys.size()).format(columnNames);
    }

    /** The aggregation as SQL-like text, with columns called by the given names. */
    public String format(IntFunction<String> columnNames) {
        String keyText = keys.stream().map(key -> key.format(columnNames)).collect(joining(", "));
        String callText = calls.stream().map(call -> call.format(columnNames)).collect(joining(", "));
        String prefix = isPartial() ? "PARTIAL " : "";
        if (calls.isEmpty()) {
            return prefix + "DISTINCT " + keyText;
        }
        return prefix + (keys.isEmpty() ? callText : callText + " GROUP BY " + keyText);
    }
}
