package io.serac.connector.read;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import com.google.inject.Inject;
import io.serac.catalog.LoadedTable;
import io.serac.catalog.MaterializedView;
import io.serac.catalog.TableMetadataFiles;
import io.serac.connector.catalog.Redirections;
import io.serac.connector.catalog.ScansView;
import io.serac.connector.handle.DamagedTableHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.metadatatable.MetadataTables;
import io.serac.manifest.TableSnapshot;
import io.trino.plugin.base.classloader.ClassLoaderSafeSystemTable;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TableNotFoundException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Resolves names to tables for one transaction. */
public final class TableResolver {
    private final TransactionTables tables;
    private final Redirections redirections;
    private final MetadataTables metadataTables;

    @Inject
    TableResolver(TransactionTables tables, Redirections redirections, MetadataTables metadataTables) {
        this.tables = tables;
        this.redirections = redirections;
        this.metadataTables = metadataTables;
    }

    public Optional<CatalogSchemaTableName> redirectTable(ConnectorSession session, SchemaTableName name) {
        return redirections.redirect(session, name);
    }

    /** The engine asks for a view before each table. Loading the table now answers both with one request. */
    public boolean isTable(ConnectorSession session, SchemaTableName name) {
        if (name.equals(ScansView.NAME)) {
            return false;
        }
        return MetadataTableName.parse(name).isPresent()
                || redirectTable(session, name).isPresent()
                || getTableHandle(session, name, Optional.empty(), Optional.empty()) != null;
    }

    public @Nullable ConnectorTableHandle getTableHandle(
            ConnectorSession session,
            SchemaTableName name,
            Optional<ConnectorTableVersion> start,
            Optional<ConnectorTableVersion> end) {
        if (start.isPresent()) {
            throw new TrinoException(NOT_SUPPORTED, "Read table with start version is not supported");
        }
        if (MetadataTableName.parse(name).isPresent()) {
            return null;
        }
        Optional<LoadedTable> loaded;
        try {
            loaded = tables.load(session, name);
        } catch (TrinoException e) {
            if (TableMetadataFiles.isDamage(e)) {
                return new DamagedTableHandle(name, e);
            }
            throw e;
        }
        return loaded.map(table -> end.isPresent()
                        ? TimeTravel.resolve(session, name, table, end.get())
                        : SeracTableHandle.create(
                                name,
                                table,
                                TableSnapshot.current(table.metadata(), table.storage()),
                                Optional.empty()))
                .orElse(null);
    }

    public Optional<SystemTable> getSystemTable(ConnectorSession session, SchemaTableName name) {
        return MetadataTableName.parse(name)
                .flatMap(parsed -> tables.load(session, parsed.table())
                        .or(() -> tables.loadMaterializedView(session, parsed.table())
                                .flatMap(view -> tables.load(session, view.storage())))
                        .flatMap(table -> metadataTables.get(session, table, name, parsed.suffix())))
                .map(table -> new ClassLoaderSafeSystemTable(table, getClass().getClassLoader()));
    }

    public Optional<MaterializedView> findMaterializedView(ConnectorSession session, SchemaTableName name) {
        return name.equals(ScansView.NAME) || isTable(session, name)
                ? Optional.empty()
                : tables.loadMaterializedView(session, name);
    }

    public Optional<LoadedTable> find(ConnectorSession session, SchemaTableName name) {
        return tables.load(session, name);
    }

    public LoadedTable load(ConnectorSession session, SchemaTableName name) {
        return tables.load(session, name).orElseThrow(() -> new TableNotFoundException(name));
    }
}
