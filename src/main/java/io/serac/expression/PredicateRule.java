package io.serac.expression;

import io.airlift.slice.Slice;
import io.serac.expression.Call.Operator;
import io.serac.expression.value.LikePattern;
import io.serac.expression.value.NativeValues;
import io.serac.expression.value.RangeSet;
import io.serac.type.Ranges;
import io.serac.type.ValueRange;
import io.trino.spi.predicate.Domain;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** The rules of predicates. They yield a set of outcomes as bits, and allocate nothing. */
abstract class PredicateRule extends RangeRule {
    static final int TRUE = 1;
    static final int FALSE = 2;
    static final int NULL = 4;

    PredicateRule(Expression expression) {
        super(expression);
    }

    static int outcomes(boolean mayBeTrue, boolean mayBeFalse, boolean mayBeNull) {
        return (mayBeTrue ? TRUE : 0) | (mayBeFalse ? FALSE : 0) | (mayBeNull ? NULL : 0);
    }

    @Override
    abstract int outcomes(Ranges ranges);

    @Override
    final ValueRange range(Ranges ranges) {
        int outcomes = outcomes(ranges);
        if ((outcomes & (TRUE | FALSE)) == 0) {
            return ValueRange.ONLY_NULL;
        }
        return new ValueRange((outcomes & FALSE) == 0, (outcomes & TRUE) != 0, (outcomes & NULL) != 0, true, false);
    }

    static final class OfDomain extends PredicateRule {
        private final @Nullable RangeSet values;
        private final int ofAnyValue;
        private final int ofNull;
        private final boolean hasNaN;

        OfDomain(InDomain predicate) {
            super(predicate);
            Domain domain = predicate.domain();
            values = predicate.testsOnlyNull() ? null : RangeSet.of(domain.getValues());
            ofAnyValue = domain.getValues().isAll() ? TRUE : FALSE;
            ofNull = domain.isNullAllowed() ? TRUE : NULL;
            hasNaN = NativeValues.isFloatingPoint(domain.getType());
        }

        @Override
        int outcomes(Ranges ranges) {
            ValueRange range = arguments[0].range(ranges);
            int outcomes = range.mayBeNull() ? ofNull : 0;
            if (!range.mayBeNonNull()) {
                return outcomes;
            }
            if (values == null) {
                return outcomes | ofAnyValue;
            }
            if (!values.overlaps(range.low(), range.high())) {
                return outcomes | FALSE;
            }
            boolean all = !(hasNaN && range.mayBeNaN()) && values.encloses(range.low(), range.high());
            return outcomes | (all ? TRUE : TRUE | FALSE);
        }
    }

    static final class Unknown extends PredicateRule {
        Unknown(Expression predicate) {
            super(predicate);
        }

        @Override
        int outcomes(Ranges ranges) {
            return TRUE | FALSE | NULL;
        }
    }

    static final class OfLike extends PredicateRule {
        private final LikePattern pattern;
        private final Slice prefix;

        OfLike(Like like) {
            super(like);
            pattern = new LikePattern(like.pattern());
            prefix = pattern.prefix();
        }

        @Override
        int outcomes(Ranges ranges) {
            ValueRange range = arguments[0].range(ranges);
            if (!range.mayBeNonNull()) {
                return NULL;
            }
            if (range.low() instanceof Slice only && only.equals(range.high())) {
                boolean matches = pattern.matches(only);
                return outcomes(matches, !matches, range.mayBeNull());
            }
            int low = range.low() instanceof Slice bound ? compareStart(bound) : -1;
            int high = range.high() instanceof Slice bound ? compareStart(bound) : 1;
            boolean all = pattern.isPrefixOnly() && low == 0 && high == 0;
            return outcomes(low <= 0 && high >= 0, !all, range.mayBeNull());
        }

        private int compareStart(Slice bound) {
            return bound.compareTo(0, Math.min(bound.length(), prefix.length()), prefix, 0, prefix.length());
        }
    }

    static final class OfComparison extends PredicateRule {
        private final Operator operator;
        private final Comparator<Object> order;
        private final boolean hasNaN;

        OfComparison(Call call) {
            super(call);
            operator = call.operator();
            order = NativeValues.order(call.arguments().getFirst().type());
            hasNaN = NativeValues.isFloatingPoint(call.arguments().getFirst().type());
        }

        @Override
        int outcomes(Ranges ranges) {
            ValueRange left = arguments[0].range(ranges);
            ValueRange right = arguments[1].range(ranges);
            if (!left.mayBeNonNull() || !right.mayBeNonNull()) {
                return NULL;
            }
            int lowest = compare(left.low(), right.high(), -1);
            int highest = compare(left.high(), right.low(), 1);
            boolean nan = hasNaN && (left.mayBeNaN() || right.mayBeNaN());
            boolean mayBeNull = left.mayBeNull() || right.mayBeNull();
            return switch (operator) {
                case LESS -> outcomes(lowest < 0, nan || highest >= 0, mayBeNull);
                case LESS_OR_EQUAL -> outcomes(lowest <= 0, nan || highest > 0, mayBeNull);
                default -> outcomes(lowest <= 0 && highest >= 0, nan || lowest < 0 || highest > 0, mayBeNull);
            };
        }

        private int compare(@Nullable Object left, @Nullable Object right, int ifUnbounded) {
            return left == null || right == null ? ifUnbounded : order.compare(left, right);
        }
    }

    static final class OfLogic extends PredicateRule {
        private final Operator operator;

        OfLogic(Call call) {
            super(call);
            operator = call.operator();
        }

        @Override
        int outcomes(Ranges ranges) {
            if (operator == Operator.NOT) {
                int outcomes = arguments[0].outcomes(ranges);
                return outcomes((outcomes & FALSE) != 0, (outcomes & TRUE) != 0, (outcomes & NULL) != 0);
            }
            int decisive = operator == Operator.AND ? FALSE : TRUE;
            int neutral = decisive ^ (TRUE | FALSE);
            int inAny = 0;
            int inAll = neutral;
            for (RangeRule term : arguments) {
                int outcomes = term.outcomes(ranges);
                if (outcomes == decisive) {
                    return decisive;
                }
                inAny |= outcomes;
                inAll &= outcomes;
            }
            return inAll | (inAny & (decisive | NULL));
        }
    }
}
