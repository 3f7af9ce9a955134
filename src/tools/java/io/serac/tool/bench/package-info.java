/** The benchmark, which compares Serac with the bundled connector and with DuckDB. */
@NullMarked
package io.serac.tool.bench;

import org.jspecify.annotations.NullMarked;
