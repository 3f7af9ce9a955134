package io.serac.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import io.serac.manifest.DataFileEntry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Packs the units of small files together and those of large files apart, so that splits are few but fill every core. */
final class UnitPacker {
    private static final int MAX_ORDERED_UNITS = 512;

    private record Placement(OptionalInt affinityGroup, List<Integer> buckets) {}

    private final SplitSizing sizing;
    private final TableShape shape;
    private final List<Bucketing.Key> bucketKeys;

    UnitPacker(SplitSizing sizing, TableShape shape, Optional<Bucketing> bucketing) {
        this.sizing = sizing;
        this.shape = shape;
        this.bucketKeys = bucketing.map(Bucketing::keys).orElse(List.of());
    }

    static long cost(PlannedFile file) {
        return file.size() + SplitSizing.OPEN_COST;
    }

    private static long cost(ScanUnit unit) {
        return unit.statedBytes() + SplitSizing.OPEN_COST;
    }

    List<UnitPack> pack(List<PlannedFile> files) {
        long target =
                sizing.targetCost(files.stream().mapToLong(UnitPacker::cost).sum());
        List<UnitPack> packs = new ArrayList<>();
        byPlacement(files.stream().flatMap(file -> file.units(target).stream())).forEach((placement, units) -> {
            int start = 0;
            long cost = 0;
            for (int i = 0; i < units.size(); i++) {
                long added = cost(units.get(i));
                if (i > start && cost + added / 2 > target) {
                    packs.add(pack(units.subList(start, i), placement));
                    start = i;
                    cost = 0;
                }
                cost += added;
            }
            packs.add(pack(units.subList(start, units.size()), placement));
        });
        return packs;
    }

    /** Spreads sorted units round-robin, so that each split starts with those that come first, and can skip the rest. */
    List<UnitPack> packRoundRobin(List<TopNFiles.RangedFile> files) {
        long target = sizing.targetCost(
                files.stream().mapToLong(file -> cost(file.file())).sum());
        Map<Placement, List<ScanUnit>> placed = byPlacement(files.stream()
                .flatMap(file -> file.file().units(target).stream().map(unit -> unit.withSortRange(file.range()))));
        int splits = Math.ceilDiv(sizing.parallelism(), Math.max(placed.size(), 1));
        List<UnitPack> packs = new ArrayList<>();
        placed.forEach((placement, units) -> {
            for (List<ScanUnit> round : Lists.partition(units, splits * MAX_ORDERED_UNITS)) {
                for (int split = 0; split < Math.min(splits, round.size()); split++) {
                    packs.add(pack(
                            IntStream.iterate(split, i -> i < round.size(), i -> i + splits)
                                    .mapToObj(round::get)
                                    .toList(),
                            placement));
                }
            }
        });
        return packs;
    }

    private static UnitPack pack(List<ScanUnit> units, Placement placement) {
        return new UnitPack(
                units,
                units.stream().mapToLong(UnitPacker::cost).sum(),
                placement.affinityGroup(),
                placement.buckets());
    }

    private Map<Placement, List<ScanUnit>> byPlacement(Stream<ScanUnit> units) {
        return units.collect(Collectors.groupingBy(this::placement, LinkedHashMap::new, Collectors.toList()));
    }

    private Placement placement(ScanUnit unit) {
        DataFileEntry file = unit.file();
        if (!bucketKeys.isEmpty()) {
            PartitionLayout layout = shape.layout(file.specId());
            return new Placement(
                    OptionalInt.empty(),
                    bucketKeys.stream()
                            .map(key -> file.partition().get(layout.positionOf(key)) instanceof Long bucket
                                    ? bucket.intValue()
                                    : 0)
                            .toList());
        }
        if (sizing.affinityGroups() == 1) {
            return new Placement(OptionalInt.empty(), List.of());
        }
        int hash = Hashing.murmur3_32_fixed()
                .newHasher()
                .putString(file.path(), UTF_8)
                .putLong(unit.start())
                .hash()
                .asInt();
        return new Placement(OptionalInt.of(Math.floorMod(hash, sizing.affinityGroups())), List.of());
    }
}
