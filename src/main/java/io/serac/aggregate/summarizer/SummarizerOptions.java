package io.serac.aggregate.summarizer;

import io.serac.format.ReadOptions;

/**
 * @param maxBytes the most memory that the groups of one unit may reserve; more groups come in several pieces
 * @param groupLimit how many groups are enough. Only a plain DISTINCT has one, as its groups are complete when first seen.
 * @param sharing whether to roll finer summaries up, and to make finer ones where a filter keeps changing. Without
 *     it, a unit's summary is the same to the last bit whatever is cached.
 * @param verifying whether to compare each cached summary with what reading the unit gives
 */
public record SummarizerOptions(
        ReadOptions reading, long maxBytes, long groupLimit, boolean sharing, boolean verifying) {}
