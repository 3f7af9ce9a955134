package io.serac.connector.function;

import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.function.InvocationConvention.InvocationArgumentConvention.NEVER_NULL;
import static io.trino.spi.function.InvocationConvention.InvocationReturnConvention.FAIL_ON_NULL;
import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static java.lang.invoke.MethodType.methodType;

import io.airlift.slice.Slice;
import io.trino.spi.TrinoException;
import io.trino.spi.function.BoundSignature;
import io.trino.spi.function.FunctionId;
import io.trino.spi.function.FunctionMetadata;
import io.trino.spi.function.InvocationConvention;
import io.trino.spi.function.ScalarFunctionAdapter;
import io.trino.spi.function.ScalarFunctionImplementation;
import io.trino.spi.function.Signature;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.SmallintType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeTemplates;
import io.trino.spi.type.UuidType;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.iceberg.util.BucketUtil;

/** {@code bucket(value, count)}: the partition into which Iceberg's bucket transform puts a value. */
public final class BucketFunction {
    static final String NAME = "bucket";
    static final FunctionMetadata METADATA = FunctionMetadata.scalarBuilder(NAME)
            .functionId(new FunctionId(NAME))
            .description("The bucket of a value under Iceberg's bucket transform")
            .signature(Signature.builder()
                    .typeVariable("T")
                    .argumentType(TypeTemplates.typeVariable("T"))
                    .argumentType(INTEGER)
                    .returnType(INTEGER)
                    .build())
            .build();

    private final ToIntFunction<Object> hash;

    private BucketFunction(Type type) {
        this.hash = hashOf(type);
    }

    static ScalarFunctionImplementation implementation(BoundSignature signature, InvocationConvention convention) {
        Type type = signature.getArgumentType(0);
        MethodHandle handle;
        try {
            handle = MethodHandles.lookup()
                    .bind(new BucketFunction(type), NAME, methodType(long.class, Object.class, long.class))
                    .asType(methodType(long.class, type.getJavaType(), long.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
        return ScalarFunctionImplementation.builder()
                .methodHandle(ScalarFunctionAdapter.adapt(
                        handle,
                        INTEGER,
                        signature.getArgumentTypes(),
                        new InvocationConvention(List.of(NEVER_NULL, NEVER_NULL), FAIL_ON_NULL, false, false),
                        convention))
                .build();
    }

    public long bucket(Object value, long count) {
        if (count <= 0) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "The number of buckets must be positive: " + count);
        }
        return (hash.applyAsInt(value) & Integer.MAX_VALUE) % count;
    }

    /** The specification hashes every time as whole microseconds, and a decimal as its unscaled value. */
    private static ToIntFunction<Object> hashOf(Type type) {
        return switch (type) {
            case TinyintType _, SmallintType _, IntegerType _, BigintType _, DateType _ ->
                value -> BucketUtil.hash((long) value);
            case DecimalType _ ->
                value -> BucketUtil.hash(
                        value instanceof Int128 wide
                                ? new BigDecimal(wide.toBigInteger())
                                : BigDecimal.valueOf((long) value));
            case VarcharType _, VarbinaryType _, UuidType _ -> value -> BucketUtil.hash(((Slice) value).toByteBuffer());
            case TimeType _ -> value -> BucketUtil.hash((long) value / PICOSECONDS_PER_MICROSECOND);
            case TimestampType _ ->
                value -> BucketUtil.hash(value instanceof LongTimestamp fine ? fine.getEpochMicros() : (long) value);
            case TimestampWithTimeZoneType _ ->
                value -> BucketUtil.hash(
                        value instanceof LongTimestampWithTimeZone fine
                                ? fine.getEpochMillis() * MICROSECONDS_PER_MILLISECOND
                                        + fine.getPicosOfMilli() / PICOSECONDS_PER_MICROSECOND
                                : unpackMillisUtc((long) value) * MICROSECONDS_PER_MILLISECOND);
            default ->
                throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "Iceberg has no buckets for the type " + type);
        };
    }
}
