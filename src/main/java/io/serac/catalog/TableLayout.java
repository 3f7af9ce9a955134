package io.serac.catalog;

import com.google.common.base.Splitter;
import io.serac.storage.Locations;
import io.serac.storage.Relocation;
import io.serac.storage.StorageAccess;
import io.serac.storage.StorageFactory;
import io.trino.filesystem.TrinoFileSystem;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** Where a table's metadata says that its files go. */
public final class TableLayout {
    private static final Pattern UUID_IN_NAME = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern HASH_FOLDER = Pattern.compile("[01]{4}|[01]{8}");

    private TableLayout() {}

    public static String dataFolder(TableMetadata table) {
        return table.property(TableProperties.WRITE_DATA_LOCATION, Locations.child(table.location(), "data"));
    }

    public static List<String> ownFolders(TableMetadata table) {
        return List.of(table.location(), TableMetadataFiles.folder(table), dataFolder(table));
    }

    /** Iceberg's writers put a UUID in the name of each file. */
    public static boolean hasUniqueName(String file) {
        return UUID_IN_NAME.matcher(Locations.name(file)).find();
    }

    /** Every engine gives a table a name mapping when it imports files. */
    static boolean mayHaveImports(TableMetadata table) {
        return table.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING);
    }

    /** Whether the file has a place and a name that a writer of the table would choose. */
    static boolean followsLayout(TableMetadata table, String file) {
        if (Stream.of(TableMetadataFiles.folder(table), Locations.child(table.location(), "metadata"))
                .anyMatch(folder -> Locations.canonical(folder).equals(Locations.canonical(Locations.parent(file))))) {
            return true;
        }
        return hasUniqueName(file)
                && Stream.of(dataFolder(table), Locations.child(table.location(), "data"))
                        .filter(folder -> Locations.contains(folder, file))
                        .map(folder -> steps(folder, Locations.parent(file)))
                        .anyMatch(steps -> steps.stream().allMatch(TableLayout::isGeneratedFolder)
                                || HASH_FOLDER.matcher(steps.getFirst()).matches());
    }

    /** A partition's folder, or one of the object store layout. */
    static boolean isGeneratedFolder(String name) {
        return name.contains("=") || HASH_FOLDER.matcher(name).matches();
    }

    /** Hadoop's convention, by which other programs keep their logs and checkpoints beside data. */
    static boolean isHidden(String folder, String file) {
        return steps(folder, file).stream()
                .anyMatch(step -> step.startsWith(".") || (step.startsWith("_") && !isGeneratedFolder(step)));
    }

    /** The names on the way from a folder down to a location in it. */
    static List<String> steps(String folder, String location) {
        return Splitter.on('/')
                .omitEmptyStrings()
                .splitToList(Locations.canonical(location)
                        .substring(Locations.canonical(folder).length()));
    }

    /** See {@link SeracCatalog#whyFilesAreShared}. */
    public static Optional<String> whyCopy(TableMetadata table, StorageFactory storage) {
        return isCopy(table, storage)
                ? Optional.of("it is a copy of the table at " + table.location())
                : Optional.empty();
    }

    /** Whether the metadata file was read from outside the folders that the table's commits go to. */
    static boolean isCopy(TableMetadata table, StorageFactory storage) {
        if (table.metadataFileLocation() == null) {
            return false;
        }
        String folder = Locations.parent(table.metadataFileLocation());
        // Not every catalog obeys write.metadata.path, and old writers doubled a location's last slash
        return !storage.isSameFolder(folder, TableMetadataFiles.folder(table))
                && !storage.isSameFolder(Locations.parent(folder), table.location());
    }

    /** How to read a copy where it lies. Empty if its metadata file was copied without its manifests. */
    static Optional<Relocation> relocation(TableMetadata copy, TrinoFileSystem fileSystem) {
        Relocation relocation =
                new Relocation(copy.location(), Locations.parent(Locations.parent(copy.metadataFileLocation())));
        StorageAccess moved = new StorageAccess(TableMetadataFiles.uuid(copy), Optional.of(relocation));
        return Optional.ofNullable(copy.currentSnapshot())
                        .map(Snapshot::manifestListLocation)
                        .filter(list -> !StorageFiles.exists(fileSystem, moved.resolve(list)))
                        .isPresent()
                ? Optional.empty()
                : Optional.of(relocation);
    }
}
