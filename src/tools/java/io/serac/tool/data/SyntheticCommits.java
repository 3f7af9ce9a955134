package io.serac.tool.data;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;

import io.serac.tool.data.Warehouse.WrittenFile;
import io.trino.spi.PageBuilder;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types.NestedField;

/** The commits that a streaming writer would have made to the tables {@code many} and {@code upserts}. */
final class SyntheticCommits {
    private static final int DAYS = 500;
    private static final int FILES_PER_DAY = 200;
    private static final int ROWS_PER_FILE = 100;

    private static final int DELETE_COMMITS = 100;
    private static final int KEYS_PER_DELETE = 5_000;
    private static final int ORDERS = 1_500_000;
    private static final int MAX_LINES_PER_ORDER = 7;

    private SyntheticCommits() {}

    /** One commit a day. Each day's ids are spread over the whole range, so only file bounds can find one. */
    static void appendSmallFiles(Warehouse warehouse, Table table) throws IOException {
        for (int day = 0; day < DAYS; day++) {
            AppendFiles append = table.newFastAppend();
            for (int file = 0; file < FILES_PER_DAY; file++) {
                PageBuilder rows = new PageBuilder(ROWS_PER_FILE, List.of(BIGINT, INTEGER, BIGINT));
                for (int value = 0; value < ROWS_PER_FILE; value++) {
                    rows.declarePosition();
                    BIGINT.writeLong(rows.getBlockBuilder(0), ((long) file * DAYS + day) * ROWS_PER_FILE + value);
                    INTEGER.writeLong(rows.getBlockBuilder(1), day);
                    BIGINT.writeLong(rows.getBlockBuilder(2), value);
                }
                String location = "%s/data/day=%s/%s.parquet".formatted(table.location(), day, file);
                WrittenFile written = warehouse.write(location, table.schema(), rows.build());
                append.appendFile(written.describe(DataFiles.builder(table.spec()))
                        .withPartitionPath("day=" + day)
                        .build());
            }
            append.commit();
        }
    }

    static void deleteByKeys(Warehouse warehouse, Table table) throws IOException {
        Schema keys = table.schema().select("l_orderkey", "l_linenumber");
        Random random = new Random(1);
        for (int commit = 0; commit < DELETE_COMMITS; commit++) {
            PageBuilder rows = new PageBuilder(KEYS_PER_DELETE, List.of(BIGINT, INTEGER));
            for (int key = 0; key < KEYS_PER_DELETE; key++) {
                rows.declarePosition();
                BIGINT.writeLong(rows.getBlockBuilder(0), orderKey(1 + random.nextInt(ORDERS)));
                INTEGER.writeLong(rows.getBlockBuilder(1), 1 + random.nextInt(MAX_LINES_PER_ORDER));
            }
            String location = "%s/data/deletes-%s.parquet".formatted(table.location(), commit);
            WrittenFile written = warehouse.write(location, keys, rows.build());
            table.newRowDelta()
                    .addDeletes(written.describe(FileMetadata.deleteFileBuilder(table.spec()))
                            .ofEqualityDeletes(keys.columns().stream()
                                    .mapToInt(NestedField::fieldId)
                                    .toArray())
                            .build())
                    .commit();
        }
    }

    /** TPC-H uses 8 of every 32 order keys. */
    private static long orderKey(int order) {
        return order / 8 * 32L + order % 8;
    }
}
