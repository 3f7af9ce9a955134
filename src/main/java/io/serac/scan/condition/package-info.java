/** Remembers which rows of a file a conjunct matched, so that later queries need not decode its columns for them. */
@NullMarked
package io.serac.scan.condition;

import org.jspecify.annotations.NullMarked;
