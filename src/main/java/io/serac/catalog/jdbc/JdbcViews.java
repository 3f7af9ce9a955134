package io.serac.catalog.jdbc;

import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.airlift.log.Logger;
import io.serac.catalog.CommitOutcome;
import io.serac.catalog.DeletionRule;
import io.serac.catalog.IcebergViewStore;
import io.serac.catalog.IcebergViews;
import io.serac.catalog.Metastore;
import io.serac.catalog.Names;
import io.serac.catalog.StorageFiles;
import io.serac.catalog.TableMetadataFiles;
import io.serac.catalog.jdbc.CatalogRows.Row;
import io.serac.storage.Locations;
import io.serac.storage.StorageFactory;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.ViewNotFoundException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.jspecify.annotations.Nullable;

/** Views as Iceberg view metadata files, with their pointers beside those of the tables. */
record JdbcViews(Metastore metastore, CatalogRows rows, IcebergViews views, StorageFactory storage)
        implements IcebergViewStore {
    private static final Logger log = Logger.get(JdbcViews.class);

    @Override
    public Optional<ViewMetadata> find(ConnectorSession session, SchemaTableName name) {
        return rows.find(name, RelationType.VIEW).map(row -> read(session, row));
    }

    @Override
    public String newLocation(ConnectorSession session, SchemaTableName name) {
        String schemaLocation = metastore.schemaLocation(session.getIdentity(), name.getSchemaName());
        return Names.newLocation(schemaLocation, name.getTableName(), true);
    }

    @Override
    public void add(ConnectorSession session, SchemaTableName name, ViewMetadata view) {
        if (metastore.loadSchema(session.getIdentity(), name.getSchemaName()).isEmpty()) {
            throw new SchemaNotFoundException(name.getSchemaName());
        }
        commit(session, name, null, view, location -> rows.insert(name, RelationType.VIEW, location));
    }

    @Override
    public void rename(ConnectorSession session, SchemaTableName source, SchemaTableName target) {
        rows.rename(existing(source), target);
    }

    @Override
    public void drop(ConnectorSession session, SchemaTableName name) {
        Row row = existing(name);
        rows.delete(row);
        TrinoFileSystem fileSystem = storage.fileSystem(session.getIdentity());
        try {
            DeletionRule.deleteView(fileSystem, read(session, row));
        } catch (TrinoException e) {
            log.warn(e, "Cannot delete all files of the dropped view %s", name);
        }
    }

    @Override
    public void update(ConnectorSession session, SchemaTableName name, UnaryOperator<ViewMetadata> change) {
        Row row = existing(name);
        commit(session, name, row.metadataLocation(), change.apply(read(session, row)), location -> {
            if (!rows.swap(row, row.metadataLocation(), location)) {
                throw new TrinoException(TRANSACTION_CONFLICT, "View %s has changed meanwhile".formatted(name));
            }
        });
    }

    private void commit(
            ConnectorSession session,
            SchemaTableName name,
            @Nullable String previous,
            ViewMetadata view,
            Consumer<String> publish) {
        TrinoFileSystem fileSystem = storage.fileSystem(session.getIdentity());
        String location =
                TableMetadataFiles.nextFile(Locations.child(view.location(), "metadata"), previous, ".metadata.json");
        StorageFiles.write(fileSystem, location, ViewMetadataParser.toJson(view).getBytes(UTF_8));
        try {
            CommitOutcome.send(
                    () -> publish.accept(location),
                    () -> rows.find(name, RelationType.VIEW)
                            .filter(row -> row.metadataLocation().equals(location))
                            .isPresent());
        } catch (RuntimeException e) {
            if (CommitOutcome.of(e) == CommitOutcome.REFUSED) {
                DeletionRule.deleteUncommitted(fileSystem, List.of(location));
            }
            throw e;
        }
    }

    private Row existing(SchemaTableName name) {
        return rows.find(name, RelationType.VIEW).orElseThrow(() -> new ViewNotFoundException(name));
    }

    private ViewMetadata read(ConnectorSession session, Row row) {
        return read(storage.fileSystem(session.getIdentity()), row.metadataLocation());
    }

    private static ViewMetadata read(TrinoFileSystem fileSystem, String location) {
        byte[] json = TableMetadataFiles.readJson(fileSystem.newInputFile(Locations.parse(location)));
        try {
            return ViewMetadataParser.fromJson(location, new String(json, UTF_8));
        } catch (RuntimeException e) {
            throw TableMetadataFiles.damaged(location, e);
        }
    }
}
