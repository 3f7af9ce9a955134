package io.serac.expression;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DecimalType.createDecimalType;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.TimeType.TIME_MICROS;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static io.trino.spi.type.TimestampType.TIMESTAMP_NANOS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MICROS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_NANOS;
import static io.trino.spi.type.UuidType.UUID;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;

import io.airlift.slice.Slices;
import io.serac.expression.value.NativeValues;
import io.serac.expression.value.Numbers;
import io.serac.vector.Batch;
import io.serac.vector.Dictionary;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LazyBatch;
import io.serac.vector.LongVector;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows with two columns of every flat Iceberg type, whose values crowd around the edges. Field ids are indexes. */
public final class RandomRows {
    private static final List<Type> TYPES = List.of(
            BOOLEAN,
            INTEGER,
            BIGINT,
            REAL,
            DOUBLE,
            createDecimalType(12, 2),
            createDecimalType(4, 4),
            createDecimalType(18, 0),
            createDecimalType(25, 7),
            createDecimalType(38, 20),
            DATE,
            TIME_MICROS,
            TIMESTAMP_MICROS,
            TIMESTAMP_NANOS,
            TIMESTAMP_TZ_MICROS,
            TIMESTAMP_TZ_NANOS,
            VARCHAR,
            VARBINARY,
            UUID);

    public static final List<Column> COLUMNS = IntStream.range(0, 2 * TYPES.size())
            .mapToObj(i -> new Column(i, TYPES.get(i / 2)))
            .toList();

    private static final List<Double> DOUBLES = List.of(
            0.0,
            -0.0,
            Double.NaN,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            Double.MAX_VALUE,
            Double.MIN_VALUE,
            0.1,
            -1e30,
            16_777_217.0);
    /** Ends of years, ISO weeks and centuries, and moments at which the zones of the tests set their clocks. */
    private static final List<String> INSTANTS = List.of(
            "1970-01-01T00:00:00Z",
            "1900-03-01T00:00:00Z",
            "2000-02-29T00:00:00Z",
            "2021-01-01T00:00:00Z",
            "2021-01-04T00:00:00Z",
            "2024-12-30T00:00:00Z",
            "2021-11-07T09:00:00Z",
            "2021-03-14T10:00:00Z",
            "2021-11-07T01:00:00Z",
            "2021-10-31T01:00:00Z",
            "2021-10-31T02:30:00Z",
            "2021-03-28T02:30:00Z",
            "2018-11-04T03:00:00Z",
            "2018-02-18T02:00:00Z",
            "1963-10-23T12:00:00Z",
            "2020-11-01T05:00:00Z",
            "2021-04-03T15:00:00Z",
            "2011-12-30T10:00:00Z",
            "1969-10-01T00:00:00Z");

    private static final List<Long> NANOS = List.of(
            0L,
            1L,
            500L,
            1_000L,
            400_000L,
            500_000L,
            501_000L,
            499_600_000L,
            500_000_000L,
            1_800_000_000_000L,
            86_400_000_000_000L);

    /** Text that casts, trims, changes of case and JSON paths have something to do with. */
    private static final List<String> TEXTS = List.of(
            " 12",
            "-7",
            "+3000000000",
            "٣",
            "2.55",
            "1e3",
            "NaN",
            "TRUE",
            "f",
            "2024-02-29",
            "2023-02-29",
            " 1969-1-2",
            "\u2003Aİß ǅ\t",
            "@AZ[`az{ and Some More",
            "{\"b\": {}, \"a\": [1.50, \"é\\n\", null, {\"b\": true}]}",
            "{\"a\": \"x\", broken",
            "[[0], -1e2]");

    private RandomRows() {}

    public static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Each column has few or many distinct values, with or without nulls, and tame or wild ones. */
    public static List<Object[]> rows(Random random, int count) {
        List<Object[]> rows =
                Stream.generate(() -> new Object[COLUMNS.size()]).limit(count).toList();
        for (Column column : COLUMNS) {
            boolean nullable = random.nextBoolean();
            boolean wild = random.nextInt(3) == 0;
            List<Object> values = Stream.generate(
                            () -> nullable && random.nextInt(5) == 0 ? null : value(random, column.type(), wild))
                    .limit(pick(random, List.of(1, 3, count, count, count)))
                    .toList();
            rows.forEach(row -> row[column.fieldId()] = pick(random, values));
        }
        return rows;
    }

