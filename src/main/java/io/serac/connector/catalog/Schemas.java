package io.serac.connector.catalog;

import static io.trino.spi.StandardErrorCode.INVALID_SCHEMA_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.SCHEMA_NOT_EMPTY;
import static java.util.Locale.ENGLISH;

import com.google.inject.Inject;
import io.serac.catalog.MaterializedView;
import io.serac.catalog.Relation;
import io.serac.catalog.SeracCatalog;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.TrinoPrincipal;
import io.trino.spi.session.PropertyMetadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lists, creates, changes and drops schemas. */
public final class Schemas {
    public static final List<PropertyMetadata<?>> PROPERTIES = List.of(
            PropertyMetadata.stringProperty(SeracCatalog.LOCATION, "The folder in which new tables go", null, false));

    private final SeracCatalog catalog;

    @Inject
    public Schemas(SeracCatalog catalog) {
        this.catalog = catalog;
    }

    public List<String> list(ConnectorSession session) {
        return catalog.listSchemas(session).stream()
                .map(schema -> schema.toLowerCase(ENGLISH))
                .filter(schema -> !schema.isEmpty())
                .distinct()
                .toList();
    }

    public boolean exists(ConnectorSession session, String schema) {
        return !schema.isEmpty()
                && schema.equals(schema.toLowerCase(ENGLISH))
                && catalog.loadSchema(session, schema).isPresent();
    }

    public Map<String, Object> properties(ConnectorSession session, String schema) {
        String location = catalog.loadSchema(session, schema)
                .orElseThrow(() -> new SchemaNotFoundException(schema))
                .get(SeracCatalog.LOCATION);
        return location == null ? Map.of() : Map.of(SeracCatalog.LOCATION, location);
    }

    public Optional<TrinoPrincipal> owner(ConnectorSession session, String schema) {
        return catalog.schemaOwners(schema).flatMap(owners -> owners.owner(session.getIdentity(), schema));
    }

    public void setOwner(ConnectorSession session, String schema, TrinoPrincipal owner) {
        catalog.schemaOwners(schema)
                .orElseThrow(() -> new TrinoException(
                        NOT_SUPPORTED,
                        "Schema '%s' cannot have an owner. Only a Hive Metastore records one".formatted(schema)))
                .setOwner(session.getIdentity(), schema, owner);
    }

    public void create(ConnectorSession session, String schema, Map<String, Object> properties, TrinoPrincipal owner) {
        Map<String, String> stored = LocationProperty.read(properties, INVALID_SCHEMA_PROPERTY)
                .map(location -> Map.of(SeracCatalog.LOCATION, location))
                .orElse(Map.of());
        catalog.schemaOwners(schema)
                .ifPresentOrElse(
                        owners -> owners.createSchema(session.getIdentity(), schema, stored, owner),
                        () -> catalog.createSchema(session, schema, stored));
    }

    public void drop(ConnectorSession session, String schema, boolean cascade) {
        if (cascade) {
            // Checked first: the catalog would refuse only after the tables are gone
            List<String> nested = list(session).stream()
                    .filter(other -> other.startsWith(schema + "."))
                    .toList();
            if (!nested.isEmpty()) {
                throw new TrinoException(
                        SCHEMA_NOT_EMPTY, "Cannot drop schema '%s': it holds the schemas %s".formatted(schema, nested));
            }
            List<Relation> relations = catalog.listRelations(session, schema);
            relations.forEach(relation -> checkCanDrop(session, relation));
            // These go first, and take their storage tables with them
            for (Relation relation : relations) {
                materializedView(session, relation)
                        .ifPresent(view ->
                                catalog.materializedViews(schema).orElseThrow().drop(session, view));
            }
            for (Relation relation : catalog.listRelations(session, schema)) {
                if (relation.type() == RelationType.TABLE) {
                    catalog.dropTable(session, relation.name());
                } else {
                    catalog.views(schema).orElseThrow().drop(session, relation.name());
                }
            }
        }
        catalog.dropSchema(session, schema);
    }

    private Optional<MaterializedView> materializedView(ConnectorSession session, Relation relation) {
        return catalog.materializedViews(relation.name().getSchemaName())
                .filter(_ -> relation.type() != RelationType.TABLE)
                .flatMap(store -> store.load(session, relation.name()));
    }

    /** A metastore also lists tables of other formats, and views of other kinds. */
    private void checkCanDrop(ConnectorSession session, Relation relation) {
        SchemaTableName name = relation.name();
        try {
            if (relation.type() == RelationType.TABLE) {
                catalog.checkCanDrop(session, name);
            } else if (materializedView(session, relation).isEmpty() && !Views.exists(catalog, session, name)) {
                throw new TrinoException(NOT_SUPPORTED, "%s is a view of another engine".formatted(name));
            }
        } catch (TrinoException e) {
            throw new TrinoException(
                    e::getErrorCode,
                    "Cannot drop schema '%s', and nothing in it was dropped: %s"
                            .formatted(name.getSchemaName(), e.getMessage()),
                    e);
        }
    }
}
