package io.serac.connector;

import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.serac.catalog.SeracCatalog;
import io.serac.connector.catalog.Listings;
import io.serac.connector.catalog.Schemas;
import io.serac.connector.catalog.Views;
import io.serac.connector.function.CatalogFunctions;
import io.serac.connector.function.TableChangesHandle;
import io.serac.connector.handle.DamagedTableHandle;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.maintenance.Branches;
import io.serac.connector.maintenance.OptimizeHandle;
import io.serac.connector.maintenance.ProcedureCall;
import io.serac.connector.maintenance.TableExecution;
import io.serac.connector.materialized.MaterializedViewServices;
import io.serac.connector.materialized.MaterializedViews;
import io.serac.connector.read.InputInfo;
import io.serac.connector.read.ScanOptimizer;
import io.serac.connector.read.TableColumns;
import io.serac.connector.read.TableResolver;
import io.serac.connector.write.TableAlterations;
import io.serac.connector.write.TableSettings;
import io.serac.connector.write.TableWrites;
import io.serac.type.HiddenColumn;
import io.serac.write.maintenance.SnapshotReferences;
import io.trino.spi.RefreshType;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.BeginTableExecuteResult;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ColumnPosition;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorAnalyzeMetadata;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorOutputMetadata;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTableProperties;
import io.trino.spi.connector.ConnectorTableSchema;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.ConnectorWritableTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.JoinApplicationResult;
import io.trino.spi.connector.JoinStatistics;
import io.trino.spi.connector.JoinType;
import io.trino.spi.connector.LimitApplicationResult;
import io.trino.spi.connector.MaterializedViewFreshness;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.RelationCommentMetadata;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.connector.RowChangeParadigm;
import io.trino.spi.connector.SaveMode;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SortItem;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TopNApplicationResult;
import io.trino.spi.connector.WriterScalingOptions;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.function.AggregationFunctionMetadata;
import io.trino.spi.function.BoundSignature;
import io.trino.spi.function.FunctionDependencyDeclaration;
import io.trino.spi.function.FunctionId;
import io.trino.spi.function.FunctionMetadata;
import io.trino.spi.function.SchemaFunctionName;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.security.TrinoPrincipal;
import io.trino.spi.statistics.ComputedStatistics;
import io.trino.spi.statistics.TableStatistics;
import io.trino.spi.type.Type;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One transaction's view of the catalog. Each of the SPI's calls goes to the class that has that job. */
final class SeracMetadata implements ConnectorMetadata {
    private final SeracCatalog catalog;
    private final Schemas schemas;
    private final Views views;
    private final MaterializedViews materializedViews;
    private final Listings listings;
    private final TableResolver tables;
    private final TableColumns columns;
    private final TableSettings settings;
    private final ScanOptimizer optimizer;
    private final TableAlterations alterations;
    private final TableWrites writes;
    private final TableExecution execution;
    private final Branches branches;
    private final CatalogFunctions functions;

    @Inject
    SeracMetadata(
            SeracCatalog catalog,
            Schemas schemas,
            Views views,
            MaterializedViewServices materializedViewServices,
            Listings listings,
            TableResolver tables,
            TableColumns columns,
            TableSettings settings,
            ScanOptimizer optimizer,
            TableAlterations alterations,
            TableWrites writes,
            TableExecution execution,
            Branches branches,
            CatalogFunctions functions) {
        this.catalog = catalog;
        this.schemas = schemas;
        this.views = views;
        this.materializedViews = new MaterializedViews(materializedViewServices, tables, writes);
        this.listings = listings;
        this.tables = tables;
        this.columns = columns;
        this.settings = settings;
        this.optimizer = optimizer;
        this.alterations = alterations;
        this.writes = writes;
        this.execution = execution;
        this.branches = branches;
        this.functions = functions;
    }

    @Override
    public List<String> listSchemaNames(ConnectorSession session) {
        return schemas.list(session);
    }

