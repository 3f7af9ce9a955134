package io.serac.connector.maintenance;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.session.PropertyMetadata.stringProperty;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

import com.google.common.base.Enums;
import com.google.inject.Inject;
import io.airlift.json.JsonCodec;
import io.serac.catalog.HiveTable;
import io.serac.catalog.LoadedTable;
import io.serac.connector.catalog.RowRestrictions;
import io.serac.connector.node.ProcedureMethods;
import io.serac.connector.write.WriteConfig;
import io.serac.write.imports.FileImport.Recursion;
import io.serac.write.imports.HiveImport;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ColumnSchema;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.MapType;
import io.trino.spi.type.TypeManager;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The procedures that take a Hive table's files: {@code migrate} and {@code add_files_from_table}. */
public final class HiveProcedures {
    private static final String SCHEMA_NAME = "schema_name";
    private static final String TABLE_NAME = "table_name";
    private static final String PARTITION_FILTER = "partition_filter";
    private static final JsonCodec<Map<String, String>> FILTER = JsonCodec.mapJsonCodec(String.class, String.class);

    private final HiveImport hive;
    private final TypeManager types;
    private final int formatVersion;

    @Inject
    HiveProcedures(HiveImport hive, TypeManager types, WriteConfig config) {
        this.hive = hive;
        this.types = types;
        this.formatVersion = config.getFormatVersion();
    }

    Procedure migrateProcedure() {
        return new Procedure(
                "system",
                "migrate",
                List.of(
                        new Procedure.Argument("SCHEMA_NAME", VARCHAR),
                        new Procedure.Argument("TABLE_NAME", VARCHAR),
                        new Procedure.Argument("RECURSIVE_DIRECTORY", VARCHAR, false, utf8Slice("fail"))),
                ProcedureMethods.find(this, "migrate"));
    }

    public void migrate(
            ConnectorAccessControl accessControl,
            ConnectorSession session,
            @Nullable String schema,
            @Nullable String table,
            @Nullable String recursive) {
        SchemaTableName name = CatalogProcedures.name(schema, table);
        Recursion recursion = Enums.getIfPresent(
                        Recursion.class, String.valueOf(recursive).toUpperCase(ENGLISH))
                .toJavaUtil()
                .orElseThrow(() -> new TrinoException(
                        INVALID_PROCEDURE_ARGUMENT, "recursive_directory must be true, false or fail: " + recursive));
        // One table ends, and another begins
        accessControl.checkCanDropTable(null, name);
        accessControl.checkCanCreateTable(null, name, Map.of());
        try (ThreadContextClassLoader _ =
                new ThreadContextClassLoader(getClass().getClassLoader())) {
            hive.migrate(session, hive.load(session, name), recursion, formatVersion);
        }
    }

    PropertyMetadata<?>[] addFilesArguments() {
        return new PropertyMetadata<?>[] {
            stringProperty(SCHEMA_NAME, "The Hive table's schema", null, false),
            stringProperty(TABLE_NAME, "The Hive table", null, false),
            // A call carries its arguments as text
            new PropertyMetadata<>(
                    PARTITION_FILTER,
                    "The values that partitions must have to be imported",
                    new MapType(VARCHAR, VARCHAR, types.getTypeOperators()),
                    String.class,
                    null,
                    false,
                    filter -> JsonCodec.jsonCodec(Object.class).toJson(filter),
                    FILTER::fromJson),
            TableProcedures.RECURSION
        };
    }

    /** The import shows all of the source's rows to whoever may read the target. */
    void checkCanReadSource(ConnectorSession session, ConnectorAccessControl accessControl, ProcedureCall call) {
        HiveTable source = source(session, call);
        // Rules go by a column's name, so its type does not matter
        List<ColumnSchema> columns = Stream.concat(source.dataColumns().stream(), source.partitionColumns().stream())
                .map(column -> new ColumnMetadata(column.name(), VARCHAR).getColumnSchema())
                .toList();
        accessControl.checkCanSelectFromColumns(
                null,
                source.name(),
                Optional.empty(),
                columns.stream().map(ColumnSchema::getName).collect(toImmutableSet()));
        RowRestrictions.checkNone(accessControl, source.name(), columns);
    }

    Map<String, Long> addFiles(ConnectorSession session, LoadedTable table, ProcedureCall call) {
        return hive.addFiles(
                session,
                table,
                source(session, call),
                call.optional(PARTITION_FILTER, FILTER::fromJson).orElse(Map.of()),
                call.required(TableProcedures.RECURSION.getName(), Recursion::valueOf));
    }

    private HiveTable source(ConnectorSession session, ProcedureCall call) {
        return hive.load(
                session,
                CatalogProcedures.name(
                        call.required(SCHEMA_NAME, Function.identity()),
                        call.required(TABLE_NAME, Function.identity())));
    }
}
