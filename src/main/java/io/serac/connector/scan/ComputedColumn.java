package io.serac.connector.scan;

import io.serac.aggregate.group.LongIndex;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.ResultZones;
import io.serac.expression.kernel.Projection;
import io.serac.vector.Batch;
import io.serac.vector.ConstantVector;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import java.util.Arrays;

/**
 * Gives the engine a computed column. A time grain with few values goes as a dictionary: the engine usually groups by
 * it, and hashes a page's keys once per combination, not once per row, if all of them are small dictionaries.
 */
final class ComputedColumn {
    private static final int MIN_ROWS = 256;
    private static final int MIN_ROWS_PER_VALUE = 32;

    private final Type type;
    private final TimeZoneKey zone;
    private final Projection projection;
    // One batch of many values ends the attempts for this split.
    private boolean hasFewValues;

    ComputedColumn(Expression expression, Projection projection) {
        this.projection = projection;
        type = expression.type();
        hasFewValues = Expressions.hasFewValues(expression);
        zone = Expressions.zone(expression);
    }

    Block block(Batch batch) {
        return ResultZones.apply(blockInUtc(batch), type, zone);
    }

    private Block blockInUtc(Batch batch) {
        Vector values = projection.evaluate(batch);
        if (!hasFewValues || values.size() < MIN_ROWS || values instanceof ConstantVector) {
            return Vectors.toBlock(values, type);
        }
        Vector flat = Vectors.flatten(values);
        if (!(flat instanceof LongVector longs) || longs.valid() != null) {
            return Vectors.toBlock(flat, type);
        }
        LongIndex index = new LongIndex();
        int[] ids = new int[longs.size()];
        index.idsOf(longs.values(), ids.length, ids);
        hasFewValues = index.size() * MIN_ROWS_PER_VALUE <= ids.length;
        LongVector entries = new LongVector(Arrays.copyOf(index.keys(), index.size()), null, index.size());
        return DictionaryBlock.create(ids.length, Vectors.toBlock(entries, type), ids);
    }
}
