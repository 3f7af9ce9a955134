package io.serac.write.imports;

import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Locale.ENGLISH;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.serac.catalog.HiveTable;
import io.serac.catalog.HiveTables;
import io.serac.catalog.LoadedTable;
import io.serac.catalog.PendingTable;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.TableDefinition;
import io.serac.format.FormatReaders;
import io.serac.format.StoredColumn;
import io.serac.storage.TableStorage;
import io.serac.write.commit.Committer;
import io.serac.write.imports.FileImport.Recursion;
import io.serac.write.maintenance.FolderListing;
import io.trino.filesystem.FileEntry;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Types.NestedField;

/** Gives the files of a Hive table to an Iceberg table, where they lie: to one that exists, or to one that takes its place. */
public final class HiveImport {
    /** These describe the entry or its files at one moment, and would go stale as properties. */
    private static final Set<String> PASSING_PARAMETERS = Set.of(
            "path", "transient_lastDdlTime", "serialization.format", "numFiles", "numRows", "totalSize", "rawDataSize");

    private final SeracCatalog catalog;
    private final Committer committer;
    private final FileImport fileImport;
    private final FormatReaders readers;

    public HiveImport(SeracCatalog catalog, Committer committer, FileImport fileImport, FormatReaders readers) {
        this.catalog = catalog;
        this.committer = committer;
        this.fileImport = fileImport;
        this.readers = readers;
    }

    public HiveTable load(ConnectorSession session, SchemaTableName name) {
        return hiveTables().load(session.getIdentity(), name);
    }

    /** @param partitionFilter by partition column, the value that a partition must have, as Hive writes it */
    public Map<String, Long> addFiles(
            ConnectorSession session,
            LoadedTable table,
            HiveTable source,
            Map<String, String> partitionFilter,
            Recursion recursion) {
        PartitionSpec spec = table.metadata().spec();
        List<String> keys = keys(source);
        if (!spec.fields().stream().allMatch(field -> field.transform().isIdentity())
                || !spec.fields().stream()
                        .map(field -> sourceName(spec, field))
                        .sorted()
                        .toList()
                        .equals(keys.stream().sorted().toList())) {
            throw new TrinoException(
                    INVALID_PROCEDURE_ARGUMENT,
                    "Table %s must be partitioned as %s is, by the columns %s"
                            .formatted(table.name(), source.name(), keys));
        }
        List<HiveTable.Folder> partitions = source.partitions();
        for (Map.Entry<String, String> wanted : partitionFilter.entrySet()) {
            int position = keys.indexOf(wanted.getKey().toLowerCase(ENGLISH));
            if (position < 0) {
                throw new TrinoException(
                        INVALID_PROCEDURE_ARGUMENT,
                        "partition_filter names '%s', and the partition columns of %s are %s"
                                .formatted(wanted.getKey(), source.name(), keys));
            }
            partitions = partitions.stream()
                    .filter(folder -> folder.values().get(position).equals(wanted.getValue()))
                    .toList();
        }
        if (partitions.isEmpty() && !partitionFilter.isEmpty()) {
            throw new TrinoException(
                    INVALID_PROCEDURE_ARGUMENT,
                    "Table %s has no partition with %s".formatted(source.name(), partitionFilter));
        }
        ImportedFiles files = fileImport.begin(table);
        partitions.forEach(folder -> add(files, table.storage(), spec, source, folder, recursion));
        return fileImport.commit(session, table, files);
    }

    /** One commit makes the Hive table an Iceberg table. Until then it is unchanged. */
    public void migrate(ConnectorSession session, HiveTable source, Recursion recursion, int formatVersion) {
        Schema schema = HiveColumnParser.toSchema(
                ImmutableList.copyOf(Iterables.concat(source.dataColumns(), source.partitionColumns())),
                source.format());
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        source.partitionColumns().forEach(column -> spec.identity(column.name()));
        Map<String, String> properties = new HashMap<>(source.parameters());
        properties.keySet().removeAll(PASSING_PARAMETERS);
        properties.putAll(Map.of(
                "migrated",
                "true",
                TableProperties.DEFAULT_FILE_FORMAT,
                source.format().name(),
                TableProperties.FORMAT_VERSION,
                Integer.toString(formatVersion)));
        PendingTable table = hiveTables()
                .newMigration(
                        session.getIdentity(),
                        source,
                        new TableDefinition(
                                schema,
                                spec.build(),
                                SortOrder.unsorted(),
                                Optional.of(source.location()),
                                properties));

        ImportedFiles files = new ImportedFiles(table.metadata(), table.storage(), readers);
        source.partitions()
                .forEach(folder -> add(files, table.storage(), table.metadata().spec(), source, folder, recursion));
        committer.create(session, table, List.of(), commit -> {
            files.stage(commit);
            commit.claim(files.files().stream().map(DataFile::location).toList(), List.of());
        });
    }

    private HiveTables hiveTables() {
        return catalog.hiveTables()
                .orElseThrow(() ->
                        new TrinoException(NOT_SUPPORTED, "Only a catalog of type hive_metastore has Hive tables"));
    }

    private static void add(
            ImportedFiles files,
            TableStorage storage,
            PartitionSpec spec,
            HiveTable source,
            HiveTable.Folder folder,
            Recursion recursion) {
        StructLike partition = partition(spec, keys(source), folder.values());
        for (FileEntry file :
                ImportedFiles.dataFiles(FolderListing.of(storage, folder.location()), folder.location(), recursion)) {
            // Hive writes an empty file for a bucket that has no rows
            if (file.length() > 0) {
                List<StoredColumn> columns = files.add(file, folder.format(), partition);
                if (folder.format() == FileFormat.ORC) {
                    checkNotRenamed(file, columns, source.dataColumns());
                }
            }
        }
    }

    private static StructLike partition(PartitionSpec spec, List<String> keys, List<String> values) {
        GenericRecord partition = GenericRecord.create(spec.partitionType());
        for (int position = 0; position < spec.fields().size(); position++) {
            PartitionField field = spec.fields().get(position);
            NestedField column = spec.schema().findField(field.sourceId());
            Object value = HiveColumnParser.partitionValue(column, values.get(keys.indexOf(sourceName(spec, field))));
            if (value == null && column.isRequired()) {
                throw new TrinoException(
                        CONSTRAINT_VIOLATION, "NULL value not allowed for NOT NULL column: " + column.name());
            }
            partition.set(position, value);
        }
        return partition;
    }

    /** Hive can read ORC columns by position, and Iceberg would read a column that has another name in the file as null. */
    private static void checkNotRenamed(FileEntry file, List<StoredColumn> stored, List<HiveTable.Field> declared) {
        List<String> storedNames = stored.stream()
                .map(column -> column.name().toLowerCase(ENGLISH))
                .toList();
        List<String> declaredNames =
                declared.stream().map(HiveTable.Field::name).toList();
        for (int position = 0; position < Math.min(stored.size(), declared.size()); position++) {
            if (!storedNames.contains(declaredNames.get(position))
                    && !declaredNames.contains(storedNames.get(position))) {
                throw new TrinoException(
                        NOT_SUPPORTED,
                        "Cannot import %s: it has the column %s where the Hive table has %s"
                                .formatted(file.location(), storedNames.get(position), declaredNames.get(position)));
            }
        }
    }

    private static List<String> keys(HiveTable table) {
        return table.partitionColumns().stream().map(HiveTable.Field::name).toList();
    }

    private static String sourceName(PartitionSpec spec, PartitionField field) {
        return spec.schema().findColumnName(field.sourceId()).toLowerCase(ENGLISH);
    }
}
