package io.serac.expression.function.math;

import static io.serac.expression.formula.Formula.Constant.ONE;
import static io.trino.spi.StandardErrorCode.DIVISION_BY_ZERO;
import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static java.util.Objects.requireNonNull;

import io.serac.expression.formula.Formula;
import io.serac.expression.formula.Primitive;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.RangeMapping;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.NativeValues;
import io.serac.expression.value.Numbers;
import io.serac.type.ValueRange;
import io.trino.spi.TrinoException;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Int128Math;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operators on two numbers. The result's type is the engine's choice, which for decimals sets the rounding. */
public enum Arithmetic implements ScalarFunction {
    ADD("addition", "+", Primitive.ADD_EXACT, Primitive.DOUBLE_ADD),
    SUBTRACT("subtraction", "-", Primitive.SUBTRACT_EXACT, Primitive.DOUBLE_SUBTRACT),
    MULTIPLY("multiplication", "*", Primitive.MULTIPLY_EXACT, Primitive.DOUBLE_MULTIPLY),
    DIVIDE("division", "/", Primitive.DIVIDE, Primitive.DOUBLE_DIVIDE),
    MODULO("modulo", "%", Primitive.REMAINDER, Primitive.DOUBLE_REMAINDER);

    private final String noun;
    private final String symbol;
    private final Primitive onIntegers;
    /** Serves reals too: a double has so many more digits that rounding twice changes nothing. */
    private final Primitive onDoubles;

    Arithmetic(String noun, String symbol, Primitive onIntegers, Primitive onDoubles) {
        this.noun = noun;
        this.symbol = symbol;
        this.onIntegers = onIntegers;
        this.onDoubles = onDoubles;
    }

    public String functionName() {
        return "$" + name().toLowerCase(Locale.ROOT);
    }

    @Override
    public Set<String> names() {
        return this == MODULO ? Set.of(functionName(), "mod") : Set.of(functionName());
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        Type left = call.argumentType(0);
        Type right = call.argumentType(1);
        Type type = call.type();
        boolean supported = type instanceof DecimalType
                ? left instanceof DecimalType && right instanceof DecimalType
                : NativeValues.isNumber(type) && left.equals(type) && right.equals(type);
        if (!supported) {
            return null;
        }
        Implementation.RowCode row = rowCode(left, right, type);
        boolean canOverflow = canOverflow(left, right, type);
        return Implementation.fallibleIf(canFail(call, canOverflow), row)
                .range(arguments -> range(call, row, arguments[0], arguments[1]))
                .safeIf(arguments -> divides() && !canOverflow && excludesZero(right, arguments[1]))
                .formula(hasFormula(call) ? (operands, needed) -> formula(call, operands, needed) : null)
                .syntax(operands -> "(" + String.join(" " + symbol + " ", operands) + ")")
                .build();
    }

    private boolean divides() {
        return this == DIVIDE || this == MODULO;
    }

    private boolean canFail(CallSite call, boolean canOverflow) {
        if (!divides() || NativeValues.isFloatingPoint(call.type())) {
            return canOverflow;
        }
        Object divisor = call.constant(1);
        if (divisor == null || divisor.equals(0L) || divisor.equals(Int128.ZERO)) {
            return true;
        }
        return canOverflow && (call.type() instanceof DecimalType || divisor.equals(-1L));
    }

    /** Whether some operands, with a divisor other than zero, give a result that the type cannot hold. */
    private boolean canOverflow(Type left, Type right, Type type) {
        if (!(type instanceof DecimalType decimal)) {
            return NativeValues.isInteger(type) && this != MODULO;
        }
        int leftScale = Numbers.scale(left);
        int rightScale = Numbers.scale(right);
        int leftDigits = Numbers.wholeDigits(left);
        int rightDigits = Numbers.wholeDigits(right);
        int aligned = Math.max(leftDigits, rightDigits) + Math.max(leftScale, rightScale);
        int digits = switch (this) {
            case ADD, SUBTRACT -> aligned + 1;
            case MULTIPLY -> leftDigits + leftScale + rightDigits + rightScale;
            case DIVIDE -> leftDigits + rightScale + decimal.getScale();
            case MODULO -> aligned;
        };
        return digits > Decimals.MAX_PRECISION;
    }

