package io.serac.aggregate.state;

import io.serac.aggregate.group.Groups;
import io.serac.vector.ConstantVector;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongEncoding;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.type.Type;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A minimum or maximum. Long vectors stay primitive; strings, UUIDs and the batches of a long decimal that do not fit a
 * long are compared as native values.
 */
final class ExtremeAccumulator implements Accumulator {
    private final Type type;
    private final Comparator<Object> bestFirst;
    private final @Nullable LongExtreme longs;
    private final BoxedValues boxed;

    ExtremeAccumulator(ExtremeMeasure measure) {
        type = measure.type();
        bestFirst = measure.bestFirst();
        longs = LongEncoding.of(type).isPresent() ? new LongExtreme(type, measure.maximum()) : null;
        boxed = new BoxedValues(type);
    }

    @Override
    public void add(Groups groups, List<Vector> arguments) {
        Vector values = arguments.getFirst();
        if (longs == null && groups.count() == 1) {
            addBoxed(groups, withoutRepeats(values));
            return;
        }
        Vector flat = Vectors.flatten(values);
        if (longs != null && flat instanceof LongVector vector) {
            longs.add(groups, vector);
            return;
        }
        if (longs != null) {
            longs.skip(groups);
        }
        addBoxed(groups, flat);
    }

    @Override
    public void merge(Groups groups, List<Vector> state) {
        add(groups, state);
    }

    @Override
    public List<Vector> state(int groupCount) {
        if (longs == null) {
            return List.of(boxed.toVector(groupCount));
        }
        LongVector primitives = longs.values(groupCount);
        if (boxed.isUnused()) {
            return List.of(primitives);
        }
        boxed.grow(groupCount);
        for (int group = 0; group < groupCount; group++) {
            offer(group, Vectors.nativeValue(primitives, type, group));
        }
        return List.of(boxed.toVector(groupCount));
    }

    @Override
    public long retainedBytes() {
        return boxed.retainedBytes() + (longs == null ? 0 : longs.retainedBytes());
    }

    private void addBoxed(Groups groups, Vector values) {
        boxed.grow(groups.count());
        int[] ids = groups.ids();
        for (int row = 0; row < values.size(); row++) {
            offer(ids[row], Vectors.nativeValue(values, type, row));
        }
    }

    private void offer(int group, @Nullable Object value) {
        Object best = boxed.get(group);
        if (value != null && (best == null || bestFirst.compare(value, best) < 0)) {
            boxed.set(group, value);
        }
    }

    private static Vector withoutRepeats(Vector values) {
        if (values instanceof DictionaryVector encoded) {
            BitSet used = new BitSet();
            for (int row = 0; row < encoded.size(); row++) {
                used.set(encoded.ids()[row]);
            }
            return encoded.dictionary().values().gather(used.stream().toArray(), used.cardinality());
        }
        return values instanceof ConstantVector constant ? constant.value() : values;
    }
}
