package io.serac.write.parquet;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import io.trino.spi.TrinoException;
import java.util.UUID;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.GeographyType;
import org.apache.parquet.format.GeometryType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;

/** The Iceberg specification's table of how primitive types are stored in Parquet. */
final class PhysicalTypes {
    private PhysicalTypes() {}

    static SchemaElement describe(org.apache.iceberg.types.Type type, SchemaElement element) {
        return switch (type.typeId()) {
            case BOOLEAN -> element.setType(Type.BOOLEAN);
            case INTEGER -> element.setType(Type.INT32);
            case LONG -> element.setType(Type.INT64);
            case FLOAT -> element.setType(Type.FLOAT);
            case DOUBLE -> element.setType(Type.DOUBLE);
            case DATE ->
                element.setType(Type.INT32)
                        .setConverted_type(ConvertedType.DATE)
                        .setLogicalType(LogicalType.DATE(new DateType()));
            case TIME ->
                element.setType(Type.INT64)
                        .setConverted_type(ConvertedType.TIME_MICROS)
                        .setLogicalType(LogicalType.TIME(new TimeType(false, micros())));
            case TIMESTAMP ->
                element.setType(Type.INT64)
                        .setConverted_type(ConvertedType.TIMESTAMP_MICROS)
                        .setLogicalType(LogicalType.TIMESTAMP(
                                new TimestampType(((Types.TimestampType) type).shouldAdjustToUTC(), micros())));
            case TIMESTAMP_NANO ->
                element.setType(Type.INT64)
                        .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(
                                ((Types.TimestampNanoType) type).shouldAdjustToUTC(),
                                TimeUnit.NANOS(new NanoSeconds()))));
            case STRING ->
                element.setType(Type.BYTE_ARRAY)
                        .setConverted_type(ConvertedType.UTF8)
                        .setLogicalType(LogicalType.STRING(new StringType()));
            case UUID -> fixed(element, 16).setLogicalType(LogicalType.UUID(new UUIDType()));
            case FIXED -> fixed(element, ((Types.FixedType) type).length());
            case BINARY -> element.setType(Type.BYTE_ARRAY);
            // In both formats, an absent reference system is OGC:CRS84, and absent edges are spherical.
            case GEOMETRY ->
                element.setType(Type.BYTE_ARRAY)
                        .setLogicalType(
                                LogicalType.GEOMETRY(new GeometryType().setCrs(((Types.GeometryType) type).crs())));
            case GEOGRAPHY ->
                element.setType(Type.BYTE_ARRAY)
                        .setLogicalType(
                                LogicalType.GEOGRAPHY(new GeographyType().setCrs(((Types.GeographyType) type).crs())));
            case DECIMAL -> decimal((Types.DecimalType) type, element);
            default ->
                throw new TrinoException(
                        NOT_SUPPORTED, "Cannot write column %s of type %s".formatted(element.getName(), type));
        };
    }

    private static SchemaElement decimal(Types.DecimalType type, SchemaElement element) {
        element.setConverted_type(ConvertedType.DECIMAL)
                .setPrecision(type.precision())
                .setScale(type.scale())
                .setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())));
        if (type.precision() > 18) {
            return fixed(element, TypeUtil.decimalRequiredBytes(type.precision()));
        }
        return element.setType(type.precision() > 9 ? Type.INT64 : Type.INT32);
    }

    private static SchemaElement fixed(SchemaElement element, int length) {
        return element.setType(Type.FIXED_LEN_BYTE_ARRAY).setType_length(length);
    }

    private static TimeUnit micros() {
        return TimeUnit.MICROS(new MicroSeconds());
    }
}
