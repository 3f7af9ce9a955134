/** Materialized views: their statements, their freshness and their refresh. */
@NullMarked
package io.serac.connector.materialized;

import org.jspecify.annotations.NullMarked;
