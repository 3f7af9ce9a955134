package io.serac.catalog;

import static io.serac.error.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;

import io.serac.storage.Locations;
import io.serac.storage.StorageErrors;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Small operations on storage whose failures name the place. */
public final class StorageFiles {

    private StorageFiles() {}

    /** The files at any depth below the folder. */
    public static List<String> files(TrinoFileSystem fileSystem, String folder) {
        try {
            List<String> files = new ArrayList<>();
            FileIterator iterator = fileSystem.listFiles(Locations.folder(folder));
            while (iterator.hasNext()) {
                files.add(iterator.next().location().toString());
            }
            return files;
        } catch (IOException e) {
            throw StorageErrors.failure("list", folder, e);
        }
    }

    /** The names of the folders directly inside. */
    public static List<String> children(TrinoFileSystem fileSystem, String folder) {
        try {
            return fileSystem.listDirectories(Locations.folder(folder)).stream()
                    .map(child -> Locations.name(child.toString()))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw StorageErrors.failure("list", folder, e);
        }
    }

    public static boolean hasFiles(TrinoFileSystem fileSystem, String folder) {
        try {
            return fileSystem.listFiles(Locations.folder(folder)).hasNext();
        } catch (IOException e) {
            throw StorageErrors.failure("list", folder, e);
        }
    }

    /**
     * Checks that a table may be created in the folder, and gives the stray files that it holds. No other table may be
     * there, and a folder that the user chose may hold only what a dropped table can leave behind.
     */
    public static List<String> checkFree(TrinoFileSystem fileSystem, String folder, boolean isChosenByUser) {
        try {
            List<String> strays = new ArrayList<>();
            FileIterator iterator = fileSystem.listFiles(Locations.folder(folder));
            while (iterator.hasNext()) {
                String file = iterator.next().location().toString();
                boolean isLeftover = Locations.contains(Locations.child(folder, "data"), file)
                        || Locations.contains(Locations.child(folder, "metadata"), file);
                if (TableMetadataFiles.isMetadataFile(file) || (isChosenByUser && !isLeftover)) {
                    throw new TrinoException(
                            ICEBERG_FILESYSTEM_ERROR,
                            "Cannot create a table on a non-empty location: %s, which holds %s. Give another location, or none with iceberg.unique-table-location=true, or use register_table"
                                    .formatted(folder, file));
                }
                strays.add(file);
            }
            return strays;
        } catch (IOException e) {
            throw StorageErrors.failure("list", folder, e);
        }
    }

    public static boolean exists(TrinoFileSystem fileSystem, String file) {
        try {
            return fileSystem.newInputFile(Locations.parse(file)).exists();
        } catch (IOException e) {
            throw StorageErrors.failure("read", file, e);
        }
    }

    /** Whether the folder has Iceberg metadata files in its {@code metadata} folder. */
    static boolean holdsTable(TrinoFileSystem fileSystem, String folder) {
        return files(fileSystem, Locations.child(folder, "metadata")).stream()
                .anyMatch(TableMetadataFiles::isMetadataFile);
    }

    /** Hadoop writes one beside each local file. */
    public static String checksumFile(String file) {
        return Locations.child(Locations.parent(file), "." + Locations.name(file) + ".crc");
    }

    public static void write(TrinoFileSystem fileSystem, String location, byte[] contents) {
        try {
            fileSystem.newOutputFile(Locations.parse(location)).createOrOverwrite(contents);
        } catch (IOException e) {
            throw StorageErrors.failure("write", location, e);
        }
    }
}
