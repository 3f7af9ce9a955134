package io.serac.avro;

import io.airlift.slice.Slice;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A cursor over Avro's binary encoding. No length or count is believed beyond the bytes that are left. */
public final class AvroInput {
    private static final int MAX_DEPTH = 256;

    private final Slice bytes;
    private int position;

    public AvroInput(Slice bytes) {
        this.bytes = bytes;
    }

    public int position() {
        return position;
    }

    public int remaining() {
        return bytes.length() - position;
    }

    public long readLong() {
        long zigzag = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = bytes.getByteUnchecked(advance(1));
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
        throw new IllegalArgumentException("a number has too many bytes");
    }

    public int readInt() {
        return Math.toIntExact(readLong());
    }

    public boolean readBoolean() {
        return bytes.getByte(advance(1)) != 0;
    }

    public float readFloat() {
        return bytes.getFloat(advance(Float.BYTES));
    }

    public double readDouble() {
        return bytes.getDouble(advance(Double.BYTES));
    }

    /** A view of the input, not a copy. */
    public Slice readBytes() {
        return readFixed(readLong());
    }

    /** A view of the input, not a copy. */
    public Slice readFixed(long length) {
        return bytes.slice(advance(length), (int) length);
    }

    /** The number of items in the next block of an array or map; 0 at its end. */
    public long readItemCount() {
        long count = readLong();
        if (count < 0) {
            readLong();
            count = -count;
        }
        if (count < 0 || count > bytes.length() - position) {
            throw cutShort();
        }
        return count;
    }

    /** Runs the reader once for each item of an array or map. */
    public void readItems(Runnable itemReader) {
        for (long count = readItemCount(); count > 0; count = readItemCount()) {
            for (long i = 0; i < count; i++) {
                itemReader.run();
            }
        }
    }

    /** The schema of the value that follows, which for a union is read from the input; null for a null. */
    public @Nullable Schema readBranch(Schema schema) {
        Schema branch = schema.isUnion() ? schema.getTypes().get(readInt()) : schema;
        return branch.getType() == Schema.Type.NULL ? null : branch;
    }

    public void skip(Schema schema) {
        skip(schema, 0);
    }

    private void skip(Schema schema, int depth) {
        if (depth >= MAX_DEPTH) {
            throw new UnsupportedOperationException("values are nested deeper than the limit of " + MAX_DEPTH);
        }
        switch (schema.getType()) {
            case NULL -> {}
            case BOOLEAN -> advance(1);
            case INT, LONG, ENUM -> readLong();
            case FLOAT -> advance(Float.BYTES);
            case DOUBLE -> advance(Double.BYTES);
            case STRING, BYTES -> advance(readLong());
            case FIXED -> advance(schema.getFixedSize());
            case UNION -> skip(schema.getTypes().get(readInt()), depth + 1);
            case RECORD -> schema.getFields().forEach(field -> skip(field.schema(), depth + 1));
            case ARRAY -> readItems(() -> skip(schema.getElementType(), depth + 1));
            case MAP ->
                readItems(() -> {
                    advance(readLong());
                    skip(schema.getValueType(), depth + 1);
                });
        }
    }

    private int advance(long length) {
        if (length < 0 || length > bytes.length() - position) {
            throw cutShort();
        }
        int start = position;
        position += (int) length;
        return start;
    }

    static IllegalArgumentException cutShort() {
        return new IllegalArgumentException("it is cut short, or a length in it is wrong");
    }
}
