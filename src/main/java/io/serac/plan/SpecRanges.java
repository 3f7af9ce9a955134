package io.serac.plan;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.DateTimeEncoding.packDateTimeWithZone;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;

import io.serac.manifest.ColumnMetrics;
import io.serac.manifest.ListedManifest;
import io.serac.manifest.Manifest;
import io.serac.manifest.PartitionTuple;
import io.serac.manifest.RangeUnion;
import io.serac.manifest.TableSnapshot;
import io.serac.metrics.Counters;
import io.serac.plan.ColumnRanges.PartitionSource;
import io.serac.storage.StoredFile;
import io.serac.type.HiddenColumn;
import io.serac.type.TypeMapping;
import io.serac.type.ValueRange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Gives the range of any column, hidden ones too, at each level of the metadata of one partition spec. Thread-safe. */
final class SpecRanges {
    private static final int PATH = HiddenColumn.PATH.fieldId();
    private static final int PARTITION = HiddenColumn.PARTITION.fieldId();
    private static final int MODIFIED_TIME = HiddenColumn.FILE_MODIFIED_TIME.fieldId();

    private final TableSnapshot table;
    private final TableShape shape;
    private final int specId;
    private final boolean trustStatistics;
    private final Map<Integer, Optional<ColumnRanges>> columns = new ConcurrentHashMap<>();

    SpecRanges(TableSnapshot table, int specId, boolean trustStatistics) {
        this.table = table;
        this.shape = TableShape.of(table);
        this.specId = specId;
        this.trustStatistics = trustStatistics;
    }

    /** Null for a column that is hidden or not flat. */
    @Nullable
    ColumnRanges column(int fieldId) {
        Optional<ColumnRanges> known = columns.get(fieldId);
        return (known == null ? columns.computeIfAbsent(fieldId, this::describe) : known).orElse(null);
    }

    private Optional<ColumnRanges> describe(int fieldId) {
        Type type = table.schema().findType(fieldId);
        if (type == null || TypeMapping.flat(type).isEmpty()) {
            return Optional.empty();
        }
        List<PartitionLayout.Field> fields = shape.layout(specId).fields();
        List<PartitionSource> sources = IntStream.range(0, fields.size())
                .filter(position -> fields.get(position).sourceId() == fieldId)
                .mapToObj(position -> new PartitionSource(
                        position, PartitionTransform.parse(fields.get(position).transform())))
                .filter(source -> source.transform().kind() != PartitionTransform.Kind.OPAQUE)
                .toList();
        return Optional.of(new ColumnRanges(
                type,
                sources,
                type.typeId() == Type.TypeID.TIMESTAMP
                        && shape.nameMappingJson().isPresent()));
    }

    /** Whether a file's partition says anything of the column. */
    boolean followsPartition(int fieldId) {
        ColumnRanges column = column(fieldId);
        return column == null ? fieldId == PARTITION : !column.partitionFields().isEmpty();
    }

    @Nullable
    ColumnMetrics metrics(Manifest manifest, int fieldId, ColumnRanges column) {
        return trustStatistics ? manifest.metrics(fieldId, column.type()) : null;
    }

    ValueRange ofListed(ListedManifest listed, int fieldId) {
        ColumnRanges column = column(fieldId);
        if (column == null) {
            return ValueRange.UNKNOWN;
        }
        return column.range(
                ValueRange.UNKNOWN,
                field -> listed.partitionRange(
                        field.position(), field.transform().resultType(column.type())));
    }

    ValueRange ofManifest(Manifest manifest, int fieldId) {
        ColumnRanges column = column(fieldId);
        if (column == null) {
            return manifest.partitions().size() == 1 ? ofPartition(manifest.partition(0), fieldId) : ValueRange.UNKNOWN;
        }
        ColumnMetrics metrics = metrics(manifest, fieldId, column);
        return column.range(
                metrics == null ? ValueRange.UNKNOWN : column.sound(metrics.totalRange(), manifest.hasOrcFiles()),
                field -> manifest.partitionRange(field.position()));
    }

    ValueRange ofPartition(PartitionTuple partition, int fieldId) {
        ColumnRanges column = column(fieldId);
        if (column == null) {
            return fieldId == PARTITION
                    ? RangeUnion.only(utf8Slice(shape.partitionPath(specId, partition)))
                    : ValueRange.UNKNOWN;
        }
        return column.range(ValueRange.UNKNOWN, field -> RangeUnion.only(partition.get(field.position())));
    }

    /** Asks the storage for {@code $file_modified_time}; all else is in memory. */
    ValueRange ofFile(Manifest manifest, int file, int fieldId) {
        ColumnRanges column = column(fieldId);
        if (column != null) {
            ColumnMetrics metrics = metrics(manifest, fieldId, column);
            return column.range(
                    metrics == null
                            ? ValueRange.UNKNOWN
                            : column.sound(metrics.range(file), manifest.format(file) == FileFormat.ORC),
                    field -> RangeUnion.only(manifest.partition(file).get(field.position())));
        }
        if (fieldId != PATH && fieldId != MODIFIED_TIME) {
            return ofPartition(manifest.partition(file), fieldId);
        }
        String path = manifest.path(file).toStringUtf8();
        if (fieldId == PATH) {
            return RangeUnion.only(utf8Slice(table.storage().resolve(path)));
        }
        try (StoredFile stored = table.storage().open(path, manifest.size(file), new Counters())) {
            return RangeUnion.only(packDateTimeWithZone(stored.lastModified().toEpochMilli(), UTC_KEY));
        }
    }

    /** The exact number of nulls among rows that have this range, and that many nulls by their metrics. */
    static OptionalLong nullCount(ValueRange range, long recordCount, long statedNulls) {
        if (!range.mayBeNull() || !range.mayBeNonNull()) {
            return OptionalLong.of(range.mayBeNull() ? recordCount : 0);
        }
        return statedNulls == ColumnMetrics.UNKNOWN ? OptionalLong.empty() : OptionalLong.of(statedNulls);
    }

    @Nullable
    ColumnMetrics metrics(Manifest manifest, int fieldId) {
        ColumnRanges column = column(fieldId);
        return column == null ? null : metrics(manifest, fieldId, column);
    }
}
