package io.serac.expression.kernel;

import static io.trino.spi.type.BooleanType.BOOLEAN;

import com.google.common.base.Suppliers;
import io.serac.expression.Expression;
import io.serac.expression.formula.Formula;
import io.serac.expression.formula.OverflowAnalysis;
import io.serac.expression.formula.Primitive;
import io.serac.expression.formula.Program;
import io.serac.expression.formula.Program.Shape;
import io.serac.expression.formula.Program.Sink;
import io.serac.expression.function.math.NumberFormulas;
import io.serac.expression.kernel.FormulaLowering.Value;
import io.serac.expression.value.NativeValues;
import io.trino.spi.type.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The programs that take some expressions into a sink, one for each combination of input layouts. Thread-safe. */
final class ProgramVariants {
    /** How an input is encoded. */
    enum Layout {
        FLAT,
        FLAT_WITH_NULLS,
        DICTIONARY,
        DICTIONARY_WITH_NULLS,
        CONSTANT,
        NULL;

        Value formulas(int slot) {
            Formula value = switch (this) {
                case FLAT, FLAT_WITH_NULLS -> new Formula.Input(Formula.Source.VALUE, slot);
                case DICTIONARY, DICTIONARY_WITH_NULLS -> new Formula.Input(Formula.Source.DICTIONARY_VALUE, slot);
                case CONSTANT -> new Formula.Input(Formula.Source.SCALAR, slot);
                case NULL -> Formula.Constant.ZERO;
            };
            Formula valid = switch (this) {
                case FLAT, DICTIONARY, CONSTANT -> Formula.Constant.ONE;
                case FLAT_WITH_NULLS -> new Formula.Input(Formula.Source.VALIDITY, slot);
                case DICTIONARY_WITH_NULLS -> new Formula.Input(Formula.Source.DICTIONARY_VALIDITY, slot);
                case NULL -> Formula.Constant.ZERO;
            };
            return new Value(value, valid);
        }
    }

    /**
     * A program with this query's literals.
     *
     * @param kernel takes a place in the node's cache on first use; gives null if compilation is off
     */
    record Variant(Program program, long[] parameters, Supplier<@Nullable AdaptiveKernel> kernel) {}

    /** @param checked false for inputs that {@link OverflowAnalysis} has proved safe */
    private record Key(List<Layout> layouts, Shape shape, boolean checked) {}

    private final Sink sink;
    private final List<Expression> expressions;
    private final Function<Program, @Nullable AdaptiveKernel> kernels;
    private final List<Expression> inputs;
    private final Map<Key, Variant> variants = new ConcurrentHashMap<>();

    ProgramVariants(Sink sink, List<Expression> expressions, Function<Program, @Nullable AdaptiveKernel> kernels) {
        this.sink = sink;
        this.expressions = expressions;
        this.kernels = kernels;
        Set<Expression> found = new LinkedHashSet<>();
        expressions.forEach(expression -> findInputs(expression, found));
        inputs = List.copyOf(found);
    }

    private static void findInputs(Expression expression, Set<Expression> found) {
        if (FormulaLowering.hasFormula(expression)) {
            FormulaLowering.operands(expression).forEach(argument -> findInputs(argument, found));
        } else {
            found.add(expression);
        }
    }

    /** The columns and other parts that have no formula, by slot. */
    List<Expression> inputs() {
        return inputs;
    }

    Variant variant(List<Layout> layouts, Shape shape, boolean checked) {
        return variants.computeIfAbsent(new Key(layouts, shape, checked), this::assemble);
    }

    private Variant assemble(Key key) {
        FormulaLowering lowering = new FormulaLowering(input -> formulas(input, key.layouts()));
        List<Value> values = expressions.stream().map(lowering::lower).toList();
        Program.Builder builder = new Program.Builder();
        lowering.checks().forEach(builder::add);
        switch (sink) {
            case SELECT -> builder.output(values.getFirst().is(true));
            case STORE -> {
                builder.output(values.getFirst().result());
                if (!values.getFirst().valid().equals(Formula.Constant.ONE)) {
                    builder.output(values.getFirst().valid());
                }
            }
            case SUM, SUM_BY_GROUP -> addSums(builder, values);
        }
        Program checked = builder.build(sink, Summation.stride(expressions.size()), key.shape());
        Program program = key.checked() ? checked : OverflowAnalysis.withoutChecks(checked);
        return new Variant(program, builder.parameters(), Suppliers.memoize(() -> kernels.apply(program)));
    }

    private Value formulas(Expression input, List<Layout> layouts) {
        int slot = inputs.indexOf(input);
        Value value = layouts.get(slot).formulas(slot);
        // What lies under a null is arbitrary, and logic needs 0 or 1.
        return input.type().equals(BOOLEAN) ? new Value(value.result().and(value.valid()), value.valid()) : value;
    }

    private void addSums(Program.Builder builder, List<Value> values) {
        if (sink == Sink.SUM_BY_GROUP) {
            builder.sum(Formula.Constant.ONE, Summation.ROWS, Primitive.ADD);
        }
        for (int i = 0; i < values.size(); i++) {
            Type type = expressions.get(i).type();
            Formula valid = values.get(i).valid();
            Formula addend =
                    valid.choose(NumberFormulas.toDouble(type, values.get(i).result()), Formula.Constant.ZERO);
            builder.sum(
                    addend,
                    Summation.sumOf(i),
                    NativeValues.isFloatingPoint(type) ? Primitive.DOUBLE_ADD : Primitive.ADD_EXACT);
            if (!valid.equals(Formula.Constant.ONE)) {
                builder.sum(valid.not(), Summation.nullsOf(i), Primitive.ADD);
            }
        }
    }
}
