package io.serac.expression;

import io.serac.expression.Call.Operator;
import io.serac.expression.function.Implementation;
import io.serac.expression.value.NativeValues;
import io.serac.type.Ranges;
import io.serac.type.ValueRange;
import io.trino.spi.TrinoException;
import io.trino.spi.type.Type;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The range rules of expressions that yield values. */
final class ValueRule {
    private ValueRule() {}

    static final class OfColumn extends RangeRule {
        private final int fieldId;

        OfColumn(Column column) {
            super(column);
            fieldId = column.fieldId();
        }

        @Override
        ValueRange range(Ranges ranges) {
            return ranges.of(fieldId);
        }
    }

    static final class OfLiteral extends RangeRule {
        private final ValueRange range;

        OfLiteral(Literal literal) {
            super(literal);
            range = ValueRange.of(literal.type(), literal.value());
        }

        @Override
        ValueRange range(Ranges ranges) {
            return range;
        }
    }

    /** Evaluates the function where each argument has one value, and otherwise asks its definition. */
    static final class OfFunction extends RangeRule {
        private final Type type;
        private final Implementation function;
        private final boolean[] isFloatingPoint;

        OfFunction(FunctionCall call) {
            super(call);
            type = call.type();
            function = call.implementation();
            isFloatingPoint = new boolean[arguments.length];
            for (int i = 0; i < arguments.length; i++) {
                isFloatingPoint[i] =
                        NativeValues.isFloatingPoint(call.arguments().get(i).type());
            }
        }

        @Override
        ValueRange range(Ranges ranges) {
            ValueRange[] inputs = inputs(ranges);
            boolean mayBeNull = false;
            for (ValueRange input : inputs) {
                if (!input.mayBeNonNull()) {
                    return ValueRange.ONLY_NULL;
                }
                mayBeNull |= input.mayBeNull();
            }
            ValueRange result = ofSingleValues(inputs);
            if (result == null) {
                result = function.range().apply(inputs);
                mayBeNull |= function.mayReturnNull();
            }
            return new ValueRange(
                    result.low(),
                    result.high(),
                    mayBeNull || result.mayBeNull(),
                    result.mayBeNonNull(),
                    result.mayBeNaN() && NativeValues.isFloatingPoint(type));
        }

        @Override
        boolean provesSafe(Ranges ranges) {
            ValueRange[] inputs = inputs(ranges);
            if (!Stream.of(inputs).allMatch(ValueRange::mayBeNonNull)
                    || function.isSafe().test(inputs)
                    || ofSingleValues(inputs) != null) {
                return true;
            }
            ValueRange result = function.range().apply(inputs);
            return result.low() != null && result.high() != null && !result.mayBeNaN();
        }

        private ValueRange[] inputs(Ranges ranges) {
            ValueRange[] inputs = new ValueRange[arguments.length];
            for (int i = 0; i < inputs.length; i++) {
                ValueRange input = arguments[i].range(ranges);
                inputs[i] = input.mayBeNaN() && !isFloatingPoint[i]
                        ? new ValueRange(input.low(), input.high(), input.mayBeNull(), input.mayBeNonNull(), false)
                        : input;
            }
            return inputs;
        }

        /** Null unless each argument has one value and the function succeeds on them. A zero may have either sign. */
        private @Nullable ValueRange ofSingleValues(ValueRange[] inputs) {
            Object[] values = new Object[inputs.length];
            for (int i = 0; i < values.length; i++) {
                Object low = inputs[i].low();
                if (low == null
                        || !low.equals(inputs[i].high())
                        || inputs[i].mayBeNaN()
                        || (isFloatingPoint[i] && NativeValues.toDouble(low) == 0)) {
                    return null;
                }
                values[i] = low;
            }
            try {
                return ValueRange.of(type, function.row().apply(values));
            } catch (TrinoException _) {
                return null;
            }
        }
    }

    /** The union of the arguments that COALESCE, NULLIF or CASE may choose. */
    static final class OfChoice extends RangeRule {
        private final Operator operator;
        private final Comparator<Object> order;

        OfChoice(Call call) {
            super(call);
            operator = call.operator();
            order = NativeValues.order(call.type());
        }

        @Override
        ValueRange range(Ranges ranges) {
            if (operator == Operator.CASE) {
                return ofBranches(ranges);
            }
            ValueRange range = arguments[0].range(ranges);
            if (operator == Operator.NULLIF) {
                return withNull(range, true);
            }
            for (int i = 1; i < arguments.length && range.mayBeNull(); i++) {
                range = union(withNull(range, false), arguments[i].range(ranges));
            }
            return range;
        }

        private ValueRange ofBranches(Ranges ranges) {
            ValueRange range = withNull(ValueRange.ONLY_NULL, false);
            for (int i = 0; i + 1 < arguments.length; i += 2) {
                int outcomes = arguments[i].outcomes(ranges);
                if ((outcomes & PredicateRule.TRUE) != 0) {
                    range = union(range, arguments[i + 1].range(ranges));
                }
                if (outcomes == PredicateRule.TRUE) {
                    return range;
                }
            }
            return union(range, arguments[arguments.length - 1].range(ranges));
        }

        private ValueRange union(ValueRange first, ValueRange second) {
            boolean mayBeNull = first.mayBeNull() || second.mayBeNull();
            if (!first.mayBeNonNull() || !second.mayBeNonNull()) {
                return withNull(first.mayBeNonNull() ? first : second, mayBeNull);
            }
            return new ValueRange(
                    outer(first.low(), second.low(), -1),
                    outer(first.high(), second.high(), 1),
                    mayBeNull,
                    true,
                    first.mayBeNaN() || second.mayBeNaN());
        }

        private static ValueRange withNull(ValueRange range, boolean mayBeNull) {
            return new ValueRange(range.low(), range.high(), mayBeNull, range.mayBeNonNull(), range.mayBeNaN());
        }

        private @Nullable Object outer(@Nullable Object first, @Nullable Object second, int direction) {
            if (first == null || second == null) {
                return null;
            }
            return Integer.signum(order.compare(first, second)) == direction ? first : second;
        }
    }
}