    @Override
    public boolean schemaExists(ConnectorSession session, String schema) {
        return schemas.exists(session, schema);
    }

    @Override
    public Map<String, Object> getSchemaProperties(ConnectorSession session, String schema) {
        return schemas.properties(session, schema);
    }

    @Override
    public Optional<TrinoPrincipal> getSchemaOwner(ConnectorSession session, String schema) {
        return schemas.owner(session, schema);
    }

    @Override
    public List<SchemaTableName> listTables(ConnectorSession session, Optional<String> schema) {
        return listings.listTables(session, schema);
    }

    @Override
    public Map<SchemaTableName, RelationType> getRelationTypes(ConnectorSession session, Optional<String> schema) {
        return listings.relationTypes(session, schema);
    }

    @Override
    public Iterator<RelationColumnsMetadata> streamRelationColumns(
            ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter) {
        return listings.streamColumns(
                session, schema, filter, table -> columns.of(table.schema(), table.formatVersion()));
    }

    @Override
    public Iterator<RelationCommentMetadata> streamRelationComments(
            ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter) {
        return listings.streamComments(session, schema, filter);
    }

    @Override
    public List<SchemaTableName> listViews(ConnectorSession session, Optional<String> schema) {
        return views.list(session, schema);
    }

    @Override
    public Map<SchemaTableName, ConnectorViewDefinition> getViews(ConnectorSession session, Optional<String> schema) {
        return views.getAll(session, schema);
    }

    @Override
    public Optional<ConnectorViewDefinition> getView(ConnectorSession session, SchemaTableName name) {
        Optional<ConnectorViewDefinition> view =
                tables.isTable(session, name) ? Optional.empty() : views.get(session, name);
        view.ifPresent(definition -> materializedViews.noteView(name, definition));
        return view;
    }

    @Override
    public Map<String, Object> getViewProperties(ConnectorSession session, SchemaTableName name) {
        return views.properties(session, name);
    }

    @Override
    public boolean isView(ConnectorSession session, SchemaTableName name) {
        return !tables.isTable(session, name) && views.exists(session, name);
    }

    @Override
    public Optional<CatalogSchemaTableName> redirectTable(ConnectorSession session, SchemaTableName name) {
        return tables.redirectTable(session, name);
    }

    @Override
    public @Nullable ConnectorTableHandle getTableHandle(
            ConnectorSession session,
            SchemaTableName name,
            Optional<ConnectorTableVersion> start,
            Optional<ConnectorTableVersion> end) {
        return tables.getTableHandle(session, name, start, end);
    }

    @Override
    public Optional<SystemTable> getSystemTable(ConnectorSession session, SchemaTableName name) {
        return tables.getSystemTable(session, name);
    }

    @Override
    public SchemaTableName getTableName(ConnectorSession session, ConnectorTableHandle handle) {
        return handle instanceof DamagedTableHandle damaged
                ? damaged.name()
                : SeracTableHandle.from(handle).name();
    }

    @Override
    public ConnectorTableSchema getTableSchema(ConnectorSession session, ConnectorTableHandle handle) {
        SeracTableHandle table = SeracTableHandle.from(handle);
        return new ConnectorTableMetadata(table.name(), columns.of(table)).getTableSchema();
    }

    @Override
    public ConnectorTableMetadata getTableMetadata(ConnectorSession session, ConnectorTableHandle handle) {
        SeracTableHandle table = SeracTableHandle.from(handle);
        Optional<String> comment =
                Optional.ofNullable(table.snapshot().metadata().properties().get("comment"));
        return new ConnectorTableMetadata(
                table.name(), columns.of(table), settings.show(table.table().metadata()), comment);
    }

    @Override
    public Map<String, ColumnHandle> getColumnHandles(ConnectorSession session, ConnectorTableHandle handle) {
        return columns.getColumnHandles(handle);
    }

