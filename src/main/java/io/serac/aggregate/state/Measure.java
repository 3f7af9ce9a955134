package io.serac.aggregate.state;

import io.serac.expression.Expression;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A quantity that can be computed for parts of a group and then merged. Calls share their measures: {@code avg(x)} is
 * made of {@code sum(x)} and {@code count(x)}. A measure is part of a summary's key, so each is a record.
 *
 * <p>A file's metadata can answer a {@link CountingMeasure} and an {@link ExtremeMeasure}. For any other, the file is
 * read.
 */
public interface Measure {
    List<Expression> arguments();

    /** The types of the state's vectors. A state may leave out trailing {@code bigint} vectors that hold only zeros. */
    List<Type> stateTypes();

    Accumulator newAccumulator();

    /** Whether the same rows can give another state in another order, as they do for a sum of doubles. */
    default boolean dependsOnOrder() {
        return true;
    }

    /** Whether two states mean the same for a group. */
    default boolean sameState(List<Vector> left, List<Vector> right, int group) {
        return left.size() == right.size()
                && IntStream.range(0, left.size())
                        .allMatch(index -> Vectors.sameValue(
                                left.get(index), right.get(index), stateTypes().get(index), group));
    }

    /** The most bytes that an accumulator's arrays take for each group that they have room for. */
    int bytesPerGroup();

    /**
     * The most bytes beside those arrays, such as copies of strings, that an accumulator takes for a batch.
     *
     * @param groupCount the most groups that there can be after the batch
     * @param values the arguments to add, or the state to merge
     */
    default long maxObjectBytes(int groupCount, List<Vector> values) {
        return 0;
    }

    /**
     * The most bytes that an accumulator allocates and keeps when it adds or merges a batch, which a caller can reserve
     * beforehand. It allows for every array to double.
     *
     * @param groupCount the most groups that there can be after the batch
     * @param values the arguments to add, or the state to merge
     */
    default long maxBytesToAdd(int groupCount, List<Vector> values) {
        return GroupArrays.maxBytes(groupCount, bytesPerGroup()) + maxObjectBytes(groupCount, values);
    }
}
