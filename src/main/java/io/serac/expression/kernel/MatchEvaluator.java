package io.serac.expression.kernel;

import io.serac.expression.InDomain;
import io.serac.expression.Like;
import io.serac.expression.value.BytesSet;
import io.serac.expression.value.LikePattern;
import io.serac.expression.value.LongSet;
import io.serac.expression.value.RangeSet;
import io.serac.vector.Batch;
import io.serac.vector.BlockVector;
import io.serac.vector.BytesVector;
import io.serac.vector.LongVector;
import io.serac.vector.Selection;
import io.serac.vector.Validity;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Bitmap;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A domain or a LIKE pattern, tested directly on a vector's arrays. */
final class MatchEvaluator implements VectorEvaluator {
    private final VectorEvaluator argument;
    private final Type type;
    private final @Nullable LikePattern pattern;
    private final Domain domain;

    private @Nullable LongSet longs;
    private @Nullable BytesSet strings;

    MatchEvaluator(InDomain predicate, VectorEvaluator argument) {
        this(argument, predicate.domain(), null);
    }

    MatchEvaluator(Like like, VectorEvaluator argument) {
        this(argument, Domain.notNull(like.value().type()), new LikePattern(like.pattern()));
    }

    private MatchEvaluator(VectorEvaluator argument, Domain domain, @Nullable LikePattern pattern) {
        this.argument = argument;
        this.domain = domain;
        this.pattern = pattern;
        type = domain.getType();
    }

    @Override
    public Vector evaluate(Batch batch) {
        Vector values = flat(batch);
        int size = values.size();
        int[] positions = new int[size];
        int count = select(values, positions);
        long[] truths = new long[size];
        for (int i = 0; i < count; i++) {
            truths[positions[i]] = 1;
        }
        return new LongVector(truths, domain.isNullAllowed() ? null : validity(values), size);
    }

    @Override
    public int select(Batch batch, int[] positions) {
        return select(flat(batch), positions);
    }

    private Vector flat(Batch batch) {
        return Vectors.flatten(argument.evaluate(batch));
    }

    private int select(Vector values, int[] positions) {
        int count = match(values, positions);
        long[] valid = validity(values);
        if (valid == null) {
            return count;
        }
        return domain.isNullAllowed()
                ? addNulls(positions, count, valid, values.size())
                : dropNulls(positions, count, valid);
    }

    /** What it says of nulls is arbitrary. */
    private int match(Vector vector, int[] positions) {
        ValueSet values = domain.getValues();
        if (pattern != null) {
            return pattern.select((BytesVector) vector, positions);
        }
        if (values.isNone() || values.isAll()) {
            int count = values.isAll() ? vector.size() : 0;
            System.arraycopy(Selection.all(count).positions(), 0, positions, 0, count);
            return count;
        }
        if (vector instanceof LongVector longValues) {
            longs = longs == null ? LongSet.of(values) : longs;
            return longs.select(longValues.values(), longValues.size(), positions);
        }
        if (vector instanceof BytesVector bytes) {
            strings = strings == null ? BytesSet.of(values) : strings;
            return strings.select(bytes, positions);
        }
        RangeSet ranges = RangeSet.of(values);
        int count = 0;
        for (int i = 0; i < vector.size(); i++) {
            Object value = Vectors.nativeValue(vector, type, i);
            positions[count] = i;
            count += value != null && ranges.overlaps(value, value) ? 1 : 0;
        }
        return count;
    }

    private static long @Nullable [] validity(Vector flat) {
        return switch (flat) {
            case LongVector longValues -> longValues.valid();
            case BytesVector bytes -> bytes.valid();
            default -> Validity.of(((BlockVector) flat).block());
        };
    }

    private static int dropNulls(int[] positions, int count, long[] valid) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int position = positions[i];
            positions[kept] = position;
            kept += (int) (valid[position >>> 6] >>> position) & 1;
        }
        return kept;
    }

    private static int addNulls(int[] positions, int count, long[] valid, int size) {
        long[] chosen = new long[Bitmap.wordsForBits(size)];
        Arrays.setAll(chosen, word -> ~valid[word]);
        for (int i = 0; i < count; i++) {
            chosen[positions[i] >>> 6] |= 1L << positions[i];
        }
        int kept = 0;
        for (int i = 0; i < size; i++) {
            positions[kept] = i;
            kept += (int) (chosen[i >>> 6] >>> i) & 1;
        }
        return kept;
    }
}
