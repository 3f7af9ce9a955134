package io.serac.expression.function;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one definition of a scalar function, or of a few that differ in a detail. Its meaning must be the engine's. A
 * null argument makes the result null, without a call.
 */
public interface ScalarFunction {
    /** The names under which the engine offers it. Several definitions may share a name, for different types. */
    Set<String> names();

    /** The function for the call's types and constants, or null to leave the call to the engine. */
    @Nullable
    Implementation bind(CallSite call);
}
