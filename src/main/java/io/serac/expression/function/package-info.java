/** What the definition of a scalar function consists of. The definitions are in the packages below. */
@NullMarked
package io.serac.expression.function;

import org.jspecify.annotations.NullMarked;