    @Override
    public ColumnMetadata getColumnMetadata(
            ConnectorSession session, ConnectorTableHandle handle, ColumnHandle columnHandle) {
        return columns.getColumnMetadata(handle, columnHandle);
    }

    @Override
    public Optional<ConnectorTableCredentials> getTableCredentials(
            ConnectorSession session, ConnectorTableFunctionHandle function) {
        return ((TableChangesHandle) function).credentials();
    }

    @Override
    public Optional<ConnectorTableCredentials> getTableCredentials(
            ConnectorSession session, ConnectorTableHandle handle) {
        return SeracTableHandle.from(handle).table().credentials();
    }

    @Override
    public Optional<Object> getInfo(ConnectorSession session, ConnectorTableHandle handle) {
        return Optional.of(InputInfo.of(SeracTableHandle.from(handle).snapshot()));
    }

    @Override
    public TableStatistics getTableStatistics(ConnectorSession session, ConnectorTableHandle handle) {
        return optimizer.getTableStatistics(session, handle);
    }

    @Override
    public ConnectorTableProperties getTableProperties(ConnectorSession session, ConnectorTableHandle handle) {
        return optimizer.getTableProperties(handle);
    }

    @Override
    public Optional<ConnectorTableHandle> applyPartitioning(
            ConnectorSession session,
            ConnectorTableHandle handle,
            Optional<ConnectorPartitioningHandle> partitioning,
            List<ColumnHandle> columns) {
        return optimizer.applyPartitioning(session, handle, partitioning, columns);
    }

