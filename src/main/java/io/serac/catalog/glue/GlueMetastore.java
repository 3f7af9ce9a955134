package io.serac.catalog.glue;

import static io.serac.catalog.glue.GlueEntries.MAX_NAME_LENGTH;
import static io.serac.catalog.glue.GlueEntries.METADATA_LOCATION;
import static io.serac.error.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static io.serac.error.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static io.trino.spi.StandardErrorCode.UNSUPPORTED_TABLE_TYPE;

import com.google.common.base.Strings;
import io.airlift.log.Logger;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.CommitOutcome;
import io.serac.catalog.MaterializedViewEntries;
import io.serac.catalog.Metastore;
import io.serac.catalog.Names;
import io.serac.catalog.Relation;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.ViewStore;
import io.serac.storage.Locations;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.security.ConnectorIdentity;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.glue.model.Database;
import software.amazon.awssdk.services.glue.model.DatabaseInput;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

/** Schemas and table pointers in AWS Glue, which keeps every name in lower case and is never told the user. */
public final class GlueMetastore implements Metastore {
    private static final Logger log = Logger.get(GlueMetastore.class);

    private final GlueSettings settings;
    private final GlueConnection glue;

    public GlueMetastore(GlueSettings settings) {
        this.settings = settings;
        this.glue = new GlueConnection(settings);
    }

    public ViewStore views() {
        return new GlueViews(this);
    }

    @Override
    public List<String> listSchemas(ConnectorIdentity user) {
        return glue.databases().stream().map(Database::name).toList();
    }

    @Override
    public Optional<Map<String, String>> loadSchema(ConnectorIdentity user, String schema) {
        return Optional.of(schema)
                .filter(GlueMetastore::isPossibleName)
                .flatMap(glue::database)
                .map(database -> Strings.isNullOrEmpty(database.locationUri())
                        ? Map.of()
                        : Map.of(SeracCatalog.LOCATION, database.locationUri()));
    }

    @Override
    public void createSchema(ConnectorIdentity user, String schema, Map<String, String> properties) {
        CatalogErrors.checkLength("Schema", schema, MAX_NAME_LENGTH);
        DatabaseInput database = DatabaseInput.builder()
                .name(schema)
                .locationUri(properties.get(SeracCatalog.LOCATION))
                .build();
        change(
                schema,
                () -> glue.createDatabase(database),
                () -> loadSchema(user, schema).equals(Optional.of(properties)));
    }

    @Override
    public void dropSchema(ConnectorIdentity user, String schema) {
        if (!glue.entries(schema).isEmpty()) {
            throw CatalogErrors.schemaNotEmpty(schema);
        }
        change(
                schema,
                () -> glue.deleteDatabase(schema),
                () -> glue.database(schema).isEmpty());
    }

    @Override
    public List<Relation> listRelations(ConnectorIdentity user, String schema) {
        try {
            return (isPossibleName(schema) ? glue.entries(schema) : List.<Table>of())
                    .stream()
                            .map(entry -> new Relation(new SchemaTableName(schema, entry.name()), typeOf(entry)))
                            .toList();
        } catch (TrinoException e) {
            if (!e.getErrorCode().equals(PERMISSION_DENIED.toErrorCode())) {
                throw e;
            }
            // Glue lists databases that the caller may not look into, and one of them must not fail every listing
            log.warn("Listing no tables of schema %s: %s", schema, e.getMessage());
            return List.of();
        }
    }

    @Override
    public String schemaLocation(ConnectorIdentity user, String schema) {
        Map<String, String> properties =
                loadSchema(user, schema).orElseThrow(() -> new SchemaNotFoundException(schema));
        return Optional.ofNullable(properties.get(SeracCatalog.LOCATION))
                .or(() -> settings.warehouse().map(folder -> Locations.child(folder, Names.folderName(schema + ".db"))))
                .orElseThrow(() -> new TrinoException(
                        ICEBERG_CATALOG_ERROR,
                        "Schema '%s' has no location: give the table one, or set hive.metastore.glue.default-warehouse-dir"
                                .formatted(schema)));
    }

    @Override
    public Optional<String> metadataLocation(ConnectorIdentity user, SchemaTableName table) {
        return findTable(table).map(entry -> pointer(table, entry));
    }

    @Override
    public void commit(
            ConnectorIdentity user,
            SchemaTableName table,
            @Nullable TableMetadata base,
            String location,
            TableMetadata metadata) {
        if (base == null) {
            TableInput entry = GlueEntries.asTable(
                    TableInput.builder().owner(user.getUser()).build());
            glue.create(table, GlueEntries.describe(GlueEntries.point(entry, location), metadata));
            return;
        }
        Table seen = existingTable(table);
        if (!pointer(table, seen).equals(base.metadataFileLocation())) {
            throw new CommitFailedException("Table %s has changed meanwhile", table);
        }
        glue.update(table, seen, GlueEntries.describe(GlueEntries.point(GlueEntries.copy(seen), location), metadata));
    }

