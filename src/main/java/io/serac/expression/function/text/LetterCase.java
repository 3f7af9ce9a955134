package io.serac.expression.function.text;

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
                .vector((arguments, size) -> convertAscii((BytesVector) arguments.getFirst(), size, lower ? 'A' : 'a'))
                .build();
    }

    /** Flips the case of the 26 letters from the given one, eight bytes at a time. Null if some text is not ASCII. */
    private static @Nullable Vector convertAscii(BytesVector text, int size, char firstLetter) {
        long total = Long.BYTES;
        for (int i = 0; i < size; i++) {
            total += text.lengths()[i];
        }
        byte[] source = text.data();
        byte[] data = new byte[ResultVectorBuilder.checkedBytes(total)];
        int[] starts = new int[size];
        int end = 0;
        for (int i = 0; i < size; i++) {
            starts[i] = end;
            System.arraycopy(source, text.starts()[i], data, end, text.lengths()[i]);
            end += text.lengths()[i];
        }
        long reachesFirst = (0x80 - firstLetter) * EVERY_BYTE;
        long passesLast = (0x80 - firstLetter - 26) * EVERY_BYTE;
        long seen = 0;
        for (int offset = 0; offset < end; offset += Long.BYTES) {
            long word = (long) WORDS.get(data, offset);
            seen |= word;
            long letters = (word + reachesFirst) & ~(word + passesLast) & HIGH_BITS;
            WORDS.set(data, offset, word ^ (letters >>> 2));
        }
        return (seen & HIGH_BITS) == 0
                ? new BytesVector(data, starts, Arrays.copyOf(text.lengths(), size), text.valid(), size)
                : null;
    }
}
