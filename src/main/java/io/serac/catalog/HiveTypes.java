package io.serac.catalog;

import java.util.stream.Collectors;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Hive's names of types, only for those who browse a metastore: readers take the types from the metadata file. */
public final class HiveTypes {
    private HiveTypes() {}

    public static String of(Type type) {
        return switch (type) {
            case Types.BooleanType _, Types.IntegerType _, Types.FloatType _, Types.DoubleType _, Types.DateType _ ->
                type.toString();
            case Types.LongType _ -> "bigint";
            case Types.DecimalType decimal -> "decimal(%s,%s)".formatted(decimal.precision(), decimal.scale());
            case Types.TimestampType _, Types.TimestampNanoType _ -> "timestamp";
            case Types.StringType _, Types.TimeType _, Types.UUIDType _ -> "string";
            case Types.ListType list -> "array<%s>".formatted(of(list.elementType()));
            case Types.MapType map -> "map<%s,%s>".formatted(of(map.keyType()), of(map.valueType()));
            case Types.StructType struct ->
                struct.fields().stream()
                        .map(field -> field.name().replaceAll("\\W", "_") + ":" + of(field.type()))
                        .collect(Collectors.joining(",", "struct<", ">"));
            default -> "binary";
        };
    }
}
