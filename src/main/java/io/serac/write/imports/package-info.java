/** Adds files that other programs wrote to a table, where they lie. */
@NullMarked
package io.serac.write.imports;

import org.jspecify.annotations.NullMarked;
