package io.serac.aggregate.group;

import io.serac.vector.BytesVector;
import io.serac.vector.ConstantVector;
import io.serac.vector.Dictionary;
import io.serac.vector.DictionaryVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The groups of a finished {@link Grouper}, to be found by their keys. Thread-safe. */
public final class GroupIndex {
    public static final int NOT_FOUND = -1;

    private final List<KeyColumn> columns;
    private final List<PairIndex> pairs;

    GroupIndex(List<KeyColumn> columns, List<PairIndex> pairs) {
        this.columns = columns;
        this.pairs = pairs;
    }

    public Finder newFinder() {
        return new Finder();
    }

    public long retainedBytes() {
        return columns.stream().mapToLong(KeyColumn::retainedBytes).sum()
                + pairs.stream().mapToLong(PairIndex::retainedBytes).sum();
    }

    /** Looks each entry of a dictionary up once. For one thread. */
    public final class Finder {
        private static final int UNSEEN = -2;

        private final @Nullable Dictionary[] dictionaries = new Dictionary[columns.size()];
        private final int[][] entryCodes = new int[columns.size()][0];

        /** Each row's group, or {@link #NOT_FOUND}, in a new array. A null key is never found. */
        public int[] find(List<Vector> keys, int rows) {
            int[] ids = codes(0, keys.getFirst(), rows);
            for (int key = 1; key < columns.size(); key++) {
                pairs.get(key - 1).find(ids, codes(key, keys.get(key), rows));
            }
            return ids;
        }

        private int[] codes(int key, Vector values, int rows) {
            KeyColumn column = columns.get(key);
            int[] codes = new int[rows];
            switch (values) {
                case ConstantVector constant -> Arrays.fill(codes, column.find(constant.value(), 0));
                case DictionaryVector encoded
                when encoded.dictionary().values() instanceof BytesVector -> findEntries(key, encoded, codes);
                default -> column.findAll(Vectors.flatten(values), codes);
            }
            return codes;
        }

        @SuppressWarnings("ReferenceEquality")
        private void findEntries(int key, DictionaryVector encoded, int[] codes) {
            Dictionary dictionary = encoded.dictionary();
            if (dictionaries[key] != dictionary) {
                dictionaries[key] = dictionary;
                entryCodes[key] = new int[dictionary.size()];
                Arrays.fill(entryCodes[key], UNSEEN);
            }
            int[] known = entryCodes[key];
            for (int row = 0; row < codes.length; row++) {
                int entry = encoded.ids()[row];
                if (known[entry] == UNSEEN) {
                    known[entry] = columns.get(key).find(dictionary.values(), entry);
                }
                codes[row] = known[entry];
            }
        }
    }
}
