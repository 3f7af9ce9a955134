package io.serac.scan;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.airlift.concurrent.MoreFutures;
import io.serac.storage.FileId;
import io.serac.storage.StoredFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A remote file that keeps what a rehearsal of reading it has asked for, and serves the real reader from that. A range
 * that is missing or has failed is read as in any other file, so the real reader meets every error itself.
 */
final class PrefetchedFile implements StoredFile {
    private final StoredFile file;
    private final long maxBytes;

    @GuardedBy("this")
    private final List<FetchedRange> ranges = new ArrayList<>();

    @GuardedBy("this")
    private long bytes;

    @GuardedBy("this")
    private boolean closed;

    private volatile boolean rehearsing = true;

    private record FetchedRange(long offset, int length, CompletableFuture<byte[]> content) {
        boolean contains(long start, int count) {
            return start >= offset && start + count <= offset + length;
        }

        /** A future of its own, which a reader may cancel. */
        CompletableFuture<byte[]> part(long start, int count) {
            int from = (int) (start - offset);
            return content.thenApply(all -> count == length ? all : Arrays.copyOfRange(all, from, from + count));
        }
    }

    PrefetchedFile(StoredFile file, long maxBytes) {
        this.file = file;
        this.maxBytes = maxBytes;
    }

    /** Until this is called, reads are kept, a read past the limit throws CancellationException, and closing does nothing. */
    void endRehearsal() {
        rehearsing = false;
    }

    /** The most that it holds, or may come to hold. */
    synchronized long retainedBytes() {
        if (closed) {
            return 0;
        }
        return rehearsing ? maxBytes : bytes;
    }

    synchronized boolean hasFetched() {
        return bytes > 0;
    }

    private synchronized @Nullable FetchedRange find(long offset, int length) {
        for (FetchedRange range : ranges) {
            if (range.contains(offset, length)) {
                return range;
            }
        }
        if (!rehearsing) {
            return null;
        }
        if (closed || bytes + length > maxBytes) {
            throw new CancellationException();
        }
        bytes += length;
        ranges.add(new FetchedRange(offset, length, file.readAsync(offset, length)));
        return ranges.getLast();
    }

    @Override
    public CompletableFuture<byte[]> readAsync(long offset, int length) {
        FetchedRange range = find(offset, length);
        if (range == null) {
            return file.readAsync(offset, length);
        }
        CompletableFuture<byte[]> part = range.part(offset, length);
        return rehearsing ? part : part.exceptionallyCompose(_ -> file.readAsync(offset, length));
    }

    @Override
    public void read(long offset, byte[] buffer, int bufferOffset, int length) {
        if (find(offset, length) == null) {
            file.read(offset, buffer, bufferOffset, length);
        } else {
            System.arraycopy(MoreFutures.getFutureValue(readAsync(offset, length)), 0, buffer, bufferOffset, length);
        }
    }

    @Override
    public StoredFile withRealLength() {
        if (rehearsing) {
            throw new CancellationException();
        }
        StoredFile real = file.withRealLength();
        return real.length() == length() ? this : real;
    }

    @Override
    public FileId id() {
        return file.id();
    }

    @Override
    public String location() {
        return file.location();
    }

    @Override
    public long length() {
        return file.length();
    }

    @Override
    public boolean isLocal() {
        return false;
    }

    @Override
    public byte[] readTail(int maxLength) {
        return file.readTail(maxLength);
    }

    @Override
    public byte[] readAll() {
        return file.readAll();
    }

    @Override
    public Instant lastModified() {
        return file.lastModified();
    }

    @Override
    public void close() {
        if (!rehearsing) {
            discard();
        }
    }

    /** Closes the file, also during the rehearsal. */
    void discard() {
        synchronized (this) {
            closed = true;
            ranges.forEach(range -> range.content().cancel(false));
            ranges.clear();
        }
        file.close();
    }
}
