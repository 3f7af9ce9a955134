package io.serac.format.parquet.column;

import static io.serac.format.parquet.encoding.ParquetException.damaged;
import static io.serac.format.parquet.encoding.ParquetException.unsupported;
import static java.util.Objects.requireNonNull;

import io.serac.format.parquet.encoding.Buffers;
import io.serac.format.parquet.encoding.ByteValues;
import io.serac.format.parquet.encoding.HybridRuns;
import io.serac.format.parquet.encoding.LongValues;
import io.serac.format.parquet.encoding.PageValidity;
import io.serac.format.parquet.encoding.Rows;
import io.serac.format.parquet.encoding.Values;
import io.serac.vector.BytesVector;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.IntArrayBlock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decodes rows of one or more pages straight into the arrays of one vector. */
final class VectorBuilder {
    private static final int MAX_BYTES = 1 << 30;
    private static final long[] NO_LONGS = {};
    private static final int[] NO_INTS = {};

    private final int size;
    private final VectorArrays arrays;
    private final List<Span> encodedSpans = new ArrayList<>();
    private final List<Strings> strings = new ArrayList<>();

    private int filled;
    private int encodedRows;
    private long @Nullable [] valid;
    private int[] ids = NO_INTS;
    private long[] longs = NO_LONGS;
    private int[] starts = NO_INTS;
    private int[] lengths = NO_INTS;

    private record Span(int at, int count) {}

    /** Rows whose bytes lie in one array. */
    private record Strings(byte[] data, int at, int count) {}

    VectorBuilder(int size) {
        this(size, new VectorArrays());
    }

    VectorBuilder(int size, VectorArrays arrays) {
        this.size = size;
        this.arrays = arrays;
    }

    /** Appends rows of a page that holds values, not dictionary ids. */
    void append(Values values, @Nullable PageValidity validity, Rows rows) {
        Rows present = selectPresent(validity, rows);
        read(values, present, firstValue(rows, present));
        if (values instanceof ByteValues bytes) {
            strings.add(new Strings(bytes.data(), filled, rows.count()));
        }
        if (present.count() < rows.count()) {
            long[] bits = requireNonNull(valid);
            if (values instanceof LongValues) {
                PageValidity.spread(longs, filled, present.count(), rows.count(), bits);
            } else {
                PageValidity.spread(starts, filled, present.count(), rows.count(), bits, 0);
                PageValidity.spread(lengths, filled, present.count(), rows.count(), bits, 0);
            }
        }
        filled += rows.count();
    }

    /** @param dictionarySize the number of stored entries, and the id of null */
    void appendIds(HybridRuns runs, @Nullable PageValidity validity, Rows rows, int dictionarySize) {
        Rows present = selectPresent(validity, rows);
        if (ids.length == 0) {
            ids = arrays.ids(size);
        }
        runs.read(present, ids, firstValue(rows, present));
        if (runs.bound() > dictionarySize) {
            checkIds(ids, firstValue(rows, present), filled + rows.count(), dictionarySize);
        }
        if (present.count() < rows.count()) {
            PageValidity.spread(ids, filled, present.count(), rows.count(), requireNonNull(valid), dictionarySize);
        }
        encodedSpans.add(new Span(filled, rows.count()));
        encodedRows += rows.count();
        filled += rows.count();
    }

    /** Appends 4-byte values as they are, for {@link #buildInts}. */
    void appendInts(LongValues.Ints values, @Nullable PageValidity validity, Rows rows) {
        Rows present = selectPresent(validity, rows);
        if (ids.length == 0) {
            ids = arrays.ids(size);
        }
        values.read(present, ids, firstValue(rows, present));
        if (present.count() < rows.count()) {
            PageValidity.spread(ids, filled, present.count(), rows.count(), requireNonNull(valid), 0);
        }
        filled += rows.count();
    }

    /** Only after {@link #append}. */
    void appendNull() {
        startNulls();
        filled++;
    }

    private static void checkIds(int[] ids, int from, int to, int dictionarySize) {
        int signs = 0;
        for (int i = from; i < to; i++) {
            signs |= ids[i] | (dictionarySize - 1 - ids[i]);
        }
        if (signs < 0) {
            throw damaged("a page refers to an entry beyond the %s of its dictionary", dictionarySize);
        }
    }

    private Rows selectPresent(@Nullable PageValidity validity, Rows rows) {
        if (validity != null) {
            return validity.select(rows, startNulls(), filled);
        }
        if (valid != null) {
            Bitmap.setBits(valid, 0, filled, rows.count());
        }
        return rows;
    }

    private long[] startNulls() {
        if (valid == null) {
            valid = new long[Bitmap.wordsForBits(size)];
            Bitmap.setBits(valid, 0, 0, filled);
        }
        return valid;
    }