    @Override
    public void dropTable(ConnectorIdentity user, SchemaTableName table) {
        existingTable(table);
        delete(table);
    }

    @Override
    public void renameTable(ConnectorIdentity user, SchemaTableName source, SchemaTableName target) {
        rename(source, existingTable(source), target);
    }

    @Override
    public List<String> metadataLocationsIn(ConnectorIdentity user, String schema, String folder) {
        List<Table> here = entriesIn(schema, folder);
        Stream<Table> elsewhere = here.stream()
                .flatMap(entry -> GlueEntries.parameter(entry, GlueRename.OTHER_SCHEMA).stream())
                .filter(other -> !other.equals(schema))
                .distinct()
                .flatMap(other -> entriesIn(other, folder).stream());
        return Stream.concat(here.stream(), elsewhere)
                .flatMap(entry -> GlueEntries.parameter(entry, METADATA_LOCATION).stream())
                .toList();
    }

    @Override
    public Optional<MaterializedViewEntries> materializedViews() {
        return Optional.of(new GlueMaterializedViewEntries(this, glue));
    }

    @Override
    public void close() {
        glue.close();
    }

    Optional<Table> find(SchemaTableName name) {
        return isPossibleName(name.getSchemaName()) && isPossibleName(name.getTableName())
                ? glue.entry(name)
                : Optional.empty();
    }

    void create(SchemaTableName name, TableInput entry) {
        change(name, () -> glue.create(name, entry), () -> shows(name, entry));
    }

    void update(SchemaTableName name, Table seen, TableInput entry) {
        change(name, () -> glue.update(name, seen, entry), () -> shows(name, entry));
    }

    void rename(SchemaTableName source, Table entry, SchemaTableName target) {
        new GlueRename(this, glue, source, target).run(entry);
    }

    void delete(SchemaTableName name) {
        change(name, () -> glue.delete(name), () -> glue.entry(name).isEmpty());
    }

    boolean shows(SchemaTableName name, TableInput entry) {
        return glue.entry(name)
                .filter(found -> found.parameters().equals(entry.parameters())
                        && Objects.equals(found.viewOriginalText(), entry.viewOriginalText()))
                .isPresent();
    }

    static TrinoException changedMeanwhile(Object subject, RuntimeException cause) {
        return new TrinoException(
                TRANSACTION_CONFLICT, "Another writer has changed %s meanwhile. Try again".formatted(subject), cause);
    }

    /** For a change that is no commit of Iceberg's, so that nobody else tries it again or words its failure. */
    private static void change(Object subject, Runnable request, BooleanSupplier isVisible) {
        try {
            CommitOutcome.send(request, isVisible);
        } catch (CommitFailedException e) {
            throw changedMeanwhile(subject, e);
        } catch (CommitStateUnknownException e) {
            throw new TrinoException(
                    ICEBERG_CATALOG_ERROR,
                    "The change to %s may or may not have taken effect: %s"
                            .formatted(
                                    subject,
                                    Objects.requireNonNullElse(e.getCause(), e).getMessage()),
                    e);
        }
    }

    private List<Table> entriesIn(String schema, String folder) {
        return glue.entries(schema).stream()
                .filter(entry -> GlueEntries.parameter(entry, METADATA_LOCATION)
                        .filter(location -> Locations.contains(folder, location))
                        .isPresent())
                .toList();
    }

    private Optional<Table> findTable(SchemaTableName name) {
        Optional<Table> entry = find(name)
                .filter(found -> !GlueViews.isView(found) && !GlueMaterializedViewEntries.isMaterializedView(found));
        if (entry.isPresent() && !GlueEntries.isIceberg(entry.get())) {
            throw new TrinoException(UNSUPPORTED_TABLE_TYPE, "Not an Iceberg table: " + name);
        }
        return entry;
    }

    private Table existingTable(SchemaTableName name) {
        return findTable(name).orElseThrow(() -> new TableNotFoundException(name));
    }

    private static String pointer(SchemaTableName name, Table entry) {
        return GlueEntries.parameter(entry, METADATA_LOCATION)
                .orElseThrow(() -> new TrinoException(
                        ICEBERG_INVALID_METADATA,
                        GlueEntries.parameter(entry, GlueRename.RENAMED_TO)
                                .map(target ->
                                        "%s was renamed to %s. If the old name remains, remove it with DROP TABLE"
                                                .formatted(name, target))
                                .orElse("The catalog holds no metadata location for table " + name)));
    }

    private static RelationType typeOf(Table entry) {
        if (GlueMaterializedViewEntries.isMaterializedView(entry)) {
            return RelationType.MATERIALIZED_VIEW;
        }
        return GlueEntries.VIEW_TYPE.equals(entry.tableType()) ? RelationType.VIEW : RelationType.TABLE;
    }

    /** Glue answers a question about any other name with an error. */
    private static boolean isPossibleName(String name) {
        return !name.isEmpty() && name.length() <= MAX_NAME_LENGTH;
    }
}
