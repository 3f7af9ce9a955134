package io.serac.plan;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * @param maxSplitBytes the most that a split should hold; a row group is never cut
 * @param nodes how many nodes may run splits
 * @param threads how many splits a node can work on at once
 */
public record SplitSizing(long maxSplitBytes, int nodes, int threads) {
    /** Opening a file takes about as long as reading this many bytes. */
    static final long OPEN_COST = 256 << 10;

    // Several splits for each thread, so that they all finish at about the same time
    private static final int SPLITS_PER_THREAD = 3;
    private static final int AFFINITY_GROUPS_PER_NODE = 16;

    public SplitSizing {
        checkArgument(maxSplitBytes > 0 && nodes > 0 && threads > 0, "Sizes must be positive");
    }

    int parallelism() {
        return nodes * threads;
    }

    /** The cost of a split, when files of the given total cost are packed. */
    long targetCost(long totalCost) {
        return Math.clamp(totalCost / ((long) parallelism() * SPLITS_PER_THREAD), 1, maxSplitBytes);
    }

    /** The cost of files from which every thread gets splits of full size. */
    double fullRoundCost() {
        return (double) maxSplitBytes * parallelism() * SPLITS_PER_THREAD;
    }

    /** A split holds files of one affinity group, and a group always goes to the nodes where its files are cached. */
    int affinityGroups() {
        return nodes == 1 ? 1 : Integer.highestOneBit(nodes) * AFFINITY_GROUPS_PER_NODE;
    }
}
