package io.serac.cache;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * Decides which entries a full cache takes in, and which go for them. Not thread-safe.
 *
 * <p>Each class of {@link Worth} is kept in order of last use. Data goes first, and never displaces a derived entry that
 * is in use. Between entries of a kind, the measure is the reuse distance, as in LIRS: a newcomer gets in if it was asked
 * for twice in half the time that its victim has lain unused. So a table that is scanned over and over and does not fit
 * keeps the part that is cached, while a new table replaces an old one on its second or third query.
 *
 * <p>Time is counted in requests, so that the rules hold at any rate of queries.
 */
final class EvictionPolicy {
    /** An entry that has lain unused for this long gives way to anything. */
    static final Duration IDLE_AFTER = Duration.ofHours(1);

    /** A query reads its files in a different order each time, so its own pages may seem up to twice as old as they are. */
    private static final int ADMISSION_MARGIN = 2;

    /** An entry that takes more than this part of the cache must be asked for twice before it displaces reused ones. */
    private static final int LARGE_ENTRY_DIVISOR = 8;

    private final Ticker ticker;
    private final Map<Worth, SequencedSet<CacheEntry>> oldestFirst = new EnumMap<>(Worth.class);
    private RequestHistory history;
    private long maxBytes;
    private long usedBytes;
    private long derivedOnceBytes;
    private long clock;

    /** @param reuseDistance the time since it was last asked for, if that is known */
    private record Newcomer(Worth worth, long bytes, OptionalLong reuseDistance) {}

    EvictionPolicy(long maxBytes, Ticker ticker) {
        this.maxBytes = maxBytes;
        this.ticker = ticker;
        this.history = new RequestHistory(maxBytes);
        for (Worth worth : Worth.values()) {
            oldestFirst.put(worth, new LinkedHashSet<>());
        }
    }

    /** Gives the entries that no longer fit, which the caller evicts. */
    List<CacheEntry> resize(long newMaxBytes) {
        maxBytes = newMaxBytes;
        history = new RequestHistory(newMaxBytes);
        return requireNonNull(victims(new Newcomer(Worth.REUSED, 0, OptionalLong.of(0))));
    }

    /** Whether {@link #admit} would take such an entry now. A refusal counts as a request for it. */
    boolean wouldAdmit(CacheEntry.Key key, long bytes) {
        return victimsOrRefuse(key, newcomer(key, bytes)) != null;
    }

    /**
     * Adds the entry, and gives those that the caller must evict for it. Null if it is refused.
     *
     * @param replaced the entry's earlier version, which has been removed
     */
    @Nullable
    List<CacheEntry> admit(CacheEntry entry, @Nullable CacheEntry replaced) {
        Newcomer newcomer = replaced == null
                ? newcomer(entry.key, entry.bytes)
                : new Newcomer(replaced.worth, entry.bytes, OptionalLong.of(0));
        List<CacheEntry> victims = victimsOrRefuse(entry.key, newcomer);
        if (victims != null) {
            add(entry, newcomer.worth());
        }
        return victims;
    }

    void recordHit(CacheEntry entry) {
        Worth worth = entry.key.region().kind().worth(true);
        if (entry.isQueued && entry.worth == worth) {
            touch(entry);
        } else if (remove(entry)) {
            add(entry, worth);
        }
    }

    void evict(CacheEntry entry) {
        remove(entry);
        history.record(entry.key.hashCode(), entry.lastUse);
    }

    /** False if the entry had gone already. */
    boolean remove(CacheEntry entry) {
        boolean present = queue(entry.worth).remove(entry);
        if (present) {
            entry.isQueued = false;
            count(entry, -entry.bytes);
        }
        return present;
    }

    void forgetRequests() {
        history.clear();
    }

    private void add(CacheEntry entry, Worth worth) {
        entry.worth = worth;
        entry.isQueued = true;
        touch(entry);
        count(entry, entry.bytes);
    }

    private void touch(CacheEntry entry) {
        entry.lastUse = ++clock;
        entry.lastUseNanos = ticker.read();
        queue(entry.worth).addLast(entry);
    }

    private void count(CacheEntry entry, long bytes) {
        usedBytes += bytes;
        derivedOnceBytes += entry.worth == Worth.DERIVED ? bytes : 0;
    }

