package io.serac.aggregate.state;

import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;

import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.trino.spi.type.Type;

/** Reads and writes the vectors of measures that compute in doubles. */
public final class DoubleVectors {
    private DoubleVectors() {}

    /** The values of a {@code bigint}, {@code real} or {@code double} vector. That of a null is arbitrary. */
    public static double[] toDoubles(LongVector vector, Type type) {
        long[] values = vector.values();
        double[] doubles = new double[vector.size()];
        if (type.equals(DOUBLE)) {
            for (int row = 0; row < doubles.length; row++) {
                doubles[row] = Double.longBitsToDouble(values[row]);
            }
        } else if (type.equals(REAL)) {
            for (int row = 0; row < doubles.length; row++) {
                doubles[row] = Float.intBitsToFloat((int) values[row]);
            }
        } else {
            for (int row = 0; row < doubles.length; row++) {
                doubles[row] = (double) values[row];
            }
        }
        return doubles;
    }

    /** One value of a flat {@code double} vector. */
    public static double get(Vector vector, int position) {
        return Double.longBitsToDouble(((LongVector) vector).values()[position]);
    }

    /** A vector of the first {@code size} values, with zeros past the array's end. */
    public static LongVector copyOf(double[] values, int size) {
        long[] bits = new long[size];
        for (int index = 0; index < Math.min(size, values.length); index++) {
            bits[index] = Double.doubleToRawLongBits(values[index]);
        }
        return new LongVector(bits, null, size);
    }
}
