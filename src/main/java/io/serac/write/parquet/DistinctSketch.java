package io.serac.write.parquet;

import java.util.Arrays;
import org.apache.datasketches.common.Family;
import org.apache.datasketches.theta.UpdatableThetaSketch;
import org.apache.iceberg.types.Type.TypeID;

/**
 * A Theta sketch of one column. Puffin requires it to be fed Iceberg's single-value serialization, which is Parquet's
 * plain encoding for every type but decimals.
 */
final class DistinctSketch implements ValueVisitor {
    private final UpdatableThetaSketch sketch =
            UpdatableThetaSketch.builder().setFamily(Family.ALPHA).build();
    private final boolean decimal;
    private final boolean littleEndian;
    private final byte[] reversed = new byte[Long.BYTES];
    private final byte[][] arraysByLength = new byte[64][];

    DistinctSketch(LeafColumn leaf) {
        this.decimal = leaf.type().typeId() == TypeID.DECIMAL;
        this.littleEndian = !leaf.element().isSetType_length();
        Arrays.setAll(arraysByLength, byte[]::new);
    }

    @Override
    public void visit(byte[] bytes, int offset, int length) {
        if (!decimal) {
            update(bytes, offset, length);
        } else if (littleEndian) {
            for (int i = 0; i < length; i++) {
                reversed[i] = bytes[offset + length - 1 - i];
            }
            updateDecimal(reversed, 0, length);
        } else {
            updateDecimal(bytes, offset, length);
        }
    }

    private void updateDecimal(byte[] bigEndian, int offset, int length) {
        int start = offset;
        while (start < offset + length - 1 && bigEndian[start] == bigEndian[start + 1] >> 7) {
            start++;
        }
        update(bigEndian, start, offset + length - start);
    }

    private void update(byte[] bytes, int offset, int length) {
        byte[] value = length < arraysByLength.length ? arraysByLength[length] : new byte[length];
        System.arraycopy(bytes, offset, value, 0, length);
        sketch.update(value);
    }

    byte[] toBytes() {
        return sketch.compact().toByteArray();
    }
}
