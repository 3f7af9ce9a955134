package io.serac.connector.maintenance;

import static io.airlift.configuration.ConfigBinder.configBinder;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Provides;
import com.google.inject.Scopes;
import com.google.inject.Singleton;
import com.google.inject.multibindings.ProvidesIntoSet;
import io.serac.catalog.SeracCatalog;
import io.serac.format.FormatReaders;
import io.serac.manifest.ManifestCache;
import io.serac.plan.FilePlanner;
import io.serac.write.commit.Committer;
import io.serac.write.imports.FileImport;
import io.serac.write.imports.HiveImport;
import io.serac.write.imports.ImportClaims;
import io.serac.write.maintenance.FileCompaction;
import io.serac.write.maintenance.ManifestCompaction;
import io.serac.write.maintenance.OrphanRemoval;
import io.serac.write.maintenance.SnapshotExpiry;
import io.serac.write.maintenance.SnapshotReferences;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.session.PropertyMetadata;
import java.util.stream.Stream;

public final class MaintenanceModule implements Module {
    @Override
    public void configure(Binder binder) {
        binder.bind(TableExecution.class);
        binder.bind(Branches.class).in(Scopes.SINGLETON);
        configBinder(binder).bindConfig(MaintenanceConfig.class);
        binder.bind(TableProcedures.class).in(Scopes.SINGLETON);
        binder.bind(HiveProcedures.class).in(Scopes.SINGLETON);
        binder.bind(CatalogProcedures.class).in(Scopes.SINGLETON);
    }

    @Provides
    @Singleton
    static Maintenance maintenance(
            SeracCatalog catalog,
            Committer committer,
            ManifestCache manifests,
            FilePlanner planner,
            FormatReaders readers) {
        return new Maintenance(
                committer,
                new FileCompaction(committer, planner),
                new ManifestCompaction(committer),
                new SnapshotExpiry(catalog, committer, manifests),
                new OrphanRemoval(catalog, manifests),
                new SnapshotReferences(committer, manifests),
                new FileImport(committer, planner, readers, new ImportClaims(catalog)));
    }

    @Provides
    static HiveImport hiveImport(SeracCatalog catalog, Maintenance maintenance, FormatReaders readers) {
        return new HiveImport(catalog, maintenance.committer(), maintenance.fileImport(), readers);
    }

    @ProvidesIntoSet
    static Procedure migrate(HiveProcedures procedures) {
        return procedures.migrateProcedure();
    }

    @ProvidesIntoSet
    static SessionPropertiesProvider sessionProperties(MaintenanceConfig config) {
        return () -> Stream.of(MinimumRetention.values())
                .<PropertyMetadata<?>>map(retention -> retention.sessionProperty(config))
                .toList();
    }

    @ProvidesIntoSet
    static Procedure registerTable(CatalogProcedures procedures) {
        return procedures.registerTableProcedure();
    }

    @ProvidesIntoSet
    static Procedure unregisterTable(CatalogProcedures procedures) {
        return procedures.unregisterTableProcedure();
    }

    @ProvidesIntoSet
    static Procedure rollBack(CatalogProcedures procedures) {
        return procedures.rollBackProcedure();
    }
}
