package io.serac.write.parquet;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.slice.Slices;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.type.TypeUtils;
import io.trino.spi.type.VarbinaryType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.GeographyLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class TestSpatialColumns {
    @Test
    void testLogicalTypes(@TempDir Path folder) throws IOException {
        Schema schema = new Schema(
                optional(1, "flat", Types.GeometryType.of("EPSG:3857")),
                optional(2, "round", Types.GeographyType.crs84()));
        Block point = TypeUtils.writeNativeValue(
                VarbinaryType.VARBINARY, Slices.wrappedBuffer(HexFormat.of().parseHex("0101000000" + "00".repeat(16))));
        Path file = folder.resolve("spatial.parquet");
        ParquetOptions options = new ParquetOptions(Compression.NONE, 1 << 20, 100, 1 << 20, 100, false, Map.of());
        try (ParquetFileWriter writer = new ParquetWriterFactory(schema, options, MetricsConfig.getDefault(), Set.of())
                .create(() -> Files.newOutputStream(file))) {
            writer.write(RowSet.all(new Page(point, point)));
            writer.finish();
        }

        try (ParquetFileReader reader = ParquetFileReader.open(
                new LocalInputFile(file),
                ParquetReadOptions.builder(new PlainParquetConfiguration()).build())) {
            MessageType stored = reader.getFileMetaData().getSchema();
            assertThat(stored.getType("flat").getLogicalTypeAnnotation())
                    .isEqualTo(LogicalTypeAnnotation.geometryType("EPSG:3857"));
            assertThat(stored.getType("round").getLogicalTypeAnnotation())
                    .isInstanceOf(GeographyLogicalTypeAnnotation.class);
        }
    }
}
