package io.serac.scan;

import com.google.common.collect.Sets;
import io.serac.expression.Expressions;
import io.serac.expression.kernel.Filter;
import io.serac.expression.kernel.Projection;
import io.serac.metrics.Counter;
import io.serac.plan.ScanUnit;
import io.serac.vector.Batch;
import io.serac.vector.BatchReader;
import io.serac.vector.BytesVector;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.type.TypeUtils;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A split's rows that may be among the first N, in two passes. The first reads the sort key and the filter's columns
 * and tightens the threshold. The second reads the other columns, for the rows that still meet it.
 *
 * <p>Ties or long keys can make a unit's candidates too large to keep. From there on the split is read in one pass, which
 * hands each row that meets the threshold to the engine at once.
 */
public final class TopNReader extends ReaderChain {
    /** Past this, the second pass does not wait for more units. One unit may have twice as much before it is pruned. */
    private static final long MAX_CANDIDATE_BYTES = 4 << 20;

    private final TableScanner scanner;
    private final Deque<ScanUnit> units;
    private final Set<Integer> fieldIds;
    private final TopNThreshold threshold;
    private final Projection key;
    private final Deque<TopNCandidates> candidates = new ArrayDeque<>();

    private TopNThreshold.Cutoff cutoff;
    private Filter cutoffFilter;
    private long candidateBytes;
    private boolean singlePass;
    /** The rows of the next unit before this position were dealt with by a first pass that was given up. */
    private long resumeAt;

    public TopNReader(TableScanner scanner, List<ScanUnit> units, Set<Integer> fieldIds, TopNThreshold threshold) {
        this.scanner = scanner;
        this.units = new ArrayDeque<>(units);
        this.fieldIds = fieldIds;
        this.threshold = threshold;
        this.key = scanner.evaluators().projection(threshold.key());
        this.cutoff = threshold.cutoff();
        this.cutoffFilter = scanner.evaluators().filter(cutoff.conjuncts());
    }

    @Override
    public long retainedBytes() {
        return super.retainedBytes() + candidateBytes;
    }

    @Override
    public void close() {
        super.close();
        scanner.stopReadingAhead();
    }

    @Override
    protected @Nullable BatchReader openNext() {
        while (!units.isEmpty() || !candidates.isEmpty()) {
            BatchReader reader = !units.isEmpty() && candidateBytes <= MAX_CANDIDATE_BYTES
                    ? readUnit(units.remove())
                    : readSurvivors(candidates.remove());
            if (reader != null) {
                return reader;
            }
        }
        return null;
    }

    private @Nullable BatchReader readUnit(ScanUnit unit) {
        long firstRow = resumeAt;
        resumeAt = 0;
        if (!mayHaveRows(unit)) {
            scanner.counters().add(Counter.FILES_SKIPPED_BY_TOP_N, unit.start() == 0 && firstRow == 0 ? 1 : 0);
            return null;
        }
        scanner.expect(units.stream()
                .limit(FilePrefetcher.MAX_UNITS)
                .filter(this::mayHaveRows)
                .toList());
        Set<Integer> keyFieldIds = Expressions.fieldIds(threshold.key());
        if (singlePass) {
            return new Pass(unit, Sets.union(fieldIds, keyFieldIds), firstRow, batch -> {
                tighten(batch);
                return true;
            });
        }
        TopNCandidates found = new TopNCandidates(unit);
        candidates.add(found);
        return new Pass(unit, keyFieldIds, 0, batch -> collect(batch, found));
    }

    private boolean mayHaveRows(ScanUnit unit) {
        return unit.sortRange().map(threshold::admitsAny).orElse(true);
    }

