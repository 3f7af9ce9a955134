package io.serac.aggregate.state;

import io.serac.expression.Expression;
import io.serac.expression.value.NativeValues;
import io.serac.type.ValueRange;
import io.serac.vector.Vector;
import io.trino.spi.type.Type;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The argument's least or greatest value. A file's bounds can prove it, or prove that the file does not hold it. */
public record ExtremeMeasure(Expression argument, boolean maximum) implements Measure {
    public Type type() {
        return argument.type();
    }

    /** Orders native values other than NaN so that the one to keep comes first. */
    public Comparator<Object> bestFirst() {
        Comparator<Object> order = NativeValues.order(type());
        return maximum ? order.reversed() : order;
    }

    public boolean beats(Object challenger, Object holder) {
        return bestFirst().compare(challenger, holder) < 0;
    }

    /** The end of the range that none of its values beats, if it has one. */
    public @Nullable Object bestCase(ValueRange range) {
        return maximum ? range.high() : range.low();
    }

    /** The end of the range that beats none of its values, if it has one. */
    public @Nullable Object worstCase(ValueRange range) {
        return maximum ? range.low() : range.high();
    }

    @Override
    public List<Expression> arguments() {
        return List.of(argument);
    }

    @Override
    public List<Type> stateTypes() {
        return List.of(type());
    }

    @Override
    public Accumulator newAccumulator() {
        return new ExtremeAccumulator(this);
    }

    /** Of the two zeros, the first stays. */
    @Override
    public boolean dependsOnOrder() {
        return NativeValues.isFloatingPoint(type());
    }

    @Override
    public int bytesPerGroup() {
        return Long.BYTES + NonNullGroups.BYTES_PER_GROUP + BoxedValues.bytesPerGroup(type());
    }

    @Override
    public long maxObjectBytes(int groupCount, List<Vector> values) {
        return BoxedValues.maxObjectBytes(groupCount, values.getFirst());
    }
}
