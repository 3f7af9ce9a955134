package io.serac.aggregate.group;

import static io.airlift.slice.SizeOf.sizeOf;

import com.google.common.math.LongMath;
import io.serac.expression.formula.EncodedKeys;
import io.serac.vector.ConstantVector;
import io.serac.vector.DictionaryVector;
import io.serac.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the group of each combination of dictionary entries, while batches bring the same few entries. A row's group
 * is then one look-up, however many keys there are.
 */
final class KeyCombinations {
    /** With more, most batches would bring a new one. */
    private static final int MAX_COMBINATIONS = 1024;

    /** By key: the dictionary, or the constant's value, that the fields below belong to. */
    private final Object[] sources;

    private int[] strides = {};
    private int[] groups = {};

    KeyCombinations(int keys) {
        sources = new Object[keys];
    }

    /** Null unless the keys are dictionaries with few combinations. All but one of them may be constants. */
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    EncodedKeys encode(List<Vector> keys) {
        List<DictionaryVector> encoded = new ArrayList<>(keys.size());
        long combinations = 1;
        for (Vector key : keys) {
            if (key instanceof DictionaryVector vector) {
                encoded.add(vector);
                combinations = LongMath.saturatedMultiply(
                        combinations, vector.dictionary().size());
            } else if (!(key instanceof ConstantVector)) {
                return null;
            }
        }
        if (encoded.isEmpty() || combinations > MAX_COMBINATIONS) {
            return null;
        }
        boolean same = true;
        for (int key = 0; key < sources.length; key++) {
            Object source = keys.get(key) instanceof DictionaryVector vector
                    ? vector.dictionary()
                    : ((ConstantVector) keys.get(key)).value();
            same &= source == sources[key];
            sources[key] = source;
        }
        if (!same) {
            startOver(encoded);
        }
        return new EncodedKeys(encoded.stream().map(DictionaryVector::ids).toArray(int[][]::new), strides, groups);
    }

    /** Writes each row's group to {@code output}. False if a row has none yet. */
    static boolean lookUp(EncodedKeys keys, int rows, int[] output) {
        int[] combinations = combine(keys, rows, output);
        int[] groups = keys.groups();
        for (int row = 0; row < rows; row++) {
            int known = groups[combinations[row]];
            if (known == 0) {
                return false;
            }
            output[row] = known - 1;
        }
        return true;
    }

    static void remember(EncodedKeys keys, int rows, int[] groupOfRow, int[] scratch) {
        int[] combinations = combine(keys, rows, scratch);
        for (int row = 0; row < rows; row++) {
            keys.groups()[combinations[row]] = groupOfRow[row] + 1;
        }
    }

    long retainedBytes() {
        return sizeOf(groups);
    }

    private static int[] combine(EncodedKeys keys, int rows, int[] scratch) {
        int[] combinations = keys.ids()[0];
        for (int key = 1; key < keys.ids().length; key++) {
            addTimes(combinations, keys.ids()[key], keys.strides()[key], scratch, rows);
            combinations = scratch;
        }
        return combinations;
    }

    private static void addTimes(int[] base, int[] ids, int stride, int[] result, int rows) {
        for (int row = 0; row < rows; row++) {
            result[row] = base[row] + ids[row] * stride;
        }
    }

    private void startOver(List<DictionaryVector> encoded) {
        strides = new int[encoded.size()];
        int combinations = 1;
        for (int key = 0; key < strides.length; key++) {
            strides[key] = combinations;
            combinations *= encoded.get(key).dictionary().size();
        }
        groups = new int[combinations];
    }
}
