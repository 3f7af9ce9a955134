package io.serac.jmh;

import static io.trino.spi.type.BigintType.BIGINT;

import io.serac.aggregate.group.Grouper;
import io.serac.expression.Call;
import io.serac.expression.Call.Operator;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.FunctionCall;
import io.serac.expression.Literal;
import io.serac.expression.RandomRows;
import io.serac.expression.kernel.Evaluators;
import io.serac.expression.kernel.Filter;
import io.serac.expression.kernel.KernelCompiler;
import io.serac.expression.kernel.KernelMode;
import io.serac.expression.kernel.Projection;
import io.serac.expression.kernel.Summation;
import io.serac.metrics.Counters;
import io.serac.vector.Batch;
import io.serac.vector.Dictionary;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time per row of each form of loop, compiled and vectorized, on a plain column and small dictionaries. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(KernelBenchmark.ROWS)
@Fork(value = 1, jvmArgsAppend = "--add-modules=jdk.incubator.vector")
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public class KernelBenchmark {
    static final int ROWS = 8192;

    private static final Expression PRICE = new Column(0, BIGINT);
    private static final Expression DISCOUNT = new Column(1, BIGINT);
    private static final Expression TAX = new Column(2, BIGINT);
    private static final Expression NET = times(PRICE, FunctionCall.of("$subtract", BIGINT, number(100), DISCOUNT));
    private static final Expression CHARGE = times(NET, FunctionCall.of("$add", BIGINT, number(100), TAX));

    @Param({"SYNC", "OFF"})
    public KernelMode mode;

    private final Random random = new Random(1);
    private final List<Vector> columns =
            List.of(new LongVector(random.longs(ROWS, 0, 10_000).toArray(), null, ROWS), encoded(11), encoded(9));
    private final List<Vector> keys = List.of(encoded(3), encoded(2));
    private final Grouper grouper = new Grouper(List.of(BIGINT, BIGINT));
    private Filter filter;
    private Projection projection;
    private Summation summation;

    @Setup
    public void setUp() {
        Evaluators evaluators = new Evaluators(new KernelCompiler(), mode, new Counters());
        filter = evaluators.filter(List.of(Call.of(Operator.LESS, number(50_000_000), CHARGE)));
        projection = evaluators.projection(CHARGE);
        summation = evaluators.summation(List.of(PRICE, NET, CHARGE));
    }

    @Benchmark
    public Batch filter() {
        Batch batch = batch();
        filter.apply(batch);
        return batch;
    }

    @Benchmark
    public Vector column() {
        return projection.evaluate(batch());
    }

    @Benchmark
    public void sums() {
        summation.add(batch());
    }

    @Benchmark
    public void sumsByGroup() {
        summation.add(batch(), grouper.group(keys, ROWS));
    }

    @Benchmark
    public void sumsWithGrouping() {
        summation.add(batch(), Objects.requireNonNull(grouper.encode(keys)), () -> grouper.group(keys, ROWS));
    }

    private Batch batch() {
        return RandomRows.batch(ROWS, columns::get);
    }

    private Vector encoded(int entries) {
        return new DictionaryVector(
                new Dictionary(LongVector.sequence(0, entries)),
                random.ints(ROWS, 0, entries).toArray(),
                ROWS);
    }

    private static Expression times(Expression left, Expression right) {
        return FunctionCall.of("$multiply", BIGINT, left, right);
    }

    private static Expression number(long value) {
        return Literal.of(BIGINT, value);
    }
}
