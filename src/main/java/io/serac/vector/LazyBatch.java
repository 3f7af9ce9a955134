package io.serac.vector;

import static java.util.Objects.requireNonNull;

import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A run of consecutive file rows whose columns are each decoded at most once, for the rows selected at that time. */
public abstract class LazyBatch implements Batch {
    private static final double MIN_SHARE_FOR_GAPS = 0.7;

    private final long firstRow;
    /** The number of rows at first, or zero if there were gaps between them even then. */
    private final int wholeSize;

    private final List<Decoded> decoded = new ArrayList<>();
    /** Every narrowing since the first column was decoded, so that a column catches up only if it is used again. */
    private final List<Selection> narrowings = new ArrayList<>();

    private Selection selected;
    /** Once rows have been measured, the reader may have passed those that were dropped. */
    private boolean measured;

    /** @param selected the live rows, counted from {@code firstRow} */
    protected LazyBatch(long firstRow, Selection selected) {
        this.firstRow = firstRow;
        this.selected = selected;
        wholeSize = selected.isPrefix() ? selected.size() : 0;
    }

    /** The values of exactly these rows, counted from the batch's first row. */
    protected abstract Vector decode(int fieldId, Selection rows);

    /** The same values as a block, or null if that is no quicker than through a vector. They may be asked for again. */
    protected @Nullable Block decodeBlock(int fieldId, Selection rows) {
        return null;
    }

    /**
     * How many of these rows, at least one, fit in a batch. Empty if no column that is yet to be decoded needs measuring.
     *
     * @param isDecoded tests a field id
     */
    protected OptionalInt rowsThatFit(Selection rows, IntPredicate isDecoded) {
        return OptionalInt.empty();
    }

    @Override
    public final @Nullable Batch splitOffExcess() {
        OptionalInt fit = rowsThatFit(selected, fieldId -> find(fieldId) != null);
        measured |= fit.isPresent();
        int kept = fit.orElse(size());
        if (kept == size()) {
            return null;
        }
        Selection excess =
                new Selection(Arrays.copyOfRange(Selection.all(size()).positions(), kept, size()), size() - kept);
        LazyBatch rest = new Remainder(this instanceof Remainder part ? part.origin : this, selected.narrow(excess));
        for (Decoded column : decoded) {
            rest.decoded.add(new Decoded(column.fieldId, catchUp(column).select(excess), false, 0));
        }
        retain(Selection.all(kept));
        return rest;
    }

    @Override
    public final Block block(int fieldId, Type type) {
        Decoded column = find(fieldId);
        if (column != null) {
            return Vectors.toBlock(catchUp(column), type);
        }
        Block block = decodeBlock(fieldId, selected);
        return block == null ? Vectors.toBlock(column(fieldId), type) : block;
    }

    @Override
    public final int size() {
        return selected.size();
    }

    @Override
    public final Vector column(int fieldId) {
        Decoded column = find(fieldId);
        return catchUp(column == null ? add(fieldId, selected) : column);
    }

    @Override
    public final @Nullable Unnarrowed unnarrowed(List<Integer> fieldIds) {
        if (measured || selected.size() >= wholeSize || selected.size() < wholeSize * MIN_SHARE_FOR_GAPS) {
            return null;
        }
        for (Decoded column : decoded) {
            if (column.whole == null && fieldIds.contains(column.fieldId)) {
                return null;
            }
        }
        List<Vector> columns = new ArrayList<>(fieldIds.size());
        for (int fieldId : fieldIds) {
            Decoded column = find(fieldId);
            columns.add(requireNonNull((column == null ? add(fieldId, Selection.all(wholeSize)) : column).whole));
        }
        return new Unnarrowed(columns, selected.positions());
    }

    @Override
    public final void retain(Selection selection) {
        if (selection.size() == selected.size()) {
            return;
        }
        boolean whole = selected.isPrefix();
        selected = selected.narrow(selection);
        if (!decoded.isEmpty()) {
            narrowings.add(
                    whole
                            ? selected
                            : new Selection(Arrays.copyOf(selection.positions(), selection.size()), selection.size()));
        }
    }

    @Override
    public final LongVector rowPositions() {
        long[] rows = new long[selected.size()];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = firstRow + selected.positions()[i];
        }
        return new LongVector(rows, null, rows.length);
    }

    private @Nullable Decoded find(int fieldId) {
        for (Decoded column : decoded) {
            if (column.fieldId == fieldId) {
                return column;
            }
        }
        return null;
    }

    private Decoded add(int fieldId, Selection rows) {
        Decoded column = new Decoded(fieldId, decode(fieldId, rows), rows.size() == wholeSize, narrowings.size());
        decoded.add(column);
        return column;
    }

    private Vector catchUp(Decoded column) {
        if (column.whole != null) {
            if (column.vector.size() != selected.size()) {
                column.vector = column.whole.select(selected);
            }
        } else if (column.narrowingsApplied < narrowings.size()) {
            Selection kept = narrowings.getLast();
            for (int i = narrowings.size() - 2; i >= column.narrowingsApplied; i--) {
                kept = narrowings.get(i).narrow(kept);
            }
            column.vector = column.vector.select(kept);
            column.narrowingsApplied = narrowings.size();
        }
        return column.vector;
    }

    /** Rows that were split off a batch, and are decoded through it. */
    private static final class Remainder extends LazyBatch {
        private final LazyBatch origin;

        Remainder(LazyBatch origin, Selection rows) {
            super(origin.firstRow, rows);
            this.origin = origin;
        }

        @Override
        protected Vector decode(int fieldId, Selection rows) {
            return origin.decode(fieldId, rows);
        }

        @Override
        protected @Nullable Block decodeBlock(int fieldId, Selection rows) {
            return origin.decodeBlock(fieldId, rows);
        }

        @Override
        protected OptionalInt rowsThatFit(Selection rows, IntPredicate isDecoded) {
            return origin.rowsThatFit(rows, isDecoded);
        }
    }

    private static final class Decoded {
        private final int fieldId;
        private final @Nullable Vector whole;
        private Vector vector;
        private int narrowingsApplied;

        Decoded(int fieldId, Vector vector, boolean isWhole, int narrowingsApplied) {
            this.whole = isWhole ? vector : null;
            this.fieldId = fieldId;
            this.vector = vector;
            this.narrowingsApplied = narrowingsApplied;
        }
    }
}
