package io.serac.aggregate.summarizer;

import io.serac.cache.Retained;
import java.util.ArrayList;
import java.util.List;

/** The groupings that queries on one table have used, the latest first. They say which summaries are worth looking for. */
record RecentGroupings(List<Grouping> groupings) implements Retained {
    static final RecentGroupings NONE = new RecentGroupings(List.of());

    private static final int MAX_GROUPINGS = 256;
    // The edges of a sliding window bring new filters on every refresh, which must not push out other charts.
    private static final int MAX_WITH_THE_SAME_KEYS = 16;

    RecentGroupings {
        groupings = List.copyOf(groupings);
    }

    RecentGroupings with(Grouping used) {
        List<Grouping> latest = new ArrayList<>(List.of(used));
        int sameKeys = 1;
        for (Grouping other : groupings) {
            if (latest.size() < MAX_GROUPINGS
                    && !other.equals(used)
                    && (!other.hasKeysOf(used) || sameKeys++ < MAX_WITH_THE_SAME_KEYS)) {
                latest.add(other);
            }
        }
        return new RecentGroupings(latest);
    }

    @Override
    public long retainedBytes() {
        return groupings.stream()
                .mapToLong(grouping -> grouping.retainedBytes() + grouping.constantBytes())
                .sum();
    }
}
