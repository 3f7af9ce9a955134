package io.serac.connector.aggregate;

import static io.serac.testing.TableBuilder.row;
import static java.time.ZoneOffset.UTC;
import static java.util.stream.Collectors.joining;
import static org.apache.iceberg.expressions.Expressions.day;
import static org.apache.iceberg.types.Types.NestedField.optional;

import io.serac.testing.TableBuilder;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A seeded table with every kind of delete and evolution, and seeded aggregations over it. */
final class RandomAggregates {
    // The clocks of North America go back on the third day.
    private static final LocalDateTime START = LocalDateTime.parse("2021-11-05T00:00");
    private static final int ROWS_PER_FILE = 60;
    private static final Schema SCHEMA = new Schema(
            optional(1, "id", Types.IntegerType.get()),
            optional(2, "region", Types.StringType.get()),
            optional(3, "ts", Types.TimestampType.withoutZone()),
            optional(4, "tz", Types.TimestampType.withZone()),
            optional(5, "old_name", Types.DecimalType.of(9, 2)),
            optional(6, "ratio", Types.DoubleType.get()),
            optional(7, "tag", Types.StringType.get()));

    private static final List<String> KEYS = List.of(
            "region",
            "tag",
            "added",
            "id % 5",
            "ratio",
            "id > 400",
            "date_trunc('day', ts)",
            "year(ts)",
            "hour(tz)",
            "date_trunc('day', CAST(ts AS TIMESTAMP))",
            "date_trunc('day', tz)",
            "CAST(tz AS date)",
            "CAST(ts AS date)");
    private static final List<String> METADATA_CALLS = List.of(
            "count(*)",
            "count(tag)",
            "count(added)",
            "count_if(id >= 300)",
            "min(id)",
            "max(id)",
            "max(ts)",
            "min(tz)",
            "min(region)",
            "max(tag)",
            "max(ratio)",
            "min(price)",
            "max(added)",
            "count(DISTINCT region)");
    private static final List<String> SUMS = List.of(
            "sum(id)",
            "avg(id)",
            "sum(price)",
            "avg(price)",
            "sum(price * (1 - price))",
            "sum(ratio)",
            "avg(ratio * 2)",
            "sum(added + id)",
            "sum(DISTINCT price)");
    // No two rows have the same id. The casts drop the digits that depend on the order of the rows.
    private static final List<String> STATISTICS = List.of(
            "bool_or(id > 300)",
            "bool_and(tag <> 't1')",
            "approx_distinct(tag)",
            "approx_distinct(ratio)",
            "approx_distinct(added)",
            "min_by(tag, id)",
            "max_by(price, id)",
            "max_by(tz, ts)",
            "min_by(ratio, ratio)",
            "any_value(added) IS NULL",
            "CAST(1 + stddev(price) AS real)",
            "CAST(1 + stddev_pop(ratio) AS real)",
            "CAST(1 + variance(added) AS real)",
            "CAST(1e4 + covar_samp(ratio, id) AS real)");
    // Trino offers a join only if the subquery computes no column.
    private static final List<String> SERIES = List.of("region", "tag", "added", "id", "ts", "tz", "price");
    private static final List<String> RANKS =
            List.of("sum(id)", "sum(price)", "avg(price)", "sum(ratio)", "max(ratio)", "count(tag)");
    private static final List<String> FILTERS = List.of(
            "id >= #0",
            "id < #5",
            "region = 'eu'",
            "region IS NULL",
            "tag IN ('t1', 't#')",
            "added IS NULL",
            "ratio > 0",
            "ts >= TIMESTAMP '2021-11-05 00:00:00' + INTERVAL '#' HOUR",
            "tz < TIMESTAMP '2021-11-07 01:30:00'",
            "price * 2 > #");

    private final Random random;
    private final String table;
    private int files;

    RandomAggregates(long seed, String table) {
        random = new Random(seed);
        this.table = table;
    }

