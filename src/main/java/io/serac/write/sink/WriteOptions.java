package io.serac.write.sink;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import io.serac.type.FieldNames;
import io.serac.write.parquet.Compression;
import io.serac.write.parquet.ParquetOptions;
import io.trino.spi.TrinoException;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.PropertyUtil;

/**
 * The catalog's and session's settings for a write. The table's own properties override the codec and the two sizes.
 *
 * @param maxMemory the most that one sink may buffer, however large its share of the {@link WriterMemory}
 */
public record WriteOptions(
        ParquetOptions parquet,
        long targetFileBytes,
        long idleFileBytes,
        int maxPartitions,
        long maxMemory,
        boolean sorted) {
    WriteOptions forTable(Map<String, String> properties, Schema schema) {
        Map<Integer, Double> bloomFilters = new HashMap<>();
        PropertyUtil.propertiesWithPrefix(properties, TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX)
                .forEach((column, enabled) -> {
                    NestedField field = FieldNames.find(schema, column);
                    if (field != null && Boolean.parseBoolean(enabled)) {
                        bloomFilters.put(field.fieldId(), falsePositiveRate(properties, column));
                    }
                });
        ParquetOptions files = new ParquetOptions(
                Compression.fromIcebergName(properties.getOrDefault(TableProperties.PARQUET_COMPRESSION, ""))
                        .orElse(parquet.compression()),
                size(properties, TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, parquet.rowGroupBytes()),
                parquet.rowGroupRows(),
                parquet.pageBytes(),
                parquet.pageRows(),
                parquet.deltaLengthEncoding(),
                bloomFilters);
        return new WriteOptions(
                files,
                size(properties, TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, targetFileBytes),
                idleFileBytes,
                maxPartitions,
                maxMemory,
                sorted);
    }

    private static long size(Map<String, String> properties, String key, long otherwise) {
        Long size = properties.containsKey(key) ? Longs.tryParse(properties.get(key)) : Long.valueOf(otherwise);
        if (size == null || size <= 0) {
            throw new TrinoException(
                    INVALID_TABLE_PROPERTY,
                    "Table property %s must be a positive number: %s".formatted(key, properties.get(key)));
        }
        return size;
    }

    private static double falsePositiveRate(Map<String, String> properties, String column) {
        String key = TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_PREFIX + column;
        Double rate = properties.containsKey(key)
                ? Doubles.tryParse(properties.get(key))
                : Double.valueOf(TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_DEFAULT);
        if (rate == null || !(rate > 0 && rate < 1)) {
            throw new TrinoException(
                    INVALID_TABLE_PROPERTY,
                    "Table property %s must be between 0 and 1: %s".formatted(key, properties.get(key)));
        }
        return rate;
    }
}
