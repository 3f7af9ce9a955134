package io.serac.expression.formula;

import org.jspecify.annotations.Nullable;

/** The arrays that one run of a {@link Program} reads and writes. Compiled code reads these fields by name. */
public final class KernelFrame {
    private static final int[] NO_INTS = {};
    private static final long[] NO_LONGS = {};
    private static final EncodedKeys NO_KEYS = new EncodedKeys(new int[0][], NO_INTS, NO_INTS);

    final long[][] values;
    final long[][] validity;
    final int[][] ids;
    int[] inputRows = NO_INTS;
    long[] parameters = NO_LONGS;

    int[] positions = NO_INTS;
    int count;
    long[][] results = {};
    int[] groups = NO_INTS;
    EncodedKeys keys = NO_KEYS;
    RunningTotals totals = new RunningTotals();

    public KernelFrame(int slots) {
        values = new long[slots][];
        validity = new long[slots][];
        ids = new int[slots][];
    }

    /** A scalar is the first of its values. */
    public void input(int slot, long[] slotValues, long @Nullable [] slotValidity, int @Nullable [] slotIds) {
        values[slot] = slotValues;
        validity[slot] = slotValidity == null ? NO_LONGS : slotValidity;
        ids[slot] = slotIds == null ? NO_INTS : slotIds;
    }

    /** Where each row is in inputs that have gaps. */
    public void inputRows(int[] rows) {
        inputRows = rows;
    }

    public void parameters(long[] literals) {
        parameters = literals;
    }

    public void selectInto(int[] target) {
        positions = target;
        count = 0;
    }

    public int selected() {
        return count;
    }

    public void storeInto(long[][] targets) {
        results = targets;
    }

    public void sumInto(RunningTotals target) {
        totals = target;
    }

    public void groups(int[] groupOfRow) {
        groups = groupOfRow;
    }

    public void keys(EncodedKeys encoded) {
        keys = encoded;
    }
}
