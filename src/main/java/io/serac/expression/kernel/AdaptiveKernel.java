package io.serac.expression.kernel;

import io.airlift.log.Logger;
import io.serac.expression.formula.Kernel;
import io.serac.expression.formula.Program;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One program's compiled kernel, and the measurements that decide whether it is used. A new class starts in the JVM's
 * interpreter, many times slower than the vectorized loops. So it gets only a share of the batches, which warms it up,
 * until it is measured to be faster. Threads update the measurements without a lock: a lost update changes no result.
 */
final class AdaptiveKernel {
    private static final Logger LOG = Logger.get(AdaptiveKernel.class);

    /** Compiling and warming up cost about as much as a kernel saves on this many rows. */
    static final long MIN_ROWS = 1 << 20;
    /** Longer loops pass the JIT's limits on size and inlining. */
    private static final int MAX_INSTRUCTIONS = 200;

    private static final int MIN_TIMED_ROWS = 128;
    private static final int WARM_UP_BATCHES = 256;
    private static final int WARM_UP_PERIOD = 4;
    private static final int TRIAL_PERIOD = 64;

    enum Path {
        VECTORIZED,
        /** Compiled, in many short calls, since the JIT counts calls. */
        WARMING,
        COMPILED
    }

    private final Program program;
    private final Executor executor;
    private final Function<Program, Kernel> generator;
    private final AtomicLong rowsSeen = new AtomicLong();
    private volatile @Nullable Kernel kernel;
    private volatile boolean settled;

    private int batches;
    private float vectorizedNanos = Float.MAX_VALUE;
    private float compiledNanos = Float.MAX_VALUE;

    AdaptiveKernel(Program program, Executor executor, Function<Program, Kernel> generator) {
        this.program = program;
        this.executor = executor;
        this.generator = generator;
        settled = program.code().size() > MAX_INSTRUCTIONS;
    }

    boolean isCompiled() {
        return kernel != null;
    }

    /** The compiled kernel if there is one yet. Rows count towards getting one. */
    @Nullable
    Kernel kernel(KernelMode mode, int rows, Counters counters) {
        if (!settled) {
            if (mode == KernelMode.SYNC) {
                compile(counters);
            } else {
                long seen = rowsSeen.addAndGet(rows);
                if (seen >= MIN_ROWS && seen - rows < MIN_ROWS) {
                    executor.execute(() -> compile(counters));
                }
            }
        }
        return kernel;
    }

    private synchronized void compile(Counters counters) {
        if (settled) {
            return;
        }
        try {
            kernel = generator.apply(program);
            counters.increment(Counter.KERNEL_COMPILATIONS);
        } catch (RuntimeException | LinkageError e) {
            counters.increment(Counter.KERNEL_COMPILATION_FAILURES);
            LOG.warn(e, "Cannot compile a kernel; its expressions stay vectorized");
        }
        settled = true;
    }

    /** The faster path, or now and then the other one. */
    Path choose() {
        int batch = ++batches & Integer.MAX_VALUE;
        if (compiledNanos < vectorizedNanos) {
            return batch % TRIAL_PERIOD == 0 ? Path.VECTORIZED : Path.COMPILED;
        }
        return batch % (batch < WARM_UP_BATCHES ? WARM_UP_PERIOD : TRIAL_PERIOD) == 0 ? Path.WARMING : Path.VECTORIZED;
    }

    void record(Path path, int rows, long nanos) {
        if (rows < MIN_TIMED_ROWS) {
            return;
        }
        if (path == Path.VECTORIZED) {
            vectorizedNanos = blend(vectorizedNanos, (float) nanos / rows);
        } else {
            compiledNanos = blend(compiledNanos, (float) nanos / rows);
        }
    }

    /** Believes a faster time at once, and a slower one, which may be a pause of the thread, only by degrees. */
    private static float blend(float estimate, float sample) {
        return Math.min(sample, estimate * 1.05f + 0.001f);
    }
}
