package io.serac.connector;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.inject.Inject;
import com.google.inject.Provider;
import io.airlift.bootstrap.LifeCycleManager;
import io.serac.connector.catalog.Schemas;
import io.serac.connector.catalog.Views;
import io.serac.connector.function.CatalogFunctions;
import io.serac.connector.maintenance.Branches;
import io.serac.connector.maintenance.TableProcedures;
import io.serac.connector.materialized.MaterializedViews;
import io.serac.connector.scan.TaskPageSources;
import io.serac.connector.write.WriteProperties;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorMetadata;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorPageSinkProvider;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorPageSourceProvider;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorSplitManager;
import io.trino.plugin.base.classloader.ClassLoaderSafeNodePartitioningProvider;
import io.trino.plugin.base.classloader.ClassLoaderSafeSystemTable;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorCapabilities;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorPageSourceProviderFactory;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TableProcedureMetadata;
import io.trino.spi.function.FunctionProvider;
import io.trino.spi.function.table.ConnectorTableFunction;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.transaction.IsolationLevel;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One catalog. Whatever the engine calls runs with the plugin's class loader as the thread's. */
final class SeracConnector implements Connector {
    private static final ClassLoader CLASS_LOADER = SeracConnector.class.getClassLoader();

    private final LifeCycleManager lifeCycle;
    private final Transactions transactions;
    private final DataPath dataPath;
    private final SqlSurface sql;
    private final Optional<ConnectorAccessControl> accessControl;

    /** What moves rows. */
    record DataPath(
            ConnectorSplitManager splits,
            Provider<TaskPageSources> sources,
            ConnectorPageSinkProvider sinks,
            ConnectorNodePartitioningProvider partitioning) {
        @Inject
        DataPath {}
    }

    /** What the catalog adds to SQL. */
    record SqlSurface(
            Set<SessionPropertiesProvider> sessionProperties,
            WriteProperties properties,
            Set<SystemTable> systemTables,
            Set<Procedure> procedures,
            CatalogFunctions functions,
            TableProcedures tableProcedures) {
        @Inject
        SqlSurface {}
    }

    @Inject
    SeracConnector(
            LifeCycleManager lifeCycle,
            Transactions transactions,
            DataPath dataPath,
            SqlSurface sql,
            Optional<ConnectorAccessControl> accessControl) {
        this.lifeCycle = lifeCycle;
        this.transactions = transactions;
        this.dataPath = dataPath;
        this.sql = sql;
        this.accessControl = accessControl;
    }

    @Override
    public ConnectorTransactionHandle beginTransaction(IsolationLevel isolation, boolean readOnly, boolean autoCommit) {
        IsolationLevel.checkConnectorSupports(IsolationLevel.SERIALIZABLE, isolation);
        return transactions.begin();
    }

    @Override
    public ConnectorMetadata getMetadata(ConnectorSession session, ConnectorTransactionHandle transaction) {
        return new ClassLoaderSafeConnectorMetadata(transactions.get(transaction), CLASS_LOADER);
    }

    /** Each statement has committed its own change by now. */
    @Override
    public void commit(ConnectorTransactionHandle transaction) {
        transactions.end(transaction);
    }

    @Override
    public void rollback(ConnectorTransactionHandle transaction) {
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(CLASS_LOADER)) {
            transactions.end(transaction).rollback();
        }
    }

    @Override
    public ConnectorSplitManager getSplitManager() {
        return new ClassLoaderSafeConnectorSplitManager(dataPath.splits(), CLASS_LOADER);
    }

    @Override
    public ConnectorPageSourceProviderFactory getPageSourceProviderFactory() {
        return () -> new ClassLoaderSafeConnectorPageSourceProvider(
                dataPath.sources().get(), CLASS_LOADER);
    }

    @Override
    public ConnectorPageSinkProvider getPageSinkProvider() {
        return new ClassLoaderSafeConnectorPageSinkProvider(dataPath.sinks(), CLASS_LOADER);
    }

    @Override
    public ConnectorNodePartitioningProvider getNodePartitioningProvider() {
        return new ClassLoaderSafeNodePartitioningProvider(dataPath.partitioning(), CLASS_LOADER);
    }

    @Override
    public Set<SystemTable> getSystemTables() {
        return sql.systemTables().stream()
                .map(table -> new ClassLoaderSafeSystemTable(table, CLASS_LOADER))
                .collect(toImmutableSet());
    }

    @Override
    public Optional<FunctionProvider> getFunctionProvider() {
        return Optional.of(sql.functions());
    }

    @Override
    public Set<ConnectorTableFunction> getTableFunctions() {
        return sql.functions().tableFunctions();
    }

    @Override
    public Set<Procedure> getProcedures() {
        return sql.procedures();
    }

    @Override
    public Set<TableProcedureMetadata> getTableProcedures() {
        return sql.tableProcedures().metadata();
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties() {
        return sql.sessionProperties().stream()
                .flatMap(provider -> provider.getSessionProperties().stream())
                .toList();
    }

    @Override
    public List<PropertyMetadata<?>> getSchemaProperties() {
        return Schemas.PROPERTIES;
    }

    @Override
    public List<PropertyMetadata<?>> getTableProperties() {
        return sql.properties().tableProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getViewProperties() {
        return Views.PROPERTIES;
    }

    @Override
    public List<PropertyMetadata<?>> getMaterializedViewProperties() {
        return MaterializedViews.properties(getTableProperties());
    }

    @Override
    public List<PropertyMetadata<?>> getAnalyzeProperties() {
        return sql.properties().analyzeProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getBranchProperties() {
        return Branches.PROPERTIES;
    }

    @Override
    public Set<ConnectorCapabilities> getCapabilities() {
        return Set.of(
                ConnectorCapabilities.NOT_NULL_COLUMN_CONSTRAINT,
                ConnectorCapabilities.DEFAULT_COLUMN_VALUE,
                ConnectorCapabilities.MATERIALIZED_VIEW_GRACE_PERIOD,
                ConnectorCapabilities.MATERIALIZED_VIEW_WHEN_STALE_BEHAVIOR);
    }

    /** The exception tells the engine to use its system access control. */
    @Override
    public ConnectorAccessControl getAccessControl() {
        return accessControl.orElseThrow(UnsupportedOperationException::new);
    }

    @Override
    public void shutdown() {
        lifeCycle.stop();
    }
}
