package io.serac.write.commit;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Streams;
import io.serac.expression.Expressions;
import io.serac.format.DeletedRows;
import io.serac.format.ReadOptions;
import io.serac.format.ReadRequest;
import io.serac.format.nested.Leaf;
import io.serac.format.parquet.metadata.Footer;
import io.serac.format.parquet.metadata.Statistics;
import io.serac.format.parquet.page.ParquetFile;
import io.serac.format.parquet.page.ParquetFiles;
import io.serac.manifest.DataFileEntry;
import io.serac.metrics.Counters;
import io.serac.plan.FilePlanner;
import io.serac.plan.PlanOptions;
import io.serac.plan.PlannedFile;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;

/**
 * Compares manifests with Parquet footers before a statement changes rows that it has not looked at. Iceberg's library
 * sums up a file's row groups even if some have no statistics, and so can understate its nulls and its bounds.
 */
public final class FooterCheck {
    private static final int FILES_AT_ONCE = 16;

    private final FilePlanner planner;
    private final ParquetFiles parquet;

    private record Proof(PlannedFile file, Set<Integer> fieldIds) {}

    public FooterCheck(FilePlanner planner, ParquetFiles parquet) {
        this.planner = planner;
        this.parquet = parquet;
    }

    /** Whether the footers back all that column metrics prove of the filter. Partition values need no backing. */
    boolean agrees(ChangedScan scan) {
        PlanOptions options = scan.planOptions();
        if (scan.filter().isEmpty() || !options.trustStatistics()) {
            return true;
        }
        Map<String, PlannedFile> proven = new HashMap<>();
        plan(scan, options)
                .filter(file -> file.residual().cardinality() < scan.filter().size())
                .filter(file -> file.entry().format() == FileFormat.PARQUET)
                .forEach(file -> proven.put(file.entry().path(), file));
        if (proven.isEmpty()) {
            return true;
        }
        return plan(scan, options.withoutStatistics())
                .flatMap(byPartition -> Stream.ofNullable(
                                proven.get(byPartition.entry().path()))
                        .map(file -> proof(scan, file, byPartition.residual())))
                .filter(proof -> !proof.fieldIds().isEmpty())
                .gather(Gatherers.mapConcurrent(FILES_AT_ONCE, proof -> isBacked(scan, proof)))

                // Stopping early would interrupt loads of footers that other queries share
                .reduce(true, Boolean::logicalAnd);
    }

    private static Proof proof(ChangedScan scan, PlannedFile file, BitSet openByPartition) {
        return new Proof(
                file,
                openByPartition.stream()
                        .filter(conjunct -> !file.residual().get(conjunct))
                        .mapToObj(scan.filter()::get)
                        .flatMap(conjunct -> Expressions.fieldIds(conjunct).stream())
                        .filter(fieldId -> scan.snapshot().schema().findField(fieldId) != null)
                        .collect(toImmutableSet()));
    }

    private boolean isBacked(ChangedScan scan, Proof proof) {
        Footer footer = footer(scan, proof.file().entry());
        for (Leaf leaf : footer.schema().tree().leaves()) {
            // A column without an id may be any of the fields
            boolean hasId = leaf.element().isSetField_id();
            if (leaf.maxRepetition() > 0
                    || (hasId && !proof.fieldIds().contains(leaf.element().getField_id()))) {
                continue;
            }
            List<Statistics> groups = footer.rowGroups().stream()
                    .map(group -> group.chunk(leaf).statistics())
                    .toList();
            OptionalLong stated = hasId ? proof.file().nullCount(leaf.element().getField_id()) : OptionalLong.empty();
            if (!coversAllGroups(footer, leaf, groups) || (leaf.maxDefinition() > 0 && !countsNulls(groups, stated))) {
                return false;
            }
        }
        return true;
    }

    /** Bounds are in every row group that has values, or in none. */
    private static boolean coversAllGroups(Footer footer, Leaf leaf, List<Statistics> groups) {
        return groups.stream().allMatch(statistics -> statistics.min() == null)
                || footer.rowGroups().stream().allMatch(group -> {
                    Statistics statistics = group.chunk(leaf).statistics();
                    return statistics.min() != null || statistics.nullCount() == group.rowCount();
                });
    }

    private static boolean countsNulls(List<Statistics> groups, OptionalLong stated) {
        return groups.stream().allMatch(statistics -> statistics.nullCount() >= 0)
                && (stated.isEmpty()
                        || stated.getAsLong()
                                == groups.stream()
                                        .mapToLong(Statistics::nullCount)
                                        .sum());
    }

    private Footer footer(ChangedScan scan, DataFileEntry entry) {
        Counters counters = new Counters();
        ReadRequest request = new ReadRequest(
                scan.snapshot().storage().open(entry.path(), entry.size(), counters),
                entry.recordCount(),
                0,
                entry.size(),
                scan.snapshot().schema(),
                Optional.empty(),
                Set.of(),
                List::of,
                DeletedRows.NONE,
                ReadOptions.DEFAULT,
                counters);
        ParquetFile file = parquet.open(request);
        try {
            return file.footer();
        } finally {
            file.close();
        }
    }

    private Stream<PlannedFile> plan(ChangedScan scan, PlanOptions options) {
        return Streams.stream(planner.plan(scan.snapshot(), scan.filter(), options, new Counters()))
                .flatMap(manifest -> manifest.files().stream());
    }
}