    /** Values are read into the end of their rows, from where they can be spread forward in place. */
    private int firstValue(Rows rows, Rows present) {
        return filled + rows.count() - present.count();
    }

    private void read(Values values, Rows present, int at) {
        if (values instanceof ByteValues bytes) {
            if (starts.length == 0) {
                starts = new int[size];
                lengths = new int[size];
            }
            bytes.read(present, starts, lengths, at);

        } else {
            ((LongValues) values).read(present, longs(), at);
        }
    }

    private long[] longs() {
        if (longs.length == 0) {
            longs = arrays.longs(size);
        }
        return longs;
    }

    /** @param dictionary that of the ids, if any were appended */
    Vector build(Conversion conversion, @Nullable ChunkDictionary dictionary) {
        if (dictionary != null && encodedRows == size) {
            return new DictionaryVector(dictionary.dictionary(), ids, size);
        }
        for (Span span : encodedSpans) {
            lookUp(span, requireNonNull(dictionary));
        }
        return conversion.apply(buildStored());
    }

    Block buildInts(@Nullable ChunkDictionary dictionary) {
        int[] ints = ids;
        for (Span span : encodedSpans) {
            long[] entries =
                    ((LongVector) requireNonNull(dictionary).dictionary().values()).values();
            for (int i = span.at(); i < span.at() + span.count(); i++) {
                ints[i] = (int) entries[ints[i]];
            }
        }
        return new IntArrayBlock(size, Optional.ofNullable(validity()), ints);
    }

    private long @Nullable [] validity() {
        return Bitmap.hasUnsetBit(valid, 0, size) ? valid : null;
    }

    /** Replaces ids with their values, in the batch where a chunk falls back from its dictionary. */
    private void lookUp(Span span, ChunkDictionary dictionary) {
        int end = span.at() + span.count();
        int at = span.at();
        while (at < end) {
            int next = at;
            while (next < end && ids[next] < dictionary.size()) {
                next++;
            }
            if (next > at) {
                read(dictionary.stored(), new Rows(0, ids, at, next - at), at);
            }
            if (next < end && dictionary.stored() instanceof LongValues) {
                // A conversion checks the values under nulls too.
                longs()[next] = 0;
            }
            at = next + 1;
        }
        if (dictionary.stored() instanceof ByteValues bytes) {

            strings.add(new Strings(bytes.data(), span.at(), span.count()));
        }
    }

    Vector buildStored() {
        long[] bits = validity();
        if (strings.isEmpty()) {
            return new LongVector(longs, bits, size);
        }
        return new BytesVector(
                strings.size() == 1 ? strings.getFirst().data() : joinStrings(), starts, lengths, bits, size);
    }

    /** Copies the strings of several pages into one array: each page's at once where few bytes lie between them. */
    private byte[] joinStrings() {
        int[] lows = new int[strings.size()];
        int[] spans = new int[strings.size()];
        long total = 0;
        for (int part = 0; part < lows.length; part++) {
            Strings rows = strings.get(part);
            int low = Integer.MAX_VALUE;
            int high = 0;
            long used = 0;
            for (int i = rows.at(); i < rows.at() + rows.count(); i++) {
                low = Math.min(low, lengths[i] == 0 ? Integer.MAX_VALUE : starts[i]);
                high = Math.max(high, starts[i] + lengths[i]);
                used += lengths[i];
            }
            lows[part] = low;
            spans[part] = used > 0 && high - low <= 2 * used ? high - low : -1;
            total += spans[part] < 0 ? used : spans[part];
        }
        if (total > MAX_BYTES) {
            throw unsupported("%s rows hold %s bytes, and the limit is %s", size, total, MAX_BYTES);
        }
        byte[] joined = Buffers.FRESH.allocate((int) total);
        int position = 0;
        for (int part = 0; part < lows.length; part++) {
            position = spans[part] < 0
                    ? copyEach(strings.get(part), joined, position)
                    : copyAtOnce(strings.get(part), lows[part], spans[part], joined, position);
        }
        return joined;
    }

    private int copyEach(Strings rows, byte[] joined, int from) {
        int position = from;
        for (int i = rows.at(); i < rows.at() + rows.count(); i++) {
            System.arraycopy(rows.data(), starts[i], joined, position, lengths[i]);
            starts[i] = position;
            position += lengths[i];
        }
        return position;
    }

    private int copyAtOnce(Strings rows, int low, int span, byte[] joined, int from) {
        System.arraycopy(rows.data(), low, joined, from, span);
        for (int i = rows.at(); i < rows.at() + rows.count(); i++) {
            starts[i] = Math.clamp(starts[i] - low, 0, span) + from;
        }
        return from + span;
    }
}
