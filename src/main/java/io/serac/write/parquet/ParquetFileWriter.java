package io.serac.write.parquet;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.CountingOutputStream;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.serac.format.parquet.encoding.ParquetException;
import io.serac.format.parquet.metadata.Footer;
import io.serac.format.parquet.metadata.FooterParser;
import io.serac.write.parquet.ColumnChunkWriter.WrittenChunk;
import io.trino.spi.TrinoException;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Writes one Parquet file. Pages have one channel for each of the schema's columns. */
public final class ParquetFileWriter implements Closeable {
    private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);
    // Readers parse this, and distrust the statistics of byte arrays when they cannot.
    private static final String CREATED_BY = "serac version "
            + requireNonNullElse(ParquetFileWriter.class.getPackage().getImplementationVersion(), "0");

    private final ParquetWriterFactory factory;
    private final ParquetOptions options;
    private final ParquetWriterFactory.Destination destination;
    private final List<RowGroup> rowGroups = new ArrayList<>();
    private final List<WrittenChunk> chunks = new ArrayList<>();
    private @Nullable CountingOutputStream output;
    private List<ColumnChunkWriter> columns;
    private int groupRows;
    private long pendingFilterBytes;

    /** What Iceberg records about a finished file. */
    public record Summary(long size, Metrics metrics, List<Long> splitOffsets) {}

    ParquetFileWriter(ParquetWriterFactory factory, ParquetWriterFactory.Destination destination) {
        this.factory = factory;
        this.options = factory.options();
        this.destination = destination;
        this.columns = factory.newColumns();
    }

    public void write(RowSet rows) throws IOException {
        int step = Math.clamp(options.pageBytes() / rows.bytesPerRow(), 1, options.pageRows());
        int[] positions = rows.positions();
        for (int start = 0; start < positions.length; ) {
            int room =
                    Math.min(options.pageRows() - groupRows % options.pageRows(), options.rowGroupRows() - groupRows);
            int count = Math.min(Math.min(step, room), positions.length - start);
            int[] slice = count == positions.length ? positions : Arrays.copyOfRange(positions, start, start + count);
            factory.layout().root().writeChildren(rows.blocks(), Slots.ofRows(slice), columns);
            start += count;
            groupRows += count;
            long buffered = 0;
            for (ColumnChunkWriter column : columns) {
                if (count == room || column.isPageFull()) {
                    column.flushPage(groupRows);
                }
                buffered += column.bufferedBytes();
            }
            if (groupRows == options.rowGroupRows() || buffered >= options.rowGroupBytes()) {
                flushRowGroup();
            }
        }
    }

    /** The bytes written so far, and an estimate for those still buffered. */
    public long estimatedSize() {
        long size = output == null ? 0 : output.getCount();
        for (ColumnChunkWriter column : columns) {
            size += column.bufferedBytes();
        }
        return size;
    }

    public long retainedBytes() {
        return pendingFilterBytes + rowGroupBytes();
    }

    /** The memory that the unfinished row group takes. */
    public long rowGroupBytes() {
        long size = 0;
        for (ColumnChunkWriter column : columns) {
            size += column.retainedBytes();
        }
        return size;
    }

    /** Ends the row group early, which frees its memory. */
    public void flushRowGroup() throws IOException {
        if (groupRows == 0) {
            return;
        }
        CountingOutputStream stream = stream();
        RowGroup group = new RowGroup().setNum_rows(groupRows).setFile_offset(stream.getCount());
        long uncompressed = 0;
        for (ColumnChunkWriter column : columns) {
            WrittenChunk chunk = column.writeTo(stream, groupRows);
            chunks.add(chunk);
            group.addToColumns(chunk.metadata());
            uncompressed += chunk.metadata().getMeta_data().getTotal_uncompressed_size();
            pendingFilterBytes += chunk.bloomFilter().map(Slice::length).orElse(0);
        }
        rowGroups.add(group.setTotal_byte_size(uncompressed)
                .setTotal_compressed_size(stream.getCount() - group.getFile_offset()));
        columns = factory.newColumns();
        groupRows = 0;
    }

    /** Completes and closes the file. */
    public Summary finish() throws IOException {
        flushRowGroup();
        CountingOutputStream stream = stream();
        writeIndexes(stream);
        List<LeafColumn> leaves = factory.layout().leaves();
        FileMetaData footer = new FileMetaData(
                        1,
                        factory.layout().elements(),
                        rowGroups.stream().mapToLong(RowGroup::getNum_rows).sum(),
                        rowGroups)
                .setCreated_by(CREATED_BY)
                .setColumn_orders(Collections.nCopies(leaves.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
        DynamicSliceOutput footerBytes = new DynamicSliceOutput(1024);
        Util.writeFileMetaData(footer, footerBytes);
        footerBytes.slice().getBytes(0, stream, footerBytes.size());
        stream.write(ByteBuffer.allocate(Integer.BYTES)
                .order(LITTLE_ENDIAN)
                .putInt(footerBytes.size())
                .array());
        stream.write(MAGIC);
        stream.close();

        Map<Integer, Long> nanCounts = new HashMap<>();
        for (int i = 0; i < chunks.size(); i++) {
            LeafColumn leaf = leaves.get(i % leaves.size());
            if (leaf.type().typeId() == TypeID.FLOAT || leaf.type().typeId() == TypeID.DOUBLE) {
                nanCounts.merge(leaf.fieldId().orElseThrow(), chunks.get(i).nanCount(), Long::sum);
            }
        }
        try {
            Footer written = new FooterParser().parse(footerBytes.slice(), stream.getCount());
            return new Summary(
                    stream.getCount(), factory.metrics(written, nanCounts), FooterMetrics.splitOffsets(written));
        } catch (ParquetException e) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot write a file that could not be read: " + e.getMessage(), e);
        }
    }

    private void writeIndexes(CountingOutputStream stream) throws IOException {
        for (WrittenChunk chunk : chunks) {
            if (chunk.bloomFilter().isPresent()) {
                Slice filter = chunk.bloomFilter().orElseThrow();
                chunk.metadata()
                        .getMeta_data()
                        .setBloom_filter_offset(stream.getCount())
                        .setBloom_filter_length(filter.length());
                filter.getBytes(0, stream, filter.length());
            }
        }
        for (WrittenChunk chunk : chunks) {
            if (chunk.columnIndex().isPresent()) {
                long start = stream.getCount();
                Util.writeColumnIndex(chunk.columnIndex().orElseThrow(), stream);
                chunk.metadata()
                        .setColumn_index_offset(start)
                        .setColumn_index_length(Math.toIntExact(stream.getCount() - start));
            }
        }
        for (WrittenChunk chunk : chunks) {
            long start = stream.getCount();
            Util.writeOffsetIndex(chunk.offsetIndex(), stream);
            chunk.metadata()
                    .setOffset_index_offset(start)
                    .setOffset_index_length(Math.toIntExact(stream.getCount() - start));
        }
    }

    private CountingOutputStream stream() throws IOException {
        if (output == null) {
            output = new CountingOutputStream(new BufferedOutputStream(destination.open()));
            output.write(MAGIC);
        }
        return output;
    }

    /** Releases the stream. Unless the file was finished, the caller deletes what was written. */
    @Override
    public void close() throws IOException {
        columns = List.of();
        if (output != null) {
            output.close();
        }
    }
}
