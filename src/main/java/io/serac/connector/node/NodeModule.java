package io.serac.connector.node;

import static com.google.inject.multibindings.Multibinder.newSetBinder;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Provides;
import com.google.inject.Scopes;
import com.google.inject.multibindings.ProvidesIntoSet;
import io.serac.cache.NodeCache;
import io.serac.expression.kernel.KernelCompiler;
import io.serac.metrics.Counters;
import io.serac.write.sink.WriterMemory;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.procedure.Procedure;
import java.util.List;

public final class NodeModule implements Module {
    @Override
    public void configure(Binder binder) {
        binder.bind(NodeResources.class).in(Scopes.SINGLETON);
        // The catalog's totals on this node. Queries count in children of them.
        binder.bind(Counters.class).toInstance(new Counters());
        binder.bind(JmxExport.class).in(Scopes.SINGLETON);
        binder.bind(TelemetryExport.class).in(Scopes.SINGLETON);
        newSetBinder(binder, SystemTable.class)
                .addBinding()
                .to(CachesTable.class)
                .in(Scopes.SINGLETON);
    }

    @Provides
    static NodeCache cache(NodeResources resources) {
        return resources.cache();
    }

    @Provides
    static KernelCompiler compiler(NodeResources resources) {
        return resources.compiler();
    }

    @Provides
    static WriterMemory writerMemory(NodeResources resources) {
        return resources.writerMemory();
    }

    /** Flushes the coordinator at once, and each worker before its next task. */
    @ProvidesIntoSet
    static Procedure flushCaches(NodeResources resources) {
        return new Procedure("system", "flush_caches", List.of(), ProcedureMethods.find(resources, "flush"));
    }
}
