package io.serac.write.imports;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Locale.ENGLISH;

import com.google.common.base.Splitter;
import io.serac.catalog.HiveTable;
import io.trino.spi.TrinoException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Hive's types and partition values as Iceberg's. */
final class HiveColumnParser {
    private static final String NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

    private final FileFormat format;
    private int lastId;

    private HiveColumnParser(FileFormat format) {
        this.format = format;
    }

    /** With the ids that a new table gives its fields. */
    static Schema toSchema(List<HiveTable.Field> columns, FileFormat format) {
        HiveColumnParser types = new HiveColumnParser(format);
        List<NestedField> fields = new ArrayList<>();
        for (HiveTable.Field column : columns) {
            try {
                fields.add(NestedField.optional(
                        ++types.lastId,
                        column.name(),
                        types.parse(column.type()),
                        column.comment().orElse(null)));
            } catch (IllegalArgumentException e) {
                throw new TrinoException(
                        NOT_SUPPORTED,
                        "Iceberg has no type for Hive's column %s %s".formatted(column.name(), column.type()),
                        e);
            }
        }
        return TypeUtil.assignFreshIds(new Schema(fields), new AtomicInteger()::incrementAndGet);
    }

    /** In Iceberg's internal form. */
    static @Nullable Object partitionValue(NestedField column, String text) {
        if (text.equals(NULL_PARTITION)) {
            return null;
        }
        try {
            return switch (column.type()) {
                case Types.DecimalType decimal -> {
                    BigDecimal value = new BigDecimal(text).setScale(decimal.scale());
                    checkArgument(value.precision() <= decimal.precision());
                    yield value;
                }
                case Types.TimestampType _ ->
                    DateTimeUtil.microsFromTimestamp(LocalDateTime.parse(text.replace(' ', 'T')));
                case Types.BooleanType _ -> {
                    checkArgument(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
                    yield Boolean.valueOf(text);
                }
                default -> Conversions.fromPartitionString(column.type(), text);
            };
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException | UnsupportedOperationException e) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "Hive's partition %s=%s is no value of the type %s".formatted(column.name(), text, column.type()),
                    e);
        }
    }

    private Type parse(String text) {
        String name = text.split("[<(]", 2)[0].strip().toLowerCase(ENGLISH);
        List<String> arguments = arguments(text.strip());
        return switch (name) {
            case "boolean", "float", "double", "date", "string", "binary" -> Types.fromPrimitiveString(name);
            case "tinyint", "smallint", "int", "integer" -> Types.IntegerType.get();
            case "bigint" -> Types.LongType.get();
            case "varchar" -> Types.StringType.get();
            case "decimal" ->
                Types.DecimalType.of(
                        arguments.isEmpty() ? 10 : Integer.parseInt(arguments.getFirst()),
                        arguments.size() < 2 ? 0 : Integer.parseInt(arguments.get(1)));
            // Hive writes instants to Parquet and Avro, and clock times to ORC
            case "timestamp" ->
                format == FileFormat.ORC ? Types.TimestampType.withoutZone() : Types.TimestampType.withZone();
            case "array" -> {
                checkArgument(arguments.size() == 1);
                yield Types.ListType.ofOptional(++lastId, parse(arguments.getFirst()));
            }
            case "map" -> {
                checkArgument(arguments.size() == 2);
                int keyId = ++lastId;
                yield Types.MapType.ofOptional(
                        keyId, ++lastId, parse(arguments.getFirst()), parse(arguments.getLast()));
            }
            case "struct" ->
                Types.StructType.of(arguments.stream().map(this::member).toList());
            default -> throw new IllegalArgumentException(name);
        };
    }

    private NestedField member(String text) {
        List<String> parts = Splitter.on(':').limit(2).trimResults().splitToList(text);
        checkArgument(parts.size() == 2);
        return NestedField.optional(++lastId, parts.getFirst().replace("`", ""), parse(parts.getLast()));
    }

    /** What the outermost brackets enclose, cut at their own commas. */
    private static List<String> arguments(String text) {
        List<String> arguments = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int index = 0; index < text.length(); index++) {
            char next = text.charAt(index);
            boolean closes = next == '>' || next == ')';
            if (depth == 1 && (closes || next == ',')) {
                arguments.add(text.substring(start, index).strip());
                start = index + 1;
            }
            if (closes) {
                depth--;
            } else if ((next == '<' || next == '(') && ++depth == 1) {
                start = index + 1;
            }
        }
        checkArgument(depth == 0);
        return arguments;
    }
}
