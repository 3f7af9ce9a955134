package io.serac.aggregate.execution;

import io.serac.aggregate.planning.PlannedUnits;
import io.serac.aggregate.summarizer.Summarizer;
import io.serac.aggregate.summarizer.SummaryLookup;
import io.serac.aggregate.summarizer.UnitReading;
import io.serac.aggregate.summary.Summary;
import io.serac.metrics.Counter;
import io.serac.plan.ScanUnit;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Claims units of a queue and publishes their summaries, a batch at a time. Owners and helpers each have one. */
final class UnitProcessor implements AutoCloseable {
    private static final int NO_UNIT = -1;
    private static final int MAX_CLAIMS_AHEAD = 2;

    private final UnitQueue queue;
    private final SplitSummarizers summarizers;

    // Whatever fails, close() gives back exactly the claims that these three hold.
    private final Queue<Integer> claimedAhead = new ArrayDeque<>();
    private int claimed = NO_UNIT;
    private @Nullable UnitReading reading;

    private boolean lastWasRead;

    UnitProcessor(UnitQueue queue, SplitSummarizers summarizers) {
        this.queue = queue;
        this.summarizers = summarizers;
    }

    /** @return false if there is nothing to do until the queue changes */
    boolean step() {
        if (reading != null) {
            readBatch(reading);
            return true;
        }
        OptionalInt claim = claimedAhead.isEmpty() ? queue.claim() : OptionalInt.of(claimedAhead.remove());
        claim.ifPresent(number -> start(number, Summarizer::summarize));
        return claim.isPresent();
    }

    /** Reads a unit although someone else has claimed it. Only for an idle processor. */
    void takeOver(int stalled) {
        start(stalled, Summarizer::read);
    }

    long reservedBytes() {
        return reading == null ? 0 : reading.reservedBytes();
    }

    /** Gives back the units in hand, and drops what was fetched for them. The processor can go on afterwards. */
    @Override
    public void close() {
        if (claimed != NO_UNIT) {
            queue.release(claimed);
        }
        while (!claimedAhead.isEmpty()) {
            queue.release(claimedAhead.remove());
        }
        leaveUnit();
        summarizers.scanner().stopReadingAhead();
    }

    private void start(int number, BiFunction<Summarizer, ScanUnit, SummaryLookup> lookUp) {
        if (!queue.needs(number)) {
            return;
        }
        claimed = number;
        AggregationUnits.Unit unit = queue.units().get(number);
        Optional<PlannedUnits.Answer> answer = unit.planned().answerWithoutReading(unit.index(), summarizers.scanner());
        if (answer.isPresent()) {
            publish(answer.get().summary(), answer.get().counter());
        } else if (queue.units().isOversized(number)) {
            leaveToOwner();
        } else {
            switch (lookUp.apply(summarizers.byPart().get(unit.part()), unit.scanUnit())) {
                case SummaryLookup.Cached(Summary summary) -> publish(summary, Counter.FILES_ANSWERED_FROM_SUMMARY);
                case SummaryLookup.Pending(CompletableFuture<?> done) -> {
                    claimed = NO_UNIT;
                    var _ = done.thenRun(() -> queue.release(number));
                }
                case UnitReading started -> {
                    reading = started;
                    readAhead(unit.part());
                }
            }
        }
    }

    /** Two remote units in a row without a summary suggest that the next have none either, so those are fetched early. */
    private void readAhead(int part) {
        while (lastWasRead && summarizers.scanner().readsAhead() && claimedAhead.size() < MAX_CLAIMS_AHEAD) {
            OptionalInt claim = queue.claim();
            if (claim.isEmpty()) {
                break;
            }
            claimedAhead.add(claim.getAsInt());
        }
        summarizers
                .scanner()
                .expect(claimedAhead.stream()
                        .map(queue.units()::get)
                        .filter(unit -> unit.part() == part)
                        .map(AggregationUnits.Unit::scanUnit)
                        .toList());
    }

    private void readBatch(UnitReading current) {
        if (!queue.needs(claimed)) {
            leaveUnit();
            return;
        }
        Summary summary = current.step();
        if (summary == null) {
            return;
        }
        if (current.isFinished()) {
            publish(summary, Counter.FILES_ANSWERED_BY_READING);
        } else {
            queue.units().markOversized(claimed);
            leaveToOwner();
        }
    }

    private void publish(Summary summary, Counter how) {
        AggregationUnits.Unit unit = queue.units().get(claimed);
        lastWasRead = how == Counter.FILES_ANSWERED_BY_READING;
        unit.planned().learn(summary);
        queue.publish(claimed, summary, () -> count(unit, how));
        leaveUnit();
    }

    private void leaveToOwner() {
        AggregationUnits.Unit unit = queue.units().get(claimed);
        queue.leaveToOwner(claimed, () -> count(unit, Counter.FILES_ANSWERED_BY_READING));
        leaveUnit();
    }

    /** A file of several units is counted by its first. */
    private void count(AggregationUnits.Unit unit, Counter how) {
        summarizers.scanner().counters().add(how, unit.scanUnit().start() == 0 ? 1 : 0);
    }

    private void leaveUnit() {
        UnitReading left = reading;
        claimed = NO_UNIT;
        reading = null;
        if (left != null) {
            left.close();
        }
    }
}
