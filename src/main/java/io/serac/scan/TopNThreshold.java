package io.serac.scan;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.airlift.slice.Slice;
import io.serac.expression.Call;
import io.serac.expression.Call.Operator;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.InDomain;
import io.serac.expression.value.NativeValues;
import io.serac.plan.TopN;
import io.serac.type.ValueRange;
import io.trino.spi.connector.SortOrder;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The first sort key of the N-th best row that a node's splits have seen. A row with a worse key is not among the first
 * N. Ties stay, for the engine to order by the other keys, and so does NaN, which never counts towards N.
 */
public final class TopNThreshold {
    /** What the N best strings may take together. Longer ones are replaced by short bounds. */
    private static final long MAX_STRING_BYTES = 4 << 20;

    private static final int MAX_STRING_LENGTH = 4096;

    private final Expression key;
    private final SortOrder order;
    private final long count;
    private final int maxLength;
    private final Comparator<Object> betterFirst;
    /** The best values so far, the worst of them on top. */
    @GuardedBy("this")
    private final PriorityQueue<Object> best;

    @GuardedBy("this")
    private long leadingNulls;

    private volatile Cutoff cutoff = new Cutoff(List.of(), _ -> true);

    /** One state of the threshold, as conjuncts for a scan and as a test of one key. Compare by identity. */
    record Cutoff(List<Expression> conjuncts, Predicate<@Nullable Object> admits) {}

    public TopNThreshold(TopN topN) {
        key = topN.keys().getFirst().expression();
        order = topN.keys().getFirst().order();
        count = topN.count();
        maxLength = Math.clamp(MAX_STRING_BYTES / count, 1, MAX_STRING_LENGTH);
        Comparator<Object> ascending = NativeValues.order(key.type());
        betterFirst = order.isAscending() ? ascending : ascending.reversed();
        best = new PriorityQueue<>(betterFirst.reversed());
    }

    Expression key() {
        return key;
    }

    Cutoff cutoff() {
        return cutoff;
    }

    /** Whether a file whose keys lie in the range may have a row that is needed. */
    boolean admitsAny(ValueRange range) {
        Predicate<@Nullable Object> admits = cutoff.admits();
        Object bestValue = order.isAscending() ? range.low() : range.high();
        boolean mayBeNaN = range.mayBeNaN() && NativeValues.isFloatingPoint(key.type());
        return (range.mayBeNull() && admits.test(null))
                || (range.mayBeNonNull() && (mayBeNaN || bestValue == null || admits.test(bestValue)));
    }

    /** Counts rows that pass the scan's filter. */
    synchronized void offer(int size, IntFunction<@Nullable Object> keys) {
        Object worstBefore = best.size() + leadingNulls >= count ? best.peek() : null;
        long nullsBefore = leadingNulls;
        for (int i = 0; i < size; i++) {
            // Sorted files ascend, so going from their better end spares the heap.
            offer(keys.apply(order.isAscending() ? i : size - 1 - i));
        }
        if (leadingNulls >= count) {
            if (nullsBefore < count) {
                cutoff = new Cutoff(List.of(new InDomain(key, Domain.onlyNull(key.type()))), Objects::isNull);
            }
        } else if (best.size() + leadingNulls == count && !best.element().equals(worstBefore)) {
            cutoff = cutoffAt(best.element());
        }
    }

    @GuardedBy("this")
    private void offer(@Nullable Object value) {
        if (value == null) {
            leadingNulls += order.isNullsFirst() ? 1 : 0;
        } else if (!isNaN(value)
                && leadingNulls < count
                && (best.size() + leadingNulls < count || betterFirst.compare(value, best.element()) < 0)) {
            Object kept = value instanceof Slice slice ? noBetterThan(slice) : value;
            if (kept != null) {
                best.add(kept);
            }
        }
        if (best.size() + leadingNulls > count) {
            best.poll();
        }
    }

    /** A short copy that sorts with the string or after it, and is valid UTF-8 if the string is. Null if there is none. */
    private @Nullable Slice noBetterThan(Slice string) {
        if (string.length() <= maxLength) {
            return string.copy();
        }
        for (int end = maxLength; end > 0; end--) {
            if (isContinuation(string.getByte(end))) {
                continue;
            }
            int last = string.getUnsignedByte(end - 1);
            if (!order.isAscending() || (last != 0x7F && last < 0xBF)) {
                Slice bound = string.copy(0, end);
                bound.setByte(end - 1, order.isAscending() ? last + 1 : last);
                return bound;
            }
        }
        return null;
    }

    private static boolean isContinuation(byte value) {
        return (value & 0xC0) == 0x80;
    }

    private Cutoff cutoffAt(Object worst) {
        Type type = key.type();
        ValueSet worse =
                ValueSet.ofRanges(order.isAscending() ? Range.greaterThan(type, worst) : Range.lessThan(type, worst));
        Expression predicate;
        if (NativeValues.isFloatingPoint(type)) {
            // No domain of some values holds NaN.
            Expression notWorse = Call.of(Operator.NOT, new InDomain(key, Domain.create(worse, false)));
            predicate = order.isNullsFirst()
                    ? Call.of(Operator.OR, new InDomain(key, Domain.onlyNull(type)), notWorse)
                    : notWorse;
        } else {
            predicate = Expressions.inDomain(key, Domain.create(worse.complement(), order.isNullsFirst()))
                    .orElseThrow();
        }
        return new Cutoff(
                List.of(predicate),
                value -> value == null ? order.isNullsFirst() : isNaN(value) || betterFirst.compare(value, worst) <= 0);
    }

    private boolean isNaN(Object value) {
        return TypeUtils.isFloatingPointNaN(key.type(), value);
    }
}
