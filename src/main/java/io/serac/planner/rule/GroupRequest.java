package io.serac.planner.rule;

import com.google.common.collect.ImmutableSet;
import io.trino.metadata.ResolvedFunction;
import io.trino.sql.ir.Expression;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Asks a plan node for groups in place of its rows. All expressions are over the node's outputs.
 *
 * @param keys what the rows of a group must agree on: columns, or expressions that {@link GroupingRule#computes} accepts
 * @param calls what to keep of each group's rows
 */
record GroupRequest(Set<Expression> keys, List<PartialCall> calls) {
    /** An aggregate function without DISTINCT, FILTER or ORDER BY. */
    record PartialCall(ResolvedFunction function, List<Expression> arguments) {
        PartialCall mapArguments(UnaryOperator<Expression> mapper) {
            return new PartialCall(function, arguments.stream().map(mapper).toList());
        }
    }

    GroupRequest {
        keys = ImmutableSet.copyOf(keys);
        calls = List.copyOf(calls);
    }

    GroupRequest withKeys(Collection<? extends Expression> newKeys) {
        return new GroupRequest(ImmutableSet.copyOf(newKeys), calls);
    }

    List<Expression> arguments() {
        return calls.stream().flatMap(call -> call.arguments().stream()).toList();
    }
}
