package io.serac.connector.maintenance;

import static io.trino.plugin.base.session.PropertyMetadataUtil.dataSizeProperty;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.session.PropertyMetadata.enumProperty;
import static io.trino.spi.session.PropertyMetadata.integerProperty;
import static io.trino.spi.session.PropertyMetadata.longProperty;
import static io.trino.spi.session.PropertyMetadata.stringProperty;
import static java.util.Objects.requireNonNull;

import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.serac.catalog.LoadedTable;
import io.serac.write.imports.FileImport;
import io.serac.write.maintenance.SnapshotExpiry;
import io.serac.write.sink.WriteOptions;
import io.serac.write.sink.WriteTarget;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableProcedureExecutionMode;
import io.trino.spi.connector.TableProcedureMetadata;
import io.trino.spi.session.PropertyMetadata;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.UpdateStatistics;

/** What {@code ALTER TABLE ... EXECUTE} offers. All but {@code optimize} run here, on the coordinator. */
public final class TableProcedures {
    public static final String OPTIMIZE = "OPTIMIZE";

    static final PropertyMetadata<FileImport.Recursion> RECURSION = enumProperty(
            "recursive_directory",
            "Whether to import the folders below",
            FileImport.Recursion.class,
            FileImport.Recursion.FAIL,
            false);

    private static final String ADD_FILES = "ADD_FILES";
    private static final String ADD_FILES_FROM_TABLE = "ADD_FILES_FROM_TABLE";
    private static final String FILE_SIZE_THRESHOLD = "file_size_threshold";
    private static final String SNAPSHOT_ID = "snapshot_id";
    private static final String TAG_NAME = "name";
    private static final String RETAIN_LAST = "retain_last";
    private static final String CLEAN_METADATA = "clean_expired_metadata";
    private static final String LOCATION = "location";
    private static final String FORMAT = "format";

    private final MaintenanceConfig config;
    private final Maintenance maintenance;
    private final HiveProcedures hive;
    private final Map<String, Definition> definitions = new LinkedHashMap<>();

    private enum ImportFormat {
        PARQUET,
        ORC
    }

    private interface Action {
        Map<String, Long> run(ConnectorSession session, LoadedTable table, ProcedureCall call);
    }

    private record Definition(List<PropertyMetadata<?>> arguments, Action action) {}

    @Inject
    public TableProcedures(MaintenanceConfig config, Maintenance maintenance, HiveProcedures hive) {
        this.hive = hive;
        this.config = config;
        this.maintenance = maintenance;
        PropertyMetadata<Long> snapshotId = longProperty(SNAPSHOT_ID, "A snapshot of the table", null, false);
        PropertyMetadata<String> tagName = stringProperty(TAG_NAME, "The tag's name", null, false);
        define(
                "OPTIMIZE_MANIFESTS",
                (session, table, _) -> maintenance.manifestCompaction().run(session, table));
        define(
                "EXPIRE_SNAPSHOTS",
                this::expireSnapshots,
                MinimumRetention.THRESHOLD,
                integerProperty(RETAIN_LAST, "Keep at least this many snapshots", null, false),
                booleanProperty(
                        CLEAN_METADATA, "Also remove schemas and partition specs that no snapshot uses", false, false));
        define(
                "REMOVE_ORPHAN_FILES",
                (session, table, call) ->
                        maintenance.orphans().run(session, table, MinimumRetention.ORPHAN_FILES.cutoff(session, call)),
                MinimumRetention.THRESHOLD);
        define("ROLLBACK_TO_SNAPSHOT", this::rollBack, snapshotId);
        define("DROP_EXTENDED_STATS", this::dropStatistics);
        define("CREATE_TAG", this::createTag, tagName, snapshotId);
        define("DROP_TAG", this::dropTag, tagName);
        define(
                ADD_FILES,
                this::addFiles,
                stringProperty(LOCATION, "A file, or a folder of files", null, false),
                enumProperty(FORMAT, "The format of the files", ImportFormat.class, null, false),
                RECURSION);
        define(ADD_FILES_FROM_TABLE, hive::addFiles, hive.addFilesArguments());
    }

    private void define(String name, Action action, PropertyMetadata<?>... arguments) {
        definitions.put(name, new Definition(List.of(arguments), action));
    }

