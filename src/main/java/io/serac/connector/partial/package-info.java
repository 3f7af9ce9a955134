/** The plugin's side of partial aggregation, which only the planner extension offers. */
@NullMarked
package io.serac.connector.partial;

import org.jspecify.annotations.NullMarked;
