package io.serac.expression.function.text;

import static io.airlift.slice.Slices.utf8Slice;
import static io.serac.expression.formula.Gregorian.MICROS_PER_DAY;
import static io.trino.spi.StandardErrorCode.INVALID_CAST_ARGUMENT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;

import io.airlift.slice.Slice;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.NativeValues;
import io.serac.expression.value.Numbers;
import io.serac.vector.BytesVector;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.trino.spi.TrinoException;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.SqlTimestamp;
import io.trino.spi.type.SqlTimestampWithTimeZone;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import io.trino.spi.type.Varchars;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.joda.time.format.DateTimeFormatter;
import org.joda.time.format.ISODateTimeFormat;
import org.jspecify.annotations.Nullable;

/** Casts to varchar from varchar, booleans, numbers, dates and timestamps. */
public final class CastToText implements ScalarFunction {
    private static final DateTimeFormatter DATE_FORMAT =
            ISODateTimeFormat.date().withZoneUTC();
    /** Formats are not thread-safe. */
    private static final ThreadLocal<DecimalFormat> DOUBLE_FORMAT = ThreadLocal.withInitial(() -> scientific(20));

    private static final ThreadLocal<DecimalFormat> REAL_FORMAT = ThreadLocal.withInitial(() -> scientific(6));
    /** No number, date or boolean has a longer text. */
    private static final int MAX_TEXT_LENGTH = 41;
    /** A sign, 19 digits and a point. */
    private static final int MAX_LONG_FORM_LENGTH = 21;

    @Override
    public Set<String> names() {
        return Set.of("$cast");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        Type source = call.argumentType(0);
        if (!(call.type() instanceof VarcharType target)) {
            return null;
        }
        int limit = target.getLength().orElse(Integer.MAX_VALUE);
        if (source instanceof VarcharType text) {
            return text.getLength().orElse(Integer.MAX_VALUE) > limit
                    ? Implementation.infallible(row -> Varchars.truncateToLength((Slice) row[0], limit))
                            .build()
                    : Implementation.infallible(row -> row[0])
                            .increasing()
                            .vector((arguments, _) -> arguments.getFirst())
                            .build();
        }
        if (NativeValues.isTimestamp(source)) {
            // Here the engine ignores the target's length.
            return target.isUnbounded() ? ofTimestamp(source, call.zone()) : null;
        }
        Function<Object, String> print = printer(source);
        if (print == null) {
            return null;
        }
        Implementation.Builder builder = Implementation.fallibleIf(limit < MAX_TEXT_LENGTH, row -> {
                    String text = print.apply(row[0]);
                    if (text.length() > limit) {
                        throw new TrinoException(
                                INVALID_CAST_ARGUMENT, "Value %s cannot be represented as %s".formatted(text, target));
                    }
                    return utf8Slice(text);
                })
                .memoizeBy(value -> value);
        int scale = Numbers.scale(source);
        if (NativeValues.isNumber(source)
                && !NativeValues.isFloatingPoint(source)
                && scale <= Decimals.MAX_SHORT_PRECISION) {
            builder.vector((arguments, _) ->
                    arguments.getFirst() instanceof LongVector numbers ? printDigits(numbers, scale, limit) : null);
        }
        // No exact number or date between two others has a longer text than both.
        return builder.safeIf(arguments -> !NativeValues.isFloatingPoint(source)
                        && Stream.of(arguments[0].low(), arguments[0].high())
                                .allMatch(bound ->
                                        bound != null && print.apply(bound).length() <= limit))
                .build();
    }

    /** Writes the numbers from the end of the array backwards, since their digits come so. Null if one is too long. */
    private static @Nullable Vector printDigits(LongVector numbers, int scale, int limit) {
        int size = numbers.size();
        byte[] data = new byte[size * MAX_LONG_FORM_LENGTH];
        int[] starts = new int[size];
        int[] lengths = new int[size];
        int start = data.length;
        for (int i = size - 1; i >= 0; i--) {
            int end = start;
            if (!numbers.isNull(i)) {
                long value = numbers.values()[i];
                // Negative, because the least long has no positive twin.
                long rest = value < 0 ? value : -value;
                for (int digit = 0; rest != 0 || digit <= scale; digit++) {
                    if (digit == scale && scale > 0) {
                        data[--start] = '.';
                    }
                    data[--start] = (byte) ('0' - rest % 10);
                    rest /= 10;
                }
                if (value < 0) {
                    data[--start] = '-';
                }
            }
            if (end - start > limit) {
                return null;
            }
            starts[i] = start;
            lengths[i] = end - start;
        }
        return new BytesVector(data, starts, lengths, numbers.valid(), size);
    }

    private static Implementation ofTimestamp(Type source, TimeZoneKey zone) {
        if (source instanceof TimestampWithTimeZoneType zoned) {
            return Implementation.infallible(row -> {
                        long micros = NativeValues.toMicros(source, row[0]);
                        long picos = Math.floorMod(micros, 1000) * 1_000_000L + NativeValues.picosOfMicro(row[0]);
                        return utf8Slice(SqlTimestampWithTimeZone.newInstance(
                                        zoned.getPrecision(), Math.floorDiv(micros, 1000), (int) picos, zone)
                                .toString());
                    })
                    .memoizeBy(value -> value)
                    .zone(zone)
                    .build();
        }
        int precision = NativeValues.timestampPrecision(source);
        return Implementation.infallible(row ->
                        utf8Slice(SqlTimestamp.newInstance(precision, NativeValues.toMicros(source, row[0]), (int)
                                        NativeValues.picosOfMicro(row[0]))
                                .toString()))
                .memoizeBy(value -> value)
                .build();
    }

    private static @Nullable Function<Object, String> printer(Type source) {
        if (NativeValues.isInteger(source) || source.equals(BOOLEAN)) {
            return Object::toString;
        }
        if (source instanceof DecimalType decimal) {
            return value -> value instanceof Int128 wide
                    ? Decimals.toString(wide, decimal.getScale())
                    : Decimals.toString((long) value, decimal.getScale());
        }
        if (source.equals(DOUBLE)) {
            return value -> printDouble((double) value, DOUBLE_FORMAT.get());
        }
        if (source.equals(REAL)) {
            // A real shows its own shortest digits, not those of the double that equals it.
            return value -> printDouble(
                    Double.parseDouble(Float.toString((float) NativeValues.toDouble(value))), REAL_FORMAT.get());
        }
        return source.equals(DATE) ? days -> DATE_FORMAT.print((long) days * (MICROS_PER_DAY / 1000)) : null;
    }

    private static String printDouble(double value, DecimalFormat format) {
        if (value == 0) {
            return Double.doubleToRawLongBits(value) == 0 ? "0E0" : "-0E0";
        }
        return Double.isFinite(value) ? format.format(value) : Double.toString(value);
    }

    private static DecimalFormat scientific(int maxFractionDigits) {
        return new DecimalFormat(
                "0.0" + "#".repeat(maxFractionDigits - 1) + "E0", new DecimalFormatSymbols(Locale.ENGLISH));
    }
}
