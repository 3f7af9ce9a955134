package io.serac.tool.data;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.serac.tool.data.Warehouse.WrittenFile;
import io.trino.spi.Page;
import io.trino.spi.PageBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.block.LongArrayBlock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.JsonUtil;

/** Scratch tables that are large in one dimension. Each has a column {@code id} that counts up, 100 rows a file. */
public enum ScaledTable {
    /** In manifests of 10,000. Only the first file exists: the others are for planning alone. */
    FILES(100_000),
    /** All of them have the same one file. */
    SNAPSHOTS(1_000),
    /** In 100 files. */
    COLUMNS(100),
    /** Each deletes one row of a data file of its own. */
    POSITION_DELETES(1_000),
    /** Each deletes one row, and all apply to each of 100 data files. */
    EQUALITY_DELETES(1_000);

    private static final int ROWS = 100;
    private static final int FEW_FILES = 100;
    private static final int FILES_PER_MANIFEST = 10_000;

    private final int size;

    ScaledTable(int size) {
        this.size = size;
    }

    /** The smaller of the two sizes that are measured. */
    public int size() {
        return size;
    }

    public void make(Warehouse warehouse, String name, int size) throws IOException {
        Schema schema = new Schema(IntStream.range(0, this == COLUMNS ? size : 1)
                .mapToObj(column ->
                        NestedField.optional(column + 1, column == 0 ? "id" : "c" + column, Types.LongType.get()))
                .toList());
        Table table = warehouse.recreateScratchTable(name, schema, PartitionSpec.unpartitioned());
        int dataFiles = switch (this) {
            case FILES, SNAPSHOTS -> 1;
            case COLUMNS, EQUALITY_DELETES -> FEW_FILES;
            case POSITION_DELETES -> size;
        };
        AppendFiles append = table.newFastAppend();
        for (int file = 0; file < dataFiles; file++) {
            String location = location(table, "data", file);
            append.appendFile(warehouse
                    .write(location, schema, ids(schema, (long) file * ROWS, ROWS))
                    .describe(DataFiles.builder(table.spec()))
                    .build());
        }
        append.commit();
        switch (this) {
            case FILES -> addAbsentFiles(table, size);
            case SNAPSHOTS -> addSnapshots(table, size);
            case POSITION_DELETES -> addPositionDeletes(warehouse, table, size);
            case EQUALITY_DELETES -> addEqualityDeletes(warehouse, table, size);
            case COLUMNS -> {}
        }
    }

    private static void addAbsentFiles(Table table, int files) {
        for (int first = 0; first < files; first += FILES_PER_MANIFEST) {
            AppendFiles append = table.newFastAppend();
            for (int file = Math.max(first, 1); file < first + FILES_PER_MANIFEST; file++) {
                long id = (long) file * ROWS;
                append.appendFile(DataFiles.builder(table.spec())
                        .withPath(location(table, "data", file))
                        .withFileSizeInBytes(1_000)
                        .withMetrics(new Metrics(
                                (long) ROWS,
                                null,
                                Map.of(1, (long) ROWS),
                                Map.of(1, 0L),
                                null,
                                bound(id),
                                bound(id + ROWS - 1)))
                        .build());
            }
            append.commit();
        }
    }

    /** One commit adds them all, since each commit rewrites the whole history. */
    private static void addSnapshots(Table table, int snapshots) {
        TableOperations operations = ((HasTableOperations) table).operations();
        TableMetadata base = operations.refresh();
        TableMetadata.Builder metadata = TableMetadata.buildFrom(base);
        Snapshot last = base.currentSnapshot();
        for (int id = 2; id <= snapshots; id++) {
            ObjectNode json = (ObjectNode) JsonUtil.parse(SnapshotParser.toJson(last), node -> node);
            json.put("snapshot-id", id).put("sequence-number", id).put("parent-snapshot-id", last.snapshotId());
            last = SnapshotParser.fromJson(json.toString());
            metadata.addSnapshot(last);
        }
        operations.commit(
                base,
                metadata.setBranchSnapshot(last.snapshotId(), SnapshotRef.MAIN_BRANCH)
                        .build());
    }

    private static void addPositionDeletes(Warehouse warehouse, Table table, int files) throws IOException {
        RowDelta deletes = table.newRowDelta();
        for (int file = 0; file < files; file++) {
            String dataFile = location(table, "data", file);
            PageBuilder row = new PageBuilder(1, List.of(VARCHAR, BIGINT));
            row.declarePosition();
            VARCHAR.writeString(row.getBlockBuilder(0), dataFile);
            BIGINT.writeLong(row.getBlockBuilder(1), file % ROWS);
            WrittenFile written =
                    warehouse.write(location(table, "deletes", file), DeleteSchemaUtil.pathPosSchema(), row.build());
            deletes.addDeletes(written.describe(FileMetadata.deleteFileBuilder(table.spec()))
                    .ofPositionDeletes()
                    .withReferencedDataFile(dataFile)
                    .build());
        }
        deletes.commit();
    }

    private static void addEqualityDeletes(Warehouse warehouse, Table table, int files) throws IOException {
        RowDelta deletes = table.newRowDelta();
        for (int file = 0; file < files; file++) {
            WrittenFile written =
                    warehouse.write(location(table, "deletes", file), table.schema(), ids(table.schema(), file, 1));
            // Without metrics, no bounds keep a delete file away from a data file.
            deletes.addDeletes(written.describe(FileMetadata.deleteFileBuilder(table.spec()))
                    .withMetrics(new Metrics(1L))
                    .ofEqualityDeletes(1)
                    .build());
        }
        deletes.commit();
    }

    /** Every column has the same values. */
    private static Page ids(Schema schema, long first, int count) {
        Block[] columns = new Block[schema.columns().size()];
        Arrays.fill(
                columns,
                new LongArrayBlock(
                        count,
                        Optional.empty(),
                        LongStream.range(first, first + count).toArray()));
        return new Page(columns);
    }

    private static Map<Integer, ByteBuffer> bound(long id) {
        return Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), id));
    }

    private static String location(Table table, String kind, int file) {
        return "%s/data/%s-%s.parquet".formatted(table.location(), kind, file);
    }
}
