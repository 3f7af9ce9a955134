/** Arithmetic, rounding and casts between numbers. */
@NullMarked
package io.serac.expression.function.math;

import org.jspecify.annotations.NullMarked;
