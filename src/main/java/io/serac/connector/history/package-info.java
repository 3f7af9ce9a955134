/** The recent scans of a catalog, behind {@code system.scans}. */
@NullMarked
package io.serac.connector.history;

import org.jspecify.annotations.NullMarked;
