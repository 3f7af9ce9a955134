package io.serac.tool.server;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.Map;
import javax.management.JMException;
import javax.management.ObjectName;

/** What a server can tell about its own process. */
public enum Gauge {
    /** Of the Java threads: planning and execution, but not JIT or GC. */
    CPU_NANOS,
    /** After a full collection. */
    LIVE_HEAP_BYTES,
    THREADS,
    OPEN_FILES;

    /** Threads that have ended keep their last reading. */
    private static final Map<Long, Long> NANOS_BY_THREAD = new HashMap<>();

    long read() {
        return switch (this) {
            case CPU_NANOS -> cpuNanos();
            case LIVE_HEAP_BYTES -> liveHeapBytes();
            case THREADS -> ManagementFactory.getThreadMXBean().getThreadCount();
            case OPEN_FILES ->
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getOpenFileDescriptorCount();
        };
    }

    private static long cpuNanos() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        for (long thread : threads.getAllThreadIds()) {
            NANOS_BY_THREAD.merge(thread, Math.max(0, threads.getThreadCpuTime(thread)), Math::max);
        }
        NANOS_BY_THREAD.remove(Thread.currentThread().threadId());
        return NANOS_BY_THREAD.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The histogram's last word is its total. {@code System.gc()} would not do: Trino makes it concurrent. */
    private static long liveHeapBytes() {
        try {
            String histogram = ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "gcClassHistogram",
                            new Object[] {new String[0]},
                            new String[] {String[].class.getName()})
                    .toString()
                    .strip();
            return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
        } catch (JMException e) {
            throw new IllegalStateException(e);
        }
    }
}
