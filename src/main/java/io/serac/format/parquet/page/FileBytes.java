package io.serac.format.parquet.page;

import static java.util.Comparator.comparingLong;

import io.airlift.concurrent.MoreFutures;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.format.parquet.metadata.ByteRange;
import io.serac.storage.StoredFile;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The parts of a file that one reader has fetched, or is fetching. Ranges must lie inside the file. */
public final class FileBytes {
    /** The most of one column that is fetched at once, unless a page is larger. */
    public static final int WINDOW_BYTES = 8 << 20;
    /** Up to this size, a request costs more than its bytes even on a local disk. */
    public static final int SMALL_BYTES = 128 << 10;

    private static final int REMOTE_GAP_BYTES = 1 << 20;

    private final StoredFile file;
    private final BufferPool buffers;
    private final List<Window> windows = new ArrayList<>();

    FileBytes(StoredFile file, BufferPool buffers) {
        this.file = file;
        this.buffers = buffers;
    }

    StoredFile file() {
        return file;
    }

    /** Whether a request costs so much that it pays to fetch bytes that may not be needed. */
    public boolean isRemote() {
        return !file.isLocal();
    }

    public boolean has(ByteRange range) {
        return find(range) != null;
    }

    /** The bytes are valid until they are released. */
    public Slice read(ByteRange range) {
        return read(range, range);
    }

    /** @param around what to fetch if {@code range}, which it contains, is not there */
    Slice read(ByteRange range, ByteRange around) {
        Window window = find(range);
        if (window == null) {
            window = new Window(around);
            windows.add(window);
        }
        return Slices.wrappedBuffer(window.bytes(), (int) (range.start() - window.range.start()), (int) range.length());
    }

    /**
     * Joins neighbouring ranges into requests. From remote storage they begin at once, side by side; from local storage,
     * each when it is first read.
     */
    public void plan(List<ByteRange> ranges) {
        long gap = isRemote() ? REMOTE_GAP_BYTES : SMALL_BYTES;
        List<ByteRange> sorted = new ArrayList<>(ranges);
        sorted.removeIf(range -> range.length() == 0 || has(range));
        sorted.sort(comparingLong(ByteRange::start));
        ByteRange request = null;
        for (ByteRange range : sorted) {
            if (request == null) {
                request = range;
            } else if (range.start() - request.end() <= gap && range.end() - request.start() <= WINDOW_BYTES) {
                request = new ByteRange(request.start(), Math.max(request.end(), range.end()));
            } else {
                begin(request);
                request = range;
            }
        }
        if (request != null) {
            begin(request);
        }
    }

    private void begin(ByteRange range) {
        Window window = new Window(range);
        windows.add(window);
        if (isRemote()) {
            window.pending = file.readAsync(range.start(), (int) range.length());
        }
    }

    /** Where the fetched bytes that hold this range end. */
    long fetchedEnd(ByteRange range) {
        Window window = find(range);
        return window == null ? range.end() : window.range.end();
    }

    public void release(Predicate<ByteRange> finished) {
        windows.removeIf(window -> {
            if (!finished.test(window.range)) {
                return false;
            }
            if (window.pending != null) {
                window.pending.cancel(false);
            }
            window.lease.release();
            return true;
        });
    }

    public long retainedBytes() {
        long bytes = 0;
        for (Window window : windows) {
            bytes += window.range.length();
        }
        return bytes;
    }

    private @Nullable Window find(ByteRange range) {
        for (Window window : windows) {
            if (window.range.contains(range)) {
                return window;
            }
        }
        return null;
    }

    private final class Window {
        private final ByteRange range;
        private final BufferPool.Lease lease = buffers.new Lease();
        private @Nullable CompletableFuture<byte[]> pending;
        private byte @Nullable [] bytes;

        Window(ByteRange range) {
            this.range = range;
        }

        byte[] bytes() {
            if (bytes == null) {
                bytes = pending == null ? fetch() : MoreFutures.getFutureValue(pending);
            }
            return bytes;
        }

        private byte[] fetch() {
            byte[] fetched = lease.allocate((int) range.length());
            file.read(range.start(), fetched, 0, (int) range.length());
            return fetched;
        }
    }
}
