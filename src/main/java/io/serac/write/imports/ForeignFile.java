package io.serac.write.imports;

import static com.google.common.base.Preconditions.checkArgument;
import static io.serac.error.SeracErrorCode.ICEBERG_BAD_DATA;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.avro.AvroContainer;
import io.serac.format.StoredColumn;
import io.serac.format.avro.AvroFormatReader;
import io.serac.format.avro.StoredAvroColumn;
import io.serac.format.nested.Leaf;
import io.serac.format.orc.OrcFormatReader;
import io.serac.format.orc.StoredOrcColumn;
import io.serac.format.parquet.StoredParquetColumn;
import io.serac.format.parquet.encoding.Limits;
import io.serac.format.parquet.encoding.ParquetException;
import io.serac.format.parquet.metadata.Footer;
import io.serac.format.parquet.metadata.FooterParser;
import io.serac.storage.StoredFile;
import io.serac.write.parquet.FooterMetrics;
import io.trino.orc.OrcReader;
import io.trino.spi.TrinoException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;

/** What the footer of a file to import says. */
sealed interface ForeignFile {
    /** Its top-level columns. */
    List<StoredColumn> columns();

    /** @param byFieldId the file's column for each field that it holds */
    Metrics metrics(Map<Integer, StoredColumn> byFieldId, Schema schema, MetricsConfig config);

    List<Long> splitOffsets();

    static ForeignFile read(StoredFile file, FileFormat format) {
        try {
            return switch (format) {
                case PARQUET -> Parquet.read(file);
                case ORC -> new Orc(OrcFormatReader.readFooter(file));
                default -> Avro.read(file);
            };
        } catch (ParquetException e) {
            throw e.in(file.location(), "footer");
        } catch (IOException | RuntimeException e) {
            throw new TrinoException(
                    ICEBERG_BAD_DATA,
                    "Cannot import %s as %s: %s".formatted(file.location(), format, e.getMessage()),
                    e);
        }
    }

    record Parquet(Footer footer) implements ForeignFile {
        private static final int TAIL_BYTES = 8;
        private static final int MAGIC = 0x31524150;

        static Parquet read(StoredFile file) {
            Slice tail = Slices.wrappedBuffer(file.readTail(TAIL_BYTES));
            checkArgument(
                    tail.length() == TAIL_BYTES && tail.getInt(Integer.BYTES) == MAGIC,
                    "it does not end as a plain Parquet file does");
            long length = tail.getUnsignedInt(0);
            long start = file.length() - TAIL_BYTES - length;
            checkArgument(start > 0, "its footer claims %s bytes", length);
            byte[] footer = file.read(start, Limits.check("its size", length, Limits.FOOTER_BYTES));
            return new Parquet(new FooterParser().parse(Slices.wrappedBuffer(footer), file.length()));
        }

        @Override
        public List<StoredColumn> columns() {
            return StoredParquetColumn.of(footer.schema().tree().columns());
        }

        @Override
        public Metrics metrics(Map<Integer, StoredColumn> byFieldId, Schema schema, MetricsConfig config) {
            Map<Integer, Leaf> leaves = new HashMap<>();
            byFieldId.forEach((fieldId, column) -> {
                Leaf leaf = ((StoredParquetColumn) column).node().leaf();
                if (leaf != null) {
                    leaves.put(fieldId, leaf);
                }
            });
            return FooterMetrics.of(footer, leaves, schema, config, Map.of());
        }

        @Override
        public List<Long> splitOffsets() {
            return FooterMetrics.splitOffsets(footer);
        }
    }

    record Orc(OrcReader reader) implements ForeignFile {
        @Override
        public List<StoredColumn> columns() {
            return new StoredOrcColumn(reader.getRootColumn()).children();
        }

        @Override
        public Metrics metrics(Map<Integer, StoredColumn> byFieldId, Schema schema, MetricsConfig config) {
            return new Metrics(reader.getFooter().getNumberOfRows());
        }

        @Override
        public List<Long> splitOffsets() {
            return List.of();
        }
    }

    record Avro(List<StoredColumn> columns, long rowCount) implements ForeignFile {
        /** The format has no footer, so the whole file is read to count its rows. */
        static Avro read(StoredFile file) {
            AvroContainer container = AvroFormatReader.inWindows(file);
            long rows = 0;
            for (AvroContainer.Block block = container.nextBlock(); block != null; block = container.nextBlock()) {
                rows += block.records();
            }
            return new Avro(StoredAvroColumn.columnsOf(container.schema()), rows);
        }

        @Override
        public Metrics metrics(Map<Integer, StoredColumn> byFieldId, Schema schema, MetricsConfig config) {
            return new Metrics(rowCount);
        }

        @Override
        public List<Long> splitOffsets() {
            return List.of();
        }
    }
}
