/** Functions of dates, timestamps, zones and intervals. */
@NullMarked
package io.serac.expression.function.time;

import org.jspecify.annotations.NullMarked;
