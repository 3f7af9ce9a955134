package io.serac.catalog;

import static com.google.common.base.Preconditions.checkArgument;
import static io.serac.error.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;

import io.airlift.json.JsonCodec;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.CatalogSchemaName;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition.WhenStaleBehavior;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.iceberg.view.ViewMetadata;

/**
 * Materialized views where the bundled connector has none. Each is a standard Iceberg view, which other engines read as
 * a plain one. Its properties name a standard table in the same schema, which holds the rows.
 */
public record IcebergMaterializedViews(SeracCatalog catalog, IcebergViewStore store) implements MaterializedViewStore {
    private static final String VERSION = "serac.materialized-view.version";
    private static final String STORAGE_TABLE = "serac.materialized-view.storage-table";
    private static final String GRACE_PERIOD = "serac.materialized-view.grace-period";
    private static final String WHEN_STALE = "serac.materialized-view.when-stale";
    private static final String PATH = "serac.materialized-view.path";
    private static final String CURRENT_VERSION = "1";
    private static final String STORAGE_PREFIX = "serac_storage_";
    private static final Pattern STORAGE_NAME = Pattern.compile(STORAGE_PREFIX + "[0-9a-f]{32}");
    private static final JsonCodec<List<CatalogSchemaName>> PATH_CODEC =
            JsonCodec.listJsonCodec(CatalogSchemaName.class);

    /** A schema without a table of such a name has no materialized view of this form. */
    public static boolean isStorageName(SchemaTableName table) {
        return STORAGE_NAME.matcher(table.getTableName()).matches();
    }

    /** Another engine may replace the view with one of its own dialect, and leave our properties behind. */
    static boolean isMaterialized(ViewMetadata view) {
        return view.properties().containsKey(VERSION)
                && IcebergViews.trinoSql(view).isPresent();
    }

    @Override
    public Optional<MaterializedView> load(ConnectorSession session, SchemaTableName name) {
        Optional<ViewMetadata> view;
        try {
            view = store.find(session, name);
        } catch (TrinoException e) {
            if (!TableMetadataFiles.isDamage(e)) {
                throw e;
            }
            // It counts as a plain view, which reports the damage when it is read, and can be dropped
            return Optional.empty();
        }
        return view.filter(IcebergMaterializedViews::isMaterialized).map(found -> parse(name, found));
    }

    @Override
    public void create(
            ConnectorSession session,
            SchemaTableName name,
            MaterializedViewDefinition definition,
            TableDefinition storage,
            Consumer<PendingTable> commit) {
        SchemaTableName table = new SchemaTableName(
                name.getSchemaName(),
                STORAGE_PREFIX + UUID.randomUUID().toString().replace("-", ""));
        MaterializedView view = new MaterializedView(name, definition, Optional.of(session.getUser()), table);
        commit.accept(catalog.newCreateTable(session, table, storage));
        try {
            CommitOutcome.send(
                    () -> store.add(
                            session,
                            name,
                            store.views()
                                    .create(
                                            name,
                                            definition.asView(view.owner()),
                                            store.newLocation(session, name),
                                            plain -> mark(plain, view))),
                    () -> load(session, name)
                            .filter(latest -> latest.storage().equals(table))
                            .isPresent());
        } catch (RuntimeException e) {
            if (CommitOutcome.of(e) == CommitOutcome.REFUSED) {
                view.dropStorageTable(catalog, session);
            }
            throw e;
        }
    }

    @Override
    public void replace(
            ConnectorSession session,
            MaterializedView view,
            MaterializedViewDefinition definition,
            TableDefinition storage,
            Consumer<PendingTable> commit) {
        SchemaTableName name = view.name();
        MaterializedView changed =
                new MaterializedView(name, definition, Optional.of(session.getUser()), view.storage());
        commit.accept(catalog.newReplaceTable(session, view.storage(), storage));
        store.update(session, name, base -> {
            if (!view.storage().getTableName().equals(base.properties().get(STORAGE_TABLE))) {
                throw new TrinoException(
                        TRANSACTION_CONFLICT, "Materialized view %s was dropped meanwhile".formatted(name));
            }
            return store.views().replace(name, base, definition.asView(changed.owner()), plain -> mark(plain, changed));
        });
    }

    @Override
    public void setColumnComment(
            ConnectorSession session, SchemaTableName name, String column, Optional<String> comment) {
        store.update(session, name, base -> {
            MaterializedView view = parse(name, base);
            return store.views()
                    .withComments(
                            base,
                            view.definition().withColumnComment(column, comment).asView(view.owner()));
        });
    }

    @Override
    public void rename(ConnectorSession session, SchemaTableName source, SchemaTableName target) {
        store.rename(session, source, target);
    }

    @Override
    public void drop(ConnectorSession session, MaterializedView view) {
        store.drop(session, view.name());
        view.dropStorageTable(catalog, session);
    }

    private static void mark(ViewMetadata.Builder plain, MaterializedView view) {
        MaterializedViewDefinition definition = view.definition();
        plain.setProperties(
                Map.of(VERSION, CURRENT_VERSION, STORAGE_TABLE, view.storage().getTableName()));
        IcebergViews.setProperty(plain, GRACE_PERIOD, definition.gracePeriod().map(Duration::toString));
        IcebergViews.setProperty(
                plain, WHEN_STALE, definition.whenStaleBehavior().map(Enum::name));
        IcebergViews.setProperty(
                plain,
                PATH,
                Optional.of(definition.path()).filter(path -> !path.isEmpty()).map(PATH_CODEC::toJson));
    }

    private MaterializedView parse(SchemaTableName name, ViewMetadata view) {
        Map<String, String> properties = view.properties();
        if (!CURRENT_VERSION.equals(properties.get(VERSION))) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "Materialized view %s has %s=%s, and this release of Serac reads version %s"
                            .formatted(name, VERSION, properties.get(VERSION), CURRENT_VERSION));
        }
        ConnectorViewDefinition plain = store.views().toTrino(name, view);
        try {
            // Any other name could lead a refresh or a drop to somebody's table
            String table = properties.getOrDefault(STORAGE_TABLE, "");
            checkArgument(STORAGE_NAME.matcher(table).matches(), "%s is '%s'", STORAGE_TABLE, table);
            MaterializedViewDefinition definition = new MaterializedViewDefinition(
                    plain.getOriginalSql(),
                    plain.getCatalog(),
                    plain.getSchema(),
                    plain.getColumns(),
                    Optional.ofNullable(properties.get(GRACE_PERIOD)).map(Duration::parse),
                    Optional.ofNullable(properties.get(WHEN_STALE)).map(WhenStaleBehavior::valueOf),
                    plain.getComment(),
                    PATH_CODEC.fromJson(properties.getOrDefault(PATH, "[]")));
            return new MaterializedView(
                    name, definition, plain.getOwner(), new SchemaTableName(name.getSchemaName(), table));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new TrinoException(
                    ICEBERG_INVALID_METADATA,
                    "The properties of materialized view %s are damaged: %s".formatted(name, e.getMessage()),
                    e);
        }
    }
}
