/** The SQL functions that a catalog has in its schema {@code system}. */
@NullMarked
package io.serac.connector.function;

import org.jspecify.annotations.NullMarked;