    public Set<TableProcedureMetadata> metadata() {
        Set<TableProcedureMetadata> procedures = new HashSet<>();
        procedures.add(new TableProcedureMetadata(
                OPTIMIZE,
                TableProcedureExecutionMode.distributedWithFilteringAndRepartitioning(),
                List.of(dataSizeProperty(
                        FILE_SIZE_THRESHOLD,
                        "Rewrite files smaller than this",
                        DataSize.of(100, DataSize.Unit.MEGABYTE),
                        false))));
        definitions.forEach((name, definition) -> procedures.add(new TableProcedureMetadata(
                name, TableProcedureExecutionMode.coordinatorOnly(), definition.arguments())));
        return procedures;
    }

    public OptimizeHandle planOptimize(LoadedTable table, WriteOptions options, Map<String, Object> arguments) {
        WriteTarget target = WriteTarget.of(table.name(), table.table(), options);
        DataSize threshold = (DataSize) requireNonNull(arguments.get(FILE_SIZE_THRESHOLD));
        return new OptimizeHandle(
                table.metadata().formatVersion() >= 3 ? target.withRowLineage() : target, threshold.toBytes());
    }

    public ProcedureCall plan(
            ConnectorSession session,
            ConnectorAccessControl accessControl,
            SchemaTableName table,
            String procedure,
            Map<String, Object> arguments) {
        if (procedure.equals(ADD_FILES)) {
            if (!config.isAddFilesEnabled()) {
                throw new TrinoException(
                        PERMISSION_DENIED,
                        "add_files procedure is disabled: set %s=true".formatted(MaintenanceConfig.ADD_FILES_ENABLED));
            }
            accessControl.checkCanInsertIntoTable(null, table, Optional.empty());
        }
        ProcedureCall call = ProcedureCall.of(table, procedure, arguments);
        if (procedure.equals(ADD_FILES_FROM_TABLE)) {
            accessControl.checkCanInsertIntoTable(null, table, Optional.empty());
            hive.checkCanReadSource(session, accessControl, call);
        }
        return call;
    }

    public Map<String, Long> run(ConnectorSession session, LoadedTable table, ProcedureCall call) {
        return requireNonNull(definitions.get(call.procedure())).action().run(session, table, call);
    }

    private Map<String, Long> expireSnapshots(ConnectorSession session, LoadedTable table, ProcedureCall call) {
        Optional<Integer> retainLast = call.optional(RETAIN_LAST, Integer::valueOf);
        if (retainLast.isPresent() && retainLast.get() < 1) {
            throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "retain_last must be at least 1: " + retainLast.get());
        }
        maintenance
                .expiry()
                .run(
                        session,
                        table,
                        new SnapshotExpiry.Policy(
                                MinimumRetention.SNAPSHOTS.cutoff(session, call),
                                retainLast,
                                call.required(CLEAN_METADATA, Boolean::valueOf)));
        return Map.of();
    }

    private Map<String, Long> rollBack(ConnectorSession session, LoadedTable table, ProcedureCall call) {
        maintenance.references().rollBack(session, table, call.required(SNAPSHOT_ID, Long::valueOf));
        return Map.of();
    }

    private Map<String, Long> dropStatistics(ConnectorSession session, LoadedTable table, ProcedureCall call) {
        maintenance.committer().alter(session, table, "drop the statistics of", commit -> {
            UpdateStatistics update = commit.transaction().updateStatistics();
            commit.table().statisticsFiles().forEach(file -> update.removeStatistics(file.snapshotId()));
            update.commit();
        });
        return Map.of();
    }

    private Map<String, Long> createTag(ConnectorSession session, LoadedTable table, ProcedureCall call) {
        long snapshotId = call.optional(SNAPSHOT_ID, Long::valueOf)
                .or(() ->
                        Optional.ofNullable(table.metadata().currentSnapshot()).map(Snapshot::snapshotId))
                .orElseThrow(() -> new TrinoException(
                        INVALID_PROCEDURE_ARGUMENT, "Table %s has no snapshot to tag".formatted(table.name())));
        maintenance.references().createTag(session, table, call.required(TAG_NAME, Function.identity()), snapshotId);
        return Map.of();
    }

    private Map<String, Long> dropTag(ConnectorSession session, LoadedTable table, ProcedureCall call) {
        maintenance.references().dropTag(session, table, call.required(TAG_NAME, Function.identity()));
        return Map.of();
    }

    private Map<String, Long> addFiles(ConnectorSession session, LoadedTable table, ProcedureCall call) {
        return maintenance
                .fileImport()
                .run(
                        session,
                        table,
                        call.required(LOCATION, Function.identity()),
                        call.required(FORMAT, FileFormat::valueOf),
                        call.required(RECURSION.getName(), FileImport.Recursion::valueOf));
    }
}
