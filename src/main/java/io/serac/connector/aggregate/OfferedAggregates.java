package io.serac.connector.aggregate;

import io.serac.aggregate.function.AggregateDefinition;
import io.serac.aggregate.function.AggregateDefinitions;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.expression.Expression;
import io.serac.expression.value.NativeValues;
import io.serac.plan.AggregateCall;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Translates the aggregate calls that Trino offers. */
public final class OfferedAggregates {
    private OfferedAggregates() {}

    /** Empty for a function, or a form of call, that Serac does not compute. */
    public static Optional<AggregateCall> translate(AggregateFunction offered, Map<String, ColumnHandle> assignments) {
        Optional<AggregateDefinition> definition = AggregateDefinitions.find(offered.getFunctionName());
        if (definition.isEmpty()
                || offered.getFilter().isPresent()
                || !offered.getSortItems().isEmpty()) {
            return Optional.empty();
        }
        List<Expression> arguments = new ArrayList<>();
        for (ConnectorExpression argument : offered.getArguments()) {
            if (!(argument instanceof Variable variable
                    && assignments.get(variable.getName()) instanceof SeracColumnHandle column)) {
                return Optional.empty();
            }
            arguments.add(column.expression());
        }
        boolean distinct = offered.isDistinct() && !definition.get().ignoresDuplicates();
        if (distinct && arguments.size() != 1) {
            return Optional.empty();
        }
        return Optional.of(new AggregateCall(offered.getFunctionName(), arguments, distinct, offered.getOutputType()));
    }

    public static boolean hasSupportedType(AggregateCall call) {
        List<Type> types = call.argumentTypes();
        return AggregateDefinitions.of(call).accepts(types) && (!call.distinct() || isKeyType(types.getFirst()));
    }

    public static boolean isKeyType(Type type) {
        return NativeValues.isOrdered(type);
    }
}
