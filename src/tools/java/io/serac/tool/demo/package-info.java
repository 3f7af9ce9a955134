/** The sample tables and the tour of {@code bin/serac demo}. */
@NullMarked
package io.serac.tool.demo;

import org.jspecify.annotations.NullMarked;
