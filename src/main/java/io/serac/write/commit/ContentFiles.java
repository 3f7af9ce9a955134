package io.serac.write.commit;

import static java.util.Objects.requireNonNull;

import io.serac.manifest.DataFileEntry;
import io.serac.manifest.DeleteFileEntry;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.JsonUtil;

/** Planned files in the form in which the Iceberg library is told to remove them. */
public final class ContentFiles {
    private ContentFiles() {}

    public static DataFile dataFile(Table table, DataFileEntry file) {
        PartitionSpec spec = spec(table, file);
        DataFiles.Builder builder = DataFiles.builder(spec)
                .withPath(file.path())
                .withFormat(file.format())
                .withFileSizeInBytes(file.size())
                .withRecordCount(file.recordCount());
        return (DataFile) withWholeTuple(
                (spec.fields().isEmpty() ? builder : builder.withPartition(partition(table, file))).build(), spec);
    }

    /** For a delete file or vector that applies to this data file alone. */
    public static DeleteFile deleteFile(Table table, DataFileEntry file, DeleteFileEntry deletes) {
        FileMetadata.Builder builder = positionDeletes(table, file)
                .withPath(deletes.path())
                .withFormat(deletes.format())
                .withFileSizeInBytes(deletes.size())
                .withRecordCount(deletes.recordCount());
        if (deletes.kind() == DeleteFileEntry.Kind.VECTOR) {
            builder.withContentOffset(deletes.contentOffset()).withContentSizeInBytes(deletes.contentSize());
        }
        return (DeleteFile) withWholeTuple(builder.build(), spec(table, file));
    }

    static FileMetadata.Builder positionDeletes(Table table, DataFileEntry file) {
        PartitionSpec spec = spec(table, file);
        FileMetadata.Builder builder =
                FileMetadata.deleteFileBuilder(spec).ofPositionDeletes().withReferencedDataFile(file.path());
        return spec.fields().isEmpty() ? builder : builder.withPartition(partition(table, file));
    }

    static PartitionSpec spec(Table table, DataFileEntry file) {
        return requireNonNull(table.specs().get(file.specId()), "The partition spec has been removed from the table");
    }

    static StructLike partition(Table table, DataFileEntry file) {
        return file.partition().toStruct(spec(table, file).partitionType());
    }

    /**
     * Iceberg's builders give an empty tuple to a file whose spec has only void fields, as format version 1 leaves it when
     * partitioning is removed. No manifest of that spec would seem to hold the file. Its parser gives a null for each field.
     */
    private static ContentFile<?> withWholeTuple(ContentFile<?> file, PartitionSpec spec) {
        if (file.partition().size() == spec.fields().size()) {
            return file;
        }
        return JsonUtil.parse(ContentFileParser.toJson(file, spec), json -> ContentFileParser.fromJson(json, spec));
    }
}