    Implementation.RowCode rowCode(Type left, Type right, Type type) {
        if (type instanceof DecimalType decimal) {
            int leftScale = Numbers.scale(left);
            int rightScale = Numbers.scale(right);
            return row -> decimals(Numbers.widen(row[0]), leftScale, Numbers.widen(row[1]), rightScale, decimal);
        }
        if (NativeValues.isFloatingPoint(type)) {
            return row ->
                    NativeValues.fromDouble(type, Double.longBitsToDouble(onDoubles.apply(bits(row[0]), bits(row[1]))));
        }
        long limit = Numbers.limit(type);
        return row -> integers((long) row[0], (long) row[1], type, limit);
    }

    private static long bits(Object value) {
        return Double.doubleToRawLongBits(NativeValues.toDouble(value));
    }

    private long integers(long left, long right, Type type, long limit) {
        checkDivisor(right == 0);
        try {
            return Numbers.narrow(onIntegers.apply(left, right), limit);
        } catch (ArithmeticException e) {
            throw new TrinoException(
                    NUMERIC_VALUE_OUT_OF_RANGE,
                    "%s %s overflow: %s %s %s".formatted(type, noun, left, symbol, right),
                    e);
        }
    }

    private Object decimals(Int128 left, int leftScale, Int128 right, int rightScale, DecimalType type) {
        checkDivisor(right.isZero());
        int scale = Math.max(leftScale, rightScale);
        try {
            Int128 result = switch (this) {
                case ADD, SUBTRACT -> {
                    Int128 aligned = Int128Math.rescale(right, scale - rightScale);
                    Int128 exact = Int128Math.subtract(
                            Int128Math.rescale(left, scale - leftScale),
                            this == ADD ? Int128Math.negate(aligned) : aligned);
                    yield Int128Math.rescale(exact, type.getScale() - scale);
                }
                case MULTIPLY ->
                    Int128Math.rescale(Int128Math.multiply(left, right), type.getScale() - leftScale - rightScale);
                case DIVIDE ->
                    Int128Math.divideRoundUp(
                            left.getHigh(),
                            left.getLow(),
                            type.getScale() - leftScale + rightScale,
                            right.getHigh(),
                            right.getLow(),
                            0);
                case MODULO ->
                    Int128Math.remainder(
                            left.getHigh(),
                            left.getLow(),
                            scale - leftScale,
                            right.getHigh(),
                            right.getLow(),
                            scale - rightScale);
            };
            if (Decimals.overflows(result)) {
                throw new ArithmeticException("more than 38 digits");
            }
            return type.isShort() ? (Object) result.toLongExact() : result;
        } catch (ArithmeticException e) {
            throw new TrinoException(NUMERIC_VALUE_OUT_OF_RANGE, "Decimal overflow", e);
        }
    }

    private void checkDivisor(boolean isZero) {
        if (isZero && divides()) {
            throw new TrinoException(DIVISION_BY_ZERO, "Division by zero");
        }
    }

    /** With a divisor of one sign, each operator but modulo has its extremes at the corners of the operands' ranges. */
    private ValueRange range(CallSite call, Implementation.RowCode function, ValueRange left, ValueRange right) {
        Type type = call.type();
        if (!isFinite(type, right) || (divides() && !excludesZero(call.argumentType(1), right))) {
            return RangeMapping.ANY_VALUE;
        }
        if (this == MODULO) {
            return NativeValues.isInteger(type) && right.high() instanceof Long divisor && divisor > 0
                    ? RangeMapping.between(left.low() instanceof Long low && low >= 0 ? 0 : 1 - divisor, divisor - 1)
                    : RangeMapping.ANY_VALUE;
        }
        if (!isFinite(type, left)) {
            return RangeMapping.ANY_VALUE;
        }
        try {
            List<Object> corners = new ArrayList<>();
            for (Object first : List.of(requireNonNull(left.low()), requireNonNull(left.high()))) {
                for (Object second : List.of(requireNonNull(right.low()), requireNonNull(right.high()))) {
                    corners.add(requireNonNull(function.apply(new Object[] {first, second})));
                }
            }
            Comparator<Object> order = NativeValues.order(type);
            return new ValueRange(
                    Collections.min(corners, order),
                    Collections.max(corners, order),
                    false,
                    true,
                    left.mayBeNaN() || right.mayBeNaN());
        } catch (TrinoException _) {
            return RangeMapping.ANY_VALUE;
        }
    }

