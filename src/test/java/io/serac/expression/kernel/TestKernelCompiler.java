package io.serac.expression.kernel;

import static io.trino.spi.type.BigintType.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.FunctionCall;
import io.serac.expression.Literal;
import io.serac.expression.RandomRows;
import io.serac.expression.formula.Kernel;
import io.serac.expression.formula.KernelGenerator;
import io.serac.expression.formula.Program;
import io.serac.expression.function.math.Arithmetic;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.serac.vector.Batch;
import io.serac.vector.LongVector;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

final class TestKernelCompiler {
    private static final int ROWS = 1024;
    private static final Column NUMBER = new Column(1, BIGINT);
    private static final Batch BATCH = RandomRows.batch(ROWS, _ -> LongVector.sequence(0, ROWS));

    private final Counters counters = new Counters();

    @Test
    void testLiteralsShareOneKernel() {
        try (KernelCompiler compiler = new KernelCompiler()) {
            for (long addend = 0; addend < 5; addend++) {
                assertThat(lastValue(projection(compiler, KernelMode.SYNC, addend)))
                        .isEqualTo(ROWS - 1 + addend);
            }
        }
        assertThat(counters.get(Counter.KERNEL_COMPILATIONS)).isEqualTo(1);
        assertThat(counters.get(Counter.KERNEL_CACHE_HITS)).isEqualTo(4);
        assertThat(counters.get(Counter.KERNEL_ROWS_COMPILED)).isEqualTo(5 * ROWS);
    }

    @Test
    void testAsyncNeverWaitsAndSwitchesBetweenBatches() {
        List<Runnable> queue = new ArrayList<>();
        Projection projection =
                projection(new KernelCompiler(queue::add, KernelGenerator::compile), KernelMode.ASYNC, 7);
        run(projection, AdaptiveKernel.MIN_ROWS - ROWS);
        assertThat(queue).isEmpty();
        run(projection, 10 * ROWS);
        assertThat(queue).hasSize(1);
        assertThat(counters.get(Counter.KERNEL_ROWS_COMPILED)).isZero();

        queue.getFirst().run();
        run(projection, 10 * ROWS);
        assertThat(counters.get(Counter.KERNEL_ROWS_COMPILED)).isPositive();
    }

    @Test
    void testOffCompilesNothing() {
        run(
                projection(new KernelCompiler(Runnable::run, KernelGenerator::compile), KernelMode.OFF, 7),
                2 * AdaptiveKernel.MIN_ROWS);
        assertThat(counters.get(Counter.KERNEL_COMPILATIONS)).isZero();
        assertThat(counters.get(Counter.KERNEL_ROWS_VECTORIZED)).isEqualTo(2 * AdaptiveKernel.MIN_ROWS);
    }

    @Test
    void testFailedCompilationFallsBackOnce() {
        KernelCompiler compiler = new KernelCompiler(Runnable::run, _ -> {
            throw new VerifyError("expected by the test");
        });
        run(projection(compiler, KernelMode.SYNC, 7), 3 * ROWS);
        assertThat(counters.get(Counter.KERNEL_COMPILATION_FAILURES)).isEqualTo(1);
        assertThat(counters.get(Counter.KERNEL_ROWS_VECTORIZED)).isEqualTo(3 * ROWS);
    }

    @Test
    void testFasterPathGetsMostBatches() {
        AdaptiveKernel kernel = new AdaptiveKernel(
                new Program.Builder().build(Program.Sink.SUM, 1, new Program.Shape(false, 0)),
                Runnable::run,
                KernelGenerator::compile);
        assertThat(compiledShare(kernel, 50)).isBetween(0.01, 0.2);
        assertThat(compiledShare(kernel, 1)).isBetween(0.9, 0.99);
        assertThat(compiledShare(kernel, 50)).isLessThan(0.2);
    }

    private static double compiledShare(AdaptiveKernel kernel, long compiledNanosPerRow) {
        int compiled = 0;
        for (int i = 0; i < 1000; i++) {
            AdaptiveKernel.Path path = kernel.choose();
            kernel.record(path, ROWS, ROWS * (path == AdaptiveKernel.Path.VECTORIZED ? 5 : compiledNanosPerRow));
            compiled += path == AdaptiveKernel.Path.VECTORIZED ? 0 : 1;
        }
        return compiled / 1000.0;
    }

    @Test
    void testTenThousandProgramsLeaveMetaspaceBounded() {
        List<WeakReference<Class<?>>> classes = new ArrayList<>();
        KernelCompiler compiler = new KernelCompiler(Runnable::run, program -> {
            Kernel kernel = KernelGenerator.compile(program);
            classes.add(new WeakReference<>(kernel.getClass()));
            return kernel;
        });
        Batch one = RandomRows.batch(1, _ -> LongVector.sequence(1, 1));
        long before = metaspaceInUse();
        for (int program = 0; program < 10_000; program++) {
            Expression expression = NUMBER;
            for (int digits = program, i = 0; i < 7; digits /= 4, i++) {
                expression =
                        FunctionCall.of(Arithmetic.values()[digits % 4].functionName(), BIGINT, expression, NUMBER);
            }
            new Evaluators(compiler, KernelMode.SYNC, counters)
                    .projection(expression)
                    .evaluate(one);
        }
        assertThat(metaspaceInUse() - before).isLessThan(12 << 20);
        assertThat(classes).hasSize(10_000);
        // The JIT holds on to the few classes that are in its queue.
        assertThat(classes.stream().filter(type -> type.get() != null).count())
                .isBetween(1L, KernelCompiler.MAX_KERNELS * 2L);
        compiler.close();
    }

    private static long metaspaceInUse() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().equals("Metaspace"))
                .mapToLong(pool -> pool.getUsage().getUsed())
                .sum();
    }

    private Projection projection(KernelCompiler compiler, KernelMode mode, long addend) {
        return new Evaluators(compiler, mode, counters)
                .projection(FunctionCall.of("$add", BIGINT, NUMBER, Literal.of(BIGINT, addend)));
    }

    private static void run(Projection addingSeven, long rows) {
        for (long done = 0; done < rows; done += ROWS) {
            assertThat(lastValue(addingSeven)).isEqualTo(ROWS + 6);
        }
    }

    private static long lastValue(Projection projection) {
        return ((LongVector) projection.evaluate(BATCH)).values()[ROWS - 1];
    }
}
