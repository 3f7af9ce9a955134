package io.serac.format.parquet.page;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.serac.format.parquet.encoding.Buffers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Arrays for fetched bytes and uncached pages. One that was just used needs no clearing, and is still near the processor. */
final class BufferPool {
    private static final int SMALLEST_SHIFT = 15;
    private static final int SIZE_CLASSES = 7;
    private static final long MAX_IDLE_BYTES = 32 << 20;

    @GuardedBy("this")
    private final List<Deque<byte[]>> idle =
            Stream.<Deque<byte[]>>generate(ArrayDeque::new).limit(SIZE_CLASSES).toList();

    @GuardedBy("this")
    private long idleBytes;

    private synchronized byte @Nullable [] take(int sizeClass) {
        byte[] buffer = idle.get(sizeClass).pollLast();
        idleBytes -= buffer == null ? 0 : buffer.length;
        return buffer;
    }

    private synchronized void give(byte[] buffer) {
        if (idleBytes + buffer.length <= MAX_IDLE_BYTES) {
            idle.get(sizeClass(buffer.length - Buffers.PADDING)).addLast(buffer);
            idleBytes += buffer.length;
        }
    }

    private static int sizeClass(int size) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(size - 1) - SMALLEST_SHIFT;
    }

    /** Buffers that are given back together. */
    final class Lease implements Buffers {
        private final List<byte[]> borrowed = new ArrayList<>();

        @Override
        public byte[] allocate(int size) {
            int sizeClass = sizeClass(size);
            if (sizeClass < 0 || sizeClass >= SIZE_CLASSES) {
                return FRESH.allocate(size);
            }
            byte[] buffer = take(sizeClass);
            if (buffer == null) {
                buffer = FRESH.allocate(1 << (sizeClass + SMALLEST_SHIFT));
            }
            borrowed.add(buffer);
            return buffer;
        }

        /** Nothing may point into the buffers any more. */
        void release() {
            borrowed.forEach(BufferPool.this::give);
            borrowed.clear();
        }
    }
}