    void createTable(Path root) {
        try (TableBuilder builder = TableBuilder.create(root, table, 2, SCHEMA)) {
            List<DataFile> first = append(builder, 3, false);
            builder.commit(
                    builder.positionDeletes(first.get(0), positions()), builder.positionDeletes(first.get(0), 1));
            builder.commit(builder.equalityDeletes(List.of("tag"), row("t3"), row((Object) null)));

            builder.table().updateSpec().addField("region").commit();
            List<DataFile> second = append(builder, 3, false);
            builder.commit(builder.equalityDeletes(List.of("tag"), second.get(1), List.of(row("t2"))));

            builder.table()
                    .updateSchema()
                    .updateColumn("id", Types.LongType.get())
                    .renameColumn("old_name", "price")
                    .addColumn("added", Types.LongType.get())
                    .commit();
            builder.table().updateSpec().addField(day("ts")).commit();
            builder.table()
                    .updateProperties()
                    .set(TableProperties.FORMAT_VERSION, "3")
                    .commit();
            List<DataFile> third = append(builder, 8, true);
            builder.commit(
                    builder.deletionVector(third.get(0), positions()),
                    builder.deletionVector(
                            third.get(1),
                            IntStream.range(0, ROWS_PER_FILE).asLongStream().toArray()));
        }
    }

    String nextQuery() {
        return nextQuery(table, some(STATISTICS, Math.max(0, random.nextInt(5) - 2)));
    }

    /** An aggregation over the rows of the few series that another one ranks first. */
    String nextQueryOfTopSeries() {
        String key = some(SERIES, 1).getFirst();
        String top = "SELECT %s AS series FROM %s WHERE %s GROUP BY 1 ORDER BY %s %s, 1 LIMIT %s"
                .formatted(
                        key,
                        table,
                        nextFilter(),
                        some(RANKS, 1).getFirst(),
                        random.nextBoolean() ? "ASC" : "DESC",
                        1 + random.nextInt(3));
        return nextQuery("%s JOIN (%s) ON %s = series".formatted(table, top, key), List.of());
    }

    private String nextQuery(String source, List<String> moreCalls) {
        List<String> keys = some(KEYS, random.nextInt(3));
        List<String> outputs = new ArrayList<>(keys);
        outputs.addAll(some(METADATA_CALLS, random.nextInt(3) + (keys.isEmpty() ? 1 : 0)));
        outputs.addAll(some(SUMS, Math.max(0, random.nextInt(5) - 2)));
        outputs.addAll(moreCalls);
        return "SELECT %s FROM %s WHERE %s%s"
                .formatted(
                        String.join(", ", outputs),
                        source,
                        nextFilter(),
                        keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys));
    }

    private String nextFilter() {
        return some(FILTERS, random.nextInt(3)).stream()
                .map(conjunct -> " AND " + conjunct.replace("#", Integer.toString(random.nextInt(80))))
                .collect(joining("", "true", ""));
    }

    private List<DataFile> append(TableBuilder builder, int count, boolean evolved) {
        List<DataFile> appended = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            int file = files++;
            String region = file % 4 == 3 ? null : List.of("eu", "us", "asia").get(file % 3);
            builder.format(file % 7 == 5 ? FileFormat.AVRO : file % 7 == 2 ? FileFormat.ORC : FileFormat.PARQUET);
            appended.add(builder.append(IntStream.range(0, ROWS_PER_FILE)
                    .mapToObj(position -> newRow(file, position, region, evolved))
                    .toList()));
        }
        return appended;
    }

    private TableBuilder.Row newRow(int file, int position, @Nullable String region, boolean evolved) {
        int id = file * ROWS_PER_FILE + position;
        // A file's last row may round into the next day.
        LocalDateTime time = position == ROWS_PER_FILE - 1 && file % 2 == 0
                ? START.plusDays(file / 3 + 1).minusNanos(400_000)
                : START.plusDays(file / 3).plusMinutes(random.nextInt(24 * 60));
        // Eighths add up exactly, in any order.
        double ratio = file == 8 && position == 0 ? Double.NaN : (random.nextInt(9) - 4) / 8.0;
        return row(
                evolved ? (Object) (long) id : (Object) id,
                region,
                time,
                time.atOffset(UTC),
                orNull(BigDecimal.valueOf(random.nextInt(9000) - 2000, 2), file),
                orNull(ratio, file + 1),
                orNull("t" + random.nextInt(6), file + 2),
                orNull(file % 2 == 0 ? (long) file : random.nextLong(4), file));
    }

    private @Nullable Object orNull(Object value, int file) {
        return file % 3 == 0 && random.nextInt(4) == 0 ? null : value;
    }

    private long[] positions() {
        return random.longs(20, 0, ROWS_PER_FILE).distinct().sorted().toArray();
    }

    private List<String> some(List<String> choices, int count) {
        return Stream.generate(() -> choices.get(random.nextInt(choices.size())))
                .distinct()
                .limit(count)
                .toList();
    }
}
