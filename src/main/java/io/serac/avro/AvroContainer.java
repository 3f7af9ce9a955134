package io.serac.avro;

import static com.google.common.base.Preconditions.checkArgument;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * An Avro object container file. Avro's own reader takes a cut block for the end of the file; this one accepts only
 * whole blocks that end in the sync marker. Damage is an IllegalArgumentException, and an unknown codec or a passed
 * limit an UnsupportedOperationException.
 */
public final class AvroContainer {
    /** How much of a large file is read at once, and the limit for its header. */
    public static final int WINDOW_BYTES = 8 << 20;

    private static final Slice MAGIC = Slices.wrappedBuffer(new byte[] {'O', 'b', 'j', 1});
    private static final int SYNC_BYTES = 16;
    private static final int MAX_BLOCK_HEADER_BYTES = 20;

    // A table's files share a few schemas, and parsing one costs more than decoding a small file
    private static final LoadingCache<String, Schema> SCHEMAS = Caffeine.newBuilder()
            .maximumWeight(1 << 20)
            .<String, Schema>weigher((json, _) -> json.length())
            .executor(Runnable::run)
            .build(json -> new Schema.Parser(NameValidator.NO_VALIDATION)
                    .setValidateDefaults(false)
                    .parse(json));

    private final Source source;
    private final long length;
    private final Map<String, Slice> header = new HashMap<>();
    private final Slice sync;
    private final AvroCodec codec;

    private Slice window = Slices.EMPTY_SLICE;
    private long windowOffset;
    private long position;

    /** Ranges of a file. */
    public interface Source {
        Slice read(long offset, int length);
    }

    /** @param stored its bytes before decompression */
    public record Block(long offset, long records, Slice stored) {}

    public AvroContainer(byte[] file) {
        this((offset, length) -> Slices.wrappedBuffer(file, (int) offset, length), file.length);
    }

    public AvroContainer(Source source, long length) {
        this.source = source;
        this.length = length;
        AvroInput input = new AvroInput(peek(WINDOW_BYTES));
        checkArgument(input.readFixed(MAGIC.length()).equals(MAGIC), "it is not an Avro file");
        input.readItems(() ->
                header.put(input.readBytes().toStringUtf8(), input.readBytes().copy()));
        sync = input.readFixed(SYNC_BYTES).copy();
        position = input.position();
        codec = AvroCodec.named(property("avro.codec").orElse("null"));
    }

    public Optional<String> property(String name) {
        return Optional.ofNullable(header.get(name)).map(Slice::toStringUtf8);
    }

    public Schema schema() {
        return SCHEMAS.get(property("avro.schema").orElseThrow(() -> new IllegalArgumentException("it has no schema")));
    }

    /** Null at the end of the file. */
    public @Nullable Block nextBlock() {
        if (position == length) {
            return null;
        }
        long offset = position;
        AvroInput start = new AvroInput(peek(MAX_BLOCK_HEADER_BYTES));
        long records = start.readLong();
        long size = start.readLong();
        position += start.position();
        if (size < 0 || size > length - position - SYNC_BYTES) {
            throw AvroInput.cutShort();
        }
        AvroCodec.checkBlockSize(size);
        checkArgument(records >= 0, "a block claims %s records", records);
        AvroInput body = new AvroInput(peek((int) size + SYNC_BYTES));
        Slice stored = body.readFixed(size);
        checkArgument(body.readFixed(SYNC_BYTES).equals(sync), "a block does not end in the sync marker");
        position += body.position();
        return new Block(offset, records, stored);
    }

    public AvroInput decompress(Block block) throws IOException {
        Slice bytes = codec.decompress(block.stored());
        checkArgument(block.records() <= bytes.length(), "a block claims %s records", block.records());
        return new AvroInput(bytes);
    }

    /** Calls the reader once for each record. */
    public void readRecords(Consumer<AvroInput> recordReader) throws IOException {
        for (Block block = nextBlock(); block != null; block = nextBlock()) {
            AvroInput input = decompress(block);
            for (long i = 0; i < block.records(); i++) {
                recordReader.accept(input);
            }
            checkArgument(input.remaining() == 0, "a block holds more than its %s records", block.records());
        }
    }

    public long retainedBytes() {
        return window.getRetainedSize();
    }

    /** The Iceberg field id of each field of a record, found by name where the writer left it out; else -1. */
    public static int[] fieldIds(Schema record, Types.StructType expected) {
        return record.getFields().stream()
                .mapToInt(field -> {
                    if (field.getObjectProp("field-id") instanceof Number id) {
                        return id.intValue();
                    }
                    Types.NestedField named = expected.field(field.name());
                    return named == null ? -1 : named.fieldId();
                })
                .toArray();
    }

    /** The schema of a field's values when they are not null. */
    public static Schema nonNull(Schema schema) {
        if (!schema.isUnion()) {
            return schema;
        }
        List<Schema> branches = schema.getTypes();
        return branches.getFirst().getType() == Schema.Type.NULL ? branches.getLast() : branches.getFirst();
    }

    /** The next bytes, or as many as are left. */
    private Slice peek(int wanted) {
        int size = (int) Math.min(wanted, length - position);
        if (position + size > windowOffset + window.length()) {
            windowOffset = position;
            window = source.read(position, (int) Math.min(Math.max(size, WINDOW_BYTES), length - position));
        }
        return window.slice((int) (position - windowOffset), size);
    }
}
