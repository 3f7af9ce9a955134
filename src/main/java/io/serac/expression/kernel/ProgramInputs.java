package io.serac.expression.kernel;

import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.formula.KernelFrame;
import io.serac.expression.kernel.ProgramVariants.Layout;
import io.serac.vector.Batch;
import io.serac.vector.ConstantVector;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongVector;
import io.serac.vector.Magnitudes;
import io.serac.vector.Unnarrowed;
import io.serac.vector.Vector;
import io.trino.spi.TrinoException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a batch's columns, and the parts of expressions that have no formula, into a frame. For one thread. */
final class ProgramInputs {
    /**
     * A larger dictionary outgrows the processor's nearest cache. Its entries are then fetched in a loop of their own,
     * where many fetches overlap; in a long loop, each would be waited for.
     */
    private static final int MAX_FUSED_ENTRIES = 4096;

    private final KernelFrame frame;
    private final List<Column> columns;
    private final List<VectorEvaluator> inputs;
    /** By slot; empty unless every input is a plain column. */
    private final List<Integer> fieldIds;

    private final Layout[] layouts;
    private final Vector[] vectors;
    private final long[][] fetched;
    private final long[] magnitudes;
    private boolean gaps;

    /** @param slots the inputs of the expressions */
    ProgramInputs(Evaluators evaluators, List<Expression> expressions, List<Expression> slots) {
        frame = new KernelFrame(slots.size());
        columns = Expressions.columns(expressions);
        inputs = slots.stream().map(evaluators::evaluator).toList();
        fieldIds = slots.stream().allMatch(Column.class::isInstance)
                ? slots.stream().map(input -> ((Column) input).fieldId()).toList()
                : List.of();
        layouts = new Layout[slots.size()];
        vectors = new Vector[layouts.length];
        fetched = new long[layouts.length][0];
        magnitudes = new long[layouts.length];
    }

    KernelFrame frame() {
        return frame;
    }

    /** False if an input fails, or does not fit longs. */
    boolean load(Batch batch) {
        Unnarrowed unnarrowed = fieldIds.isEmpty() ? null : batch.unnarrowed(fieldIds);
        gaps = unnarrowed != null;
        if (unnarrowed != null) {
            frame.inputRows(unnarrowed.positions());
        } else {
            // Decoded first, so that a damaged file is not mistaken for a failing expression.
            for (Column column : columns) {
                batch.column(column.fieldId());
            }
        }
        for (int slot = 0; slot < layouts.length; slot++) {
            Vector vector = unnarrowed == null
                    ? evaluate(slot, batch)
                    : unnarrowed.columns().get(slot);
            Layout layout = vector == null ? null : load(slot, vector);
            if (vector == null || layout == null) {
                return false;
            }
            vectors[slot] = vector;
            layouts[slot] = layout;
        }
        return true;
    }

    /** Valid until the next batch is loaded. */
    List<Layout> layouts() {
        return Arrays.asList(layouts);
    }

    boolean hasGaps() {
        return gaps;
    }

    /** By slot. */
    long[] magnitudes() {
        Arrays.setAll(magnitudes, slot -> switch (vectors[slot]) {
            case DictionaryVector encoded -> encoded.dictionary().magnitude();
            case ConstantVector(LongVector value, int _) -> Magnitudes.of(value.values()[0]);
            case Vector longs -> Magnitudes.of((LongVector) longs);
        });
        return magnitudes;
    }

    private @Nullable Vector evaluate(int slot, Batch batch) {
        try {
            return inputs.get(slot).evaluate(batch);
        } catch (TrinoException _) {
            // Perhaps in a row that never gets to this input.
            return null;
        }
    }

    private @Nullable Layout load(int slot, Vector vector) {
        return switch (vector) {
            case LongVector longs -> {
                frame.input(slot, longs.values(), longs.valid(), null);
                yield longs.valid() == null ? Layout.FLAT : Layout.FLAT_WITH_NULLS;
            }
            case DictionaryVector encoded
            when encoded.dictionary().values() instanceof LongVector entries -> load(slot, entries, encoded);
            case ConstantVector(LongVector value, int _) -> {
                frame.input(slot, value.values(), null, null);
                yield value.isNull(0) ? Layout.NULL : Layout.CONSTANT;
            }
            default -> null;
        };
    }

    private Layout load(int slot, LongVector entries, DictionaryVector encoded) {
        if (entries.size() <= MAX_FUSED_ENTRIES) {
            frame.input(slot, entries.values(), entries.valid(), encoded.ids());
            return entries.valid() == null ? Layout.DICTIONARY : Layout.DICTIONARY_WITH_NULLS;
        }
        if (fetched[slot].length < encoded.size()) {
            fetched[slot] = new long[encoded.ids().length];
        }
        LongVector flat = entries.gather(encoded.ids(), encoded.size(), fetched[slot]);
        frame.input(slot, flat.values(), flat.valid(), null);
        return flat.valid() == null ? Layout.FLAT : Layout.FLAT_WITH_NULLS;
    }
}
