package io.serac.connector.write;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;

import io.airlift.log.Logger;
import io.serac.catalog.LoadedTable;
import io.serac.catalog.PendingTable;
import io.serac.catalog.TableDefinition;
import io.serac.storage.Locations;
import io.serac.storage.VendedCredentials;
import io.serac.write.commit.DistinctValues;
import io.serac.write.ddl.ColumnTypes;
import io.serac.write.ddl.Partitioning;
import io.serac.write.ddl.Sorting;
import io.serac.write.sink.WriteResult;
import io.serac.write.sink.WriteTarget;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorOutputMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SchemaTableName;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.ValidationException;

/** A table that is being created or replaced. Nobody sees it before {@link #commit}. */
final class NewTable {
    private static final Logger log = Logger.get(NewTable.class);

    private final WriteServices services;
    private final ConnectorSession session;
    private final SchemaTableName name;
    private final boolean replacesTable;
    private final PendingTable pending;
    private boolean commitStarted;

    NewTable(WriteServices services, ConnectorSession session, ConnectorTableMetadata definition, boolean replace) {
        this.services = services;
        this.session = session;
        this.name = definition.getTable();
        Optional<TableMetadata> replaced =
                replace ? services.catalog().loadTable(session, name).map(LoadedTable::metadata) : Optional.empty();
        this.replacesTable = replaced.isPresent();

        TableDefinition table = define(services, session, definition, replaced);
        try {
            this.pending = replace
                    ? services.catalog().newReplaceTable(session, name, table)
                    : services.catalog().newCreateTable(session, name, table);
        } catch (IllegalArgumentException | ValidationException e) {
            throw invalid(name, e);
        }
    }

    /** Translates the statement's columns and properties into Iceberg's. */
    static TableDefinition define(
            WriteServices services,
            ConnectorSession session,
            ConnectorTableMetadata definition,
            Optional<TableMetadata> replaced) {
        Map<String, Object> given = new HashMap<>(definition.getProperties());
        if (replaced.isPresent()
                && given.get(TableSettings.LOCATION) instanceof String location
                && !Locations.canonical(location)
                        .equals(Locations.canonical(replaced.orElseThrow().location()))) {
            throw new TrinoException(
                    INVALID_TABLE_PROPERTY,
                    "The provided location '%s' does not match the existing table location '%s'"
                            .formatted(location, replaced.orElseThrow().location()));
        }
        // A table's format version never goes down.
        replaced.ifPresent(table -> given.put(
                TableSettings.FORMAT_VERSION, Math.max(table.formatVersion(), TableSettings.formatVersion(given))));
        Schema schema = ColumnTypes.schemaOf(
                definition.getColumns(),
                TableSettings.formatVersion(given),
                session.getTimeZoneKey().getZoneId());
        Map<String, String> properties = services.settings().forNewTable(given, schema);
        definition.getComment().ifPresent(comment -> properties.put(TableProperties.COMMENT, comment));
        try {
            return new TableDefinition(
                    schema,
                    Partitioning.parse(
                            schema,
                            TableSettings.strings(given.get(Partitioning.PROPERTY)),
                            Partitioning.allFields(
                                    replaced.map(TableMetadata::specs).orElse(List.of()))),
                    Sorting.parse(schema, TableSettings.strings(given.get(Sorting.PROPERTY))),
                    Optional.ofNullable((String) given.get(TableSettings.LOCATION)),
                    properties);
        } catch (IllegalArgumentException | ValidationException e) {
            throw invalid(definition.getTable(), e);
        }
    }

    private static TrinoException invalid(SchemaTableName name, RuntimeException cause) {
        return new TrinoException(
                INVALID_TABLE_PROPERTY, "Cannot create table %s: %s".formatted(name, cause.getMessage()), cause);
    }

    WriteTarget target() {
        WriteTarget target =
                WriteTarget.of(name, pending.table(), services.session().options(session));
        return WriteSession.collectsStatistics(session)
                ? target.withSketchedFields(DistinctValues.fieldsToExtend(pending.table(), null))
                : target;
    }

    Optional<ConnectorTableCredentials> credentials() {
        return VendedCredentials.of(pending.operations().io());
    }

    Optional<ConnectorOutputMetadata> commit(WriteResult result) {
        commitStarted = true;
        Append append = new Append(result, false);
        services.committer().create(session, pending, result.paths(), append);
        return append.output();
    }

    /** Deletes what sinks finished before the query failed, and so never reported. */
    void abandon() {
        if (commitStarted || replacesTable) {
            return;
        }
        WriteTarget target = target();
        try {
            target.locations(session.getQueryId()).deleteAll(pending.storage().fileSystem());
        } catch (IOException | TrinoException e) {
            log.warn(e, "Cannot delete the files that the failed creation of %s left in %s", name, target.location());
        }
        pending.undo().run();
    }
}
