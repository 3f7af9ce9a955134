package io.serac.jmh;

import com.google.common.io.CountingOutputStream;
import io.airlift.slice.Slices;
import io.serac.type.TypeMapping;
import io.serac.write.parquet.Compression;
import io.serac.write.parquet.ParquetFileWriter;
import io.serac.write.parquet.ParquetOptions;
import io.serac.write.parquet.ParquetWriterFactory;
import io.serac.write.parquet.RowSet;
import io.trino.parquet.writer.ParquetSchemaConverter;
import io.trino.parquet.writer.ParquetWriter;
import io.trino.parquet.writer.ParquetWriterOptions;
import io.trino.spi.Page;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.CompressionCodec;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The time per row to write one column of Trino's blocks as a Zstandard-compressed file, with Serac's writer and with
 * trino-parquet's. Each has its default page sizes, and the bytes are discarded.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ParquetWritingBenchmark.PAGES * ParquetWritingBenchmark.PAGE_ROWS)
@Fork(value = 1, jvmArgsAppend = "--add-modules=jdk.incubator.vector")
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class ParquetWritingBenchmark {
    static final int PAGES = 40;
    static final int PAGE_ROWS = 8192;

    private static final ParquetOptions SERAC_OPTIONS =
            new ParquetOptions(Compression.ZSTD, 128 << 20, Integer.MAX_VALUE, 1 << 20, 20_000, true, Map.of());

    public enum Content {
        DISTINCT_LONG("long", random -> random.nextLong(1L << 40)),
        REPEATED_LONG("long", random -> random.nextLong(3000)),
        DOUBLE_WITH_NULLS("double", random -> random.nextInt(10) == 0 ? null : random.nextGaussian()),
        DISTINCT_STRING("string", random -> text(random.nextInt(1 << 30))),
        REPEATED_STRING("string", random -> text(random.nextInt(7)));

        private final org.apache.iceberg.types.Type type;
        private final Function<Random, Object> values;

        Content(String type, Function<Random, Object> values) {
            this.type = Types.fromPrimitiveString(type);
            this.values = values;
        }

        private static Object text(int number) {
            return Slices.utf8Slice("carefully final deposits".substring(0, number % 24) + number);
        }
    }

    @Param
    public Content content;

    private final List<Page> pages = new ArrayList<>();
    private Type type;

    @Setup
    public void setUp() {
        Random random = new Random(1);
        type = TypeMapping.flat(content.type).orElseThrow();
        for (int page = 0; page < PAGES; page++) {
            BlockBuilder values = type.createBlockBuilder(null, PAGE_ROWS);
            for (int row = 0; row < PAGE_ROWS; row++) {
                TypeUtils.writeNativeValue(type, values, content.values.apply(random));
            }
            pages.add(new Page(values.build()));
        }
    }

    @Benchmark
    public long serac() throws IOException {
        Schema schema = new Schema(Types.NestedField.optional(1, "c", content.type));
        ParquetWriterFactory writers =
                new ParquetWriterFactory(schema, SERAC_OPTIONS, MetricsConfig.getDefault(), Set.of());
        try (ParquetFileWriter writer = writers.create(OutputStream::nullOutputStream)) {
            for (Page page : pages) {
                writer.write(RowSet.all(page));
            }
            return writer.finish().size();
        }
    }

    @Benchmark
    public long trino() throws IOException {
        ParquetSchemaConverter schema = new ParquetSchemaConverter(List.of(type), List.of("c"), false, false);
        CountingOutputStream output = new CountingOutputStream(OutputStream.nullOutputStream());
        try (ParquetWriter writer = new ParquetWriter(
                output,
                schema.getMessageType(),
                schema.getPrimitiveTypes(),
                ParquetWriterOptions.builder().build(),
                CompressionCodec.ZSTD,
                "483",
                Optional.empty(),
                Optional.empty())) {
            for (Page page : pages) {
                writer.write(page);
            }
        }
        return output.getCount();
    }
}
