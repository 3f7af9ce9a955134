package io.serac.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.testing.TestingTicker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The cache holds 100 entries of the size used here. */
final class TestEvictionPolicy {
    private static final long MAX_BYTES = 1_000_000;
    private static final Sized VALUE = new Sized(9_800);

    private final TestingTicker ticker = new TestingTicker();
    private final NodeCache cache = new NodeCache(MAX_BYTES, ticker);
    private final CacheRegion<String, Sized> pages = cache.dataRegion("pages");
    private final CacheRegion<String, Sized> summaries = cache.region("summaries");
    private final Random random = new Random(1);

    private record Sized(long retainedBytes) implements Retained {}

    private record Outcome(int hits, int copies) {}

    @Test
    void testPagesNeverDisplaceSummariesInUse() {
        query(summaries, "refreshed", 60);
        query(summaries, "refreshed", 60);
        query(summaries, "seen once", 20);
        for (int run = 0; run < 200; run++) {
            query(pages, "hot", 50);
        }
        assertThat(query(pages, "hot", 50).hits()).isEqualTo(20);
        assertThat(query(summaries, "refreshed", 60).hits()).isEqualTo(60);
        assertThat(query(summaries, "seen once", 20).hits()).isEqualTo(20);
    }

    @Test
    void testSummariesDisplacePagesAtOnce() {
        for (int run = 0; run < 5; run++) {
            query(pages, "hot", 100);
        }
        query(summaries, "chart", 40);
        assertThat(query(summaries, "chart", 40).hits()).isEqualTo(40);
    }

    @Test
    void testSummariesThatAreNeverUsedLeaveHalfToPages() {
        query(summaries, "seen once", 100);
        for (int run = 0; run < 8; run++) {
            query(pages, "hot", 80);
        }
        assertThat(query(pages, "hot", 80).hits()).isEqualTo(50);
    }

    @Test
    void testNewTableReplacesOldOnesWithinThreeQueries() {
        for (CacheRegion<String, Sized> region : List.of(pages, summaries)) {
            cache.flush();
            for (int run = 0; run < 50; run++) {
                query(region, "old", 100);
            }
            for (int run = 0; run < 3; run++) {
                query(region, "new", 90);
            }
            assertThat(query(region, "new", 90).hits()).isGreaterThan(80);
        }
    }

    @Test
    void testIdleEntriesGiveWayToAnything() {
        query(summaries, "yesterday", 100);
        query(summaries, "yesterday", 100);
        ticker.increment(EvictionPolicy.IDLE_AFTER.toSeconds() + 1, TimeUnit.SECONDS);
        query(pages, "today", 90);
        assertThat(query(pages, "today", 90).hits()).isEqualTo(90);
    }

    @Test
    void testTableThatDoesNotFitKeepsItsPartAndIsNotCopiedAgain() {
        assertThat(query(pages, "large", 1000)).isEqualTo(new Outcome(0, 100));
        for (int run = 0; run < 10; run++) {
            Outcome outcome = query(pages, "large", 1000);
            assertThat(outcome.hits()).isGreaterThan(95);
            assertThat(outcome.copies()).isLessThan(5);
        }
    }

    @Test
    void testSummariesThatDoNotFitKeepTheirPart() {
        for (int run = 0; run < 3; run++) {
            query(summaries, "large", 300);
        }
        assertThat(query(summaries, "large", 300).hits()).isGreaterThan(80);
    }

    @Test
    void testSpeculativeEntriesDisplaceNothingUntilAskedForAgain() {
        CacheRegion<String, Sized> guesses = cache.speculativeRegion("guesses");
        query(pages, "hot", 100);
        assertThat(query(guesses, "guess", 30)).isEqualTo(new Outcome(0, 0));
        assertThat(query(guesses, "guess", 30).copies()).isGreaterThan(27);
        for (int run = 0; run < 20; run++) {
            query(pages, "hot", 100);
        }
        assertThat(query(guesses, "guess", 30).hits()).isGreaterThan(27);
    }

    @Test
    void testOneLargeEntryMustBeAskedForTwice() {
        query(summaries, "chart", 100);
        query(summaries, "chart", 100);
        summaries.put("large", new Sized(MAX_BYTES / 2));
        assertThat(summaries.contains("large")).isFalse();
        summaries.put("large", new Sized(MAX_BYTES / 2));
        assertThat(summaries.contains("large")).isTrue();
    }

    @Test
    void testRandomUseKeepsTheBudgetAndTheAccounts() {
        for (int step = 0; step < 20_000; step++) {
            CacheRegion<String, Sized> region = random.nextBoolean() ? pages : summaries;
            String key = "key" + random.nextInt(300);
            Sized value = new Sized(random.nextInt(random.nextInt(50) == 0 ? 2_000_000 : 20_000));
            switch (random.nextInt(100)) {
                case 0 -> cache.resize(random.nextLong(MAX_BYTES));
                case 1 -> ticker.increment(20, TimeUnit.MINUTES);
                case 2, 3, 4 -> region.invalidate(key);
                case 5, 6, 7, 8, 9 -> {
                    region.put(key, value);
                    assertThat(region.getIfPresent(key)).isIn(value, null);
                }
                default -> region.getIfWorthKeeping(key, value.retainedBytes(), () -> value);
            }
            assertThat(cache.statistics().stream()
                            .mapToLong(CacheStatistics::bytes)
                            .sum())
                    .isBetween(0L, cache.maxBytes());
        }
        cache.flush();
        assertThat(cache.statistics()).allMatch(region -> region.bytes() == 0 && region.entries() == 0);
    }

    /** Asks for each of a table's entries, in an order that varies as that of concurrent splits does. */
    private Outcome query(CacheRegion<String, Sized> region, String table, int entries) {
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, entries).boxed().toList());
        for (int start = 0; start < entries; start += 20) {
            Collections.shuffle(order.subList(start, Math.min(entries, start + 20)), random);
        }
        int hits = 0;
        int copies = 0;
        for (int entry : order) {
            String key = table + entry;
            boolean hit = region.contains(key);
            boolean kept = region.getIfWorthKeeping(key, VALUE.retainedBytes(), () -> VALUE) != null;
            hits += hit ? 1 : 0;
            copies += kept && !hit ? 1 : 0;
        }
        return new Outcome(hits, copies);
    }
}
