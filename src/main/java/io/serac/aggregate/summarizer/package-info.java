/** Turns one unit of a file into its summary: from the cache where it can, and otherwise by reading. */
@NullMarked
package io.serac.aggregate.summarizer;

import org.jspecify.annotations.NullMarked;
