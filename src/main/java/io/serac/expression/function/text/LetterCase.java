package io.serac.expression.function.text;

import static io.trino.spi.type.VarcharType.VARCHAR;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.ResultVectorBuilder;
import io.serac.vector.BytesVector;
import io.serac.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code lower} and {@code upper}, which no locale affects. */
public final class LetterCase implements ScalarFunction {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EVERY_BYTE = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = EVERY_BYTE << 7;

    @Override
    public Set<String> names() {
        return Set.of("lower", "upper");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        if (!call.takesText(1)) {
            return null;
        }
        boolean lower = call.name().equals("lower");
        UnaryOperator<Slice> function = lower ? SliceUtf8::toLowerCase : SliceUtf8::toUpperCase;
        return Implementation.infallible(row -> function.apply((Slice) row[0]))
                .vector((arguments, _) -> convert((BytesVector) arguments.getFirst(), lower ? 'A' : 'a', function))
                .build();
    }

    /** Converts all of the batch as ASCII, and then the other values again, one by one. */
    private static Vector convert(BytesVector text, char firstLetter, UnaryOperator<Slice> function) {
        int size = text.size();
        byte[] data = new byte[ResultVectorBuilder.checkedBytes(text.totalLength() + Long.BYTES)];
        int[] starts = new int[size];
        int[] lengths = Arrays.copyOf(text.lengths(), size);
        int end = 0;
        for (int i = 0; i < size; i++) {
            starts[i] = end;
            System.arraycopy(text.data(), text.starts()[i], data, end, lengths[i]);
            end += lengths[i];
        }
        BytesVector converted = new BytesVector(data, starts, lengths, text.valid(), size);
        if (flipAsciiLetters(data, end, firstLetter)) {
            return converted;
        }
        ResultVectorBuilder results = new ResultVectorBuilder(VARCHAR, size);
        for (int i = 0; i < size; i++) {
            if (SliceUtf8.isAscii(data, starts[i], lengths[i])) {
                results.append(converted, i);
            } else {
                results.append(function.apply(text.slice(i)));
            }
        }
        return results.build();
    }

    /** Flips the case of the 26 letters from the given one, eight bytes at a time. True if all bytes are ASCII. */
    private static boolean flipAsciiLetters(byte[] data, int end, char firstLetter) {
        long reachesFirst = (0x80 - firstLetter) * EVERY_BYTE;
        long passesLast = (0x80 - firstLetter - 26) * EVERY_BYTE;
        long seen = 0;
        for (int offset = 0; offset < end; offset += Long.BYTES) {
            long word = (long) WORDS.get(data, offset);
            long lowBits = word & ~HIGH_BITS;
            long letters = (lowBits + reachesFirst) & ~(lowBits + passesLast) & ~word & HIGH_BITS;
            WORDS.set(data, offset, word ^ (letters >>> 2));
            seen |= word;
        }
        return (seen & HIGH_BITS) == 0;
    }
}
