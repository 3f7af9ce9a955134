package io.serac.expression.formula;

/**
 * Grouping keys as dictionary ids. A row's combination is the sum of each key's id times that key's stride.
 *
 * @param ids by key, then by row
 * @param strides by key; the first is 1
 * @param groups by combination: the group plus one, or zero until a row with that combination has been grouped
 */
public record EncodedKeys(int[][] ids, int[] strides, int[] groups) {}