    private SequencedSet<CacheEntry> queue(Worth worth) {
        return requireNonNull(oldestFirst.get(worth));
    }

    private Newcomer newcomer(CacheEntry.Key key, long bytes) {
        OptionalLong distance = history.timeSinceRequest(key.hashCode(), clock);
        return new Newcomer(key.region().kind().worth(distance.isPresent()), bytes, distance);
    }

    private @Nullable List<CacheEntry> victimsOrRefuse(CacheEntry.Key key, Newcomer newcomer) {
        List<CacheEntry> victims = victims(newcomer);
        if (victims == null) {
            history.record(key.hashCode(), ++clock);
        }
        return victims;
    }

    /** The entries that would make room, or null if the newcomer is not worth them. Changes nothing. */
    private @Nullable List<CacheEntry> victims(Newcomer newcomer) {
        long missing = usedBytes + newcomer.bytes() - maxBytes;
        if (missing <= 0) {
            return List.of();
        }
        if (newcomer.bytes() > maxBytes) {
            return null;
        }
        VictimSearch search = new VictimSearch();
        List<CacheEntry> victims = new ArrayList<>();
        while (missing > 0) {
            CacheEntry victim = search.next(newcomer.worth());
            if (victim == null || !(search.isIdle(victim) || displaces(newcomer, victim))) {
                return null;
            }
            victims.add(victim);
            missing -= victim.bytes;
        }
        return victims;
    }

    private boolean displaces(Newcomer newcomer, CacheEntry victim) {
        boolean derived = newcomer.worth() != Worth.DATA;
        if (derived && victim.worth == Worth.DATA) {
            return true;
        }
        if (newcomer.reuseDistance().isPresent()) {
            return staleness(victim)
                    >= ADMISSION_MARGIN
                            * newcomer.worth()
                                    .staleness(newcomer.reuseDistance().getAsLong());
        }
        return derived && (victim.worth == Worth.DERIVED || newcomer.bytes() <= maxBytes / LARGE_ENTRY_DIVISOR);
    }

    private double staleness(CacheEntry entry) {
        return entry.worth.staleness(clock - entry.lastUse);
    }

    /** Walks the entries in the order in which they would go. */
    private final class VictimSearch {
        private final long now = ticker.read();
        private final PeekingIterator<CacheEntry> data = walk(Worth.DATA);
        private final PeekingIterator<CacheEntry> derived = walk(Worth.DERIVED);
        private final PeekingIterator<CacheEntry> reused = walk(Worth.REUSED);
        private long derivedBytesLeft = derivedOnceBytes;

        private PeekingIterator<CacheEntry> walk(Worth worth) {
            return Iterators.peekingIterator(queue(worth).iterator());
        }

        private static CacheEntry oldest(PeekingIterator<CacheEntry> entries) {
            return requireNonNull(entries.peek());
        }

        boolean isIdle(CacheEntry entry) {
            return now - entry.lastUseNanos > IDLE_AFTER.toNanos();
        }

        @Nullable
        CacheEntry next(Worth newcomer) {
            PeekingIterator<CacheEntry> source = chooseClass(newcomer);
            if (!source.hasNext()) {
                return null;
            }
            CacheEntry victim = requireNonNull(source.next());
            derivedBytesLeft -= victim.worth == Worth.DERIVED ? victim.bytes : 0;
            return victim;
        }

        private PeekingIterator<CacheEntry> chooseClass(Worth newcomer) {
            for (PeekingIterator<CacheEntry> entries : List.of(data, derived, reused)) {
                if (entries.hasNext() && isIdle(oldest(entries))) {
                    return entries;
                }
            }
            if (newcomer != Worth.DATA && !data.hasNext()) {
                return staler(derived, reused);
            }
            // Summaries of queries that never come again must not take the whole cache from pages that are read.
            return derivedBytesLeft > maxBytes / 2 ? staler(data, derived) : data;
        }

        private PeekingIterator<CacheEntry> staler(
                PeekingIterator<CacheEntry> first, PeekingIterator<CacheEntry> second) {
            return !second.hasNext() || (first.hasNext() && staleness(oldest(first)) >= staleness(oldest(second)))
                    ? first
                    : second;
        }
    }
}
