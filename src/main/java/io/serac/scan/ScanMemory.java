package io.serac.scan;

import io.trino.spi.connector.MemoryContext;

/** One split's memory outside the caches, reported to the engine as one total. */
public final class ScanMemory {
    // Smaller amounts are not worth a call to the memory pool.
    private static final long MIN_RESERVATION = 1 << 20;

    private final MemoryContext context;

    private long readerBytes;
    private long deleteKeyBytes;
    private long upcomingBytes;
    private long prefetchBytes;

    public ScanMemory(MemoryContext context) {
        this.context = context;
    }

    public void setReaderBytes(long bytes) {
        if (bytes != readerBytes || upcomingBytes != 0) {
            readerBytes = bytes;
            upcomingBytes = 0;
            report();
        }
    }

    /** Reserves bytes that are about to be taken, until {@link #setReaderBytes} says what was. */
    public void reserve(long bytes) {
        if (bytes >= upcomingBytes + MIN_RESERVATION) {
            upcomingBytes = bytes;
            report();
        }
    }

    void setPrefetchBytes(long bytes) {
        if (bytes != prefetchBytes) {
            prefetchBytes = bytes;
            report();
        }
    }

    void addDeleteKeyBytes(long bytes) {
        deleteKeyBytes += bytes;
        report();
    }

    private void report() {
        context.setBytes(readerBytes + deleteKeyBytes + upcomingBytes + prefetchBytes);
    }
}
