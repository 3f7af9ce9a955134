package io.serac.catalog;

import io.trino.spi.connector.SchemaTableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.FileFormat;

/**
 * A table of Hive's own kind, whose rows are the files in its folders.
 *
 * @param partitions one without values for a table that is not partitioned
 */
public record HiveTable(
        SchemaTableName name,
        List<Field> dataColumns,
        List<Field> partitionColumns,
        String location,
        FileFormat format,
        Map<String, String> parameters,
        List<Folder> partitions) {
    /** @param type as Hive writes it, such as {@code map<string,int>} */
    public record Field(String name, String type, Optional<String> comment) {}

    /** @param values as text, one for each partition column */
    public record Folder(List<String> values, String location, FileFormat format) {}
}
