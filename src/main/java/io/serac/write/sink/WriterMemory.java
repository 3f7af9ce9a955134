package io.serac.write.sink;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

/** Divides a node's memory for buffering written rows equally between the sinks that are receiving rows. */
public final class WriterMemory {
    private final long nodeBytes;

    /** Weak, since the engine neither finishes nor aborts the sink of a failed MERGE. */
    @GuardedBy("this")
    private final Set<DataSink> sinks = Collections.newSetFromMap(new WeakHashMap<>());

    public WriterMemory(long nodeBytes) {
        this.nodeBytes = nodeBytes;
    }

    /** The sink's share as of now. It has one from this call until it leaves. */
    synchronized long shareOf(DataSink sink) {
        sinks.add(sink);
        return nodeBytes / sinks.size();
    }

    synchronized void leave(DataSink sink) {
        sinks.remove(sink);
    }
}
