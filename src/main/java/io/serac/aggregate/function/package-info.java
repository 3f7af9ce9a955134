/** The aggregate functions, one class for each, and the form in which Trino merges their partial states. */
@NullMarked
package io.serac.aggregate.function;

import org.jspecify.annotations.NullMarked;
