package io.serac.connector.plan;

import static io.airlift.bootstrap.ClosingBinder.closingBinder;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Provides;
import com.google.inject.Scopes;
import com.google.inject.Singleton;
import io.serac.cache.NodeCache;
import io.serac.manifest.ManifestCache;
import io.serac.plan.Estimator;
import io.serac.plan.FilePlanner;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;

/** Binds planning: the manifest cache, the planner and estimator, and their adapters to the engine. */
public final class PlanModule implements Module {
    @Override
    public void configure(Binder binder) {
        binder.bind(IncrementalScans.class).in(Scopes.SINGLETON);
        binder.bind(PlanningThreads.class).toInstance(new PlanningThreads());
        closingBinder(binder).registerCloseable(PlanningThreads.class);
        binder.bind(ScanSplits.class).in(Scopes.SINGLETON);
        binder.bind(ScanStatistics.class).in(Scopes.SINGLETON);
        binder.bind(ScanProperties.class).in(Scopes.SINGLETON);
        binder.bind(ConnectorNodePartitioningProvider.class).toInstance(new SeracPartitioningProvider());
    }

    @Provides
    @Singleton
    static ManifestCache manifestCache(NodeCache cache, PlanningThreads threads) {
        return new ManifestCache(cache, threads.manifestReaders());
    }

    @Provides
    @Singleton
    static FilePlanner filePlanner(ManifestCache manifests) {
        return new FilePlanner(manifests);
    }

    @Provides
    @Singleton
    static Estimator estimator(FilePlanner planner, NodeCache cache) {
        return new Estimator(planner, cache);
    }
}
