package io.serac.manifest;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.utf8Slice;

import com.google.common.primitives.Ints;
import io.airlift.slice.Slice;
import io.serac.avro.AvroContainer;
import io.serac.avro.AvroInput;
import java.io.IOException;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.avro.Schema;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Types;

/** Decodes a manifest straight from its bytes, going by the schema that it was written with. */
final class ManifestReader {
    // Field ids from the specification
    private static final int STATUS = 0;
    private static final int DATA_FILE = 2;
    private static final int SEQUENCE_NUMBER = 3;
    private static final int PATH = 100;
    private static final int FORMAT = 101;
    private static final int PARTITION = 102;
    private static final int RECORD_COUNT = 103;
    private static final int SIZE = 104;
    private static final int COLUMN_SIZES = 108;
    private static final int VALUE_COUNTS = 109;
    private static final int NULL_COUNTS = 110;
    private static final int LOWER_BOUNDS = 125;
    private static final int UPPER_BOUNDS = 128;
    private static final int KEY_METADATA = 131;
    private static final int SPLIT_OFFSETS = 132;
    private static final int CONTENT = 134;
    private static final int EQUALITY_IDS = 135;
    private static final int NAN_COUNTS = 137;
    private static final int FIRST_ROW_ID = 142;
    private static final int REFERENCED_DATA_FILE = 143;
    private static final int CONTENT_OFFSET = 144;
    private static final int CONTENT_SIZE = 145;

    private static final int DELETED_PATH = MetadataColumns.DELETE_FILE_PATH.fieldId();
    private static final Slice PARQUET = utf8Slice(FileFormat.PARQUET.name());
    private static final Types.StructType FILE_TYPE = DataFile.getType(Types.StructType.of());
    private static final Types.StructType ENTRY_TYPE = Types.StructType.of(
            Types.NestedField.required(STATUS, "status", Types.IntegerType.get()),
            Types.NestedField.required(DATA_FILE, "data_file", FILE_TYPE),
            Types.NestedField.optional(SEQUENCE_NUMBER, "sequence_number", Types.LongType.get()));

    private record Fields(int[] ids, Schema[] schemas) {
        static Fields of(Schema record, Types.StructType expected) {
            return new Fields(
                    AvroContainer.fieldIds(record, expected),
                    record.getFields().stream().map(Schema.Field::schema).toArray(Schema[]::new));
        }

        Schema required(int id, String name) {
            int index = Ints.indexOf(ids, id);
            checkArgument(index >= 0, "its schema has no field %s", name);
            return AvroContainer.nonNull(schemas[index]);
        }
    }

    private final ManifestBuilder builder;
    private final Fields entryFields;
    private final Fields fileFields;
    private final PartitionReader partitionReader;

    private ManifestReader(Schema schema, PartitionSpec spec, TableFields tableFields, ManifestBuilder builder) {
        this.builder = builder;
        this.entryFields = Fields.of(schema, ENTRY_TYPE);
        this.fileFields = Fields.of(entryFields.required(DATA_FILE, "data_file"), FILE_TYPE);
        // Some writers leave out the empty tuple of an unpartitioned table
        this.partitionReader = new PartitionReader(
                spec.fields().isEmpty() && !Ints.contains(fileFields.ids(), PARTITION)
                        ? List.of()
                        : fileFields.required(PARTITION, "partition").getFields(),
                spec,
                tableFields);
    }

    static Manifest read(AvroContainer file, int length, ListedManifest listed, TableSnapshot table)
            throws IOException {
        int specId = listed.specId() == ListedManifest.UNKNOWN
                ? Integer.parseInt(file.property("partition-spec-id").orElse("0"))
                : listed.specId();
        PartitionSpec spec = table.metadata().spec(specId);
        checkArgument(spec != null, "the table has no partition spec %s", specId);
        TableFields tableFields = TableFields.of(table);
        ManifestBuilder builder = new ManifestBuilder(listed, specId, tableFields);
        file.readRecords(new ManifestReader(file.schema(), spec, tableFields, builder)::readEntry);
        return builder.build(length);
    }

