package io.serac.write.imports;

import static io.serac.error.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;
import static io.trino.spi.StandardErrorCode.ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.StandardErrorCode.NOT_FOUND;

import io.serac.catalog.LoadedTable;
import io.serac.format.FormatReaders;
import io.serac.manifest.TableSnapshot;
import io.serac.metrics.Counters;
import io.serac.plan.FilePlanner;
import io.serac.plan.PlanOptions;
import io.serac.plan.PlannedFile;
import io.serac.plan.PlannedManifest;
import io.serac.storage.Locations;
import io.serac.write.commit.Committer;
import io.serac.write.maintenance.FolderListing;
import io.trino.filesystem.FileEntry;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInputFile;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;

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
        ImportedFiles files = begin(table);
        StructLike unpartitioned = GenericRecord.create(table.metadata().spec().partitionType());
        list(table, location, recursion).forEach(file -> files.add(file, format, unpartitioned));
        return commit(session, table, files);
    }

    /** Fails if the table is read-only. */
    ImportedFiles begin(LoadedTable table) {
        return new ImportedFiles(table.table().operations().current(), table.storage(), readers);
    }

    Map<String, Long> commit(ConnectorSession session, LoadedTable table, ImportedFiles files) {
        if (!files.files().isEmpty()) {
            committer.commit(session, table, SnapshotRef.MAIN_BRANCH, "add files to", List.of(), commit -> {
                checkNew(
                        new TableSnapshot(table.metadata(), table.metadata().schema(), commit.head(), table.storage()),
                        files);
                files.stage(commit);
                claims.record(session, table, commit, files.files());
            });
        }
        return Map.of("added_data_files", (long) files.files().size());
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
        List<FileEntry> all = FolderListing.of(table.storage(), location);
        if (all.isEmpty()) {
            throw new TrinoException(NOT_FOUND, "Location not found: " + location);
        }
        return ImportedFiles.dataFiles(all, location, recursion);
    }

    private void checkNew(TableSnapshot table, ImportedFiles files) {
        for (PlannedManifest manifest : planner.plan(table, List.of(), PlanOptions.DEFAULT, new Counters())) {
            for (PlannedFile file : manifest.files()) {
                if (files.contains(file.entry().path())) {
                    throw new TrinoException(
                            ALREADY_EXISTS,
                            "File already exists: " + file.entry().path());
                }
            }
        }
    }
}
