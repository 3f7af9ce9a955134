/**
 * The reading half of the connector: table metadata, time travel, and what the engine may push into a scan. Every answer
 * to an offer keeps the pushdown contract of {@code docs/planning.md}.
 */
@NullMarked
package io.serac.connector.read;

import org.jspecify.annotations.NullMarked;
