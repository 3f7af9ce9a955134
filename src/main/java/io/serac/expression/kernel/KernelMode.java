package io.serac.expression.kernel;

/** When fused kernels are compiled. */
public enum KernelMode {
    /** In the background, once a program has seen enough rows, and used where it proves faster. */
    ASYNC,
    /** Before the first batch, and always used. */
    SYNC,
    OFF
}
