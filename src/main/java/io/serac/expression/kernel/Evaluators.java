package io.serac.expression.kernel;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.airlift.slice.Slice;
import io.serac.expression.Call;
import io.serac.expression.Call.Operator;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.FunctionCall;
import io.serac.expression.InDomain;
import io.serac.expression.Like;
import io.serac.expression.Literal;
import io.serac.expression.formula.Program;
import io.serac.expression.value.NativeValues;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.serac.vector.ConstantVector;
import io.serac.vector.Vectors;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes the filters, projections and sums of one query on one node. Thread-safe; what it makes is for one thread. */
public final class Evaluators {
    /** Runtime filters and top-N thresholds keep bringing new expressions. */
    private static final int MAX_PROGRAMS = 256;

    private record ProgramKey(Program.Sink sink, List<Expression> expressions) {}

    private final KernelCompiler compiler;
    private final KernelMode mode;
    private final Counters counters;
    private final Cache<ProgramKey, ProgramVariants> programs = Caffeine.newBuilder()
            .maximumSize(MAX_PROGRAMS)
            .executor(Runnable::run)
            .build();

    public Evaluators(KernelCompiler compiler, KernelMode mode, Counters counters) {
        this.compiler = compiler;
        this.mode = mode;
        this.counters = counters;
    }

    public Filter filter(List<Expression> conjuncts) {
        return new Filter(conjuncts, this);
    }

    public Projection projection(Expression expression) {
        return new Projection(expression.type(), evaluator(expression));
    }

    /** Sums integers, decimals, reals and doubles. */
    public Summation summation(List<Expression> arguments) {
        return new Summation(this, arguments);
    }

    KernelMode mode() {
        return mode;
    }

    Counters counters() {
        return counters;
    }

    ProgramVariants programs(Program.Sink sink, List<Expression> expressions) {
        return programs.get(
                new ProgramKey(sink, expressions), _ -> new ProgramVariants(sink, expressions, this::kernel));
    }

    private @Nullable AdaptiveKernel kernel(Program program) {
        if (mode == KernelMode.OFF) {
            return null;
        }
        AdaptiveKernel kernel = compiler.kernel(program);
        counters.add(Counter.KERNEL_CACHE_HITS, kernel.isCompiled() ? 1 : 0);
        return kernel;
    }

    VectorEvaluator evaluator(Expression expression) {
        if (expression instanceof Column column) {
            return batch -> batch.column(column.fieldId());
        }
        if (expression instanceof Literal literal) {
            ConstantVector constant = Vectors.constant(literal.type(), literal.value(), 1);
            return batch -> constant.withSize(batch.size());
        }
        VectorEvaluator rows = onRows(expression);
        Set<Integer> fieldIds = Expressions.fieldIds(expression);
        return fieldIds.size() == 1 ? new DictionaryAwareEvaluator(List.copyOf(fieldIds), rows) : rows;
    }

    private VectorEvaluator onRows(Expression expression) {
        if (expression instanceof Like like) {
            return new MatchEvaluator(like, evaluator(like.value()));
        }
        // One loop tests a plain column as fast as compiled code would.
        boolean direct =
                expression instanceof InDomain(Column column, Domain _) && !NativeValues.isFloatingPoint(column.type());
        if (!direct && FormulaLowering.hasFormula(expression)) {
            return new FormulaEvaluator(this, expression);
        }
        return switch (expression) {
            case InDomain predicate -> new MatchEvaluator(predicate, evaluator(predicate.value()));
            case Call call
            when call.operator() == Operator.CASE || call.operator() == Operator.COALESCE ->
                new ConditionalEvaluator(this, call);
            case Call call
            when call.operator() == Operator.AND || call.operator() == Operator.OR -> new JunctionEvaluator(this, call);
            case Call _, FunctionCall _ -> new ArgumentsFirstEvaluator(this, expression, this::onOperands);
            default -> new RowEvaluator(expression, counters);
        };
    }

    /** For a call with no formula whose arguments are columns and literals. */
    private VectorEvaluator onOperands(Expression expression) {
        List<Expression> operands = expression.arguments();
        if (expression instanceof FunctionCall call) {
            VectorEvaluator direct = new FunctionEvaluator(this, call);
            LongUnaryOperator key = call.implementation().memoKey();
            return key != null && operands.getFirst() instanceof Column column
                    ? new MemoizingEvaluator(call, column, key, direct)
                    : direct;
        }
        Type type = operands.getFirst().type();
        if (((Call) expression).operator() == Operator.NULLIF
                && operands.getLast() instanceof Literal literal
                && literal.value() instanceof Slice other) {
            Expression equal = new InDomain(operands.getFirst(), Domain.singleValue(type, other));
            return new ConditionalEvaluator(
                    this, Call.of(Operator.CASE, equal, Literal.of(type, null), operands.getFirst()));
        }
        return new RowEvaluator(expression, counters);
    }
}
