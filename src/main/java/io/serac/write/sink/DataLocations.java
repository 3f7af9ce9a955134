package io.serac.write.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import io.serac.catalog.DeletionRule;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.LocationUtil;
import org.apache.iceberg.util.PropertyUtil;

/** Names the data and delete files of one query. */
public final class DataLocations {
    private static final int MAX_FOLDER_NAME = 160; // file systems allow 255 bytes

    private final String folder;
    private final boolean hashed;
    private final String tableFolders;
    private final boolean partitionFolders;
    private final String queryId;

    DataLocations(String tableLocation, Map<String, String> properties, String queryId) {
        this.folder = LocationUtil.stripTrailingSlash(properties.getOrDefault(
                TableProperties.WRITE_DATA_LOCATION, LocationUtil.stripTrailingSlash(tableLocation) + "/data"));
        this.hashed = PropertyUtil.propertyAsBoolean(properties, TableProperties.OBJECT_STORE_ENABLED, false);
        this.tableFolders =
                folder.startsWith(LocationUtil.stripTrailingSlash(tableLocation)) ? "" : lastTwoFolders(tableLocation);
        this.partitionFolders = !hashed
                || PropertyUtil.propertyAsBoolean(
                        properties, TableProperties.WRITE_OBJECT_STORE_PARTITIONED_PATHS, true);
        this.queryId = queryId;
    }

    public String newFile(PartitionSpec spec, StructLike partition, FileFormat format) {
        return spec.isPartitioned() && partitionFolders
                ? newFile(partitionPath(spec, partition), format)
                : newFile(format);
    }

    /** For a file that belongs to no one partition. */
    public String newFile(FileFormat format) {
        return newFile("", format);
    }

    private String newFile(String partitionPath, FileFormat format) {
        String name = format.addExtension(queryId + "-" + UUID.randomUUID());
        return folder + "/" + (hashed ? entropy(name) + tableFolders : "") + partitionPath + name;
    }

    /** Deletes whatever the query wrote. It lists the table's files, so it suits a table that was never created. */
    public void deleteAll(TrinoFileSystem fileSystem) throws IOException {
        List<String> written = new ArrayList<>();
        for (FileIterator files = fileSystem.listFiles(Location.of(folder)); files.hasNext(); ) {
            Location file = files.next().location();
            if (file.fileName().startsWith(queryId + "-")) {
                written.add(file.toString());
            }
        }
        DeletionRule.deleteUncommitted(fileSystem, written);
    }

    // Iceberg spells each folder name=value with both sides URL-encoded, so none can be ".." or hold a separator.
    private static String partitionPath(PartitionSpec spec, StructLike partition) {
        StringBuilder path = new StringBuilder();
        for (String name : Splitter.on('/').split(spec.partitionToPath(partition))) {
            // Nothing reads a partition from its folder, so long names may collide. The cut spares the last escape.
            int escape = name.length() > MAX_FOLDER_NAME ? name.indexOf('%', MAX_FOLDER_NAME - 2) : -1;
            path.append(
                            name,
                            0,
                            Math.min(name.length(), escape < 0 ? MAX_FOLDER_NAME : Math.min(escape, MAX_FOLDER_NAME)))
                    .append('/');
        }
        return path.toString();
    }

    /** In a data folder outside the table, Iceberg puts these after the hash. Catalogs' storage policies rely on that. */
    private static String lastTwoFolders(String tableLocation) {
        List<String> names = Splitter.on('/')
                .omitEmptyStrings()
                .splitToStream(Location.of(tableLocation).path())
                .filter(name -> !name.equals(".") && !name.equals(".."))
                .toList();
        return names.stream()
                .skip(Math.max(0, names.size() - 2))
                .map(name -> name + "/")
                .collect(joining());
    }

    /** Twenty bits as folders, which spread requests over an object store's shards. */
    private static String entropy(String name) {
        String bits = Integer.toBinaryString(
                Hashing.murmur3_32_fixed().hashString(name, UTF_8).asInt() | Integer.MIN_VALUE);
        return "%s/%s/%s/%s/"
                .formatted(bits.substring(12, 16), bits.substring(16, 20), bits.substring(20, 24), bits.substring(24));
    }
}
