package io.serac.catalog;

import java.util.stream.LongStream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random statements over tables that share folders and files across two catalogs, with faults in their commits. After
 * each, every other table and every snapshot that is kept must read as before, from empty caches. For a longer run set
 * {@code -Dserac.model.seeds} and {@code -Dserac.model.steps}; {@code -Dserac.model.seed} is the first seed.
 */
@ExtendWith(SharedStorage.Shared.class)
@ResourceLock("shared storage")
final class TestStorageModel {
    private final SharedStorage lake;

    TestStorageModel(SharedStorage lake) {
        this.lake = lake;
    }

    static LongStream seeds() {
        long first = Long.getLong("serac.model.seed", 1);
        return LongStream.range(first, first + Integer.getInteger("serac.model.seeds", 1));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noStatementChangesWhatItWasNotAimedAt(long seed) {
        StorageModel model = new StorageModel(lake, seed);
        try {
            for (int step = Integer.getInteger("serac.model.steps", 40); step > 0; step--) {
                model.step();
            }
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Seed %s: %s%nAfter:%n%s".formatted(seed, e.getMessage(), model.history()), e);
        }
    }
}
