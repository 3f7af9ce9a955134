/** The command line of {@code bin/serac}. The tools are in no packaged jar. */
@NullMarked
package io.serac.tool;

import org.jspecify.annotations.NullMarked;
