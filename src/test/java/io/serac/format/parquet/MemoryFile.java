package io.serac.format.parquet;

import static io.serac.error.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import io.serac.storage.FileId;
import io.serac.storage.StoredFile;
import io.trino.spi.TrinoException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** A file in memory that logs its requests. A remote one takes 30 ms for each. */
public record MemoryFile(String location, byte[] content, long length, boolean isLocal, List<Request> requests)
        implements StoredFile {
    private static final int REMOTE_MILLIS = 30;

    public record Request(long offset, int length) {}

    public static MemoryFile local(String name, byte[] content) {
        return new MemoryFile("memory:///" + name, content, content.length, true, new CopyOnWriteArrayList<>());
    }

    public MemoryFile remote() {
        return new MemoryFile(location, content, length, false, requests);
    }

    public MemoryFile withStatedLength(long stated) {
        return new MemoryFile(location, content, stated, isLocal, requests);
    }

    long bytesRequested() {
        return requests.stream().mapToLong(Request::length).sum();
    }

    @Override
    public FileId id() {
        return new FileId("test", "table", location, length);
    }

    @Override
    public void read(long offset, byte[] buffer, int bufferOffset, int count) {
        requests.add(new Request(offset, count));
        copy(offset, buffer, bufferOffset, count);
    }

    @Override
    public CompletableFuture<byte[]> readAsync(long offset, int count) {
        requests.add(new Request(offset, count));
        return CompletableFuture.supplyAsync(() -> copy(offset, new byte[count], 0, count), Thread::startVirtualThread);
    }

    private byte[] copy(long offset, byte[] buffer, int bufferOffset, int count) {
        if (!isLocal) {
            Uninterruptibles.sleepUninterruptibly(REMOTE_MILLIS, MILLISECONDS);
        }
        if (offset < 0 || offset + count > content.length) {
            throw new TrinoException(ICEBERG_FILESYSTEM_ERROR, "Read past the end of " + location);
        }
        System.arraycopy(content, (int) offset, buffer, bufferOffset, count);
        return buffer;
    }

    @Override
    public byte[] readTail(int maxLength) {
        int count = (int) Math.min(maxLength, length);
        return length > content.length ? new byte[0] : read(length - count, count);
    }

    @Override
    public byte[] readAll() {
        return read(0, content.length);
    }

    @Override
    public Instant lastModified() {
        return Instant.EPOCH;
    }

    @Override
    public StoredFile withRealLength() {
        return length == content.length ? this : withStatedLength(content.length);
    }

    @Override
    public void close() {}
}
