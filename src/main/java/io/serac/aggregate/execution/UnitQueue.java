package io.serac.aggregate.execution;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.serac.aggregate.summary.Summary;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One pass over an owner's units, shared with its helpers. Anyone may claim a unit and publish its summary; the owner
 * takes the summaries in order. The first summary of a unit counts, so doing a unit twice is harmless.
 */
public final class UnitQueue {
    // Claims pause while this much waits to be merged.
    private static final long MAX_WAITING_BYTES = 32 << 20;

    private final AggregationUnits units;
    private final int size;

    @GuardedBy("this")
    private final @Nullable Summary[] waiting;

    @GuardedBy("this")
    private final BitSet published = new BitSet();

    @GuardedBy("this")
    private final Queue<Integer> released = new ArrayDeque<>();

    @GuardedBy("this")
    private int nextToClaim;

    @GuardedBy("this")
    private int nextToMerge;

    @GuardedBy("this")
    private long waitingBytes;

    @GuardedBy("this")
    private boolean closed;

    @GuardedBy("this")
    private @Nullable CompletableFuture<@Nullable Void> change;

    /** @param summary null if the unit was {@linkplain #leaveToOwner left to the owner} */
    record Next(int number, @Nullable Summary summary) {}

    UnitQueue(AggregationUnits units) {
        this.units = units;
        size = units.size();
        waiting = new Summary[size];
    }

    AggregationUnits units() {
        return units;
    }

    synchronized OptionalInt claim() {
        if (closed) {
            return OptionalInt.empty();
        }
        if (!released.isEmpty()) {
            return OptionalInt.of(released.remove());
        }
        return nextToClaim < size && waitingBytes < MAX_WAITING_BYTES
                ? OptionalInt.of(nextToClaim++)
                : OptionalInt.empty();
    }

    /** Gives a claim back. */
    void release(int unit) {
        synchronized (this) {
            released.add(unit);
        }
        signal();
    }

    /** @param ifNeeded runs before the owner can see the summary, and so before the query can end */
    void publish(int unit, Summary summary, Runnable ifNeeded) {
        settle(unit, summary, ifNeeded);
    }

    /** Has the owner read the unit itself, when it is next to be merged. */
    void leaveToOwner(int unit, Runnable ifNeeded) {
        settle(unit, null, ifNeeded);
    }

    synchronized boolean needs(int unit) {
        return !closed && !published.get(unit);
    }

    /** The next unit in order, if it is published. */
    @Nullable
    Next poll() {
        Next next;
        synchronized (this) {
            if (!published.get(nextToMerge)) {
                return null;
            }
            Summary summary = waiting[nextToMerge];
            next = new Next(nextToMerge, summary);
            waiting[nextToMerge++] = null;
            waitingBytes -= summary == null ? 0 : summary.retainedBytes();
        }
        signal();
        return next;
    }

    /** The unit that {@link #poll} waits for. */
    synchronized int nextToMerge() {
        return nextToMerge;
    }

    synchronized boolean isMerged() {
        return nextToMerge == size;
    }

    synchronized boolean hasUnclaimed() {
        return !closed && (nextToClaim < size || !released.isEmpty());
    }

    synchronized long waitingBytes() {
        return waitingBytes;
    }

    /** Completes at the next change. Ask before looking at the state, so that no change is missed. */
    synchronized CompletableFuture<?> nextChange() {
        if (change == null) {
            change = new CompletableFuture<>();
        }
        return change;
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        signal();
    }

    private void settle(int unit, @Nullable Summary summary, Runnable ifNeeded) {
        long bytes = summary == null ? 0 : summary.retainedBytes();
        synchronized (this) {
            if (!needs(unit)) {
                return;
            }
            ifNeeded.run();
            published.set(unit);
            waiting[unit] = summary;
            waitingBytes += bytes;
        }
        signal();
    }

    // Listeners run outside the lock: they wake drivers.
    private void signal() {
        CompletableFuture<@Nullable Void> current;
        synchronized (this) {
            current = change;
            change = null;
        }
        if (current != null) {
            current.complete(null);
        }
    }
}
