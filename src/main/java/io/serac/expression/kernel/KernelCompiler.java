package io.serac.expression.kernel;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.serac.expression.formula.Kernel;
import io.serac.expression.formula.KernelGenerator;
import io.serac.expression.formula.Program;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** A node's compiled kernels, by program. The cache is bounded, and a class unloads once no query uses it any more. */
public final class KernelCompiler implements AutoCloseable {
    static final int MAX_KERNELS = 512;

    private final Cache<Program, AdaptiveKernel> kernels = Caffeine.newBuilder()
            .maximumSize(MAX_KERNELS)
            .executor(Runnable::run)
            .build();
    private final Executor executor;
    private final Function<Program, Kernel> generator;

    public KernelCompiler() {
        // The thread ends when it has been idle for a while.
        this(
                new ThreadPoolExecutor(
                        0,
                        1,
                        10,
                        TimeUnit.SECONDS,
                        new LinkedBlockingQueue<>(),
                        new ThreadFactoryBuilder()
                                .setNameFormat("serac-kernel-compiler-%d")
                                .setDaemon(true)
                                .build(),
                        new ThreadPoolExecutor.DiscardPolicy()),
                KernelGenerator::compile);
    }

    KernelCompiler(Executor executor, Function<Program, Kernel> generator) {
        this.executor = executor;
        this.generator = generator;
    }

    AdaptiveKernel kernel(Program program) {
        return kernels.get(program, _ -> new AdaptiveKernel(program, executor, generator));
    }

    @Override
    public void close() {
        if (executor instanceof ExecutorService service) {
            service.shutdownNow();
        }
        kernels.invalidateAll();
    }
}
