package io.serac.expression.formula;

import static io.airlift.slice.SizeOf.sizeOf;

import com.google.common.math.LongMath;
import io.serac.vector.Magnitudes;
import io.trino.spi.type.Int128;
import java.math.BigInteger;
import java.util.Arrays;

/** Running sums: the bits of doubles, or integers of 192 bits whose upper words exist only once one is needed. */
public final class RunningTotals {
    long[] low = {};
    /** Two words per total, counting in units of 2^64. The low word is signed. */
    private long[] high = {};

    /** No sum of integers lies further from zero, as long as every batch raises it. */
    private long bound;

    /** Allows for sums that move by this much, and tells whether all of them still fit their low word. */
    public boolean raiseBound(long magnitude) {
        bound = LongMath.saturatedAdd(bound, magnitude);
        return bound < Magnitudes.UNBOUNDED;
    }

    public void ensureCapacity(int count) {
        if (count > low.length) {
            low = Arrays.copyOf(low, Math.max(count, low.length + (low.length >> 1)));
        }
    }

    public void add(int index, long value) {
        long before = low[index];
        long after = before + value;
        low[index] = after;
        if (((before ^ after) & (value ^ after)) < 0) {
            addHigh(index, (value >> 63) | 1);
        }
    }

    public void add(int index, Int128 value) {
        add(index, value.getLow());
        addHigh(index, value.getHigh() + (value.getLow() >>> 63));
    }

    public void add(int index, double value) {
        low[index] = Double.doubleToRawLongBits(asDouble(index) + value);
    }

    public long asLong(int index) {
        return index < low.length ? low[index] : 0;
    }

    public double asDouble(int index) {
        return Double.longBitsToDouble(asLong(index));
    }

    public BigInteger asInteger(int index) {
        BigInteger total = BigInteger.valueOf(asLong(index));
        if (2 * index >= high.length) {
            return total;
        }
        return Int128.valueOf(high[2 * index], high[2 * index + 1])
                .toBigInteger()
                .shiftLeft(Long.SIZE)
                .add(total);
    }

    public long retainedBytes() {
        return sizeOf(low) + sizeOf(high);
    }

    private void addHigh(int index, long value) {
        if (2 * index >= high.length) {
            high = Arrays.copyOf(high, 2 * low.length);
        }
        long sum = high[2 * index + 1] + value;
        high[2 * index] += (value >> 63) + (Long.compareUnsigned(sum, value) < 0 ? 1 : 0);
        high[2 * index + 1] = sum;
    }
}
