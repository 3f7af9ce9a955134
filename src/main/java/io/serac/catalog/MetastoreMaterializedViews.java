package io.serac.catalog;

import static io.serac.error.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.MaterializedViewNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.ConnectorIdentity;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/** Materialized views in the bundled connector's form. A new one holds its storage's pointer in its own entry. */
record MetastoreMaterializedViews(MetastoreCatalog catalog, Metastore metastore, MaterializedViewEntries entries)
        implements MaterializedViewStore {
    private static final String STORAGE_SUFFIX = "$materialized_view_storage";

    /** The name of the storage whose pointer is in the view's entry. */
    static SchemaTableName storageOf(SchemaTableName view) {
        return new SchemaTableName(view.getSchemaName(), view.getTableName() + STORAGE_SUFFIX);
    }

    /** The pointer of a table whose name is as {@link #storageOf} makes them. */
    static Optional<PointerStore> pointers(
            Metastore metastore, MaterializedViewEntries entries, SchemaTableName table) {
        String name = table.getTableName();
        if (!name.endsWith(STORAGE_SUFFIX) || name.equals(STORAGE_SUFFIX)) {
            return Optional.empty();
        }
        SchemaTableName view =
                new SchemaTableName(table.getSchemaName(), name.substring(0, name.length() - STORAGE_SUFFIX.length()));
        return Optional.of(new EntryPointer(metastore, entries, view, Optional.empty()));
    }

    @Override
    public Optional<MaterializedView> load(ConnectorSession session, SchemaTableName name) {
        return entries.find(session.getIdentity(), name).map(entry -> {
            Optional<SchemaTableName> table = entry.storageTable(name);
            if (table.isPresent() == entry.metadataLocation().isPresent()) {
                throw new TrinoException(
                        ICEBERG_INVALID_METADATA,
                        "Materialized view %s must have exactly one of the parameters storage_table and metadata_location"
                                .formatted(name));
            }
            return new MaterializedView(name, entry.definition(name), entry.owner(), table.orElse(storageOf(name)));
        });
    }

    @Override
    public void create(
            ConnectorSession session,
            SchemaTableName name,
            MaterializedViewDefinition definition,
            TableDefinition storage,
            Consumer<PendingTable> commit) {
        commit.accept(catalog.newCreateTable(
                session, name, storage, new EntryPointer(metastore, entries, name, Optional.of(definition))));
    }

    @Override
    public void replace(
            ConnectorSession session,
            MaterializedView view,
            MaterializedViewDefinition definition,
            TableDefinition storage,
            Consumer<PendingTable> commit) {
        if (hasStorageTable(view)) {
            commit.accept(catalog.newReplaceTable(session, view.storage(), storage));
            update(session, view.name(), entry -> entry.withDefinition(Optional.of(session.getUser()), definition));
            return;
        }
        LoadedTable table = catalog.loadTable(
                        session,
                        view.storage(),
                        new EntryPointer(metastore, entries, view.name(), Optional.of(definition)))
                .orElseThrow(() -> new MaterializedViewNotFoundException(view.name()));
        commit.accept(PointerOperations.replace(table, storage));
    }

    @Override
    public void setColumnComment(
            ConnectorSession session, SchemaTableName name, String column, Optional<String> comment) {
        update(
                session,
                name,
                entry -> entry.withDefinition(
                        entry.owner(), entry.definition(name).withColumnComment(column, comment)));
    }

    @Override
    public void rename(ConnectorSession session, SchemaTableName source, SchemaTableName target) {
        entries.rename(session.getIdentity(), source, target);
    }

    @Override
    public void drop(ConnectorSession session, MaterializedView view) {
        Runnable removeName = () -> entries.drop(session.getIdentity(), view.name());
        if (hasStorageTable(view)) {
            removeName.run();
            view.dropStorageTable(catalog, session);
        } else {
            catalog.dropTable(session, view.storage(), removeName);
        }
    }

    /** Changes what leaves the storage's pointer as it is. */
    private void update(ConnectorSession session, SchemaTableName name, UnaryOperator<MaterializedViewEntry> change) {
        CommitOutcome.send(
                () -> entries.update(session.getIdentity(), name, change),
                () -> entries.find(session.getIdentity(), name)
                        .filter(entry -> entry.equals(change.apply(entry)))
                        .isPresent());
    }

    private static boolean hasStorageTable(MaterializedView view) {
        return !view.storage().equals(storageOf(view.name()));
    }

    /** @param definition what the view becomes, in the same change as the pointer */
    private record EntryPointer(
            Metastore metastore,
            MaterializedViewEntries entries,
            SchemaTableName view,
            Optional<MaterializedViewDefinition> definition)
            implements PointerStore {
        @Override
        public Optional<String> metadataLocation(ConnectorIdentity user, SchemaTableName table) {
            return entries.find(user, view).flatMap(MaterializedViewEntry::metadataLocation);
        }

        @Override
        public List<String> metadataLocationsIn(ConnectorIdentity user, String schema, String folder) {
            return metastore.metadataLocationsIn(user, schema, folder);
        }

        @Override
        public void commit(
                ConnectorIdentity user,
                SchemaTableName table,
                @Nullable TableMetadata base,
                String location,
                TableMetadata metadata) {
            if (base == null) {
                MaterializedViewDefinition created = definition.orElseThrow(() -> new TrinoException(
                        NOT_SUPPORTED, "The name %s is reserved for a materialized view's storage".formatted(table)));
                entries.create(
                        user,
                        view,
                        MaterializedViewEntry.of(user.getUser(), created).pointingAt(location, metadata));
                return;
            }
            entries.update(user, view, entry -> {
                if (!entry.metadataLocation().equals(Optional.of(base.metadataFileLocation()))) {
                    throw new CommitFailedException("Materialized view %s has changed meanwhile", view);
                }
                return definition
                        .map(changed -> entry.withDefinition(Optional.of(user.getUser()), changed))
                        .orElse(entry)
                        .pointingAt(location, metadata);
            });
        }
    }
}
