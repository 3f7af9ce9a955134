package io.serac.connector.node;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.serac.cache.NodeCache;
import io.serac.connector.session.SeracConfig;
import io.serac.expression.kernel.KernelCompiler;
import io.serac.write.sink.WriterMemory;
import io.trino.spi.Node;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import jakarta.annotation.PreDestroy;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** One catalog's hold on its node's cache, kernel compiler and writer memory, which live until the last catalog is dropped. */
public final class NodeResources {
    /** Less than the 30% of the heap that Trino keeps outside its memory pool by default. */
    private static final double DEFAULT_SHARE_OF_HEAP = 0.2;

    /** Half of the 30% of the heap that Trino allows one query on a node by default. */
    private static final double WRITERS_SHARE_OF_HEAP = 0.15;

    /** By node, since a test cluster runs several in one JVM. Its monitor guards every set of holders too. */
    @GuardedBy("NODES")
    private static final Map<String, Shared> NODES = new HashMap<>();

    private final String nodeId;
    private final Optional<DataSize> configuredSize;
    private final Shared shared;

    @Inject
    public NodeResources(Node node, SeracConfig config, FailedStart failedStart) {
        this.nodeId = node.getNodeIdentifier();
        this.configuredSize = config.getCacheMaxSize();
        configuredSize.ifPresent(NodeResources::checkFitsHeap);
        synchronized (NODES) {
            shared = NODES.computeIfAbsent(nodeId, _ -> new Shared());
            shared.holders.add(this);
            shared.applyBudget();
        }
        failedStart.undoWith(this::release);
    }

    public NodeCache cache() {
        return shared.cache;
    }

    public KernelCompiler compiler() {
        return shared.compiler;
    }

    public WriterMemory writerMemory() {
        return shared.writerMemory;
    }

    /** When the caches were last flushed on request. Each transaction carries the coordinator's value to the workers. */
    public long lastFlush() {
        return shared.lastFlush.get();
    }

    public void flush() {
        flushIfBefore(Math.max(lastFlush() + 1, System.currentTimeMillis()));
    }

    public void flushIfBefore(long flush) {
        if (lastFlush() < flush) {
            synchronized (shared) {
                if (lastFlush() < flush) {
                    shared.cache.flush();
                    shared.lastFlush.set(flush);
                }
            }
        }
    }

    @PreDestroy
    public void release() {
        synchronized (NODES) {
            if (!shared.holders.remove(this)) {
                return;
            }
            if (shared.holders.isEmpty()) {
                NODES.remove(nodeId);
                shared.cache.flush();
                shared.compiler.close();
            } else {
                shared.applyBudget();
            }
        }
    }

    private static void checkFitsHeap(DataSize size) {
        long heap = Runtime.getRuntime().maxMemory();
        if (size.toBytes() >= heap) {
            throw new TrinoException(
                    StandardErrorCode.CONFIGURATION_INVALID,
                    "serac.cache.max-size (%s) must be less than the heap (%s)"
                            .formatted(size, DataSize.succinctBytes(heap)));
        }
    }

    private static final class Shared {
        private final NodeCache cache = new NodeCache(0);
        private final KernelCompiler compiler = new KernelCompiler();
        private final WriterMemory writerMemory =
                new WriterMemory((long) (Runtime.getRuntime().maxMemory() * WRITERS_SHARE_OF_HEAP));
        private final Set<NodeResources> holders = new HashSet<>();
        private final AtomicLong lastFlush = new AtomicLong();

        void applyBudget() {
            cache.resize(holders.stream()
                    .flatMap(holder -> holder.configuredSize.stream())
                    .mapToLong(DataSize::toBytes)
                    .min()
                    .orElse((long) (Runtime.getRuntime().maxMemory() * DEFAULT_SHARE_OF_HEAP)));
        }
    }
}
