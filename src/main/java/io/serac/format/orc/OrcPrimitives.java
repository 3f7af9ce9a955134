package io.serac.format.orc;

import static io.trino.orc.metadata.OrcType.OrcTypeKind.BINARY;
import static io.trino.orc.metadata.OrcType.OrcTypeKind.BOOLEAN;
import static io.trino.orc.metadata.OrcType.OrcTypeKind.BYTE;
import static io.trino.orc.metadata.OrcType.OrcTypeKind.CHAR;
import static io.trino.orc.metadata.OrcType.OrcTypeKind.DATE;
import static io.trino.orc.metadata.OrcType.OrcTypeKind.DECIMAL;
import static io.trino.orc.metadata.OrcType.OrcTypeKind.DOUBLE;
import static io.trino.orc.metadata.OrcType.OrcTypeKind.FLOAT;
import static io.trino.orc.metadata.OrcType.OrcTypeKind.INT;
import static io.trino.orc.metadata.OrcType.OrcTypeKind.LONG;
import static io.trino.orc.metadata.OrcType.OrcTypeKind.SHORT;
import static io.trino.orc.metadata.OrcType.OrcTypeKind.STRING;
import static io.trino.orc.metadata.OrcType.OrcTypeKind.VARCHAR;
import static io.trino.orc.reader.ColumnReaders.ICEBERG_BINARY_TYPE;
import static io.trino.orc.reader.ColumnReaders.ICEBERG_LONG_TYPE;
import static io.trino.spi.type.TimestampType.createTimestampType;
import static io.trino.spi.type.TimestampWithTimeZoneType.createTimestampWithTimeZoneType;
import static io.trino.spi.type.TinyintType.TINYINT;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

import io.serac.format.Geometries;
import io.serac.vector.LongVector;
import io.serac.vector.Vectors;
import io.trino.orc.OrcColumn;
import io.trino.orc.metadata.OrcType;
import io.trino.orc.metadata.OrcType.OrcTypeKind;
import io.trino.spi.type.DateType;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.apache.iceberg.types.Types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * Reads of ORC's primitives as each Iceberg type that they may have been written as, or promoted to.
 *
 * @param apacheWriter whether Apache ORC wrote the file, which stores times before 1970 in its own way
 */
record OrcPrimitives(boolean apacheWriter) {
    /** The library wants to see these before it reads a time, a UUID or a byte as an integer. */
    static final Map<String, String> ATTRIBUTES =
            Map.of(ICEBERG_LONG_TYPE, "TIME", ICEBERG_BINARY_TYPE, "UUID", OrcColumns.FIELD_ID, "");

    Optional<OrcRead> read(OrcColumn column, org.apache.iceberg.types.Type type, Type target) {
        OrcTypeKind kind = column.getColumnType().getOrcTypeKind();
        return Optional.ofNullable(
                switch (type.typeId()) {
                    case BOOLEAN -> direct(column, target, BOOLEAN);
                    case INTEGER -> direct(column, target, BYTE, SHORT, INT);
                    case LONG ->
                        kind == BYTE
                                ? mapped(column, TINYINT, target, LongUnaryOperator.identity())
                                : direct(column, target, SHORT, INT, LONG);
                    case FLOAT -> direct(column, target, FLOAT);
                    case DOUBLE -> direct(column, target, FLOAT, DOUBLE);
                    case DECIMAL ->
                        fits(column.getColumnType(), (DecimalType) type) ? direct(column, target, DECIMAL) : null;
                    case DATE -> direct(column, target, DATE);
                    case TIME -> direct(column, target, LONG);
                    case TIMESTAMP -> timestamp(column, target, TimeUnit.MICROSECONDS);
                    case TIMESTAMP_NANO -> timestamp(column, target, TimeUnit.NANOSECONDS);
                    case STRING, BINARY, FIXED -> direct(column, target, STRING, VARCHAR, CHAR, BINARY);
                    case UUID -> direct(column, target, BINARY);
                    case GEOMETRY, GEOGRAPHY ->
                        kind == BINARY
                                ? new OrcRead(column, VARBINARY, shapes -> Geometries.toExtended(shapes, type))
                                : null;
                    default -> null;
                });
    }

    static boolean fits(OrcType stored, DecimalType type) {
        return stored.getScale().equals(Optional.of(type.scale()))
                && stored.getPrecision().orElse(Integer.MAX_VALUE) <= type.precision();
    }

    private static @Nullable OrcRead direct(OrcColumn column, Type target, OrcTypeKind... kinds) {
        return List.of(kinds).contains(column.getColumnType().getOrcTypeKind())
                ? new OrcRead(column, target, UnaryOperator.identity())
                : null;
    }

    private @Nullable OrcRead timestamp(OrcColumn column, Type target, TimeUnit unit) {
        int precision = unit == TimeUnit.MICROSECONDS ? 6 : 9;
        long day = unit.convert(1, TimeUnit.DAYS);
        return switch (column.getColumnType().getOrcTypeKind()) {
            case DATE -> mapped(column, DateType.DATE, target, days -> Math.multiplyExact(days, day));
            case TIMESTAMP -> mapped(column, createTimestampType(precision), target, correction(unit));
            case TIMESTAMP_INSTANT ->
                mapped(column, createTimestampWithTimeZoneType(precision), target, correction(unit));
            default -> null;
        };
    }

    /**
     * Before 1970, ORC's seconds are rounded towards zero, and the library undoes that whenever there is a fraction.
     * But Apache ORC rounds from milliseconds, so it leaves the seconds alone if the fraction is less than one.
     */
    private LongUnaryOperator correction(TimeUnit unit) {
        long second = unit.convert(1, TimeUnit.SECONDS);
        long millisecond = unit.convert(1, TimeUnit.MILLISECONDS);
        return ticks -> {
            long fraction = ticks < 0 && apacheWriter ? Math.floorMod(ticks, second) : 0;
            return fraction > 0 && fraction < millisecond ? ticks + second : ticks;
        };
    }

    private static OrcRead mapped(OrcColumn column, Type stored, Type target, LongUnaryOperator function) {
        return new OrcRead(column, stored, block -> {
            if (!(Vectors.flatten(Vectors.fromBlock(block, stored)) instanceof LongVector read)) {
                throw new IllegalArgumentException("column %s has a value out of range".formatted(column.getPath()));
            }
            long[] values = new long[read.size()];
            for (int row = 0; row < values.length; row++) {
                values[row] = read.isNull(row) ? 0 : function.applyAsLong(read.values()[row]);
            }
            return Vectors.toBlock(new LongVector(values, read.valid(), values.length), target);
        });
    }
}
