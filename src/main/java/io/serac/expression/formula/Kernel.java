package io.serac.expression.formula;

/** Runs a {@link Program}. */
public interface Kernel {
    /**
     * Takes rows {@code from} to {@code to - 1} into the program's sink.
     *
     * @return the first row that was not taken in, which is before {@code to} if a long was too narrow, or
     *     if the row's keys have no group yet
     */
    int run(KernelFrame frame, int from, int to);
}
