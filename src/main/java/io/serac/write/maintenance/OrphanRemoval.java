package io.serac.write.maintenance;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import com.google.common.collect.ImmutableMap;
import io.serac.catalog.CatalogTables;
import io.serac.catalog.DeletionRule;
import io.serac.catalog.LoadedTable;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.TableLayout;
import io.serac.catalog.TableMetadataFiles;
import io.serac.manifest.ManifestCache;
import io.serac.storage.Locations;
import io.trino.filesystem.FileEntry;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** Deletes the old files in a table's folder to which nothing refers. */
public final class OrphanRemoval {
    private static final String VERSION_HINT = "version-hint.text";

    private final SeracCatalog catalog;
    private final ManifestCache manifests;

    public OrphanRemoval(SeracCatalog catalog, ManifestCache manifests) {
        this.catalog = catalog;
        this.manifests = manifests;
    }

    public Map<String, Long> run(ConnectorSession session, LoadedTable table, Instant olderThan) {
        DeletionRule.of(catalog, session, table).checkUnprotected();
        TableOperations operations = table.table().operations();
        List<FileEntry> listed =
                FolderListing.of(table.storage(), table.metadata().location());
        // Asked after the listing, so that every listed file that has been committed since is known.
        TableMetadata metadata = operations.refresh();
        DeletionRule rule = new DeletionRule(
                table.name(), metadata, table.storage(), () -> catalog.whyFilesAreShared(session, table));
        ReachableFiles reachable = ReachableFiles.of(manifests, metadata, table.storage());
        Set<String> needed = reachable.names();

        Map<String, Long> orphanSizes = new HashMap<>();
        for (FileEntry file : listed) {
            String name = file.location().fileName();
            String path = file.location().toString();
            if (TableMetadataFiles.isMetadataFile(name) && !rule.isSetAside(path)) {
                checkNotAnotherTable(table, metadata, path, needed.contains(name));
            }
            if (!needed.contains(name)
                    && !name.equals(VERSION_HINT)
                    && file.lastModified().isBefore(olderThan)) {
                orphanSizes.put(path, file.length());
            }
        }
        Set<String> deleted = orphanSizes.isEmpty() ? Set.of() : delete(session, table, rule, orphanSizes.keySet());
        return ImmutableMap.of(
                "processed_manifests_count", (long) reachable.manifestCount(),
                "active_files_count", (long) needed.size(),
                "scanned_files_count", (long) listed.size(),
                "deleted_files_count", (long) deleted.size(),
                "deleted_bytes", deleted.stream().mapToLong(orphanSizes::get).sum());
    }

    private Set<String> delete(ConnectorSession session, LoadedTable table, DeletionRule rule, Set<String> orphans) {
        String location = table.metadata().location();
        Set<String> neededByOthers =
                new HashSet<>(ReachableFiles.namesInUse(manifests, rule.versionsOfOtherNames(), table.storage()));
        List<String> foldersOfOthers = new ArrayList<>();
        CatalogTables.except(catalog, session, table.name()).forEach(other -> {
            List<String> inside = TableLayout.ownFolders(other.metadata()).stream()
                    .map(other.storage()::resolve)
                    .filter(folder -> Locations.mayContain(/* folder= */ location, /* location= */ folder))
                    .toList();
            foldersOfOthers.addAll(inside);
            // Its partition folders may lead into this table's
            if (Locations.mayContain(TableLayout.dataFolder(other.metadata()), location)) {
                neededByOthers.addAll(ReachableFiles.namesInUse(manifests, List.of(other.metadata()), other.storage()));
            }
        });
        return rule.deleteOrphans(orphans, neededByOthers, foldersOfOthers);
    }

    private static void checkNotAnotherTable(LoadedTable table, TableMetadata own, String file, boolean isLogged) {
        boolean inOwnFolder = Stream.of(TableMetadataFiles.folder(own), Locations.child(own.location(), "metadata"))
                .anyMatch(folder -> Locations.canonical(folder).equals(Locations.canonical(Locations.parent(file))));
        if (inOwnFolder && isLogged) {
            return;
        }
        TableMetadata other;
        try {
            other = TableMetadataFiles.parse(table.storage().fileSystem(), file);
        } catch (TrinoException e) {
            // A failed commit can leave half a file, which is an orphan like any other.
            if (TableMetadataFiles.isDamage(e)) {
                return;
            }
            throw e;
        }
        // A file with the table's UUID is a copy's, unless it lies where it was written
        if (!Objects.equals(other.uuid(), own.uuid())
                || !(inOwnFolder || Locations.contains(TableMetadataFiles.folder(other), file))) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "Cannot remove orphan files of %s: its folder also holds another table, whose metadata is %s"
                            .formatted(table.name(), file));
        }
    }
}
