package io.serac.plan;

import static io.serac.manifest.MetadataFixture.append;
import static io.serac.manifest.MetadataFixture.file;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.collect.Streams;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.InDomain;
import io.serac.expression.Like;
import io.serac.manifest.MetadataFixture;
import io.serac.manifest.TableSnapshot;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.trino.spi.connector.SortOrder;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestScanPlan {
    private static final Column ID = new Column(1, BIGINT);
    private static final Column DAY = new Column(2, INTEGER);
    private static final int MEGABYTE = 1 << 20;
    private static final SplitSizing FOUR_CORES = new SplitSizing(128 * MEGABYTE, 1, 4);

    @AutoClose
    private final MetadataFixture fixture;

    private final FilePlanner planner;
    private final Table table;
    private Counters counters = new Counters();

    TestScanPlan(@TempDir Path root) {
        fixture = new MetadataFixture(root);
        planner = new FilePlanner(fixture.manifests());
        table = fixture.create(2);
    }

    @Test
    void prunesAtEachLevelAndKeepsOnlyUnprovenConjuncts() {
        appendDays(10, 10);
        List<Expression> filter = List.of(between(DAY, 3, 4), between(ID, 3250, 3599));
        List<ScanUnit> units = units(ScanSpec.ALL_ROWS.withFilter(filter));

        assertThat(units).extracting(unit -> unit.residual().toString()).containsExactly("{1}", "{}", "{}", "{}");
        assertThat(counters.get(Counter.MANIFESTS_SKIPPED)).isEqualTo(8);
        assertThat(counters.get(Counter.MANIFESTS_READ)).isEqualTo(2);
        assertThat(counters.get(Counter.FILES_SKIPPED_BY_PARTITION)).isEqualTo(80);
        assertThat(counters.get(Counter.FILES_SKIPPED_BY_BOUNDS)).isEqualTo(16);
        assertThat(residuals(filter, new PlanOptions(true, false))).hasSize(20).containsOnly("{1}");
        assertThat(residuals(filter, new PlanOptions(false, true))).hasSize(100).containsOnly("{0, 1}");
    }

    @Test
    void packsSmallFilesIntoEnoughSplitsForEveryCore() {
        appendDays(1, 240);
        List<UnitPack> packs = packs(ScanSpec.ALL_ROWS, FOUR_CORES);
        assertThat(packs)
                .hasSize(12)
                .allSatisfy(pack -> assertThat(pack.units()).hasSize(20));
    }

    @Test
    void keepsAFileInItsAffinityGroupWhateverTheFilter() {
        appendDays(1, 200);
        SplitSizing cluster = new SplitSizing(128 * MEGABYTE, 3, 4);
        Map<String, OptionalInt> affinityGroups = affinityGroups(packs(ScanSpec.ALL_ROWS, cluster));
        assertThat(new HashSet<>(affinityGroups.values())).hasSizeGreaterThan(16);
        assertThat(affinityGroups)
                .containsAllEntriesOf(
                        affinityGroups(packs(ScanSpec.ALL_ROWS.withFilter(List.of(between(ID, 500, 2500))), cluster)));
    }

    @Test
    void cutsLargeFilesIntoRangesThatCoverThemOnce() {
        List<Long> rowGroups = List.of(4L, 100L * MEGABYTE, 200L * MEGABYTE);
        append(
                table,
                List.of(
                        file(table, 0, 0)
                                .withFileSizeInBytes(300 * MEGABYTE)
                                .withSplitOffsets(rowGroups)
                                .build(),
                        file(table, 1, 0).withFileSizeInBytes(300 * MEGABYTE).build(),
                        file(table, 2, 0)
                                .withFileSizeInBytes(150 * MEGABYTE)
                                .withSplitOffsets(rowGroups)
                                .build(),
                        file(table, 3, 0)
                                .withFileSizeInBytes(300 * MEGABYTE)
                                .withFormat(FileFormat.AVRO)
                                .build()));
        Map<Object, List<ScanUnit>> byDay = units(ScanSpec.ALL_ROWS).stream()
                .collect(Collectors.groupingBy(unit -> unit.file().partition().get(0)));

        assertThat(byDay.get(0L)).extracting(ScanUnit::start).containsExactly(0L, 100L * MEGABYTE, 200L * MEGABYTE);
        assertThat(byDay.get(1L)).hasSizeGreaterThan(2);
        assertThat(byDay.get(3L))
                .singleElement()
                .matches(unit -> unit.start() == 0 && unit.length() == ScanUnit.END_OF_FILE);
        byDay.values().forEach(units -> {
            long end = 0;
            for (ScanUnit unit : units) {
                assertThat(unit.start()).isEqualTo(end);
                end += unit.length();
            }
            assertThat(end).isEqualTo(ScanUnit.END_OF_FILE);
        });
    }

    @Test
    void limitStopsAtRowsThatAreKnownToBeLiveAndToMatch() {
        List<DataFile> newest = appendDays(20, 5);
        assertThat(units(ScanSpec.ALL_ROWS.withLimit(150))).hasSize(2);
        assertThat(counters.get(Counter.MANIFESTS_READ)).isLessThan(10);
        assertThat(units(ScanSpec.ALL_ROWS
                        .withFilter(List.of(new Like(new Column(3, VARCHAR), "%x")))
                        .withLimit(1)))
                .hasSize(100);

        deleteFrom(newest.getFirst());
        assertThat(units(ScanSpec.ALL_ROWS.withLimit(150))).hasSize(3);
    }

    @Test
    void topNVisitsFilesInOrderAndLeavesOutThoseThatCannotMatter() {
        List<DataFile> newest = appendDays(4, 5);
        ScanSpec highest =
                ScanSpec.ALL_ROWS.withTopN(new TopN(150, List.of(new TopN.Key(ID, SortOrder.DESC_NULLS_LAST))));
        assertThat(highestIds(highest)).containsExactly(3499L, 3399L);
        assertThat(counters.get(Counter.FILES_SKIPPED_BY_TOP_N)).isEqualTo(18);

        deleteFrom(newest.getLast());
        assertThat(highestIds(highest)).containsExactly(3499L, 3399L, 3299L);
        assertThat(highestIds(highest.withFilter(List.of(new Like(new Column(3, VARCHAR), "%x")))))
                .hasSize(20)
                .isSortedAccordingTo(Comparator.reverseOrder());
    }

    @Test
    void rewriteTakesWholeFilesThatAreWorthIt() {
        List<DataFile> small = append(table, 0, 0, 2);
        append(table, 1, 0, 1);
        DataFile large = file(table, 2, 0).withFileSizeInBytes(50 * MEGABYTE).build();
        append(
                table,
                List.of(
                        large,
                        file(table, 2, 0).withFileSizeInBytes(50 * MEGABYTE).build()));
        deleteFrom(large);

        List<ScanUnit> units = units(
                ScanSpec.ALL_ROWS.withFilter(List.of(between(ID, 50, 150))).withRewrite(new Rewrite(10 * MEGABYTE)));
        assertThat(units).allMatch(unit -> unit.residual().isEmpty());
        assertThat(units.stream().map(unit -> unit.file().path()).distinct())
                .containsExactlyInAnyOrder(
                        small.getFirst().location(), small.getLast().location(), large.location());
    }

    @Test
    void unitsSurviveEncoding() {
        DataFile file = appendDays(2, 3).getFirst();
        deleteFrom(file);
        table.newRowDelta()
                .addDeletes(delete(file).ofEqualityDeletes(1, 3).build())
                .commit();
        List<ScanUnit> units = units(ScanSpec.ALL_ROWS
                .withFilter(List.of(between(ID, 50, 1250)))
                .withTopN(new TopN(10_000, List.of(new TopN.Key(new Column(3, VARCHAR), SortOrder.ASC_NULLS_FIRST)))));
        assertThat(ScanUnits.decode(ScanUnits.encode(units))).hasSize(6).isEqualTo(units);
    }

    @Test
    void estimatesFollowTheBoundsOfEachFile() {
        appendDays(10, 5);
        Estimator estimator = new Estimator(planner, fixture.cache());
        Estimates range = estimator.estimate(
                fixture.snapshot(table), List.of(between(ID, 2250, 4099)), List.of(ID, DAY), PlanOptions.DEFAULT);
        assertThat(range.rows()).isCloseTo(850, withinPercentage(2));
        assertThat(range.of(ID).low()).isEqualTo(2250);
        assertThat(range.of(ID).high()).isEqualTo(4099);
        assertThat(range.groups(DAY)).isEqualTo(3);
        assertThat(estimator
                        .estimate(fixture.snapshot(table), List.of(between(ID, 7, 7)), List.of(), PlanOptions.DEFAULT)
                        .rows())
                .isCloseTo(1, withinPercentage(2));
        assertThat(estimator
                        .estimate(
                                fixture.snapshot(table), List.of(between(ID, 700, 800)), List.of(), PlanOptions.DEFAULT)
                        .rows())
                .isZero();
    }

    /** The ids of day d start at 1000 d. Returns the last day's files. */
    private List<DataFile> appendDays(int days, int filesPerDay) {
        return IntStream.range(0, days)
                .mapToObj(day -> append(table, day, 1000L * day, filesPerDay))
                .toList()
                .getLast();
    }

    private void deleteFrom(DataFile file) {
        table.newRowDelta()
                .addDeletes(delete(file)
                        .ofPositionDeletes()
                        .withReferencedDataFile(file.location())
                        .build())
                .commit();
    }

    private FileMetadata.Builder delete(DataFile file) {
        return FileMetadata.deleteFileBuilder(table.spec())
                .withPath("local:///" + UUID.randomUUID() + ".parquet")
                .withPartition(file.partition())
                .withFileSizeInBytes(10)
                .withRecordCount(1);
    }

    private static Expression between(Column column, long low, long high) {
        return new InDomain(
                column, Domain.create(ValueSet.ofRanges(Range.range(column.type(), low, true, high, true)), false));
    }

    private List<String> residuals(List<Expression> filter, PlanOptions options) {
        return Streams.stream(planner.plan(fixture.snapshot(table), filter, options, new Counters()))
                .flatMap(manifest -> manifest.files().stream())
                .map(file -> file.residual().toString())
                .toList();
    }

    private List<Long> highestIds(ScanSpec spec) {
        return packs(spec, new SplitSizing(128 * MEGABYTE, 1, 1)).getFirst().units().stream()
                .map(unit -> (Long) unit.sortRange().orElseThrow().high())
                .toList();
    }

    private static Map<String, OptionalInt> affinityGroups(List<UnitPack> packs) {
        Map<String, OptionalInt> affinityGroups = new HashMap<>();
        packs.forEach(pack ->
                pack.units().forEach(unit -> affinityGroups.put(unit.file().path(), pack.affinityGroup())));
        return affinityGroups;
    }

    private List<ScanUnit> units(ScanSpec spec) {
        return packs(spec, FOUR_CORES).stream()
                .flatMap(pack -> pack.units().stream())
                .toList();
    }

    private List<UnitPack> packs(ScanSpec spec, SplitSizing sizing) {
        counters = new Counters();
        TableSnapshot snapshot = fixture.snapshot(table);
        ScanPlan plan = new ScanPlan(planner, snapshot, spec, _ -> true, PlanOptions.DEFAULT, sizing, counters);
        List<UnitPack> packs = new ArrayList<>();
        while (!plan.isFinished()) {
            packs.addAll(plan.nextRound(new Pruner(snapshot, List.of(), PlanOptions.DEFAULT)));
        }
        return packs;
    }
}
