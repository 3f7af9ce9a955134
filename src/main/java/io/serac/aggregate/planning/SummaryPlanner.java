package io.serac.aggregate.planning;

import static io.serac.metrics.Counter.FILES_ANSWERED_FROM_METADATA;
import static io.serac.metrics.Counter.FILES_SKIPPED_BY_EXTREMES;
import static java.util.Comparator.comparing;
import static java.util.Comparator.nullsFirst;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.InLookup;
import io.serac.manifest.DeleteFileEntry.Kind;
import io.serac.metrics.Counters;
import io.serac.plan.PlannedFile;
import io.serac.plan.PlannedManifest;
import io.serac.plan.ScanUnit;
import io.trino.spi.block.Block;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sorts files into those that metadata answers, those that need only their deletes, and those to summarize. Used once. */
public final class SummaryPlanner {
    // A constant, because a unit's byte range is part of its summary's key.
    private static final long UNIT_BYTES = 16 << 20;

    // Fixed, so that a sum of doubles is repeatable. Units at the edge of a filter are the least likely to be cached,
    // so they start first.
    private static final Comparator<Piece> MERGE_ORDER = comparing(
                    (Piece piece) -> piece.unit().residual().isEmpty())
            .thenComparing(piece -> piece.unit().file().path())
            .thenComparingLong(piece -> piece.unit().start());

    private final SummaryLayout layout;
    private final Set<Integer> lookupKeyFields;
    private final Counters counters;
    private final MetadataAnswers answers;
    private final KnownRows known;
    private final List<PlannedFile> undecided = new ArrayList<>();
    private final List<PlannedFile> counted = new ArrayList<>();
    private final List<PlannedFile> read = new ArrayList<>();
    private long answeredFiles;
    private long skippedFiles;

    private record Piece(PlannedFile file, ScanUnit unit) {}

    public SummaryPlanner(SummaryLayout layout, List<Expression> filter, Counters counters) {
        lookupKeyFields = Sets.filter(
                Expressions.fieldIds(InLookup.allOf(filter).toList()), fieldId -> !InLookup.isLookedUp(fieldId));
        this.layout = layout;
        this.counters = counters;
        answers = new MetadataAnswers(layout);
        known = new KnownRows(layout);
    }

    public void add(PlannedManifest manifest) {
        Optional<KnownRows.Row> answer = manifest.hasDeletes() || manifest.recordCount() == 0 || answers.comparesFiles()
                ? Optional.empty()
                : answers.answer(manifest);
        if (answer.isPresent()) {
            known.fold(answer.get());
            answeredFiles += manifest.fileCount();
        } else {
            manifest.files().forEach(this::add);
        }
    }

    public void add(PlannedFile file) {
        if (file.recordCount() == 0) {
            answeredFiles++;
        } else if (answers.comparesFiles()) {
            answers.observe(file);
            undecided.add(file);
        } else {
            decide(file);
        }
    }

    /** The most bytes that a worker would have to read, with nothing cached. Ends the adding of files. */
    long bytesToRead() {
        decideRest();
        long bytes = read.stream().mapToLong(PlannedFile::size).sum();
        for (PlannedFile file : counted) {
            // Equality deletes are found by reading the file's keys.
            bytes += file.entry().deletes().stream().anyMatch(delete -> delete.kind() == Kind.EQUALITY)
                    ? file.size()
                    : file.recordCount() / Byte.SIZE;
        }
        return bytes;
    }

    public SummaryPlan finish() {
        decideRest();
        counters.add(FILES_ANSWERED_FROM_METADATA, answeredFiles);
        counters.add(FILES_SKIPPED_BY_EXTREMES, skippedFiles);
        List<Piece> pieces = read.stream()
                .flatMap(file ->
                        file.units(UNIT_BYTES).stream().map(unit -> new Piece(file, withKeyRanges(unit, file))))
                .sorted(MERGE_ORDER)
                .toList();
        List<Block> bounds = new ArrayList<>();
        if (layout.isGlobalExtremes()) {
            List<ExtremeCandidates> contenders = answers.contenders();
            pieces = mostPromisingFirst(pieces, contenders);
            for (ExtremeCandidates extreme : contenders) {
                bounds.add(
                        KnownRows.toBlock(extreme.measure().type(), pieces, piece -> extreme.bestCase(piece.file())));
            }
        }
        return new SummaryPlan(
                known.toBlocks(),
                counted.stream()
                        .map(file -> ScanUnit.wholeFile(file.entry(), file.residual()))
                        .toList(),
                pieces.stream().map(Piece::unit).toList(),
                bounds);
    }

    /** The dimensions' keys are known only on the workers, which can skip a file by these. */
    private ScanUnit withKeyRanges(ScanUnit unit, PlannedFile file) {
        return lookupKeyFields.isEmpty() ? unit : unit.withKeyRanges(Maps.toMap(lookupKeyFields, file.ranges()::of));
    }

    private void decideRest() {
        undecided.forEach(this::decide);
        undecided.clear();
    }

    private void decide(PlannedFile file) {
        if (answers.isIrrelevant(file)) {
            skippedFiles++;
            return;
        }
        Optional<KnownRows.Row> answer = answers.answer(file);
        if (answer.isEmpty()) {
            read.add(file);
        } else if (file.hasDeletes()) {
            known.addSample(answer.get());
            counted.add(file);
        } else {
            known.fold(answer.get());
            answeredFiles++;
        }
    }

    /** Takes turns among the extremes, so that each finds a good value early and lets the worker skip the rest. */
    private List<Piece> mostPromisingFirst(List<Piece> pieces, List<ExtremeCandidates> contenders) {
        record Ranked(int piece, @Nullable Object bestCase) {}

        List<List<Ranked>> rankings = new ArrayList<>();
        for (ExtremeCandidates extreme : contenders) {
            List<Ranked> ranking = new ArrayList<>();
            for (Piece piece : pieces) {
                ranking.add(new Ranked(ranking.size(), extreme.bestCase(piece.file())));
            }
            Comparator<@Nullable Object> unknownThenBest =
                    nullsFirst(extreme.measure().bestFirst());
            ranking.sort((left, right) -> unknownThenBest.compare(left.bestCase(), right.bestCase()));
            rankings.add(ranking);
        }
        Set<Integer> order = new LinkedHashSet<>();
        for (int rank = 0; rank < pieces.size(); rank++) {
            for (List<Ranked> ranking : rankings) {
                order.add(ranking.get(rank).piece());
            }
        }
        return order.stream().map(pieces::get).toList();
    }
}
