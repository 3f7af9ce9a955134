package io.serac.expression.formula;

/** A formula for one long per row. Formulas share their parts, so walks over them must go by identity. */
public sealed interface Formula {

    /** Where an input comes from. Slots number the vectors that a formula reads. */
    enum Source {
        VALUE,
        VALIDITY,
        DICTIONARY_VALUE,
        DICTIONARY_VALIDITY,
        /** One value for the whole batch. */
        SCALAR;

        boolean isValidity() {
            return this == VALIDITY || this == DICTIONARY_VALIDITY;
        }
    }

    record Input(Source source, int slot) implements Formula {}

    /** A number that follows from types and operators, and so is part of compiled code. */
    record Constant(long value) implements Formula {
        public static final Formula ZERO = new Constant(0);
        public static final Formula ONE = new Constant(1);
    }

    /** A number from the query's text, which compiled code takes as an argument. */
    record Parameter(long value) implements Formula {}

    record Operation(Primitive primitive, Formula left, Formula right) implements Formula {}

    /** The value of a formula that has a single input. */
    default long evaluate(long input) {
        return switch (this) {
            case Operation(Primitive primitive, Formula left, Formula right) ->
                primitive.apply(left.evaluate(input), right.evaluate(input));
            case Constant(long value) -> value;
            case Parameter(long value) -> value;
            case Input _ -> input;
        };
    }

    default Formula apply(Primitive primitive, Formula right) {
        return new Operation(primitive, this, right);
    }

    default Formula apply(Primitive primitive, long right) {
        return apply(primitive, new Constant(right));
    }

    default Formula apply(Primitive primitive) {
        return apply(primitive, Constant.ZERO);
    }

    default Formula plus(long addend) {
        return addend == 0 ? this : apply(Primitive.ADD, addend);
    }

    default Formula minus(Formula subtrahend) {
        return apply(Primitive.SUBTRACT, subtrahend);
    }

    default Formula times(long factor) {
        return factor == 1 ? this : apply(Primitive.MULTIPLY, factor);
    }

    default Formula floorDivide(long divisor) {
        // Dashboards truncate a rounded time. Of rounding, only adding the half matters then: a division is saved.
        if (this instanceof Operation(Primitive primitive, Formula time, Constant(long unit))
                && primitive == Primitive.ROUND_TIME
                && divisor % unit == 0) {
            return time.plus(unit / 2).floorDivide(divisor);
        }
        if (divisor == Gregorian.MICROS_PER_DAY) {
            return apply(Primitive.EPOCH_DAY);
        }
        return divisor == 1 ? this : apply(Primitive.FLOOR_DIVIDE, divisor);
    }

    default Formula floorTo(long unit) {
        return floorDivide(unit).times(unit);
    }

    default Formula floorModulo(long divisor) {
        return minus(floorTo(divisor));
    }

    /** Logic on truth values, which folds what a column without nulls makes constant. */
    default Formula and(Formula other) {
        if (equals(Constant.ONE) || other.equals(Constant.ZERO)) {
            return other;
        }
        return other.equals(Constant.ONE) || equals(Constant.ZERO) ? this : apply(Primitive.AND, other);
    }

    default Formula or(Formula other) {
        if (equals(Constant.ZERO) || other.equals(Constant.ONE)) {
            return other;
        }
        return other.equals(Constant.ZERO) || equals(Constant.ONE) ? this : apply(Primitive.OR, other);
    }

    default Formula not() {
        return this instanceof Constant(long value) ? new Constant(value ^ 1) : apply(Primitive.XOR, Constant.ONE);
    }

    /** Picks by this truth value. Both choices are computed. */
    default Formula choose(Formula ifTrue, Formula ifFalse) {
        if (this instanceof Constant(long value)) {
            return value == 1 ? ifTrue : ifFalse;
        }
        if (ifTrue instanceof Constant && ifTrue.equals(ifFalse)) {
            return ifTrue;
        }
        Formula mask = Constant.ZERO.minus(this);
        if (ifFalse.equals(Constant.ZERO)) {
            return ifTrue.apply(Primitive.AND, mask);
        }
        return ifTrue.apply(Primitive.XOR, ifFalse).apply(Primitive.AND, mask).apply(Primitive.XOR, ifFalse);
    }
}
