package io.serac.connector.read;

import static org.apache.iceberg.TableProperties.DEFAULT_FILE_FORMAT;
import static org.apache.iceberg.TableProperties.DEFAULT_FILE_FORMAT_DEFAULT;

import io.serac.manifest.TableSnapshot;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;

/** What event listeners are told of each table that a query read, under the bundled connector's field names. */
public record InputInfo(
        int formatVersion,
        Optional<Long> snapshotId,
        List<String> partitionFields,
        String tableDefaultFileFormat,
        Optional<String> totalRecords,
        Optional<String> deletedRecords,
        Optional<String> totalDataFiles,
        Optional<String> totalDeleteFiles,
        Optional<String> totalPositionDeletes,
        Optional<String> totalEqualityDeletes) {
    public static InputInfo of(TableSnapshot table) {
        TableMetadata metadata = table.metadata();
        Optional<Map<String, String>> summary = table.snapshot().map(Snapshot::summary);
        Function<String, Optional<String>> total = key -> summary.map(totals -> totals.get(key));
        return new InputInfo(
                metadata.formatVersion(),
                table.snapshot().map(Snapshot::snapshotId),
                metadata.spec().fields().stream()
                        .map(field -> field.name() + ": " + field.transform())
                        .toList(),
                metadata.property(DEFAULT_FILE_FORMAT, DEFAULT_FILE_FORMAT_DEFAULT)
                        .toUpperCase(Locale.ENGLISH),
                total.apply(SnapshotSummary.TOTAL_RECORDS_PROP),
                total.apply(SnapshotSummary.DELETED_RECORDS_PROP),
                total.apply(SnapshotSummary.TOTAL_DATA_FILES_PROP),
                total.apply(SnapshotSummary.TOTAL_DELETE_FILES_PROP),
                total.apply(SnapshotSummary.TOTAL_POS_DELETES_PROP),
                total.apply(SnapshotSummary.TOTAL_EQ_DELETES_PROP));
    }
}
