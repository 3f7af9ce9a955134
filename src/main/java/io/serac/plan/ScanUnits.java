package io.serac.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.SliceInput;
import io.airlift.slice.SliceOutput;
import io.airlift.slice.Slices;
import io.serac.manifest.DataFileEntry;
import io.serac.manifest.DeleteFileEntry;
import io.serac.manifest.PartitionTuple;
import io.serac.type.ValueRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.iceberg.FileFormat;
import org.jspecify.annotations.Nullable;

/**
 * The form in which units travel to workers. A path is written as its difference from the one before, and a delete
 * file once, however many units it applies to.
 */
public final class ScanUnits {
    private static final FileFormat[] FORMATS = FileFormat.values();
    private static final DeleteFileEntry.Kind[] KINDS = DeleteFileEntry.Kind.values();

    private ScanUnits() {}

    public static byte[] encode(List<ScanUnit> units) {
        Encoder encoder = new Encoder(new DynamicSliceOutput(128 + 96 * units.size()));
        encoder.writeNumber(units.size());
        units.forEach(encoder::writeUnit);
        return encoder.out.slice().getBytes();
    }

    public static List<ScanUnit> decode(byte[] bytes) {
        Decoder decoder = new Decoder(Slices.wrappedBuffer(bytes).getInput());
        ScanUnit[] units = new ScanUnit[decoder.readCount()];
        Arrays.setAll(units, _ -> decoder.readUnit());
        return List.of(units);
    }

    private static final class Encoder {
        private final SliceOutput out;
        private final Map<DeleteFileEntry, Integer> deleteNumbers = new HashMap<>();
        private byte[] lastPath = new byte[0];

        Encoder(SliceOutput out) {
            this.out = out;
        }

        void writeUnit(ScanUnit unit) {
            writeFile(unit.file());
            writeNumber(unit.start());
            writeNumber(unit.length());
            TaggedValues.writeBytes(out, unit.residual().toByteArray());
            out.writeBoolean(unit.sortRange().isPresent());
            unit.sortRange().ifPresent(this::writeRange);
            writeNumber(unit.keyRanges().size());
            unit.keyRanges().forEach((fieldId, range) -> {
                writeNumber(fieldId);
                writeRange(range);
            });
        }

        private void writeRange(ValueRange range) {
            TaggedValues.write(out, range.low());
            TaggedValues.write(out, range.high());
            out.writeBoolean(range.mayBeNull());
            out.writeBoolean(range.mayBeNonNull());
            out.writeBoolean(range.mayBeNaN());
        }

        private void writeFile(DataFileEntry file) {
            writePath(file.path());
            out.writeByte(file.format().ordinal());
            writeNumber(file.size());
            writeNumber(file.recordCount());
            writeNumber(file.specId());
            writeNumber(file.partition().size());
            for (int i = 0; i < file.partition().size(); i++) {
                TaggedValues.write(out, file.partition().get(i));
            }
            writeNumber(file.sequenceNumber());
            out.writeBoolean(file.firstRowId().isPresent());
            file.firstRowId().ifPresent(this::writeNumber);
            writeNumber(file.deletes().size());
            file.deletes().forEach(this::writeDelete);
        }

        private void writeDelete(DeleteFileEntry delete) {
            int next = deleteNumbers.size();
            Integer known = deleteNumbers.putIfAbsent(delete, next);
            writeNumber(known == null ? next : known);
            if (known != null) {
                return;
            }
            writePath(delete.path());
            out.writeByte(delete.format().ordinal());
            writeNumber(delete.size());
            out.writeByte(delete.kind().ordinal());
            writeNumber(delete.recordCount());
            writeNumber(delete.sequenceNumber());
            out.writeBoolean(delete.fileScoped());
            writeNumber(delete.equalityFieldIds().size());
            delete.equalityFieldIds().forEach(this::writeNumber);
            writeNumber(delete.contentOffset());
            writeNumber(delete.contentSize());
        }

        private void writePath(String path) {
            byte[] bytes = path.getBytes(UTF_8);
            int mismatch = Arrays.mismatch(lastPath, bytes);
            int shared = mismatch < 0 ? bytes.length : mismatch;
            writeNumber(shared);
            writeNumber(bytes.length - shared);
            out.writeBytes(bytes, shared, bytes.length - shared);
            lastPath = bytes;
        }

        void writeNumber(long number) {
            long rest = number;
            while ((rest & ~0x7FL) != 0) {
                out.writeByte((int) (rest | 0x80));
                rest >>>= 7;
            }
            out.writeByte((int) rest);
        }
    }

    private static final class Decoder {
        private final SliceInput in;
        private final List<DeleteFileEntry> deletes = new ArrayList<>();
        private byte[] lastPath = new byte[0];

        Decoder(SliceInput in) {
            this.in = in;
        }

        ScanUnit readUnit() {
            return new ScanUnit(
                    readFile(),
                    readNumber(),
                    readNumber(),
                    BitSet.valueOf(TaggedValues.readBytes(in)),
                    in.readBoolean() ? Optional.of(readRange()) : Optional.empty(),
                    readKeyRanges());
        }

        private Map<Integer, ValueRange> readKeyRanges() {
            ImmutableMap.Builder<Integer, ValueRange> ranges = ImmutableMap.builder();
            for (int left = readCount(); left > 0; left--) {
                ranges.put(readCount(), readRange());
            }
            return ranges.buildOrThrow();
        }

        private ValueRange readRange() {
            return new ValueRange(
                    TaggedValues.read(in), TaggedValues.read(in), in.readBoolean(), in.readBoolean(), in.readBoolean());
        }

        private DataFileEntry readFile() {
            return new DataFileEntry(
                    readPath(),
                    FORMATS[in.readByte()],
                    readNumber(),
                    readNumber(),
                    readCount(),
                    readPartition(),
                    readNumber(),
                    in.readBoolean() ? OptionalLong.of(readNumber()) : OptionalLong.empty(),
                    readDeletes());
        }

        private PartitionTuple readPartition() {
            @Nullable Object[] values = new Object[readCount()];
            for (int i = 0; i < values.length; i++) {
                values[i] = TaggedValues.read(in);
            }
            return new PartitionTuple(values);
        }

        private List<DeleteFileEntry> readDeletes() {
            DeleteFileEntry[] applying = new DeleteFileEntry[readCount()];
            for (int i = 0; i < applying.length; i++) {
                int number = readCount();
                if (number == deletes.size()) {
                    deletes.add(readDelete());
                }
                applying[i] = deletes.get(number);
            }
            return List.of(applying);
        }

        private DeleteFileEntry readDelete() {
            return new DeleteFileEntry(
                    readPath(),
                    FORMATS[in.readByte()],
                    readNumber(),
                    KINDS[in.readByte()],
                    readNumber(),
                    readNumber(),
                    in.readBoolean(),
                    readFieldIds(),
                    readNumber(),
                    readNumber());
        }

        private List<Integer> readFieldIds() {
            Integer[] fieldIds = new Integer[readCount()];
            Arrays.setAll(fieldIds, _ -> readCount());
            return List.of(fieldIds);
        }

        private String readPath() {
            int shared = readCount();
            int added = readCount();
            lastPath = Arrays.copyOf(lastPath, shared + added);
            in.readBytes(lastPath, shared, added);
            return new String(lastPath, UTF_8);
        }

        int readCount() {
            return Math.toIntExact(readNumber());
        }

        private long readNumber() {
            long number = 0;
            for (int shift = 0; ; shift += 7) {
                byte next = in.readByte();
                number |= (next & 0x7FL) << shift;
                if (next >= 0) {
                    return number;
                }
            }
        }
    }
}
