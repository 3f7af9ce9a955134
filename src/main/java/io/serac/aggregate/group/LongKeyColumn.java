package io.serac.aggregate.group;

import static com.google.common.base.Preconditions.checkState;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;

import io.serac.vector.LongVector;
import io.serac.vector.Validity;
import io.serac.vector.Vector;
import io.trino.spi.type.Type;
import java.util.Arrays;

/** Keys that always fit a long. As in the engine, all NaNs are one key, and so are both zeros: the first seen names it. */
final class LongKeyColumn extends KeyColumn {
    private final LongIndex index = new LongIndex();
    private final boolean real;
    private final boolean floating;
    private int zeroCode = -1;
    private long zeroBits;
    private boolean sawBothZeros;

    LongKeyColumn(Type type) {
        real = type.equals(REAL);
        floating = real || type.equals(DOUBLE);
    }

    @Override
    int size() {
        return index.size();
    }

    @Override
    Vector values() {
        long[] values = Arrays.copyOf(index.keys(), size());
        if (zeroCode >= 0) {
            values[zeroCode] = zeroBits;
        }
        return new LongVector(values, NullMasks.allBut(index.nullId(), values.length), values.length);
    }

    @Override
    long indexBytes() {
        return index.retainedBytes();
    }

    @Override
    int codeOf(Vector flat, int position) {
        LongVector longs = (LongVector) flat;
        if (!Validity.isValid(longs.valid(), position)) {
            return index.idOfNull();
        }
        long value = longs.values()[position];
        return floating ? codeOfFloating(value) : index.idOf(value);
    }

    @Override
    void encodeFlat(Vector flat, int[] codes) {
        if (flat instanceof LongVector longs && longs.valid() == null && !floating) {
            index.idsOf(longs.values(), longs.size(), codes);
        } else {
            super.encodeFlat(flat, codes);
        }
    }

    @Override
    int find(Vector flat, int position) {
        checkState(!floating, "Floating-point keys are not looked up");
        return flat.isNull(position) ? GroupIndex.NOT_FOUND : index.find(((LongVector) flat).values()[position]);
    }

    @Override
    void findAll(Vector flat, int[] codes) {
        if (flat instanceof LongVector longs && longs.valid() == null && !floating) {
            index.findAll(longs.values(), codes);
        } else {
            super.findAll(flat, codes);
        }
    }

    boolean sawBothZeros() {
        return sawBothZeros;
    }

    /** The zero whose sign is not that of the first one seen. */
    long otherZero() {
        if (zeroBits != 0) {
            return 0;
        }
        return real ? Float.floatToRawIntBits(-0.0f) : Double.doubleToRawLongBits(-0.0);
    }

    private int codeOfFloating(long bits) {
        double value = real ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
        if (Double.isNaN(value)) {
            return index.idOf(real ? Float.floatToIntBits(Float.NaN) : Double.doubleToLongBits(Double.NaN));
        }
        if (value != 0) {
            return index.idOf(real ? (int) bits : bits);
        }
        if (zeroCode < 0) {
            zeroCode = index.idOf(0);
            zeroBits = bits;
        }
        sawBothZeros |= bits != zeroBits;
        return zeroCode;
    }
}
