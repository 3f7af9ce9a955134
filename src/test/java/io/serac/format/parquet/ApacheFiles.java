package io.serac.format.parquet;

import static org.apache.iceberg.types.Types.NestedField.optional;

import io.airlift.slice.Slices;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.types.Types.ListType;
import org.apache.iceberg.types.Types.LongType;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Files from Apache Parquet's own writer, in memory. */
public final class ApacheFiles {
    private static final int TRAILER_BYTES = 8;

    static final NestedField[] LIST_FIELDS = {
        optional(1, "id", LongType.get()), optional(2, "copies", ListType.ofOptional(3, LongType.get()))
    };

    private ApacheFiles() {}

    /** @param fields the body of a message type, in Parquet's schema language */
    public static byte[] write(
            String fields, int rowCount, Consumer<ExampleParquetWriter.Builder> settings, ObjIntConsumer<Group> rows) {
        MessageType schema = MessageTypeParser.parseMessageType("message table { %s }".formatted(fields));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ExampleParquetWriter.Builder builder = ExampleParquetWriter.builder(new MemoryOutput(bytes))
                .withConf(new Configuration(false))
                .withType(schema);
        settings.accept(builder);
        try (ParquetWriter<Group> writer = builder.build()) {
            for (int row = 0; row < rowCount; row++) {
                Group group = new SimpleGroup(schema);
                rows.accept(group, row);
                writer.write(group);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Row {@code i} has that id, and a list of {@code i % 7} copies of it. The two columns' pages end at other rows. */
    static byte[] withLists(int rowCount, int groupRows) {
        return write(
                "required int64 id = 1; optional group copies (LIST) = 2 { repeated group list { optional int64 element = 3; } }",
                rowCount,
                writer -> writer.withRowGroupRowCountLimit(groupRows)
                        .withPageSize(300)
                        .withMinRowCountForPageSizeCheck(3)
                        .withPageWriteChecksumEnabled(false),
                (row, index) -> {
                    Group copies = row.append("id", (long) index).addGroup("copies");
                    for (int copy = 0; copy < index % 7; copy++) {
                        copies.addGroup("list").add("element", (long) index);
                    }
                });
    }

    static int footerOffset(byte[] file) {
        return file.length - TRAILER_BYTES - Slices.wrappedBuffer(file).getInt(file.length - TRAILER_BYTES);
    }

    static FileMetaData footer(byte[] file) {
        try {
            return Util.readFileMetaData(new ByteArrayInputStream(file, footerOffset(file), file.length));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same file as another writer, or damage, might have described it. */
    public static byte[] editFooter(byte[] file, Consumer<FileMetaData> edit) {
        FileMetaData footer = footer(file);
        edit.accept(footer);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(file, 0, footerOffset(file));
        try {
            Util.writeFileMetaData(footer, bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        int size = bytes.size() - footerOffset(file);
        bytes.write(file, file.length - TRAILER_BYTES, TRAILER_BYTES);
        byte[] edited = bytes.toByteArray();
        Slices.wrappedBuffer(edited).setInt(edited.length - TRAILER_BYTES, size);
        return edited;
    }

    private record MemoryOutput(ByteArrayOutputStream bytes) implements OutputFile {
        @Override
        public PositionOutputStream create(long blockSizeHint) {
            return new DelegatingPositionOutputStream(bytes) {
                @Override
                public long getPos() {
                    return bytes.size();
                }
            };
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSizeHint) {
            return create(blockSizeHint);
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }
}
