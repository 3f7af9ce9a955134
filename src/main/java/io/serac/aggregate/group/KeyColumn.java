package io.serac.aggregate.group;

import static io.airlift.slice.SizeOf.sizeOf;

import io.serac.vector.ConstantVector;
import io.serac.vector.Dictionary;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongEncoding;
import io.serac.vector.Vector;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct values of one grouping key from zero, in order of first appearance. Null is a value. */
abstract class KeyColumn {
    private @Nullable Dictionary dictionary;
    // By dictionary entry: its code plus one, or zero until a row uses the entry.
    private int[] entryCodes = new int[0];

    static KeyColumn of(Type type) {
        if (type instanceof VarcharType || type instanceof VarbinaryType) {
            return new BytesKeyColumn();
        }
        return LongEncoding.of(type)
                .<KeyColumn>map(encoding -> switch (encoding) {
                    case LONG_DECIMAL, TIMESTAMP_NANOS, ZONED_NANOS -> new BoxedKeyColumn(type);
                    default -> new LongKeyColumn(type);
                })
                .orElseGet(() -> new BoxedKeyColumn(type));
    }

    abstract int size();

    /** The values by code, sharing nothing with this column. */
    abstract Vector values();

    abstract long indexBytes();

    abstract int codeOf(Vector flat, int position);

    /** The code of a value that is not null, or {@link GroupIndex#NOT_FOUND}. It changes nothing. */
    abstract int find(Vector flat, int position);

    void findAll(Vector flat, int[] codes) {
        Arrays.setAll(codes, position -> find(flat, position));
    }

    final void forgetDictionary() {
        dictionary = null;
        entryCodes = new int[0];
    }

    final long retainedBytes() {
        return indexBytes() + sizeOf(entryCodes);
    }

    final void encode(Vector vector, int[] codes) {
        switch (vector) {
            case ConstantVector constant -> Arrays.fill(codes, 0, constant.size(), codeOf(constant.value(), 0));
            case DictionaryVector encoded -> encodeIds(encoded, codes);
            default -> encodeFlat(vector, codes);
        }
    }

    void encodeFlat(Vector flat, int[] codes) {
        for (int position = 0; position < flat.size(); position++) {
            codes[position] = codeOf(flat, position);
        }
    }

    private void encodeIds(DictionaryVector vector, int[] codes) {
        if (vector.dictionary() != dictionary) {
            dictionary = vector.dictionary();
            entryCodes = new int[dictionary.size()];
        }
        Vector entries = vector.dictionary().values();
        int[] ids = vector.ids();
        int position = translateKnown(ids, 0, vector.size(), codes);
        while (position < vector.size()) {
            int id = ids[position];
            int code = entries instanceof ConstantVector constant ? codeOf(constant.value(), 0) : codeOf(entries, id);
            entryCodes[id] = code + 1;
            position = translateKnown(ids, position, vector.size(), codes);
        }
    }

    /** Stops at the first entry that has no code yet, which keeps the loop free of calls. */
    private int translateKnown(int[] ids, int from, int count, int[] codes) {
        int[] known = entryCodes;
        for (int position = from; position < count; position++) {
            int code = known[ids[position]];
            if (code == 0) {
                return position;
            }
            codes[position] = code - 1;
        }
        return count;
    }
}