    private void readEntry(AvroInput input) {
        ManifestEntry entry = new ManifestEntry();
        for (int i = 0; i < entryFields.ids().length; i++) {
            Schema schema = input.readBranch(entryFields.schemas()[i]);
            if (schema == null) {
                continue;
            }
            switch (entryFields.ids()[i]) {
                case STATUS -> entry.status = input.readInt();
                case SEQUENCE_NUMBER -> entry.sequenceNumber = input.readLong();
                case DATA_FILE -> readFile(input, entry);
                default -> input.skip(schema);
            }
        }
        builder.add(entry);
    }

    private void readFile(AvroInput input, ManifestEntry entry) {
        for (int i = 0; i < fileFields.ids().length; i++) {
            Schema schema = input.readBranch(fileFields.schemas()[i]);
            if (schema == null) {
                continue;
            }
            int id = fileFields.ids()[i];
            switch (id) {
                case CONTENT -> entry.content = input.readInt();
                case PATH -> entry.path = input.readBytes();
                case FORMAT -> entry.format = format(input.readBytes());
                case PARTITION -> entry.partition = partitionReader.read(input);
                case RECORD_COUNT -> entry.recordCount = input.readLong();
                case SIZE -> entry.size = input.readLong();
                case COLUMN_SIZES, VALUE_COUNTS, NULL_COUNTS, NAN_COUNTS, LOWER_BOUNDS, UPPER_BOUNDS ->
                    readMetrics(input, schema.getElementType(), id, entry);
                case KEY_METADATA -> MetadataFiles.refuseEncryption(input.readBytes());
                case SPLIT_OFFSETS -> readNumbers(input, schema, entry.splitOffsets::add);
                case EQUALITY_IDS ->
                    readNumbers(input, schema, fieldId -> entry.equalityFieldIds.add(Math.toIntExact(fieldId)));
                case FIRST_ROW_ID -> entry.firstRowId = input.readLong();
                case REFERENCED_DATA_FILE -> entry.referencedDataFile = input.readBytes();
                case CONTENT_OFFSET -> entry.contentOffset = input.readLong();
                case CONTENT_SIZE -> entry.contentSize = input.readLong();
                default -> input.skip(schema);
            }
        }
    }

    private void readMetrics(AvroInput input, Schema item, int metric, ManifestEntry entry) {
        List<Schema.Field> pair = AvroContainer.nonNull(item).getFields();
        checkArgument(
                pair.size() == 2 && !pair.getFirst().name().equals("value"), "its metrics are not key-value pairs");
        Schema keySchema = pair.getFirst().schema();
        Schema valueSchema = pair.getLast().schema();
        for (long count = input.readItemCount(); count > 0; count = input.readItemCount()) {
            for (long i = 0; i < count; i++) {
                // BigQuery declares the pairs themselves nullable
                if (input.readBranch(item) == null) {
                    continue;
                }
                int fieldId = input.readBranch(keySchema) == null ? -1 : input.readInt();
                if (input.readBranch(valueSchema) == null) {
                    continue;
                }
                if (metric == LOWER_BOUNDS || metric == UPPER_BOUNDS) {
                    setBound(fieldId, metric == LOWER_BOUNDS, input.readBytes(), entry);
                } else {
                    setCount(fieldId, metric, input.readLong());
                }
            }
        }
    }

    private void setBound(int fieldId, boolean lower, Slice bound, ManifestEntry entry) {
        ColumnMetricsBuilder column = builder.column(fieldId);
        if (column != null && lower) {
            column.lowerBound = bound;
        } else if (column != null) {
            column.upperBound = bound;
        } else if (fieldId == DELETED_PATH && lower) {
            entry.lowestDeletedPath = bound;
        } else if (fieldId == DELETED_PATH) {
            entry.highestDeletedPath = bound;
        }
    }

    private void setCount(int fieldId, int metric, long count) {
        ColumnMetricsBuilder column = builder.column(fieldId);
        if (column == null) {
            return;
        }
        switch (metric) {
            case COLUMN_SIZES -> column.size = count;
            case VALUE_COUNTS -> column.valueCount = count;
            case NULL_COUNTS -> column.nullCount = count;
            default -> column.nanCount = count;
        }
    }

    private static void readNumbers(AvroInput input, Schema array, LongConsumer consumer) {
        input.readItems(() -> {
            if (input.readBranch(array.getElementType()) != null) {
                consumer.accept(input.readLong());
            }
        });
    }

    private static FileFormat format(Slice name) {
        return name.equals(PARQUET) ? FileFormat.PARQUET : FileFormat.fromString(name.toStringUtf8());
    }
}
