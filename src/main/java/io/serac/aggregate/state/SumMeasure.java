package io.serac.aggregate.state;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static java.util.Collections.nCopies;

import io.serac.expression.Expression;
import io.serac.expression.value.NativeValues;
import io.serac.vector.Vector;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import java.util.List;

/** The sum of the argument's values, as a {@link FloatingSum} or an {@link ExactSum}. It is null if there are none. */
public record SumMeasure(Expression argument) implements Measure {
    /** Whether values of the type can be summed. The engine casts narrower integers to {@code bigint} first. */
    public static boolean accepts(Type type) {
        return type.equals(BIGINT) || type instanceof DecimalType || NativeValues.isFloatingPoint(type);
    }

    public boolean isFloatingPoint() {
        return NativeValues.isFloatingPoint(argument.type());
    }

    @Override
    public List<Expression> arguments() {
        return List.of(argument);
    }

    @Override
    public List<Type> stateTypes() {
        return isFloatingPoint() ? List.of(DOUBLE) : nCopies(digits(), BIGINT);
    }

    @Override
    public Accumulator newAccumulator() {
        return isFloatingPoint() ? new FloatingSum(argument.type()) : new ExactSum();
    }

    @Override
    public boolean dependsOnOrder() {
        return isFloatingPoint();
    }

    /** One exact sum can be written with different digits. */
    @Override
    public boolean sameState(List<Vector> left, List<Vector> right, int group) {
        if (isFloatingPoint()
                || left.getFirst().isNull(group)
                || right.getFirst().isNull(group)) {
            return Measure.super.sameState(left.subList(0, 1), right.subList(0, 1), group);
        }
        return ExactSum.total(left, group).equals(ExactSum.total(right, group));
    }

    @Override
    public int bytesPerGroup() {
        return (isFloatingPoint() ? 1 : digits()) * Long.BYTES + NonNullGroups.BYTES_PER_GROUP;
    }

    /** As many as the sum of 2<sup>63</sup> values can need. */
    private int digits() {
        return argument.type() instanceof DecimalType decimal && !decimal.isShort() ? 3 : 2;
    }
}
