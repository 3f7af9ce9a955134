package io.serac.write.imports;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.serac.error.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;
import static io.trino.spi.StandardErrorCode.ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.StandardErrorCode.NOT_FOUND;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import com.google.common.base.Splitter;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.serac.catalog.LoadedTable;
import io.serac.format.DeletedRows;
import io.serac.format.FormatReaders;
import io.serac.format.NameMappings;
import io.serac.format.ReadOptions;
import io.serac.format.ReadRequest;
import io.serac.manifest.TableSnapshot;
import io.serac.metrics.Counters;
import io.serac.plan.FilePlanner;
import io.serac.plan.PlanOptions;
import io.serac.plan.PlannedFile;
import io.serac.plan.PlannedManifest;
import io.serac.storage.Locations;
import io.serac.storage.StoredFile;
import io.serac.vector.Batch;
import io.serac.vector.BatchReader;
import io.serac.vector.Vector;
import io.serac.write.commit.Committer;
import io.serac.write.maintenance.FolderListing;
import io.trino.filesystem.FileEntry;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInputFile;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types;

/** Adds existing Parquet or ORC files to an unpartitioned table, where they lie. All of them are added, or none. */
public final class FileImport {
    private final Committer committer;
    private final FilePlanner planner;
    private final FormatReaders readers;
    private final ImportClaims claims;

    /** What to do about folders below the given one: import them, pass over them, or fail. */
    public enum Recursion {
        TRUE,
        FALSE,
        FAIL
    }

    public FileImport(Committer committer, FilePlanner planner, FormatReaders readers, ImportClaims claims) {
        this.claims = claims;
        this.committer = committer;
        this.planner = planner;
        this.readers = readers;
    }

