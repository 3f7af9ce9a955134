package io.serac.format.parquet.pruning;

import io.airlift.slice.Slice;
import io.serac.format.parquet.column.TypedLeaf;
import io.serac.format.parquet.metadata.PageDirectory.Location;
import io.serac.type.ValueRange;
import io.serac.vector.BlockVector;
import io.serac.vector.BytesVector;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongEncoding;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.trino.spi.type.UuidType;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.types.Type.TypeID;
import org.jspecify.annotations.Nullable;

/**
 * What reading a page has shown of all its values, those of deleted rows included.
 *
 * @param members null if none was asked for, or the type has none
 * @param membersTried whether one was asked for
 */
record LearnedPage(
        long firstRow,
        long endRow,
        ValueRange range,
        @Nullable MembershipFilter members,
        boolean membersTried) {
    private static final int OBJECT_BYTES = 200;
    private static final int MAX_BOUND_BYTES = 128;

    /** @param values the page's values without its nulls, in the table's type */
    static LearnedPage of(TypedLeaf column, Location location, Vector values, boolean withMembers) {
        boolean hasNull = values.size() < location.endEntry() - location.firstEntry();
        Vector flat = values instanceof DictionaryVector encoded ? usedEntries(encoded) : values;
        ValueRange range = switch (flat) {
            case Vector none when none.size() == 0 -> ValueRange.ONLY_NULL;
            case LongVector longs when column.stored().isFloatingPoint() -> floatingRange(column, longs, hasNull);
            case LongVector longs -> longRange(column, longs, hasNull);
            case BytesVector strings -> stringRange(strings, hasNull);
            default -> new ValueRange(null, null, hasNull, true, false);
        };
        return new LearnedPage(
                location.firstEntry(),
                location.endEntry(),
                range,
                withMembers ? members(column, flat) : null,
                withMembers);
    }

    /** Equal floating-point values can differ in their bits. */
    static boolean canHaveMembers(TypedLeaf column) {
        return !column.stored().isFloatingPoint();
    }

    /** The hashes to look for in {@link #members}. A value beyond a long is in no page that has a filter. */
    static long[] hashes(TypedLeaf column, List<Object> values) {
        LongArrayList hashes = new LongArrayList();
        for (Object value : values) {
            try {
                hashes.add(
                        value instanceof Slice bytes
                                ? MembershipFilter.hash(bytes)
                                : MembershipFilter.hash(encoding(column).encode(value)));
            } catch (ArithmeticException _) {
                // It is left out.
            }
        }
        return hashes.toLongArray();
    }

    long retainedBytes() {
        long bounds = range.low() instanceof Slice || range.high() instanceof Slice ? 2L * MAX_BOUND_BYTES : 0;
        return OBJECT_BYTES + bounds + (members == null ? 0 : members.retainedBytes());
    }

    private static LongEncoding encoding(TypedLeaf column) {
        return LongEncoding.of(column.trinoType()).orElseThrow();
    }

    private static Vector usedEntries(DictionaryVector vector) {
        int[] ids = vector.ids();
        boolean[] seen = new boolean[vector.dictionary().size()];
        int[] used = new int[Math.min(seen.length, vector.size())];
        int count = 0;
        for (int i = 0; i < vector.size() && count < used.length; i++) {
            if (!seen[ids[i]]) {
                seen[ids[i]] = true;
                used[count++] = ids[i];
            }
        }
        return vector.dictionary().values().gather(used, count);
    }

    private static ValueRange longRange(TypedLeaf column, LongVector vector, boolean hasNull) {
        long[] values = vector.values();
        long low = Long.MAX_VALUE;
        long high = Long.MIN_VALUE;
        for (int i = 0; i < vector.size(); i++) {
            low = Math.min(low, values[i]);
            high = Math.max(high, values[i]);
        }
        return new ValueRange(encoding(column).decode(low), encoding(column).decode(high), hasNull, true, false);
    }

    private static ValueRange floatingRange(TypedLeaf column, LongVector vector, boolean hasNull) {
        boolean real = column.type().typeId() == TypeID.FLOAT;
        long[] values = vector.values();
        double low = Double.POSITIVE_INFINITY;
        double high = Double.NEGATIVE_INFINITY;
        boolean hasNaN = false;
        for (int i = 0; i < vector.size(); i++) {
            double value = real ? Float.intBitsToFloat((int) values[i]) : Double.longBitsToDouble(values[i]);
            if (Double.isNaN(value)) {
                hasNaN = true;
            } else {
                low = Math.min(low, value);
                high = Math.max(high, value);
            }
        }
        return StatisticsRanges.floatingRange(column, nativeValue(real, low), nativeValue(real, high), hasNull, hasNaN);
    }

    private static Object nativeValue(boolean real, double value) {
        if (real) {
            return (long) Float.floatToRawIntBits((float) value);
        }
        return value;
    }

    private static ValueRange stringRange(BytesVector strings, boolean hasNull) {
        int low = 0;
        int high = 0;
        for (int i = 1; i < strings.size(); i++) {
            if (compare(strings, i, low) < 0) {
                low = i;
            } else if (compare(strings, i, high) > 0) {
                high = i;
            }
        }
        return new ValueRange(bound(strings, low), bound(strings, high), hasNull, true, false);
    }

    private static int compare(BytesVector strings, int left, int right) {
        int leftStart = strings.starts()[left];
        int rightStart = strings.starts()[right];
        return Arrays.compareUnsigned(
                strings.data(),
                leftStart,
                leftStart + strings.lengths()[left],
                strings.data(),
                rightStart,
                rightStart + strings.lengths()[right]);
    }

    private static @Nullable Slice bound(BytesVector strings, int position) {
        return strings.lengths()[position] > MAX_BOUND_BYTES
                ? null
                : strings.slice(position).copy();
    }

    private static @Nullable MembershipFilter members(TypedLeaf column, Vector values) {
        MembershipFilter filter = new MembershipFilter(values.size());
        switch (values) {
            case LongVector longs -> {
                for (int i = 0; i < longs.size(); i++) {
                    filter.add(MembershipFilter.hash(longs.values()[i]));
                }
            }
            case BytesVector strings -> {
                for (int i = 0; i < strings.size(); i++) {
                    filter.add(MembershipFilter.hash(strings.slice(i)));
                }
            }
            case BlockVector uuids
            when column.type().typeId() == TypeID.UUID -> {
                for (int i = 0; i < uuids.size(); i++) {
                    filter.add(MembershipFilter.hash(UuidType.UUID.getSlice(uuids.block(), i)));
                }
            }
            default -> {
                return null;
            }
        }
        return filter;
    }
}
