/** Functions of arrays and maps. */
@NullMarked
package io.serac.expression.function.collection;

import org.jspecify.annotations.NullMarked;
