package io.serac.connector.partial;

import static io.serac.metrics.Counter.FILES_ANSWERED_BY_READING;
import static io.serac.metrics.Counter.FILES_ANSWERED_FROM_SUMMARY;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.serac.aggregate.execution.AggregationStepper;
import io.serac.aggregate.planning.PlannedUnits;
import io.serac.aggregate.summarizer.Summarizer;
import io.serac.aggregate.summarizer.SummaryLookup;
import io.serac.aggregate.summarizer.UnitReading;
import io.serac.aggregate.summary.Summary;
import io.serac.metrics.Counter;
import io.serac.scan.TableScanner;
import io.trino.spi.Page;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes the summary of each of a split's units in turn, from the cache or by reading, and emits their groups. */
final class PartialAggregation implements AggregationStepper {
    // Another query that is making a summary may be paused for good, as behind a memory pool.
    private static final long PATIENCE_SECONDS = 2;
    private static final int UNITS_AHEAD = 4;

    private final PlannedUnits units;
    private final Summarizer summarizer;
    private final PartialGroups groups;
    private final TableScanner scanner;
    private final Queue<Postponed> postponed = new ArrayDeque<>();

    private int nextUnit;
    private boolean lastWasRead;
    private @Nullable Reading reading;
    private boolean finished;

    /** @param patienceOver completes when the other query is done with the unit, or has taken too long */
    private record Postponed(int unit, CompletableFuture<?> patienceOver) {}

    private record Reading(int unit, UnitReading reader) {}

    PartialAggregation(PlannedUnits units, Summarizer summarizer, PartialGroups groups, TableScanner scanner) {
        this.units = units;
        this.summarizer = summarizer;
        this.groups = groups;
        this.scanner = scanner;
        groups.add(units.knownGroups());
    }

    @Override
    public CompletableFuture<?> step() {
        if (reading != null) {
            readBatch(reading);
        } else if (nextUnit < units.size()) {
            start(nextUnit++, true);
        } else if (postponed.isEmpty()) {
            groups.flush();
            finished = true;
        } else if (postponed.element().patienceOver().isDone()) {
            start(postponed.remove().unit(), false);
        } else {
            return postponed.element().patienceOver();
        }
        return READY;
    }

    @Override
    public @Nullable Page takePage() {
        return groups.takePage();
    }

    @Override
    public boolean isFinished() {
        return finished && !groups.hasPage();
    }

    @Override
    public long reservedBytes() {
        return units.retainedBytes()
                + groups.reservedBytes()
                + (reading == null ? 0 : reading.reader().reservedBytes());
    }

    @Override
    public void close() {
        finished = true;
        groups.discard();
        if (reading != null) {
            reading.reader().close();
            reading = null;
        }
    }

    private void start(int unit, boolean mayWait) {
        Optional<PlannedUnits.Answer> answer = units.answerWithoutReading(unit, scanner);
        if (answer.isPresent()) {
            complete(unit, answer.get().summary(), answer.get().counter());
            return;
        }
        switch (summarizer.summarize(units.get(unit))) {
            case SummaryLookup.Cached(Summary summary) -> complete(unit, summary, FILES_ANSWERED_FROM_SUMMARY);
            case UnitReading reader -> {
                reading = new Reading(unit, reader);
                // Two units in a row without a summary suggest that the next have none either.
                int end = lastWasRead ? Math.min(units.size(), nextUnit + UNITS_AHEAD) : nextUnit;
                scanner.expect(
                        IntStream.range(nextUnit, end).mapToObj(units::get).toList());
            }
            case SummaryLookup.Pending(CompletableFuture<?> done) -> {
                if (mayWait) {
                    postponed.add(new Postponed(unit, done.copy().completeOnTimeout(null, PATIENCE_SECONDS, SECONDS)));
                } else {
                    reading = new Reading(unit, summarizer.read(units.get(unit)));
                }
            }
        }
    }

    private void readBatch(Reading current) {
        Summary piece = current.reader().step();
        if (piece == null) {
            return;
        }
        if (current.reader().isFinished()) {
            reading = null;
            complete(current.unit(), piece, FILES_ANSWERED_BY_READING);
        } else {
            groups.add(piece);
        }
    }

    private void complete(int unit, Summary summary, Counter how) {
        // A file of several units is counted by its first.
        scanner.counters().add(how, units.get(unit).start() == 0 ? 1 : 0);
        lastWasRead = how == FILES_ANSWERED_BY_READING;
        units.learn(summary);
        groups.add(summary);
    }
}