    /** Moves the batch's rows to the candidates. False if the first pass is given up. */
    private boolean collect(Batch batch, TopNCandidates found) {
        long end = batch.rowPositions().values()[batch.size() - 1] + 1;
        tighten(batch);
        if (batch.size() == 0) {
            return true;
        }
        Vector keys = Vectors.flatten(key.evaluate(batch));
        boolean keysFit = !(keys instanceof BytesVector strings) || strings.totalLength() <= MAX_CANDIDATE_BYTES;
        candidateBytes -= found.retainedBytes();
        found.add(
                batch.rowPositions(),
                keysFit ? Vectors.toBlock(keys, threshold.key().type()) : null,
                cutoff);
        batch.retain(Selection.EMPTY);
        boolean full = found.retainedBytes() > 2 * MAX_CANDIDATE_BYTES;
        if (full) {
            found.prune(threshold);
        }
        candidateBytes += found.retainedBytes();
        singlePass = !keysFit || (full && found.retainedBytes() > MAX_CANDIDATE_BYTES);
        if (singlePass) {
            units.addFirst(found.unit());
            resumeAt = end;
        }
        return !singlePass;
    }

    private @Nullable BatchReader readSurvivors(TopNCandidates found) {
        candidateBytes -= found.retainedBytes();
        found.prune(threshold);
        long[] survivors = found.positions();
        scanner.counters().add(Counter.ROWS_SKIPPED_BY_TOP_N, found.rowsAdded() - survivors.length);
        return survivors.length == 0 ? null : scanner.reopen(found.unit(), fieldIds, survivors);
    }

    /** Counts the batch's rows towards the threshold, and drops those that then fail it. No row may be counted twice. */
    private void tighten(Batch batch) {
        Vector keys = Vectors.flatten(key.evaluate(batch));
        if (keys instanceof BytesVector strings) {
            threshold.offer(batch.size(), row -> strings.isNull(row) ? null : strings.slice(row));
        } else {
            Block block = Vectors.toBlock(keys, threshold.key().type());
            threshold.offer(
                    batch.size(),
                    row -> TypeUtils.readNativeValue(threshold.key().type(), block, row));
        }
        refreshCutoff();
        scanner.narrow(batch, cutoffFilter, Counter.ROWS_SKIPPED_BY_TOP_N);
    }

    @SuppressWarnings("ReferenceEquality")
    private void refreshCutoff() {
        TopNThreshold.Cutoff latest = threshold.cutoff();
        if (latest != cutoff) {
            cutoff = latest;
            cutoffFilter = scanner.evaluators().filter(latest.conjuncts());
        }
    }

    private static void dropRowsBefore(Batch batch, long firstRow) {
        int found = Arrays.binarySearch(batch.rowPositions().values(), 0, batch.size(), firstRow);
        int dropped = found < 0 ? -found - 1 : found;
        int[] kept = Arrays.copyOfRange(Selection.all(batch.size()).positions(), dropped, batch.size());
        batch.retain(new Selection(kept, kept.length));
    }

    /** A unit's rows that pass the filter and the threshold, after an action has seen them. */
    private final class Pass implements BatchReader {
        private final BatchReader rows;
        private final Predicate<Batch> action;
        private boolean ended;

        /** @param action is given each batch that has rows, and tells whether to go on */
        Pass(ScanUnit unit, Set<Integer> columns, long firstRow, Predicate<Batch> action) {
            this.action = action;
            this.rows = scanner.open(unit, columns, () -> threshold.cutoff().conjuncts(), (batch, filter) -> {
                if (firstRow > 0) {
                    dropRowsBefore(batch, firstRow);
                }
                scanner.narrow(batch, cutoffFilter, Counter.ROWS_SKIPPED_BY_TOP_N);
                filter.applyResidual(batch);
            });
        }

        @Override
        public @Nullable Batch next() {
            // First, so that the file's reader knows of every column that the cutoff will decode.
            refreshCutoff();
            Batch batch = ended ? null : rows.next();
            if (batch != null && batch.size() > 0) {
                ended = !action.test(batch);
            }
            return batch;
        }

        @Override
        public long retainedBytes() {
            return rows.retainedBytes();
        }

        @Override
        public void close() {
            rows.close();
        }
    }
}
