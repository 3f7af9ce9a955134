/** Joins a scan's rows with small tables that are held in memory, so that its summaries can be by their columns. */
@NullMarked
package io.serac.aggregate.lookup;

import org.jspecify.annotations.NullMarked;
