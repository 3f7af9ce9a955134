package io.serac.format.parquet.metadata;

import static io.serac.format.parquet.encoding.ParquetException.damaged;
import static io.serac.format.parquet.encoding.ParquetException.unsupported;
import static io.serac.format.parquet.metadata.ThriftReader.BINARY;
import static io.serac.format.parquet.metadata.ThriftReader.BOOLEAN;
import static io.serac.format.parquet.metadata.ThriftReader.BYTE;
import static io.serac.format.parquet.metadata.ThriftReader.INT;
import static io.serac.format.parquet.metadata.ThriftReader.STRUCT;

import com.google.common.collect.Sets;
import io.serac.format.nested.Leaf;
import io.serac.format.nested.ParquetSchema;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.BsonType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.EnumType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;
import org.apache.parquet.format.VariantType;
import org.jspecify.annotations.Nullable;

/** A footer's schema. Immutable, and shared by the files that have the same one. */
public final class FileSchema {
    private final Set<SchemaElement> opaque = Sets.newIdentityHashSet();
    private final ParquetSchema tree;

    FileSchema(ThriftReader input) {
        List<SchemaElement> elements = input.readList(() -> readElement(input));
        try {
            tree = ParquetSchema.of(elements);
        } catch (IllegalArgumentException e) {
            throw damaged("%s", e.getMessage());
        } catch (UnsupportedOperationException e) {
            throw unsupported("%s", e.getMessage());
        }
    }

    public ParquetSchema tree() {
        return tree;
    }

    /** Whether the leaf has a logical type that is read as its physical one, and whose order is unknown. */
    boolean isOpaque(Leaf leaf) {
        return opaque.contains(leaf.element()) || leaf.element().getConverted_type() == ConvertedType.INTERVAL;
    }

    private SchemaElement readElement(ThriftReader input) {
        SchemaElement element = new SchemaElement();
        input.beginStruct();
        while (input.nextField()) {
            switch (input.field()) {
                case 1 | INT -> element.setType(Type.findByValue(input.readInt()));
                case 2 | INT -> element.setType_length(input.readInt());
                case 3 | INT -> element.setRepetition_type(FieldRepetitionType.findByValue(input.readInt()));
                case 4 | BINARY -> element.setName(input.readString());
                case 5 | INT -> element.setNum_children(input.readInt());
                case 6 | INT -> element.setConverted_type(ConvertedType.findByValue(input.readInt()));
                case 7 | INT -> element.setScale(input.readInt());
                case 8 | INT -> element.setPrecision(input.readInt());
                case 9 | INT -> element.setField_id(input.readInt());
                case 10 | STRUCT -> {
                    element.setLogicalType(readLogicalType(input));
                    if (!element.isSetLogicalType()) {
                        opaque.add(element);
                    }
                }
                default -> input.skipField();
            }
        }
        return element;
    }

    private static @Nullable LogicalType readLogicalType(ThriftReader input) {
        LogicalType type = null;
        input.beginStruct();
        while (input.nextField()) {
            int field = input.field();
            switch (field) {
                case 5 | STRUCT -> type = readDecimal(input);
                case 7 | STRUCT, 8 | STRUCT -> type = readTime(input, field == (8 | STRUCT));
                case 10 | STRUCT -> type = readInteger(input);
                default -> {
                    type = withoutParameters(field);
                    input.skipField();
                }
            }
        }
        return type;
    }

    private static @Nullable LogicalType withoutParameters(int field) {
        return switch (field) {
            case 1 | STRUCT -> LogicalType.STRING(new StringType());
            case 2 | STRUCT -> LogicalType.MAP(new MapType());
            case 3 | STRUCT -> LogicalType.LIST(new ListType());
            case 4 | STRUCT -> LogicalType.ENUM(new EnumType());
            case 6 | STRUCT -> LogicalType.DATE(new DateType());
            case 11 | STRUCT -> LogicalType.UNKNOWN(new NullType());
            case 12 | STRUCT -> LogicalType.JSON(new JsonType());
            case 13 | STRUCT -> LogicalType.BSON(new BsonType());
            case 14 | STRUCT -> LogicalType.UUID(new UUIDType());
            case 16 | STRUCT -> LogicalType.VARIANT(new VariantType());
            default -> null;
        };
    }

    private static LogicalType readDecimal(ThriftReader input) {
        DecimalType decimal = new DecimalType();
        input.beginStruct();
        while (input.nextField()) {
            switch (input.field()) {
                case 1 | INT -> decimal.setScale(input.readInt());
                case 2 | INT -> decimal.setPrecision(input.readInt());
                default -> input.skipField();
            }
        }
        return LogicalType.DECIMAL(decimal);
    }

    private static LogicalType readInteger(ThriftReader input) {
        IntType integer = new IntType();
        input.beginStruct();
        while (input.nextField()) {
            switch (input.field()) {
                case 1 | BYTE -> integer.setBitWidth(input.readByte());
                case 2 | BOOLEAN -> integer.setIsSigned(input.readBooleanField());
                default -> input.skipField();
            }
        }
        return LogicalType.INTEGER(integer);
    }

    private static LogicalType readTime(ThriftReader input, boolean timestamp) {
        boolean utc = false;
        int choice = 0;
        input.beginStruct();
        while (input.nextField()) {
            switch (input.field()) {
                case 1 | BOOLEAN -> utc = input.readBooleanField();
                case 2 | STRUCT -> choice = input.readChoice();
                default -> input.skipField();
            }
        }
        TimeUnit unit = switch (choice) {
            case 1 -> TimeUnit.MILLIS(new MilliSeconds());
            case 2 -> TimeUnit.MICROS(new MicroSeconds());
            case 3 -> TimeUnit.NANOS(new NanoSeconds());
            default -> throw damaged("a time has the unknown unit %s", choice);
        };
        return timestamp
                ? LogicalType.TIMESTAMP(new TimestampType(utc, unit))
                : LogicalType.TIME(new TimeType(utc, unit));
    }
}
