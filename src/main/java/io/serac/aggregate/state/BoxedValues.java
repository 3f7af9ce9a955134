package io.serac.aggregate.state;

import static io.airlift.slice.SizeOf.sizeOf;

import io.airlift.slice.Slice;
import io.serac.vector.BlockVector;
import io.serac.vector.BytesVector;
import io.serac.vector.ConstantVector;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongEncoding;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One native value of a scalar type per group, for values that a long cannot hold. */
final class BoxedValues {
    private static final int BYTES_PER_REFERENCE = 8;
    // A slice and the header of its array.
    private static final long BYTES_PER_BOX = 64;

    private final Type type;
    private @Nullable Object[] values = new Object[0];
    private long objectBytes;

    BoxedValues(Type type) {
        this.type = type;
    }

    /** Nothing for a type whose every value is a long. */
    static int bytesPerGroup(Type type) {
        boolean alwaysLong = type.getJavaType().isPrimitive()
                && LongEncoding.of(type)
                        .filter(encoding -> encoding != LongEncoding.SHORT_ZONED_MICROS)
                        .isPresent();
        return alwaysLong ? 0 : BYTES_PER_REFERENCE;
    }

    /** The most bytes that it takes to keep one of these values for each group. */
    static long maxObjectBytes(int groupCount, Vector values) {
        long kept = Math.min(groupCount, values.size());
        return switch (values) {
            case LongVector _ -> 0;
            case BytesVector bytes ->
                kept * BYTES_PER_BOX
                        + Arrays.stream(bytes.lengths(), 0, bytes.size())
                                .asLongStream()
                                .sum();
            case BlockVector block -> kept * BYTES_PER_BOX + block.block().getSizeInBytes();
            case ConstantVector constant -> kept * maxObjectBytes(1, constant.value());
            case DictionaryVector encoded -> {
                if (encoded.dictionary().values() instanceof BytesVector entries) {
                    int longest = 0;
                    for (int row = 0; row < encoded.size(); row++) {
                        longest = Math.max(longest, entries.lengths()[encoded.ids()[row]]);
                    }
                    yield kept * (BYTES_PER_BOX + longest);
                }
                yield encoded.dictionary().values() instanceof LongVector
                        ? 0
                        : maxObjectBytes(groupCount, encoded.flatten());
            }
        };
    }

    boolean isUnused() {
        return values.length == 0;
    }

    void grow(int groupCount) {
        if (values.length < groupCount) {
            values = Arrays.copyOf(values, GroupArrays.capacity(values.length, groupCount));
        }
    }

    @Nullable
    Object get(int group) {
        return group < values.length ? values[group] : null;
    }

    void set(int group, @Nullable Object value) {
        objectBytes += bytesOf(value) - bytesOf(values[group]);
        // A slice points into a page, which must not be kept alive.
        values[group] = value instanceof Slice slice ? slice.copy() : value;
    }

    Vector toVector(int groupCount) {
        BlockBuilder builder = type.createBlockBuilder(null, groupCount);
        for (int group = 0; group < groupCount; group++) {
            TypeUtils.writeNativeValue(type, builder, get(group));
        }
        return Vectors.fromBlock(builder.buildValueBlock(), type);
    }

    long retainedBytes() {
        return sizeOf(values) + objectBytes;
    }

    private static long bytesOf(@Nullable Object value) {
        if (value == null) {
            return 0;
        }
        return BYTES_PER_BOX + (value instanceof Slice slice ? slice.length() : 0);
    }
}
