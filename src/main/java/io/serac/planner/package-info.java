/**
 * The planner extension: starts Trino with Serac's passes in its optimizer. It is a jar of its own on the server's class
 * path, so it sees Trino's internals and none of the plugin's classes.
 */
@NullMarked
package io.serac.planner;

import org.jspecify.annotations.NullMarked;
