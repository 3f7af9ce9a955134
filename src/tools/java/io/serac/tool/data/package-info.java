/** The tables that the benchmark reads. */
@NullMarked
package io.serac.tool.data;

import org.jspecify.annotations.NullMarked;
