/** Assembles, starts and measures real Trino servers on loopback. */
@NullMarked
package io.serac.tool.server;

import org.jspecify.annotations.NullMarked;
