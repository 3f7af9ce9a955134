/** Rewrites of plans that scan Serac's tables. They reach the plugin through the SPI's ordinary calls alone. */
@NullMarked
package io.serac.planner.rule;

import org.jspecify.annotations.NullMarked;
