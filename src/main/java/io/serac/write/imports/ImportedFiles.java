package io.serac.write.imports;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import com.google.common.base.Splitter;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import io.serac.format.DeletedRows;
import io.serac.format.FormatReaders;
import io.serac.format.NameMappings;
import io.serac.format.ReadOptions;
import io.serac.format.ReadRequest;
import io.serac.format.StoredColumn;
import io.serac.metrics.Counters;
import io.serac.storage.Locations;
import io.serac.storage.StoredFile;
import io.serac.storage.TableStorage;
import io.serac.vector.Batch;
import io.serac.vector.BatchReader;
import io.serac.vector.Vector;
import io.serac.write.commit.Commit;
import io.trino.filesystem.FileEntry;
import io.trino.spi.TrinoException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types;

/** Checks and describes the files of one import, and stages them all in one snapshot. */
final class ImportedFiles {
    private final TableMetadata table;
    private final TableStorage storage;
    private final FormatReaders readers;
    private final MetricsConfig metricsConfig;
    private final NameMapping mapping;
    private final List<DataFile> files = new ArrayList<>();
    private final Set<String> paths = new HashSet<>();

    /** By field id, the names that the name mapping needs for these files. */
    private final SetMultimap<Integer, String> spellings = LinkedHashMultimap.create();

    ImportedFiles(TableMetadata table, TableStorage storage, FormatReaders readers) {
        this.table = table;
        this.storage = storage;
        this.readers = readers;
        this.metricsConfig = MetricsConfig.forTable(
                new BaseTable(new StaticTableOperations(table, storage.fileIo(), null), table.location()));
        this.mapping = NameMappings.extend(NameMappings.stored(table.properties()), table.schema(), _ -> List.of());
    }

    /** Of all the files below a folder, those that hold rows. */
    static List<FileEntry> dataFiles(List<FileEntry> all, String location, FileImport.Recursion recursion) {
        List<FileEntry> files = new ArrayList<>();
        for (FileEntry file : all) {
            String path = Locations.canonical(file.location().toString())
                    .substring(Locations.canonical(location).length());
            List<String> steps = Splitter.on('/').omitEmptyStrings().splitToList(path);
            // Markers, checksums and unfinished output, by Hadoop's convention
            if (steps.stream().anyMatch(step -> step.startsWith("_") || step.startsWith("."))) {
                continue;
            }
            if (steps.size() == 1 || recursion == FileImport.Recursion.TRUE) {
                files.add(file);
            } else if (recursion == FileImport.Recursion.FAIL) {
                throw new TrinoException(
                        NOT_SUPPORTED,
                        "Recursive directory must not exist when recursive_directory argument is 'fail': "
                                + file.location());
            }
        }
        return files;
    }

    /**
     * @param partition the file's values for the table's partition fields, which must all be identities
     * @return the file's top-level columns
     */
    List<StoredColumn> add(FileEntry entry, FileFormat format, StructLike partition) {
        String path = entry.location().toString();
        if (!paths.add(Locations.canonical(path))) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot import %s: it lies in two partitions".formatted(path));
        }
        try (StoredFile file = storage.open(path, entry.length(), new Counters())) {
            ForeignFile footer = ForeignFile.read(file, format);
            ColumnMatch match = new ColumnMatch(path, footer.columns(), table, mapping);
            for (int fieldId : match.byFieldId().keySet()) {
                match.spelling(fieldId).ifPresent(name -> spellings.put(fieldId, name));
            }
            // Readers take a partition column from the partition, whatever the file holds
            Metrics metrics = footer.metrics(
                    Maps.filterKeys(match.byFieldId(), fieldId -> !isPartitionSource(fieldId)),
                    table.schema(),
                    metricsConfig);
            checkRows(file, format, metrics.recordCount());
            files.add(DataFiles.builder(table.spec())
                    .withPath(path)
                    .withFormat(format)
                    .withPartition(partition)
                    .withFileSizeInBytes(entry.length())
                    .withMetrics(metrics)
                    .withSplitOffsets(footer.splitOffsets().isEmpty() ? null : footer.splitOffsets())
                    .build());
            return footer.columns();
        }
    }

    List<DataFile> files() {
        return files;
    }

    boolean contains(String path) {
        return paths.contains(Locations.canonical(path));
    }

    void stage(Commit commit) {
        Table latest = commit.table();
        ValidationException.check(
                latest.schema().sameSchema(table.schema()), "The table's columns were changed meanwhile");
        NameMappings.store(
                commit.transaction(),
                NameMappings.extend(NameMappings.stored(latest.properties()), latest.schema(), spellings::get));
        AppendFiles append = commit.transaction().newAppend();
        files.forEach(append::appendFile);
        commit.stage(append);
    }

    private boolean isPartitionSource(int fieldId) {
        return table.spec().identitySourceIds().contains(fieldId);
    }

    /** Reads the first rows, which shows that the types fit, and all of the columns that are NOT NULL. */
    private void checkRows(StoredFile file, FileFormat format, long rowCount) {
        Schema schema = table.schema();
        List<Types.NestedField> stored = schema.columns().stream()
                .filter(column -> !isPartitionSource(column.fieldId()))
                .toList();
        Set<Integer> fieldIds = stored.stream().map(Types.NestedField::fieldId).collect(toImmutableSet());
        List<Types.NestedField> required =
                stored.stream().filter(Types.NestedField::isRequired).toList();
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
}