    public static Object value(Random random, Type type, boolean wild) {
        boolean edge = wild && random.nextBoolean();
        if (NativeValues.isInteger(type)) {
            long limit = Numbers.limit(type);
            return edge
                    ? pick(
                            random,
                            List.of(
                                    limit,
                                    ~limit,
                                    limit - 1,
                                    -1L,
                                    random.nextLong(limit),
                                    -random.nextLong(limit >> 4)))
                    : (Object) random.nextLong(-9, 10);
        }
        if (NativeValues.isFloatingPoint(type)) {
            return NativeValues.fromDouble(type, edge ? pick(random, DOUBLES) : random.nextInt(-20, 20) / 4.0);
        }
        if (type instanceof DecimalType decimal) {
            BigInteger limit = BigInteger.TEN.pow(edge ? decimal.getPrecision() : Math.min(decimal.getPrecision(), 3));
            BigInteger magnitude = pick(
                    random,
                    List.of(
                            limit.subtract(BigInteger.ONE),
                            limit.shiftRight(1),
                            BigInteger.valueOf(random.nextInt(3)),
                            new BigInteger(130, random).mod(limit),
                            new BigInteger(random.nextInt(130), random).mod(limit)));
            Int128 value = Int128.valueOf(random.nextBoolean() ? magnitude : magnitude.negate());
            return decimal.isShort() ? (Object) value.toLongExact() : value;
        }
        if (NativeValues.isDateOrTimestamp(type)) {
            return time(random, type, edge);
        }
        if (type instanceof TimeType) {
            return random.nextLong(12) * 7_200_000_001_000_000L;
        }
        if (type.equals(UUID)) {
            byte[] bytes = new byte[16];
            bytes[random.nextInt(3) * 7] = (byte) (random.nextInt(4) * 80);
            return Slices.wrappedBuffer(bytes);
        }
        if (edge && type.equals(VARCHAR)) {
            return utf8Slice(pick(random, TEXTS));
        }
        return type.equals(BOOLEAN)
                ? (Object) random.nextBoolean()
                : utf8Slice(text(random, List.of("a", "a", "b", "é", "😀", "%", "\\"), wild ? 14 : 3));
    }

    public static String text(Random random, List<String> alphabet, int maxLength) {
        return Stream.generate(() -> pick(random, alphabet))
                .limit(random.nextInt(maxLength + 1))
                .collect(Collectors.joining());
    }

    private static Object time(Random random, Type type, boolean edge) {
        long nanos = edge
                ? random.nextLong() >> 2
                : Instant.parse(pick(random, INSTANTS)).getEpochSecond() * 1_000_000_000
                        + pick(random, NANOS) * random.nextInt(-1, 2);
        if (type.equals(DATE)) {
            return Math.floorDiv(nanos, 86_400_000_000_000L);
        }
        long unit = Decimals.longTenToNth(9 - NativeValues.timestampPrecision(type));
        long whole = Math.floorDiv(nanos, unit) * unit;
        return NativeValues.fromLong(type, NativeValues.countsNanos(type) ? whole : whole / 1000);
    }

    public static Block block(Column column, List<Object[]> rows) {
        BlockBuilder block = column.type().createBlockBuilder(null, rows.size());
        rows.forEach(row -> TypeUtils.writeNativeValue(column.type(), block, row[column.fieldId()]));
        return block.buildValueBlock();
    }

    /** The rows, with each column flat, constant, or in a dictionary that has entries of no row. Some have gaps. */
    public static Batch batch(Random random, List<Object[]> rows) {
        List<Object[]> dropped = rows(random, random.nextBoolean() ? 0 : rows.size() / 4);
        List<Object[]> all = new ArrayList<>(rows);
        dropped.forEach(row -> all.add(random.nextInt(all.size() + 1), row));
        long seed = random.nextLong();
        Batch batch = batch(
                all.size(), fieldId -> encode(new Random(seed + fieldId * 0x9E37_79B9L), COLUMNS.get(fieldId), all));
        int[] kept = IntStream.range(0, all.size())
                .filter(row -> !dropped.contains(all.get(row)))
                .toArray();
        batch.retain(new Selection(kept, kept.length));
        return batch;
    }

    public static Batch batch(int size, IntFunction<Vector> columns) {
        return new LazyBatch(0, Selection.all(size)) {
            @Override
            protected Vector decode(int fieldId, Selection selected) {
                return columns.apply(fieldId).select(selected);
            }
        };
    }

    private static Vector encode(Random random, Column column, List<Object[]> rows) {
        int size = rows.size();
        if (random.nextBoolean()) {
            return withJunkUnderNulls(random, Vectors.fromBlock(block(column, rows), column.type()));
        }
        if (rows.stream().map(row -> row[column.fieldId()]).distinct().count() == 1) {
            return Vectors.constant(column.type(), rows.getFirst()[column.fieldId()], size);
        }
        List<Object[]> entries = new ArrayList<>(rows.reversed());
        Object[] unused = new Object[COLUMNS.size()];
        unused[column.fieldId()] = value(random, column.type(), random.nextInt(4) == 0);
        entries.add(unused);
        Vector values = Vectors.fromBlock(block(column, entries), column.type());
        if (values instanceof LongVector && random.nextInt(8) == 0) {
            // Kernels read a large dictionary in another way.
            int[] padded = IntStream.range(0, 5000).map(i -> Math.min(i, size)).toArray();
            values = values.gather(padded, padded.length);
        }
        Dictionary dictionary = new Dictionary(values);
        return new DictionaryVector(
                dictionary, IntStream.range(0, size).map(i -> size - 1 - i).toArray(), size);
    }

    private static Vector withJunkUnderNulls(Random random, Vector vector) {
        if (vector instanceof LongVector longs) {
            IntStream.range(0, longs.size())
                    .filter(longs::isNull)
                    .forEach(i -> longs.values()[i] = random.nextInt(100));
        }
        return vector;
    }
}
