package io.serac.aggregate.execution;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.aggregate.planning.PlannedUnits;
import io.serac.aggregate.planning.SummaryPlan;
import io.serac.aggregate.summary.Summary;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.manifest.DataFileEntry;
import io.serac.manifest.PartitionTuple;
import io.serac.plan.ScanUnit;
import io.serac.vector.LongVector;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.apache.iceberg.FileFormat;
import org.junit.jupiter.api.Test;

class TestUnitQueue {
    private final UnitQueue queue = newQueue(3);

    @Test
    void summariesAreMergedInOrderAndOnce() {
        publish(1, 11);
        assertThat(queue.poll()).isNull();
        publish(0, 10);
        publish(0, 99);
        publish(2, 12);

        assertThat(List.of(
                        queue.poll().summary().size(),
                        queue.poll().summary().size(),
                        queue.poll().summary().size()))
                .containsExactly(10, 11, 12);
        assertThat(queue.isMerged()).isTrue();
    }

    @Test
    void unitLeftToTheOwnerTakesNoLaterSummary() {
        queue.leaveToOwner(0, () -> {});
        publish(0, 10);
        assertThat(queue.poll()).isEqualTo(new UnitQueue.Next(0, null));
        assertThat(queue.poll()).isNull();
    }

    @Test
    void claimOfAHelperThatLeavesGoesToTheNextWorker() {
        assertThat(queue.claim()).hasValue(0);
        assertThat(queue.claim()).hasValue(1);
        assertThat(queue.claim()).hasValue(2);
        CompletableFuture<?> change = queue.nextChange();
        assertThat(queue.claim()).isEmpty();

        queue.release(1);
        assertThat(change).isDone();
        assertThat(queue.claim()).hasValue(1);
    }

    @Test
    void claimsPauseWhileMuchWaitsToBeMerged() {
        publish(queue.claim().orElseThrow(), 5_000_000);
        assertThat(queue.claim()).isEmpty();
        assertThat(queue.hasUnclaimed()).isTrue();

        assertThat(queue.poll()).isNotNull();
        assertThat(queue.claim()).hasValue(1);
    }

    @Test
    void closingStopsAndWakesHelpers() {
        int unit = queue.claim().orElseThrow();
        CompletableFuture<?> change = queue.nextChange();
        queue.close();

        assertThat(change).isDone();
        assertThat(queue.needs(unit)).isFalse();
        assertThat(queue.hasUnclaimed()).isFalse();
    }

    @Test
    void helpersFindTheQueueWhoeverStartsFirst() {
        QueueRegistry registry = new QueueRegistry();
        var early = registry.find("queue");
        assertThat(early).isNotDone();

        registry.open("queue", queue);
        assertThat(early.join()).contains(queue);
        assertThat(registry.find("queue").join()).contains(queue);

        registry.close("queue");
        assertThat(registry.find("queue").join()).isEmpty();
    }

    private void publish(int unit, int groups) {
        queue.publish(unit, new Summary(groups, List.of(LongVector.sequence(0, groups)), List.of()), () -> {});
    }

    private static UnitQueue newQueue(int units) {
        DataFileEntry file = new DataFileEntry(
                "a.parquet", FileFormat.PARQUET, 1, 1, 0, PartitionTuple.EMPTY, 1, OptionalLong.empty(), List.of());
        List<ScanUnit> read = Collections.nCopies(units, ScanUnit.wholeFile(file, new BitSet()));
        return new UnitQueue(new AggregationUnits(List.of(new PlannedUnits(
                new SummaryLayout(List.of(), List.of()), new SummaryPlan(List.of(), List.of(), read, List.of())))));
    }
}