    public Map<String, Long> run(
            ConnectorSession session, LoadedTable table, String location, FileFormat format, Recursion recursion) {
        if (table.metadata().spec().isPartitioned()) {
            throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "The procedure does not support partitioned tables");
        }
        Table target = table.table();
        Optional<NameMapping> stored = NameMappings.stored(table.metadata().properties());
        NameMapping mapping = NameMappings.extend(stored, target.schema(), _ -> List.of());
        SetMultimap<Integer, String> spellings = LinkedHashMultimap.create();
        List<DataFile> files = list(table, location, recursion).stream()
                .map(file -> describe(table, target, file, format, mapping, spellings))
                .toList();
        if (!files.isEmpty()) {
            committer.commit(session, table, SnapshotRef.MAIN_BRANCH, "add files to", List.of(), commit -> {
                checkNew(new TableSnapshot(table.metadata(), target.schema(), commit.head(), table.storage()), files);
                ValidationException.check(
                        commit.table().schema().sameSchema(table.metadata().schema()),
                        "The table's columns were changed meanwhile");
                NameMappings.store(
                        commit.transaction(),
                        NameMappings.extend(
                                NameMappings.stored(commit.table().properties()),
                                commit.table().schema(),
                                spellings::get));
                AppendFiles append = commit.transaction().newAppend();
                files.forEach(append::appendFile);
                commit.stage(append);
                claims.record(session, table, commit, files);
            });
        }
        return Map.of("added_data_files", (long) files.size());
    }

    private static List<FileEntry> list(LoadedTable table, String location, Recursion recursion) {
        TrinoFileSystem fileSystem = table.storage().fileSystem();
        try {
            if (!location.endsWith("/")
                    && !fileSystem.directoryExists(Locations.folder(location)).orElse(false)) {
                TrinoInputFile file = fileSystem.newInputFile(Locations.parse(location));
                if (file.exists()) {
                    return List.of(
                            new FileEntry(file.location(), file.length(), file.lastModified(), Optional.empty()));
                }
            }
        } catch (IOException e) {
            throw new TrinoException(ICEBERG_FILESYSTEM_ERROR, "Cannot look at %s: %s".formatted(location, e), e);
        }
        List<FileEntry> all = FolderListing.of(table, location);
        if (all.isEmpty()) {
            throw new TrinoException(NOT_FOUND, "Location not found: " + location);
        }
        List<FileEntry> files = new ArrayList<>();
        for (FileEntry file : all) {
            String path = Locations.canonical(file.location().toString())
                    .substring(Locations.canonical(location).length());
            List<String> steps = Splitter.on('/').omitEmptyStrings().splitToList(path);
            // Markers, checksums and unfinished output, by Hadoop's convention
            if (steps.stream().anyMatch(step -> step.startsWith("_") || step.startsWith("."))) {
                continue;
            }
            if (steps.size() == 1 || recursion == Recursion.TRUE) {
                files.add(file);
            } else if (recursion == Recursion.FAIL) {
                throw new TrinoException(
                        NOT_SUPPORTED,
                        "Recursive directory must not exist when recursive_directory argument is 'fail': "
                                + file.location());
            }
        }
        return files;
    }

    /** @param spellings collects, by field id, the names that the name mapping needs for the file */
    private DataFile describe(
            LoadedTable table,
            Table target,
            FileEntry entry,
            FileFormat format,
            NameMapping mapping,
            SetMultimap<Integer, String> spellings) {
        String path = entry.location().toString();
        try (StoredFile file = table.storage().open(path, entry.length(), new Counters())) {
            ForeignFile footer = ForeignFile.read(file, format);
            ColumnMatch match = new ColumnMatch(path, footer.columns(), table.metadata(), mapping);
            for (int fieldId : match.byFieldId().keySet()) {
                match.spelling(fieldId).ifPresent(name -> spellings.put(fieldId, name));
            }
            Metrics metrics = footer.metrics(match.byFieldId(), target.schema(), MetricsConfig.forTable(target));
            checkRows(file, format, metrics.recordCount(), target.schema(), mapping);
            return DataFiles.builder(target.spec())
                    .withPath(path)
                    .withFormat(format)
                    .withFileSizeInBytes(entry.length())
                    .withMetrics(metrics)
                    .withSplitOffsets(footer.splitOffsets().isEmpty() ? null : footer.splitOffsets())
                    .build();
        }
    }

    /** Reads the first rows, which shows that the types fit, and all of the columns that are NOT NULL. */
    private void checkRows(StoredFile file, FileFormat format, long rowCount, Schema schema, NameMapping mapping) {
        Set<Integer> fieldIds =
                schema.columns().stream().map(Types.NestedField::fieldId).collect(toImmutableSet());
        List<Types.NestedField> required =
                schema.columns().stream().filter(Types.NestedField::isRequired).toList();
        ReadRequest request = new ReadRequest(
                file,
                rowCount,
                0,
                file.length(),
                schema,
                Optional.of(mapping),
                fieldIds,
                List::of,
                DeletedRows.NONE,
                ReadOptions.DEFAULT.withoutDataCache(),
                new Counters());
        try (BatchReader rows = readers.open(format, request)) {
            Batch batch = rows.next();
            if (batch != null) {
                fieldIds.forEach(batch::column);
            }
            for (; batch != null && !required.isEmpty(); batch = rows.next()) {
                for (Types.NestedField column : required) {
                    Vector values = batch.column(column.fieldId());
                    if (IntStream.range(0, values.size()).anyMatch(values::isNull)) {
                        throw new TrinoException(
                                CONSTRAINT_VIOLATION,
                                "NULL value not allowed for NOT NULL column: %s, in %s"
                                        .formatted(column.name(), file.location()));
                    }
                }
            }
        }
    }

    private void checkNew(TableSnapshot table, List<DataFile> files) {
        Set<String> paths =
                files.stream().map(file -> Locations.canonical(file.location())).collect(toImmutableSet());
        for (PlannedManifest manifest : planner.plan(table, List.of(), PlanOptions.DEFAULT, new Counters())) {
            for (PlannedFile file : manifest.files()) {
                if (paths.contains(Locations.canonical(file.entry().path()))) {
                    throw new TrinoException(
                            ALREADY_EXISTS,
                            "File already exists: " + file.entry().path());
                }
            }
        }
    }
}
