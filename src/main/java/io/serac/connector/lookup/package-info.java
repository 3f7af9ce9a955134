/** Look-ups: plans a dimension on the coordinator, and builds and caches its table on a worker. */
@NullMarked
package io.serac.connector.lookup;

import org.jspecify.annotations.NullMarked;
