/** The final aggregation on a worker: one split merges the summaries of all units, and others help to make them. */
@NullMarked
package io.serac.aggregate.execution;

import org.jspecify.annotations.NullMarked;