    @Override
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
            ConnectorSession session, ConnectorTableHandle handle, Constraint constraint) {
        return optimizer.applyFilter(session, handle, constraint);
    }

    @Override
    public Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(
            ConnectorSession session,
            ConnectorTableHandle handle,
            List<ConnectorExpression> projections,
            Map<String, ColumnHandle> variables) {
        return optimizer.applyProjection(session, handle, projections, variables);
    }

    @Override
    public Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorSession session,
            ConnectorTableHandle handle,
            List<AggregateFunction> aggregates,
            Map<String, ColumnHandle> variables,
            List<List<ColumnHandle>> groupingSets) {
        return optimizer.applyAggregation(session, handle, aggregates, variables, groupingSets);
    }

    @Override
    public Optional<LimitApplicationResult<ConnectorTableHandle>> applyLimit(
            ConnectorSession session, ConnectorTableHandle handle, long limit) {
        return optimizer.applyLimit(session, handle, limit);
    }

    @Override
    public Optional<TopNApplicationResult<ConnectorTableHandle>> applyTopN(
            ConnectorSession session,
            ConnectorTableHandle handle,
            long count,
            List<SortItem> sortItems,
            Map<String, ColumnHandle> variables) {
        return optimizer.applyTopN(session, handle, count, sortItems, variables);
    }

    @Override
    public Optional<JoinApplicationResult<ConnectorTableHandle>> applyJoin(
            ConnectorSession session,
            JoinType type,
            ConnectorTableHandle left,
            ConnectorTableHandle right,
            ConnectorExpression condition,
            Map<String, ColumnHandle> leftColumns,
            Map<String, ColumnHandle> rightColumns,
            JoinStatistics statistics) {
        return optimizer.applyJoin(session, type, left, right, condition, leftColumns, rightColumns);
    }

    @Override
    public void validateScan(ConnectorSession session, ConnectorTableHandle handle) {
        optimizer.validateScan(session, handle);
    }

    @Override
    public void createSchema(
            ConnectorSession session, String schema, Map<String, Object> properties, TrinoPrincipal owner) {
        schemas.create(session, schema, properties, owner);
    }

    @Override
    public void setSchemaAuthorization(ConnectorSession session, String schema, TrinoPrincipal owner) {
        schemas.setOwner(session, schema, owner);
    }

    @Override
    public void dropSchema(ConnectorSession session, String schema, boolean cascade) {
        schemas.drop(session, schema, cascade);
    }

    @Override
    public void createView(
            ConnectorSession session,
            SchemaTableName name,
            ConnectorViewDefinition definition,
            Map<String, Object> properties,
            boolean replace) {
        views.create(session, name, definition, properties, replace);
    }

    @Override
    public void refreshView(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition definition) {
        views.refresh(session, name, definition);
    }

    @Override
    public void renameView(ConnectorSession session, SchemaTableName name, SchemaTableName newName) {
        views.rename(session, name, newName);
    }

    @Override
    public void dropView(ConnectorSession session, SchemaTableName name) {
        views.drop(session, name);
    }

    @Override
    public void setViewComment(ConnectorSession session, SchemaTableName name, Optional<String> comment) {
        views.setComment(session, name, comment);
    }

    @Override
    public void setViewColumnComment(
            ConnectorSession session, SchemaTableName name, String column, Optional<String> comment) {
        views.setColumnComment(session, name, column, comment);
    }

    @Override
    public List<SchemaTableName> listMaterializedViews(ConnectorSession session, Optional<String> schema) {
        return listings.listMaterializedViews(session, schema);
    }

    @Override
    public Map<SchemaTableName, ConnectorMaterializedViewDefinition> getMaterializedViews(
            ConnectorSession session, Optional<String> schema) {
        return materializedViews.getAll(session, schema);
    }

    @Override
    public Optional<ConnectorMaterializedViewDefinition> getMaterializedView(
            ConnectorSession session, SchemaTableName name) {
        return materializedViews.get(session, name);
    }

    @Override
    public Map<String, Object> getMaterializedViewProperties(
            ConnectorSession session, SchemaTableName name, ConnectorMaterializedViewDefinition definition) {
        return materializedViews.getProperties(session, name);
    }

    @Override
    public MaterializedViewFreshness getMaterializedViewFreshness(
            ConnectorSession session, SchemaTableName name, boolean considerGracePeriod) {
        return materializedViews.getFreshness(session, name, considerGracePeriod);
    }

    @Override
    public void createMaterializedView(
            ConnectorSession session,
            SchemaTableName name,
            ConnectorMaterializedViewDefinition definition,
            Map<String, Object> properties,
            boolean replace,
            boolean ignoreExisting) {
        materializedViews.create(session, name, definition, properties, replace, ignoreExisting);
    }

    @Override
    public void setMaterializedViewProperties(
            ConnectorSession session, SchemaTableName name, Map<String, Optional<Object>> properties) {
        materializedViews.setProperties(session, name, properties);
    }

    @Override
    public void setMaterializedViewColumnComment(
            ConnectorSession session, SchemaTableName name, String column, Optional<String> comment) {
        materializedViews.setColumnComment(session, name, column, comment);
    }

    @Override
    public void renameMaterializedView(ConnectorSession session, SchemaTableName name, SchemaTableName newName) {
        materializedViews.rename(session, name, newName);
    }

    @Override
    public void dropMaterializedView(ConnectorSession session, SchemaTableName name) {
        materializedViews.drop(session, name);
    }

    // The engine still asks, and the default refuses
    @Override
    @SuppressWarnings("removal")
    public boolean delegateMaterializedViewRefreshToConnector(ConnectorSession session, SchemaTableName name) {
        return false;
    }

    @Override
    public ConnectorInsertTableHandle beginRefreshMaterializedView(
            ConnectorSession session,
            ConnectorTableHandle storage,
            List<ConnectorTableHandle> sources,
            boolean hasForeignTables,
            RetryMode retryMode,
            RefreshType type) {
        return materializedViews.beginRefresh(session, storage, sources, hasForeignTables, type);
    }

    @Override
    public Optional<ConnectorOutputMetadata> finishRefreshMaterializedView(
            ConnectorSession session,
            ConnectorTableHandle storage,
            ConnectorInsertTableHandle handle,
            Collection<Slice> fragments,
            Collection<ComputedStatistics> statistics,
            List<ConnectorTableHandle> sources,
            boolean hasForeignTables,
            boolean hasTableFunctions,
            boolean isNonDeterministic) {
        return materializedViews.finishRefresh(fragments, hasForeignTables, hasTableFunctions, isNonDeterministic);
    }

    @Override
    public void dropTable(ConnectorSession session, ConnectorTableHandle table) {
        catalog.dropTable(session, getTableName(session, table));
    }

    @Override
    public void renameTable(ConnectorSession session, ConnectorTableHandle table, SchemaTableName newName) {
        catalog.renameTable(session, getTableName(session, table), newName);
    }

    @Override
    public void setTableProperties(
            ConnectorSession session, ConnectorTableHandle table, Map<String, Optional<Object>> properties) {
        alterations.setTableProperties(session, table, properties);
    }

    @Override
    public void setTableComment(ConnectorSession session, ConnectorTableHandle table, Optional<String> comment) {
        alterations.setTableComment(session, table, comment);
    }

    @Override
    public void addColumn(
            ConnectorSession session, ConnectorTableHandle table, ColumnMetadata column, ColumnPosition position) {
        alterations.addColumn(session, table, column, position);
    }

    @Override
    public void addField(
            ConnectorSession session,
            ConnectorTableHandle table,
            List<String> parentPath,
            String name,
            Type type,
            boolean ignoreExisting) {
        alterations.addField(session, table, parentPath, name, type, ignoreExisting);
    }

    @Override
    public void renameColumn(
            ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, String newName) {
        alterations.renameColumn(session, table, column, newName);
    }

    @Override
    public void renameField(ConnectorSession session, ConnectorTableHandle table, List<String> path, String newName) {
        alterations.renameField(session, table, path, newName);
    }

    @Override
    public void dropColumn(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column) {
        alterations.dropColumn(session, table, column);
    }

    @Override
    public void dropField(
            ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, List<String> memberPath) {
        alterations.dropField(session, table, column, memberPath);
    }

    @Override
    public void setColumnType(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, Type type) {
        alterations.setColumnType(session, table, column, type);
    }

    @Override
    public void setFieldType(ConnectorSession session, ConnectorTableHandle table, List<String> path, Type type) {
        alterations.setFieldType(session, table, path, type);
    }

    @Override
    public void setColumnComment(
            ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, Optional<String> comment) {
        alterations.setColumnComment(session, table, column, comment);
    }

    @Override
    public void setDefaultValue(
            ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, String value) {
        alterations.setDefaultValue(session, table, column, value);
    }

    @Override
    public void dropDefaultValue(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column) {
        alterations.dropDefaultValue(session, table, column);
    }

    @Override
    public void dropNotNullConstraint(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column) {
        alterations.dropNotNullConstraint(session, table, column);
    }

    @Override
    public Optional<Type> getSupportedType(ConnectorSession session, Map<String, Object> properties, Type type) {
        return writes.getSupportedType(session, properties, type);
    }

    @Override
    public void createTable(ConnectorSession session, ConnectorTableMetadata definition, SaveMode mode) {
        writes.createTable(session, definition, mode);
    }

    @Override
    public Optional<ConnectorTableLayout> getNewTableLayout(
            ConnectorSession session, ConnectorTableMetadata definition) {
        return writes.getNewTableLayout(session, definition);
    }

    @Override
    public WriterScalingOptions getNewTableWriterScalingOptions(
            ConnectorSession session, SchemaTableName name, Map<String, Object> properties) {
        return WriterScalingOptions.ENABLED;
    }

    @Override
    public ConnectorOutputTableHandle beginCreateTable(
            ConnectorSession session,
            ConnectorTableMetadata definition,
            Optional<ConnectorTableLayout> layout,
            RetryMode retryMode,
            boolean replace) {
        return writes.beginCreateTable(session, definition, layout, retryMode, replace);
    }

    @Override
    public Optional<ConnectorOutputMetadata> finishCreateTable(
            ConnectorSession session,
            ConnectorOutputTableHandle handle,
            Collection<Slice> fragments,
            Collection<ComputedStatistics> statistics) {
        return writes.finishCreateTable(session, handle, fragments, statistics);
    }

    @Override
    public Optional<ConnectorTableLayout> getInsertLayout(ConnectorSession session, ConnectorTableHandle table) {
        return writes.getInsertLayout(session, table);
    }

    @Override
    public WriterScalingOptions getInsertWriterScalingOptions(ConnectorSession session, ConnectorTableHandle table) {
        return WriterScalingOptions.ENABLED;
    }

    @Override
    public ConnectorInsertTableHandle beginInsert(
            ConnectorSession session, ConnectorTableHandle table, List<ColumnHandle> columns, RetryMode retryMode) {
        return writes.beginInsert(session, table, columns, retryMode);
    }

    @Override
    public Optional<ConnectorOutputMetadata> finishInsert(
            ConnectorSession session,
            ConnectorInsertTableHandle handle,
            List<ConnectorTableHandle> sources,
            Collection<Slice> fragments,
            Collection<ComputedStatistics> statistics) {
        return writes.finishInsert(session, handle, sources, fragments, statistics);
    }

    @Override
    public RowChangeParadigm getRowChangeParadigm(ConnectorSession session, ConnectorTableHandle table) {
        return RowChangeParadigm.DELETE_ROW_AND_INSERT_ROW;
    }

    @Override
    public ColumnHandle getMergeRowIdColumnHandle(ConnectorSession session, ConnectorTableHandle table) {
        return SeracColumnHandle.of(HiddenColumn.MERGE_ROW_ID);
    }

    @Override
    public ConnectorMergeTableHandle beginMerge(
            ConnectorSession session,
            ConnectorTableHandle handle,
            Map<Integer, Collection<ColumnHandle>> updatedColumns,
            RetryMode retryMode) {
        return writes.beginMerge(session, handle, updatedColumns, retryMode);
    }

    @Override
    public void finishMerge(
            ConnectorSession session,
            ConnectorMergeTableHandle handle,
            List<ConnectorTableHandle> sources,
            Collection<Slice> fragments,
            Collection<ComputedStatistics> statistics) {
        writes.finishMerge(session, handle, sources, fragments, statistics);
    }

    @Override
    public Optional<ConnectorTableHandle> applyDelete(ConnectorSession session, ConnectorTableHandle handle) {
        return writes.applyDelete(session, handle);
    }

    @Override
    public OptionalLong executeDelete(ConnectorSession session, ConnectorTableHandle handle) {
        return writes.executeDelete(session, handle);
    }

    @Override
    public void truncateTable(ConnectorSession session, ConnectorTableHandle table) {
        writes.truncateTable(session, table);
    }

    @Override
    public ConnectorAnalyzeMetadata getStatisticsCollectionMetadata(
            ConnectorSession session, ConnectorTableHandle table, Map<String, Object> properties) {
        return writes.getStatisticsCollectionMetadata(session, table, properties);
    }

    @Override
    public ConnectorTableHandle beginStatisticsCollection(ConnectorSession session, ConnectorTableHandle table) {
        return writes.beginStatisticsCollection(session, table);
    }

    @Override
    public void finishStatisticsCollection(
            ConnectorSession session, ConnectorTableHandle table, Collection<ComputedStatistics> statistics) {
        writes.finishStatisticsCollection(session, table, statistics);
    }

    @Override
    public Optional<ConnectorTableExecuteHandle> getTableHandleForExecute(
            ConnectorSession session,
            ConnectorAccessControl accessControl,
            ConnectorTableHandle handle,
            String procedure,
            Map<String, Object> arguments,
            RetryMode retryMode) {
        return execution.getTableHandleForExecute(session, accessControl, handle, procedure, arguments, retryMode);
    }

    @Override
    public Map<String, Long> executeTableExecute(ConnectorSession session, ConnectorTableExecuteHandle handle) {
        ProcedureCall call = (ProcedureCall) handle;
        return execution.run(session, tables.load(session, call.table()), call);
    }

    @Override
    public Set<ColumnHandle> getColumnHandlesForTableExecute(
            ConnectorSession session, ConnectorTableHandle table, ConnectorTableExecuteHandle handle) {
        return execution.getColumnHandlesForTableExecute(session, table, handle);
    }

    @Override
    public Optional<ConnectorTableLayout> getLayoutForTableExecute(
            ConnectorSession session, ConnectorTableExecuteHandle handle) {
        return execution.getLayoutForTableExecute(session, handle);
    }

    @Override
    public BeginTableExecuteResult<ConnectorTableExecuteHandle, ConnectorTableHandle> beginTableExecute(
            ConnectorSession session, ConnectorTableExecuteHandle handle, ConnectorTableHandle source) {
        return execution.beginTableExecute(session, handle, source);
    }

    @Override
    public Map<String, Long> finishTableExecute(
            ConnectorSession session,
            ConnectorTableExecuteHandle handle,
            Collection<Slice> fragments,
            List<Object> scannedFiles) {
        return execution.finishTableExecute(session, handle, fragments, scannedFiles);
    }

    @Override
    public Optional<ConnectorTableCredentials> getTableCredentials(
            ConnectorSession session, ConnectorWritableTableHandle handle) {
        return switch (handle) {
            case OptimizeHandle _ -> execution.credentials();
            case ProcedureCall _ -> Optional.empty();
            default -> writes.credentials();
        };
    }

    @Override
    public Collection<String> listBranches(ConnectorSession session, SchemaTableName name) {
        return SnapshotReferences.branches(tables.load(session, name).metadata());
    }

    @Override
    public boolean branchExists(ConnectorSession session, SchemaTableName name, String branch) {
        return listBranches(session, name).contains(branch);
    }

    @Override
    public void createBranch(
            ConnectorSession session,
            ConnectorTableHandle handle,
            String branch,
            Optional<String> fromBranch,
            SaveMode mode,
            Map<String, Object> properties) {
        branches.createBranch(session, handle, branch, fromBranch, mode, properties);
    }

    @Override
    public void dropBranch(ConnectorSession session, ConnectorTableHandle handle, String branch) {
        branches.dropBranch(session, handle, branch);
    }

    @Override
    public void fastForwardBranch(ConnectorSession session, ConnectorTableHandle handle, String branch, String target) {
        branches.fastForwardBranch(session, handle, branch, target);
    }

    @Override
    public Collection<FunctionMetadata> listFunctions(ConnectorSession session, String schema) {
        return functions.list(schema);
    }

    @Override
    public Collection<FunctionMetadata> getFunctions(ConnectorSession session, SchemaFunctionName name) {
        return functions.find(name);
    }

    @Override
    public FunctionMetadata getFunctionMetadata(ConnectorSession session, FunctionId id) {
        return functions.metadata(id);
    }

    @Override
    public AggregationFunctionMetadata getAggregationFunctionMetadata(ConnectorSession session, FunctionId id) {
        return functions.aggregationMetadata(id);
    }

    @Override
    public FunctionDependencyDeclaration getFunctionDependencies(
            ConnectorSession session, FunctionId id, BoundSignature signature) {
        return FunctionDependencyDeclaration.NO_DEPENDENCIES;
    }

    @Override
    public void cleanupQuery(ConnectorSession session) {
        materializedViews.cleanupQuery(session);
        optimizer.cleanupQuery(session);
    }

    /** Called when the transaction fails. */
    void rollback() {
        writes.rollback();
    }
}
