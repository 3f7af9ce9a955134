package io.serac.aggregate.group;

import static io.airlift.slice.SizeOf.sizeOf;

import io.serac.expression.formula.EncodedKeys;
import io.serac.expression.value.NativeValues;
import io.serac.vector.BlockVector;
import io.serac.vector.BytesVector;
import io.serac.vector.ConstantVector;
import io.serac.vector.Dictionary;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.trino.spi.type.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers groups from zero, in order of first appearance. Each key's values get small codes of their own, and the codes
 * are then paired from left to right, so that every step is a loop over one or two arrays of primitives.
 */
public final class Grouper {
    // For each key, and for each pair of keys: its value and its slots in a hash table, with room to double.
    private static final long MAX_BYTES_PER_ENTRY = 48;

    private final List<KeyColumn> columns;
    // Entry i pairs the groups of keys 0 to i with key i + 1.
    private final List<PairIndex> pairs;
    // By key, for the floating-point ones among several.
    private final Map<Integer, ZeroSigns> zeroSigns = new HashMap<>();

    private final KeyCombinations combinations;
    private int[] ids = new int[0];
    private int[] codes = new int[0];

    public Grouper(List<Type> keyTypes) {
        columns = keyTypes.stream().map(KeyColumn::of).toList();
        combinations = new KeyCombinations(columns.size());
        pairs = Stream.generate(PairIndex::new)
                .limit(Math.max(0, keyTypes.size() - 1))
                .toList();
        for (int key = 0; key < columns.size() && !pairs.isEmpty(); key++) {
            if (NativeValues.isFloatingPoint(keyTypes.get(key))) {
                zeroSigns.put(key, new ZeroSigns((LongKeyColumn) columns.get(key)));
            }
        }
    }

    /** The most bytes that a grouper takes for these rows, if each is a new group. */
    public static long maxBytesToAdd(List<Vector> keys, int rows) {
        long bytes = MAX_BYTES_PER_ENTRY * rows * Math.max(2L * keys.size() - 1, 0);
        for (Vector key : keys) {
            bytes += 2 * stringBytes(key);
        }
        return bytes;
    }

    /** Without keys there is one group from the start. */
    public int size() {
        if (columns.isEmpty()) {
            return 1;
        }
        return pairs.isEmpty() ? columns.getFirst().size() : pairs.getLast().size();
    }

    /** @param rows at least one */
    public Groups group(List<Vector> keys, int rows) {
        if (keys.isEmpty()) {
            return Groups.single(rows);
        }
        if (ids.length < rows) {
            ids = new int[rows];
            codes = new int[pairs.isEmpty() ? 0 : rows];
        }
        if (keys.stream().allMatch(ConstantVector.class::isInstance)) {
            assign(keys.stream().map(key -> key.gather(new int[1], 1)).toList(), 1);
            if (size() == 1) {
                return Groups.single(rows);
            }
            Arrays.fill(ids, 0, rows, ids[0]);
        } else {
            EncodedKeys encoded = encode(keys);
            if (encoded == null || !KeyCombinations.lookUp(encoded, rows, ids)) {
                assign(keys, rows);
                if (encoded != null) {
                    KeyCombinations.remember(encoded, rows, ids, codes);
                }
            }
        }
        return new Groups(ids, rows, size());
    }

    /** The keys in a form that gives the groups of earlier rows at once; null if they have none. {@link #group} adds to it. */
    public @Nullable EncodedKeys encode(List<Vector> keys) {
        return combinations.encode(keys);
    }

    /** Each key's values by group, sharing nothing with this grouper. */
    public List<Vector> keys() {
        if (pairs.isEmpty()) {
            return columns.stream().map(KeyColumn::values).toList();
        }
        int size = size();
        Vector[] keys = new Vector[columns.size()];
        int[] prefixes = IntStream.range(0, size).toArray();
        for (int key = columns.size() - 1; key > 0; key--) {
            PairIndex pair = pairs.get(key - 1);
            int[] keyCodes = new int[size];
            pair.split(prefixes, keyCodes);
            keys[key] = valuesByGroup(key, keyCodes);
        }
        keys[0] = valuesByGroup(0, prefixes);
        return List.of(keys);
    }

    /** Ends the grouping, which must have had keys. */
    public GroupIndex toIndex() {
        columns.forEach(KeyColumn::forgetDictionary);
        return new GroupIndex(columns, pairs);
    }

    public long retainedBytes() {
        long bytes = sizeOf(ids) + sizeOf(codes) + combinations.retainedBytes();
        for (KeyColumn column : columns) {
            bytes += column.retainedBytes();
        }
        for (PairIndex pair : pairs) {
            bytes += pair.retainedBytes();
        }
        return bytes;
    }

    /** Strings stay encoded, so that whoever merges the groups looks each up once. */
    private Vector valuesByGroup(int key, int[] keyCodes) {
        Vector values = columns.get(key).values();
        if (values instanceof BytesVector) {
            return new DictionaryVector(new Dictionary(values), keyCodes, keyCodes.length);
        }
        Vector byGroup = values.gather(keyCodes, keyCodes.length);
        ZeroSigns signs = zeroSigns.get(key);
        if (signs != null) {
            signs.restore((LongVector) byGroup);
        }
        return byGroup;
    }

    /** At least the length of the distinct strings. */
    private static long stringBytes(Vector key) {
        return switch (key) {
            case BytesVector bytes ->
                Arrays.stream(bytes.lengths(), 0, bytes.size()).asLongStream().sum();
            case DictionaryVector encoded -> encoded.dictionary().values().retainedBytes();
            case ConstantVector constant -> stringBytes(constant.value());
            case LongVector _, BlockVector _ -> 0;
        };
    }

    private void assign(List<Vector> keys, int rows) {
        int known = size();
        columns.getFirst().encode(keys.getFirst(), ids);
        for (int key = 1; key < columns.size(); key++) {
            KeyColumn column = columns.get(key);
            column.encode(keys.get(key), codes);
            pairs.get(key - 1).combine(ids, codes, column.size(), rows);
        }
        zeroSigns.forEach((key, signs) -> signs.observe(keys.get(key), new Groups(ids, rows, size()), known));
    }
}
