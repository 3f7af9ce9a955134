package io.serac.aggregate.state;

import static io.airlift.slice.SizeOf.sizeOf;

import io.serac.aggregate.group.Groups;
import io.serac.vector.BlockVector;
import io.serac.vector.LongVector;
import io.serac.vector.Validity;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.block.Int128ArrayBlock;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sums integers or unscaled decimals without ever overflowing, so that only a final result can be out of range. A sum is
 * up to three signed digits in base 2<sup>64</sup>, lowest first; a digit that no group needs is not stored.
 */
public final class ExactSum implements Accumulator {
    private static final int DIGITS = 3;

    private final long[][] digits = new long[DIGITS][0];
    private final NonNullGroups nonNull = new NonNullGroups();

    ExactSum() {}

    /** The sum of a group that is not null. */
    public static BigInteger total(List<Vector> state, int group) {
        BigInteger total = BigInteger.ZERO;
        for (Vector digit : state.reversed()) {
            total = total.shiftLeft(Long.SIZE).add(BigInteger.valueOf(((LongVector) digit).values()[group]));
        }
        return total;
    }

    /** The inverse of {@link #total}. Consumes the array. */
    static List<Vector> stateOf(BigInteger[] totals, long @Nullable [] valid) {
        List<Vector> state = new ArrayList<>(DIGITS);
        do {
            long[] digit = new long[totals.length];
            for (int group = 0; group < totals.length; group++) {
                BigInteger total = totals[group];
                digit[group] = total.longValue();
                totals[group] = total.bitLength() < Long.SIZE
                        ? BigInteger.ZERO
                        : total.subtract(BigInteger.valueOf(digit[group])).shiftRight(Long.SIZE);
            }
            state.add(new LongVector(digit, state.isEmpty() ? valid : null, totals.length));
        } while (Arrays.stream(totals).anyMatch(total -> total.signum() != 0));
        return state;
    }

    @Override
    public void add(Groups groups, List<Vector> arguments) {
        digits[0] = GroupArrays.atLeast(digits[0], groups.count());
        Vector flat = Vectors.flatten(arguments.getFirst());
        if (flat instanceof BlockVector wide) {
            addWide(groups, wide.block());
            return;
        }
        LongVector longs = (LongVector) flat;
        nonNull.add(groups, longs.valid());
        if (longs.valid() != null) {
            addNullable(groups.ids(), longs);
        } else if (groups.count() == 1) {
            addToOnlyGroup(longs.values(), groups.rows());
        } else {
            addToGroups(groups.ids(), longs.values(), groups.rows());
        }
    }

    @Override
    public void merge(Groups groups, List<Vector> state) {
        add(groups, state.subList(0, 1));
        for (int digit = 1; digit < state.size(); digit++) {
            long[] parts = ((LongVector) state.get(digit)).values();
            for (int row = 0; row < groups.rows(); row++) {
                addDigit(digit, groups.ids()[row], parts[row]);
            }
        }
    }

    @Override
    public List<Vector> state(int groupCount) {
        List<Vector> state = new ArrayList<>(DIGITS);
        state.add(new LongVector(Arrays.copyOf(digits[0], groupCount), nonNull.validity(groupCount), groupCount));
        int used = digits[2].length > 0 ? 3 : digits[1].length > 0 ? 2 : 1;
        for (int digit = 1; digit < used; digit++) {
            state.add(new LongVector(Arrays.copyOf(digits[digit], groupCount), null, groupCount));
        }
        return state;
    }

    @Override
    public long retainedBytes() {
        return sizeOf(digits[0]) + sizeOf(digits[1]) + sizeOf(digits[2]) + nonNull.retainedBytes();
    }

    /** Sums the halves of the values apart: neither can overflow, so the loop has no branch and uses SIMD. */
    private void addToOnlyGroup(long[] values, int rows) {
        long upper = 0;
        long lower = 0;
        for (int row = 0; row < rows; row++) {
            upper += values[row] >> Integer.SIZE;
            lower += values[row] & 0xFFFF_FFFFL;
        }
        addInt128(0, upper >> Integer.SIZE, upper << Integer.SIZE);
        addDigit(0, 0, lower);
    }

    private void addToGroups(int[] ids, long[] values, int rows) {
        long[] sums = digits[0];
        for (int row = 0; row < rows; row++) {
            int group = ids[row];
            long value = values[row];
            long before = sums[group];
            long after = before + value;
            sums[group] = after;
            if (((before ^ after) & (value ^ after)) < 0) {
                addDigit(1, group, Long.signum(value));
            }
        }
    }

    private void addNullable(int[] ids, LongVector longs) {
        long[] values = longs.values();
        for (int row = 0; row < longs.size(); row++) {
            if (!longs.isNull(row)) {
                addDigit(0, ids[row], values[row]);
            }
        }
    }

    private void addWide(Groups groups, Block block) {
        nonNull.add(groups, Validity.of(block));
        Int128ArrayBlock values = (Int128ArrayBlock) block.getUnderlyingValueBlock();
        for (int row = 0; row < groups.rows(); row++) {
            int position = block.getUnderlyingValuePosition(row);
            if (!values.isNull(position)) {
                addInt128(groups.ids()[row], values.getInt128High(position), values.getInt128Low(position));
            }
        }
    }

    private void addInt128(int group, long high, long unsignedLow) {
        addDigit(0, group, unsignedLow);
        addDigit(1, group, high + (unsignedLow >>> 63));
    }

    private void addDigit(int digit, int group, long value) {
        if (value == 0) {
            return;
        }
        if (group >= digits[digit].length) {
            digits[digit] = GroupArrays.atLeast(digits[digit], group + 1);
        }
        long before = digits[digit][group];
        long after = before + value;
        digits[digit][group] = after;
        if (((before ^ after) & (value ^ after)) < 0) {
            addDigit(digit + 1, group, Long.signum(value));
        }
    }
}
