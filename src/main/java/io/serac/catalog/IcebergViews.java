package io.serac.catalog;

import static io.serac.error.SeracErrorCode.ICEBERG_UNSUPPORTED_VIEW_DIALECT;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import io.airlift.json.JsonCodec;
import io.serac.type.TypeMapping;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.ConnectorViewDefinition.ViewColumn;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.view.ImmutableSQLViewRepresentation;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewProperties;
import org.apache.iceberg.view.ViewVersion;

/** Converts between Trino's views and those of Iceberg's view specification. */
public final class IcebergViews {
    private static final String DIALECT = "trino";
    private static final String OWNER = "trino.run-as-owner";
    // Iceberg has no varchar(3) or tinyint. This holds a fingerprint of the view's version, then Trino's types.
    private static final String EXACT_TYPES = "serac.column-types";
    private static final JsonCodec<List<String>> STRINGS = JsonCodec.listJsonCodec(String.class);

    private final String catalogName;
    private final TypeMapping types;

    /** @param catalogName Trino's name for the catalog that holds the views */
    public IcebergViews(String catalogName, TypeMapping types) {
        this.catalogName = catalogName;
        this.types = types;
    }

    public ConnectorViewDefinition toTrino(SchemaTableName name, ViewMetadata view) {
        ViewVersion version = view.currentVersion();
        String sql = trinoSql(view)
                .orElseThrow(() -> new TrinoException(
                        ICEBERG_UNSUPPORTED_VIEW_DIALECT,
                        "View %s is not written in Trino's dialect of SQL".formatted(name)));
        List<NestedField> fields = view.schema().columns();
        List<String> exact = STRINGS.fromJson(view.properties().getOrDefault(EXACT_TYPES, "[]"));
        boolean isExact = exact.size() == fields.size() + 1 && exact.getFirst().equals(fingerprint(sql, view.schema()));
        List<ViewColumn> columns = new ArrayList<>();
        for (NestedField field : fields) {
            TypeId type = isExact
                    ? TypeId.of(exact.get(columns.size() + 1))
                    : types.toTrino(field.type()).getTypeId();
            columns.add(new ViewColumn(field.name(), type, Optional.ofNullable(field.doc())));
        }
        // By the view specification, a view that names no default catalog means its own
        Optional<String> catalog = Optional.of(requireNonNullElse(version.defaultCatalog(), catalogName));
        Optional<String> schema =
                Optional.of(version.defaultNamespace().toString()).filter(text -> !text.isEmpty());
        Optional<String> owner = Optional.ofNullable(view.properties().get(OWNER));
        Optional<String> comment = Optional.ofNullable(view.properties().get(ViewProperties.COMMENT));
        return new ConnectorViewDefinition(sql, catalog, schema, columns, comment, owner, owner.isEmpty(), List.of());
    }

    static Optional<String> trinoSql(ViewMetadata view) {
        return view.currentVersion().representations().stream()
                .filter(representation -> representation instanceof SQLViewRepresentation query
                        && query.dialect().equalsIgnoreCase(DIALECT))
                .map(representation -> ((SQLViewRepresentation) representation).sql())
                .findFirst();
    }

    ViewMetadata create(
            SchemaTableName name,
            ConnectorViewDefinition definition,
            String location,
            Consumer<ViewMetadata.Builder> more) {
        return define(ViewMetadata.builder().setLocation(location), name, definition, more);
    }

    /** @param more adds to the same change */
    ViewMetadata replace(
            SchemaTableName name,
            ViewMetadata base,
            ConnectorViewDefinition definition,
            Consumer<ViewMetadata.Builder> more) {
        try {
            return define(ViewMetadata.buildFrom(base), name, definition, more);
        } catch (IllegalStateException e) {
            // Iceberg refuses to lose the SQL of another dialect
            throw new TrinoException(NOT_SUPPORTED, "View %s: %s".formatted(name, e.getMessage()), e);
        }
    }

    public ViewMetadata withComments(ViewMetadata base, ConnectorViewDefinition definition) {
        List<NestedField> fields = Streams.zip(
                        base.schema().columns().stream(),
                        definition.getColumns().stream(),
                        (field, column) -> NestedField.from(field)
                                .withDoc(column.getComment().orElse(null))
                                .build())
                .toList();
        Schema schema = new Schema(fields);
        ViewMetadata.Builder builder = ViewMetadata.buildFrom(base);
        if (!schema.sameSchema(base.schema())) {
            ViewVersion version = ImmutableViewVersion.builder()
                    .from(base.currentVersion())
                    .timestampMillis(System.currentTimeMillis())
                    .build();
            builder.setCurrentVersion(version, schema);
        }
        setProperty(builder, ViewProperties.COMMENT, definition.getComment());
        return builder.build();
    }

    private ViewMetadata define(
            ViewMetadata.Builder builder,
            SchemaTableName name,
            ConnectorViewDefinition definition,
            Consumer<ViewMetadata.Builder> more) {
        AtomicInteger ids = new AtomicInteger();
        List<NestedField> fields = new ArrayList<>();
        for (ViewColumn column : definition.getColumns()) {
            Type type = types.typeManager().getType(column.getType());
            fields.add(NestedField.optional(
                    ids.incrementAndGet(),
                    column.getName(),
                    ViewTypes.nearest(type, ids),
                    column.getComment().orElse(null)));
        }
        Schema schema = new Schema(fields);
        String sql = definition.getOriginalSql();
        builder.setCurrentVersion(
                ImmutableViewVersion.builder()
                        .versionId(1)
                        .schemaId(schema.schemaId())
                        .timestampMillis(System.currentTimeMillis())
                        .defaultCatalog(definition.getCatalog().orElse(null))
                        .defaultNamespace(Namespace.of(definition.getSchema().orElse(name.getSchemaName())))
                        .addRepresentations(ImmutableSQLViewRepresentation.builder()
                                .dialect(DIALECT)
                                .sql(sql)
                                .build())
                        .build(),
                schema);
        List<String> exact = new ArrayList<>(List.of(fingerprint(sql, schema)));
        definition.getColumns().forEach(column -> exact.add(column.getType().getId()));
        builder.setProperties(Map.of(EXACT_TYPES, STRINGS.toJson(exact)));
        more.accept(builder);
        setProperty(builder, OWNER, definition.getOwner().filter(_ -> !definition.isRunAsInvoker()));
        setProperty(builder, ViewProperties.COMMENT, definition.getComment());
        return builder.build();
    }

    static void setProperty(ViewMetadata.Builder builder, String name, Optional<String> value) {
        value.ifPresentOrElse(
                text -> builder.setProperties(Map.of(name, text)), () -> builder.removeProperties(Set.of(name)));
    }

    /** Another engine may replace the view and leave our property behind. */
    private static String fingerprint(String sql, Schema schema) {
        String columnTypes =
                schema.columns().stream().map(field -> field.type().toString()).collect(Collectors.joining(","));
        return Hashing.murmur3_128().hashString(sql + columnTypes, UTF_8).toString();
    }
}
