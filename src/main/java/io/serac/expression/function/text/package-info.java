/** Functions of strings, and casts to and from them. */
@NullMarked
package io.serac.expression.function.text;

import org.jspecify.annotations.NullMarked;
