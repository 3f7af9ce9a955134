package io.serac.aggregate.state;

import static io.trino.spi.type.BigintType.BIGINT;

import io.serac.plan.PlannedRows;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/** A measure that counts some of a group's rows, which metadata can often do in its place. */
public interface CountingMeasure extends Measure {
    /** Tells how many rows of a file or manifest count, deleted ones included, where metadata proves it. */
    Function<PlannedRows, OptionalLong> newMetadataCounter();

    @Override
    default List<Type> stateTypes() {
        return List.of(BIGINT);
    }

    @Override
    default boolean dependsOnOrder() {
        return false;
    }

    @Override
    default int bytesPerGroup() {
        return Long.BYTES;
    }
}