    private static boolean isFinite(Type type, ValueRange range) {
        Object low = range.low();
        Object high = range.high();
        return low != null
                && high != null
                && (!NativeValues.isFloatingPoint(type)
                        || (Double.isFinite(NativeValues.toDouble(low))
                                && Double.isFinite(NativeValues.toDouble(high))));
    }

    private static boolean excludesZero(Type type, ValueRange divisor) {
        Comparator<Object> order = NativeValues.order(type);
        Object zero = NativeValues.fromLong(type, 0);
        return (divisor.low() != null && order.compare(divisor.low(), zero) > 0)
                || (divisor.high() != null && order.compare(divisor.high(), zero) < 0);
    }

    private boolean hasFormula(CallSite call) {
        return Stream.of(call.argumentType(0), call.argumentType(1), call.type())
                        .allMatch(type -> Numbers.scale(type) <= NumberFormulas.MAX_SHIFT)
                && Math.abs(resultShift(call)) <= NumberFormulas.MAX_SHIFT;
    }

    /** A short decimal result has room by its type and goes unchecked, as in the engine. */
    private Formula formula(CallSite call, List<Formula> operands, Formula needed) {
        Type type = call.type();
        Formula left = operands.getFirst();
        if (NativeValues.isFloatingPoint(type)) {
            Formula right = NumberFormulas.toDouble(type, operands.getLast());
            return NumberFormulas.fromDouble(
                    type, NumberFormulas.toDouble(type, left).apply(onDoubles, right));
        }
        Formula right = divides() ? needed.choose(operands.getLast(), ONE) : operands.getLast();
        if (!(type instanceof DecimalType decimal)) {
            return NumberFormulas.narrow(type, left.apply(onIntegers, right));
        }
        int leftScale = Numbers.scale(call.argumentType(0));
        int rightScale = Numbers.scale(call.argumentType(1));
        int scale = Math.max(leftScale, rightScale);
        int shift = resultShift(call);
        boolean checked = !decimal.isShort() || divides();
        Primitive primitive = checked ? onIntegers : unchecked();
        return switch (this) {
            case DIVIDE -> NumberFormulas.shift(left, shift, true).apply(Primitive.DIVIDE_HALF_UP, right);
            case MULTIPLY -> NumberFormulas.shift(left.apply(primitive, right), shift, checked);
            case ADD, SUBTRACT, MODULO -> {
                Formula first = NumberFormulas.shift(left, scale - leftScale, checked);
                Formula second = NumberFormulas.shift(right, scale - rightScale, checked);
                yield NumberFormulas.shift(first.apply(primitive, second), shift, checked);
            }
        };
    }

    /** The digits by which the result, or for a division the dividend, moves to get the result's scale. */
    private int resultShift(CallSite call) {
        int left = Numbers.scale(call.argumentType(0));
        int right = Numbers.scale(call.argumentType(1));
        return Numbers.scale(call.type())
                - switch (this) {
                    case MULTIPLY -> left + right;
                    case DIVIDE -> left - right;
                    case ADD, SUBTRACT, MODULO -> Math.max(left, right);
                };
    }

    private Primitive unchecked() {
        return switch (this) {
            case ADD -> Primitive.ADD;
            case SUBTRACT -> Primitive.SUBTRACT;
            default -> Primitive.MULTIPLY;
        };
    }
}
