package io.serac.plan;

import java.util.List;
import java.util.OptionalInt;

/**
 * The units of one split.
 *
 * @param cost in bytes, with an allowance for opening each file
 * @param affinityGroup stays the same for a file from query to query; empty when placement does not matter or is by bucket
 * @param buckets in a bucketed scan, the bucket of all rows for each key; 0 stands for the null bucket too
 */
public record UnitPack(List<ScanUnit> units, long cost, OptionalInt affinityGroup, List<Integer> buckets) {}
