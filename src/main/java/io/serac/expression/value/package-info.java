/** The engine's meaning of single values: their order, their digits, sets and patterns. */
@NullMarked
package io.serac.expression.value;

import org.jspecify.annotations.NullMarked;
