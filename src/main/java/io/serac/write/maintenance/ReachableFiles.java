package io.serac.write.maintenance;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import io.serac.catalog.StorageFiles;
import io.serac.manifest.ListedManifest;
import io.serac.manifest.ManifestCache;
import io.serac.manifest.TableSnapshot;
import io.serac.metrics.Counters;
import io.serac.storage.Locations;
import io.serac.storage.TableStorage;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;

/**
 * The files that some snapshots need. Manifests are read through the cache, which refuses one that is not whole: a
 * short read here would pass live files off as garbage.
 */
final class ReachableFiles {
    private final ManifestCache manifests;
    private final TableMetadata metadata;
    private final TableStorage storage;
    private final Set<String> manifestPaths = new HashSet<>();
    private final Set<String> paths = new HashSet<>();

    ReachableFiles(ManifestCache manifests, TableMetadata metadata, TableStorage storage) {
        this.manifests = manifests;
        this.metadata = metadata;
        this.storage = storage;
    }

    /** All that the table's snapshots, statistics and metadata log refer to. */
    static ReachableFiles of(ManifestCache manifests, TableMetadata metadata, TableStorage storage) {
        ReachableFiles files = new ReachableFiles(manifests, metadata, storage);
        metadata.snapshots().forEach(files::add);
        files.addMetadata();
        return files;
    }

    /**
     * The names of the files that other names or tables refer to. Such a version may be long abandoned, so a snapshot
     * whose manifest list is gone counts as expired.
     */
    static Set<String> namesInUse(ManifestCache manifests, List<TableMetadata> versions, TableStorage storage) {
        Set<String> names = new HashSet<>();
        Set<Long> seen = new HashSet<>();
        for (TableMetadata version : versions) {
            ReachableFiles files = new ReachableFiles(manifests, version, storage);
            version.snapshots().stream()
                    .filter(snapshot -> seen.add(snapshot.snapshotId()))
                    .filter(snapshot -> snapshot.manifestListLocation() == null
                            || StorageFiles.exists(
                                    storage.fileSystem(), storage.resolve(snapshot.manifestListLocation())))
                    .forEach(files::add);
            files.addMetadata();
            names.addAll(files.names());
        }
        return names;
    }

    private void addMetadata() {
        paths.addAll(statisticsFiles(metadata));
        paths.add(metadata.metadataFileLocation());
        metadata.previousFiles().forEach(previous -> paths.add(previous.file()));
    }

    static List<String> statisticsFiles(TableMetadata metadata) {
        return Stream.concat(
                        metadata.statisticsFiles().stream().map(StatisticsFile::path),
                        metadata.partitionStatisticsFiles().stream().map(PartitionStatisticsFile::path))
                .toList();
    }

    void add(Snapshot snapshot) {
        TableSnapshot table = new TableSnapshot(metadata, metadata.schema(), Optional.of(snapshot), storage);
        Counters counters = new Counters();
        List<ListedManifest> unseen = manifests.list(table, true, counters).all().stream()
                .filter(listed -> manifestPaths.add(listed.path()))
                .toList();
        manifests.read(table, unseen.iterator(), counters).forEachRemaining(manifest -> {
            for (int file = 0; file < manifest.fileCount(); file++) {
                paths.add(manifest.path(file).toStringUtf8());
            }
        });
        // These include manifests with no live entry. A copy is asked, since a snapshot keeps what it has read.
        SnapshotParser.fromJson(SnapshotParser.toJson(snapshot))
                .allManifests(storage.fileIo())
                .forEach(manifest -> paths.add(manifest.path()));
        if (snapshot.manifestListLocation() != null) {
            paths.add(snapshot.manifestListLocation());
        }
    }

    Set<String> paths() {
        return paths;
    }

    /** Writers spell one location in several ways, so a file is spared if only its name matches. */
    Set<String> names() {
        return paths.stream().map(Locations::name).collect(toImmutableSet());
    }

    int manifestCount() {
        return manifestPaths.size();
    }
}
