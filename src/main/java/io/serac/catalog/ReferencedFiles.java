package io.serac.catalog;

import io.airlift.log.Logger;
import io.serac.storage.Locations;
import io.serac.storage.TableStorage;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/** The files that a table refers to, as far as its manifests can be read: a damaged table can be dropped too. */
final class ReferencedFiles {
    private static final Logger log = Logger.get(ReferencedFiles.class);

    private final TableMetadata table;
    private final TableStorage storage;
    private final Set<String> files = new LinkedHashSet<>();
    private boolean isComplete = true;

    ReferencedFiles(TableMetadata table, TableStorage storage) {
        this.table = table;
        this.storage = storage;
        FileIO io = storage.fileIo();
        Set<ManifestFile> manifests = new HashSet<>();
        table.snapshots().forEach(snapshot -> attempt(() -> manifests.addAll(snapshot.allManifests(io))));
        manifests.forEach(manifest -> attempt(() -> addContent(manifest, io)));
        manifests.forEach(manifest -> files.add(manifest.path()));
        table.snapshots().stream()
                .map(Snapshot::manifestListLocation)
                .filter(Objects::nonNull)
                .forEach(files::add);
        table.statisticsFiles().forEach(file -> files.add(file.path()));
        table.partitionStatisticsFiles().forEach(file -> files.add(file.path()));
        table.previousFiles().forEach(entry -> files.add(entry.file()));
        Optional.ofNullable(table.metadataFileLocation()).ifPresent(files::add);
    }

    /** Adds the table's metadata files that its log has forgotten. */
    void addUnlogged(List<String> present) {
        Set<String> logged = MetadataHistory.logged(table);
        for (String file : present) {
            if (TableMetadataFiles.isMetadataFile(file) && !logged.contains(Locations.name(file))) {
                attempt(() -> {
                    if (TableMetadataFiles.hasUuid(storage.fileSystem(), file, "table-uuid", table.uuid())) {
                        files.add(file);
                    }
                });
            }
        }
    }

    Set<String> files() {
        return files;
    }

    boolean isComplete() {
        return isComplete;
    }

    private void addContent(ManifestFile manifest, FileIO io) throws IOException {
        try (ManifestReader<? extends ContentFile<?>> reader = manifest.content() == ManifestContent.DATA
                ? ManifestFiles.read(manifest, io, table.specsById())
                : ManifestFiles.readDeleteManifest(manifest, io, table.specsById())) {
            reader.select(List.of("file_path")).forEach(file -> files.add(file.location()));
        }
    }

    private void attempt(Step step) {
        try {
            step.run();
        } catch (IOException | RuntimeException e) {
            isComplete = false;
            log.warn(e, "Cannot find all files of the table at %s", table.location());
        }
    }

    private interface Step {
        void run() throws IOException;
    }
}
