package io.serac.connector;

import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Provides;
import com.google.inject.Scopes;
import io.serac.connector.aggregate.AggregateModule;
import io.serac.connector.function.FunctionModule;
import io.serac.connector.history.ScanHistoryModule;
import io.serac.connector.lookup.LookupModule;
import io.serac.connector.maintenance.MaintenanceModule;
import io.serac.connector.materialized.MaterializedViewModule;
import io.serac.connector.metadatatable.MetadataTableModule;
import io.serac.connector.node.NodeModule;
import io.serac.connector.partial.PartialAggregationModule;
import io.serac.connector.plan.PlanModule;
import io.serac.connector.read.IcebergTablesTable;
import io.serac.connector.read.ScanOptimizer;
import io.serac.connector.read.ScanReporter;
import io.serac.connector.read.SeracSplitManager;
import io.serac.connector.read.TableColumns;
import io.serac.connector.read.TableResolver;
import io.serac.connector.read.TransactionTables;
import io.serac.connector.scan.ScanModule;
import io.serac.connector.session.SeracConfig;
import io.serac.connector.session.SessionSettings;
import io.serac.connector.write.WriteModule;
import io.serac.type.TypeMapping;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.type.TypeManager;

/** Everything of a catalog but its metastore and storage. */
final class SeracModule implements Module {
    @Override
    public void configure(Binder binder) {
        configBinder(binder).bindConfig(SeracConfig.class);
        newSetBinder(binder, SessionPropertiesProvider.class).addBinding().to(SessionSettings.class);
        newSetBinder(binder, SystemTable.class).addBinding().to(IcebergTablesTable.class);
        binder.bind(TableColumns.class).in(Scopes.SINGLETON);
        binder.bind(ScanOptimizer.class);
        binder.bind(ScanReporter.class);
        binder.bind(ConnectorSplitManager.class).to(SeracSplitManager.class).in(Scopes.SINGLETON);
        // These have a new instance in each transaction.
        binder.bind(SeracMetadata.class);
        binder.bind(TableResolver.class);
        binder.bind(TransactionTables.class);
        binder.bind(Transactions.class).in(Scopes.SINGLETON);
        binder.bind(SeracConnector.DataPath.class);
        binder.bind(SeracConnector.SqlSurface.class);
        binder.bind(SeracConnector.class).in(Scopes.SINGLETON);

        binder.install(new NodeModule());
        binder.install(new PlanModule());
        binder.install(new MetadataTableModule());
        binder.install(new ScanModule());
        binder.install(new ScanHistoryModule());
        binder.install(new AggregateModule());
        binder.install(new PartialAggregationModule());
        binder.install(new LookupModule());
        binder.install(new FunctionModule());
        binder.install(new WriteModule());
        binder.install(new MaintenanceModule());
        binder.install(new MaterializedViewModule());
    }

    @Provides
    static TypeMapping types(TypeManager typeManager) {
        return new TypeMapping(typeManager);
    }
}
