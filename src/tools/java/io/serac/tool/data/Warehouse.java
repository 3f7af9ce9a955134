package io.serac.tool.data;

import static io.trino.plugin.iceberg.TypeConverter.toTrinoType;
import static io.trino.plugin.iceberg.util.PrimitiveTypeMapBuilder.makeTypeMap;
import static io.trino.type.InternalTypeManager.TESTING_TYPE_MANAGER;

import io.serac.tool.support.Folders;
import io.serac.tool.support.SharedSqlite;
import io.trino.filesystem.Location;
import io.trino.filesystem.local.LocalFileSystem;
import io.trino.parquet.writer.ParquetWriterOptions;
import io.trino.plugin.iceberg.IcebergFileWriter.FileMetrics;
import io.trino.plugin.iceberg.IcebergParquetFileWriter;
import io.trino.plugin.iceberg.fileio.ForwardingFileIo;
import io.trino.spi.Page;
import io.trino.spi.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.CompressionCodec;

/** The tables of {@code etc/catalog/serac.properties} through the Iceberg Java API, for what SQL cannot do. */
public final class Warehouse implements AutoCloseable {
    /** The schema of tables that a benchmark makes anew on each run. */
    public static final String SCRATCH_SCHEMA = "scratch";

    private final LocalFileSystem fileSystem;
    private final JdbcCatalog catalog;

    /** Creates the catalog's own tables if they are absent, which the bundled connector does not. */
    public Warehouse(Path directory) throws IOException {
        Files.createDirectories(directory);
        fileSystem = new LocalFileSystem(directory);
        catalog = new JdbcCatalog(_ -> new ForwardingFileIo(fileSystem, true), null, true);
        catalog.initialize(
                "serac",
                Map.of(
                        CatalogProperties.URI,
                        SharedSqlite.url(directory),
                        CatalogProperties.WAREHOUSE_LOCATION,
                        "local:///warehouse",
                        "jdbc.schema-version",
                        "V1"));
    }

    public Table table(String schema, String name) {
        return catalog.loadTable(TableIdentifier.of(schema, name));
    }

    /** Makes an empty table in the scratch schema. */
    Table recreateScratchTable(String name, Schema schema, PartitionSpec partitioning) throws IOException {
        dropScratchTable(name);
        return catalog.createTable(TableIdentifier.of(SCRATCH_SCHEMA, name), schema, partitioning);
    }

    /** Leaves the scratch schema in place, without the table or its files. */
    public void dropScratchTable(String name) throws IOException {
        if (!catalog.namespaceExists(Namespace.of(SCRATCH_SCHEMA))) {
            catalog.createNamespace(Namespace.of(SCRATCH_SCHEMA));
        }
        TableIdentifier identifier = TableIdentifier.of(SCRATCH_SCHEMA, name);
        if (catalog.tableExists(identifier)) {
            Path folder = path(catalog.loadTable(identifier).location());
            catalog.dropTable(identifier, false);
            Folders.delete(folder);
        }
    }

    public Path path(String location) {
        return fileSystem.toFilePath(Location.of(location));
    }

    /** The live data files, with their column metrics. */
    public List<DataFile> dataFiles(Table table) throws IOException {
        List<DataFile> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks =
                table.newScan().includeColumnStats().planFiles()) {
            tasks.forEach(task -> files.add(task.file()));
        }
        return files;
    }

    /** Writes a Parquet file as the bundled connector would. */
    WrittenFile write(String location, Schema schema, Page rows) throws IOException {
        List<String> names = schema.columns().stream().map(NestedField::name).toList();
        List<Type> types = schema.columns().stream()
                .map(column -> toTrinoType(column.type(), TESTING_TYPE_MANAGER))
                .toList();
        IcebergParquetFileWriter writer = new IcebergParquetFileWriter(
                MetricsConfig.getDefault(),
                fileSystem.newOutputFile(Location.of(location)),
                () -> fileSystem.deleteFile(Location.of(location)),
                types,
                names,
                ParquetSchemaUtil.convert(schema, "table"),
                makeTypeMap(types, names),
                ParquetWriterOptions.builder().build(),
                IntStream.range(0, names.size()).toArray(),
                CompressionCodec.ZSTD,
                "483");
        writer.appendRows(rows);
        writer.commit();
        FileMetrics metrics = writer.getFileMetrics();
        return new WrittenFile(
                location,
                Files.size(path(location)),
                metrics.metrics(),
                metrics.splitOffsets().orElseThrow());
    }

    @Override
    public void close() {
        catalog.close();
    }

    record WrittenFile(String location, long size, Metrics metrics, List<Long> splitOffsets) {
        DataFiles.Builder describe(DataFiles.Builder file) {
            return file.withPath(location)
                    .withFileSizeInBytes(size)
                    .withMetrics(metrics)
                    .withSplitOffsets(splitOffsets);
        }

        FileMetadata.Builder describe(FileMetadata.Builder file) {
            return file.withPath(location).withFileSizeInBytes(size).withMetrics(metrics);
        }
    }
}
