package io.serac.plan;

import com.google.common.collect.Iterators;
import io.serac.manifest.DataFileEntry;
import io.serac.manifest.TableSnapshot;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns one scan into packs of units, a round at a time, so that reading starts while manifests are still loading. */
public final class ScanPlan {
    private static final long MAX_ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final FilePlanner planner;
    private final TableSnapshot table;
    private final ScanSpec spec;
    private final Predicate<PlannedFile> mayPassEngineFilter;
    private final PlanOptions options;
    private final SplitSizing sizing;
    private final Counters counters;
    private final UnitPacker packer;
    private final List<DataFileEntry> rewrittenFiles = new ArrayList<>();

    private @Nullable Iterator<PlannedManifest> manifests;
    private List<TableSnapshot> snapshots;
    private Predicate<PlannedFile> isWanted = _ -> true;
    private long surelyMatchingRows;
    private boolean finished;

    /** @param mayPassEngineFilter false for a file of which the filter that Trino keeps above the scan leaves no row */
    public ScanPlan(
            FilePlanner planner,
            TableSnapshot table,
            ScanSpec spec,
            Predicate<PlannedFile> mayPassEngineFilter,
            PlanOptions options,
            SplitSizing sizing,
            Counters counters) {
        this.planner = planner;
        this.table = table;
        this.snapshots = List.of(table);
        this.spec = spec;
        this.mayPassEngineFilter = mayPassEngineFilter;
        // For a rewrite pruning is not a shortcut: it is what chooses the files
        this.options = spec.rewrite().isPresent() ? new PlanOptions(true, options.trustStatistics()) : options;
        this.sizing = sizing;
        this.counters = counters;
        this.packer = new UnitPacker(sizing, TableShape.of(table), spec.bucketing());
    }

    /** Leaves out all other files. To be called before the first round. */
    public void restrictTo(AppendedFiles appended) {
        // A file may be in several of the snapshots, and is read once
        Set<String> remaining = new HashSet<>(appended.paths());
        snapshots = appended.snapshots();
        isWanted = file -> remaining.remove(file.entry().path());
    }

    public boolean isFinished() {
        return finished;
    }

    /** The files of a {@link Rewrite}, once the plan is finished. */
    public List<DataFileEntry> rewrittenFiles() {
        return List.copyOf(rewrittenFiles);
    }

    /** Waits for storage when manifests are not cached. May give nothing although the plan is not finished. */
    public List<UnitPack> nextRound(Pruner runtimeFilter) {
        Optional<TopN> topN = spec.topN().filter(_ -> options.pruning());
        List<PlannedFile> files =
                nextFiles(runtimeFilter, topN.isPresent() || spec.rewrite().isPresent());
        if (topN.isPresent()) {
            List<TopNFiles.RangedFile> selected = TopNFiles.select(topN.get(), files);
            counters.add(Counter.FILES_SKIPPED_BY_TOP_N, files.size() - selected.size());
            counters.add(Counter.FILES_PLANNED, selected.size());
            return packer.packRoundRobin(selected);
        }
        if (spec.rewrite().isPresent()) {
            files = worthRewriting(files, spec.rewrite().get());
            files.forEach(file -> rewrittenFiles.add(file.entry()));
        }
        counters.add(Counter.FILES_PLANNED, files.size());
        return packer.pack(files);
    }

    private List<PlannedFile> nextFiles(Pruner runtimeFilter, boolean all) {
        if (manifests == null) {
            manifests = Iterators.concat(Iterators.transform(
                    snapshots.iterator(),
                    snapshot -> planner.plan(snapshot, spec.filter(), options, runtimeFilter, counters)));
        }
        long deadline = System.nanoTime() + MAX_ROUND_NANOS;
        List<PlannedFile> files = new ArrayList<>();
        long cost = 0;
        while (all || (cost < sizing.fullRoundCost() && System.nanoTime() - deadline < 0)) {
            if (hasEnoughRows() || !manifests.hasNext()) {
                finished = true;
                break;
            }
            PlannedManifest manifest = manifests.next();
            if (!runtimeFilter.mayMatch(manifest)) {
                counters.add(Counter.FILES_SKIPPED_BY_RUNTIME_FILTER, manifest.fileCount());
                continue;
            }
            for (PlannedFile file : manifest.files()) {
                if (!runtimeFilter.mayMatch(file)) {
                    counters.increment(Counter.FILES_SKIPPED_BY_RUNTIME_FILTER);
                } else if (options.pruning() && !mayPassEngineFilter.test(file)) {
                    counters.increment(Counter.FILES_SKIPPED_BY_PARTITION);
                } else if (!hasEnoughRows() && isWanted.test(file)) {
                    files.add(file);
                    cost += UnitPacker.cost(file);
                    surelyMatchingRows += spec.limit().isPresent() && file.matchesWhole() ? file.recordCount() : 0;
                }
            }
        }
        return files;
    }

    private boolean hasEnoughRows() {
        return spec.topN().isEmpty()
                && spec.limit().isPresent()
                && surelyMatchingRows >= spec.limit().getAsLong();
    }

    private List<PlannedFile> worthRewriting(List<PlannedFile> files, Rewrite rewrite) {
        Map<List<Object>, List<PlannedFile>> byPartition = files.stream()
                .filter(file -> file.size() < rewrite.fileSizeThreshold() || file.hasDeletes())
                .collect(Collectors.groupingBy(
                        file -> List.of(file.entry().specId(), file.entry().partition()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return byPartition.values().stream()
                .filter(partition -> partition.size() > 1
                        || partition.getFirst().hasDeletes()
                        || partition.getFirst().entry().specId()
                                != table.metadata().defaultSpecId())
                .flatMap(List::stream)
                .map(PlannedFile::withAllRows)
                .toList();
    }
}
