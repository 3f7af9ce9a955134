package io.serac.expression.function.text;

import static io.serac.expression.formula.Gregorian.MICROS_PER_DAY;
import static io.trino.spi.StandardErrorCode.INVALID_CAST_ARGUMENT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;

import com.google.common.base.Ascii;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.NativeValues;
import io.serac.expression.value.Numbers;
import io.trino.plugin.base.util.NumberParser;
import io.trino.spi.TrinoException;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Set;
import java.util.function.Function;
import org.joda.time.format.DateTimeFormatter;
import org.joda.time.format.ISODateTimeFormat;
import org.jspecify.annotations.Nullable;

/** Casts from varchar to booleans, numbers and dates. */
public final class CastFromText implements ScalarFunction {
    private static final DateTimeFormatter DATE_FORMAT =
            ISODateTimeFormat.date().withZoneUTC();
    private static final String PLAIN_DATE = "0000-00-00";

    @Override
    public Set<String> names() {
        return Set.of("$cast", "date");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        Type target = call.type();
        Function<Slice, Object> parse = call.takesText(1) ? parser(target) : null;
        if (parse == null) {
            return null;
        }
        return Implementation.fallibleIf(true, row -> {
                    Slice text = (Slice) row[0];
                    try {
                        return parse.apply(text);
                    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
                        throw new TrinoException(
                                INVALID_CAST_ARGUMENT, "Cannot cast '" + text.toStringUtf8() + "' to " + target, e);
                    }
                })
                .build();
    }

    private static @Nullable Function<Slice, Object> parser(Type target) {
        if (NativeValues.isInteger(target)) {
            long limit = Numbers.limit(target);
            return text -> Numbers.narrow(NumberParser.parseTrimmedLong(text, 0, text.length()), limit);
        }
        if (target.equals(DOUBLE)) {
            return text -> NumberParser.parseDouble(text, 0, text.length());
        }
        if (target.equals(REAL)) {
            return text -> NativeValues.fromDouble(target, NumberParser.parseFloat(text, 0, text.length()));
        }
        if (target instanceof DecimalType decimal) {
            return text -> Numbers.narrow(decimal, parseDecimal(text, decimal.getScale()));
        }
        if (target.equals(BOOLEAN)) {
            return CastFromText::parseBoolean;
        }
        return target.equals(DATE) ? text -> parseDate(SliceUtf8.trim(text)) : null;
    }

    private static Int128 parseDecimal(Slice text, int scale) {
        long unscaled = NumberParser.parseShortDecimal(text, 0, text.length(), scale);
        if (unscaled != NumberParser.NOT_SHORT_DECIMAL) {
            return Int128.valueOf(unscaled);
        }
        BigDecimal number = new BigDecimal(text.toStringUtf8());
        // Rescaling by a huge exponent would take for ever.
        long wholeDigits = (long) number.precision() - number.scale();
        if (number.signum() == 0 || wholeDigits < -Decimals.MAX_PRECISION) {
            return Int128.ZERO;
        }
        if (wholeDigits > Decimals.MAX_PRECISION) {
            throw new ArithmeticException("out of range");
        }
        return Int128.valueOf(number.setScale(scale, RoundingMode.HALF_UP).unscaledValue());
    }

    private static boolean parseBoolean(Slice text) {
        return switch (Ascii.toLowerCase(text.toStringAscii())) {
            case "true", "t", "1" -> true;
            case "false", "f", "0" -> false;
            default -> throw new IllegalArgumentException("neither true nor false");
        };
    }

    private static long parseDate(Slice text) {
        int digits = 0;
        boolean plain = text.length() == PLAIN_DATE.length();
        for (int i = 0; plain && i < text.length(); i++) {
            int digit = text.getByte(i) - '0';
            if (PLAIN_DATE.charAt(i) == '-') {
                plain = text.getByte(i) == '-';
            } else {
                plain = digit >= 0 && digit <= 9;
                digits = digits * 10 + digit;
            }
        }
        return plain
                ? LocalDate.of(digits / 10_000, digits / 100 % 100, digits % 100)
                        .toEpochDay()
                : Math.toIntExact(DATE_FORMAT.parseMillis(text.toStringUtf8()) / (MICROS_PER_DAY / 1000));
    }
}
