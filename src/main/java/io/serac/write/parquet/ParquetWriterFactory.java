package io.serac.write.parquet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.serac.format.parquet.metadata.Footer;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;

/** Makes writers for files of one schema. They share buffers and sketches, so one thread at a time may use them. */
public final class ParquetWriterFactory {
    private final Schema schema;
    private final ParquetOptions options;
    private final MetricsConfig metricsConfig;
    private final FileLayout layout;
    private final PageEncoder encoder;
    private final Map<Integer, DistinctSketch> sketches = new HashMap<>();

    /** @param sketchedFields the ids of the fields whose distinct values are to be estimated */
    public ParquetWriterFactory(
            Schema schema, ParquetOptions options, MetricsConfig metricsConfig, Set<Integer> sketchedFields) {
        this.schema = schema;
        this.options = options;
        this.metricsConfig = metricsConfig;
        this.layout = new FileLayout(schema);
        this.encoder = new PageEncoder(options.compression());
        for (LeafColumn leaf : layout.leaves()) {
            if (leaf.isOrdered() && sketchedFields.contains(leaf.fieldId().orElseThrow())) {
                sketches.put(leaf.fieldId().orElseThrow(), new DistinctSketch(leaf));
            }
        }
    }

    /** Opens a file's stream when its first row group is complete, so that files being filled hold no connection. */
    public interface Destination {
        OutputStream open() throws IOException;
    }

    public ParquetFileWriter create(Destination destination) {
        return new ParquetFileWriter(this, destination);
    }

    /** Compact Theta sketches of the values in all finished files, by field id. */
    public Map<Integer, byte[]> distinctValueSketches() {
        return ImmutableMap.copyOf(Maps.transformValues(sketches, DistinctSketch::toBytes));
    }

    public long retainedBytes() {
        return encoder.retainedBytes();
    }

    List<ColumnChunkWriter> newColumns() {
        return layout.leaves().stream()
                .map(leaf -> new ColumnChunkWriter(
                        leaf, options, encoder, sketches.get(leaf.fieldId().orElse(-1))))
                .toList();
    }

    Metrics metrics(Footer footer, Map<Integer, Long> nanCounts) {
        return FooterMetrics.of(footer, footer.schema().tree().leavesByFieldId(), schema, metricsConfig, nanCounts);
    }

    ParquetOptions options() {
        return options;
    }

    FileLayout layout() {
        return layout;
    }
}
