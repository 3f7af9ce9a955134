package io.serac.write.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UnicodeUtil;

/** Plain-encoded values that enclose those of a page or a column chunk. */
final class Bounds {
    private final byte[] lower;
    private final byte[] upper;

    Bounds(byte[] lower, byte[] upper) {
        this.lower = lower;
        this.upper = upper;
    }

    byte[] lower() {
        return lower;
    }

    byte[] upper() {
        return upper;
    }

    Bounds span(Bounds other, LeafColumn leaf) {
        return new Bounds(
                leaf.compare(other.lower, lower) < 0 ? other.lower : lower,
                leaf.compare(other.upper, upper) > 0 ? other.upper : upper);
    }

    /** Widens string and binary bounds to at most {@code length} characters or bytes, where such bounds exist. */
    Bounds shorten(Type type, int length) {
        if (lower.length <= length && upper.length <= length) {
            return this;
        }
        if (type.typeId() == TypeID.STRING && Utf8.isWellFormed(lower) && Utf8.isWellFormed(upper)) {
            String high = UnicodeUtil.truncateStringMax(new String(upper, UTF_8), length);
            return new Bounds(
                    UnicodeUtil.truncateStringMin(new String(lower, UTF_8), length)
                            .getBytes(UTF_8),
                    high == null ? upper : high.getBytes(UTF_8));
        }
        if (type.typeId() == TypeID.BINARY) {
            ByteBuffer high = BinaryUtil.truncateBinaryMax(ByteBuffer.wrap(upper), length);
            return new Bounds(
                    Arrays.copyOf(lower, Math.min(lower.length, length)),
                    high == null ? upper : ByteBuffers.toByteArray(high));
        }
        return this;
    }
}
