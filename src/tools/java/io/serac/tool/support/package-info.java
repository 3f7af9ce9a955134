/** Files, SQL and terminal output for the other tools. */
@NullMarked
package io.serac.tool.support;

import org.jspecify.annotations.NullMarked;
