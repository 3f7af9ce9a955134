package io.serac.write.parquet;

import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.type.SpatialReferences;
import io.trino.spi.TrinoException;
import java.nio.ByteBuffer;
import org.apache.iceberg.types.Types;

/** Trino keeps a geometry's spatial reference in each value; Iceberg keeps it in the column's type. */
final class WellKnownBinary {
    private static final int HAS_SRID = 0x2000_0000;
    private static final int HEADER_BYTES = 5;

    private WellKnownBinary() {}

    /** Takes the SRID out of an extended WKB value, after checking it against the column. */
    static Slice fromExtended(Slice extended, LeafColumn leaf) {
        ByteBuffer input = extended.toByteBuffer().slice().order(extended.getByte(0) == 0 ? BIG_ENDIAN : LITTLE_ENDIAN);
        int shape = input.getInt(1);
        if ((shape & HAS_SRID) == 0) {
            return extended;
        }
        int srid = input.getInt(HEADER_BYTES);
        int expected = leaf.type() instanceof Types.GeometryType geometry
                ? SpatialReferences.srid(geometry)
                : SpatialReferences.srid((Types.GeographyType) leaf.type());
        if (srid != 0 && srid != expected) {
            throw new TrinoException(
                    CONSTRAINT_VIOLATION,
                    "Column %s has SRID %s, but a value has SRID %s".formatted(leaf.name(), expected, srid));
        }
        return Slices.wrappedBuffer(ByteBuffer.allocate(extended.length() - Integer.BYTES)
                .order(input.order())
                .put(input.get(0))
                .putInt(shape & ~HAS_SRID)
                .put(input.position(HEADER_BYTES + Integer.BYTES))
                .array());
    }
}
