package io.serac.tool.data;

import static java.util.Comparator.comparingLong;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BlobMetadata;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.GenericBlobMetadata;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.Table;

/** A scratch table made in a moment, of hard links to another table's files. The source must have no deletes. */
public final class TableReplica {
    private final Warehouse warehouse;
    private final Table table;
    private final List<DataFile> sourceFiles;
    private int links;

    /** Makes {@code scratch.<source>} anew, with each of the source's files {@code copies} times. */
    public TableReplica(Warehouse warehouse, String source, int copies) throws IOException {
        Table original = warehouse.table(BenchmarkTables.SCHEMA, source);
        this.warehouse = warehouse;
        table = warehouse.recreateScratchTable(source, original.schema(), original.spec());
        sourceFiles = warehouse.dataFiles(original);
        for (int copy = 0; copy < copies; copy++) {
            append(sourceFiles);
        }
        for (StatisticsFile statistics : original.statisticsFiles()) {
            linkStatistics(statistics);
        }
    }

    /** Commits one more copy of a file that is as large as any. */
    public void appendOneFile() throws IOException {
        append(List.of(
                sourceFiles.stream().max(comparingLong(DataFile::recordCount)).orElseThrow()));
    }

    public long currentSnapshotId() {
        table.refresh();
        return table.currentSnapshot().snapshotId();
    }

    private void append(List<DataFile> files) throws IOException {
        AppendFiles append = table.newFastAppend();
        for (DataFile file : files) {
            String location = link(file.location(), "data/%s.parquet");
            append.appendFile(DataFiles.builder(table.spec())
                    .copy(file)
                    .withPath(location)
                    .build());
        }
        append.commit();
    }

    /** Copies add no distinct values, so the source's counts hold. */
    private void linkStatistics(StatisticsFile statistics) throws IOException {
        Snapshot snapshot = table.currentSnapshot();
        List<BlobMetadata> blobs = statistics.blobMetadata().stream()
                .<BlobMetadata>map(blob -> new GenericBlobMetadata(
                        blob.type(),
                        snapshot.snapshotId(),
                        snapshot.sequenceNumber(),
                        blob.fields(),
                        blob.properties()))
                .toList();
        table.updateStatistics()
                .setStatistics(new GenericStatisticsFile(
                        snapshot.snapshotId(),
                        link(statistics.path(), "metadata/%s.stats"),
                        statistics.fileSizeInBytes(),
                        statistics.fileFooterSizeInBytes(),
                        blobs))
                .commit();
    }

    private String link(String source, String namePattern) throws IOException {
        String location = table.location() + "/" + namePattern.formatted(links++);
        Path path = warehouse.path(location);
        Files.createDirectories(path.getParent());
        try {
            Files.createLink(path, warehouse.path(source));
        } catch (UnsupportedOperationException | FileSystemException _) {
            Files.copy(warehouse.path(source), path);
        }
        return location;
    }
}
