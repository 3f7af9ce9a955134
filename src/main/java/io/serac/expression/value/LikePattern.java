package io.serac.expression.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.vector.BytesVector;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A LIKE pattern over UTF-8 bytes, with the backslash as its escape. */
public final class LikePattern {
    /** Stands for an underscore in a piece. Valid UTF-8 never holds this byte. */
    static final byte ANY_CHARACTER = (byte) 0xFF;

    private static final int MAX_AVERAGE_GAP = 32;

    /** What lies between the percent signs. The first is anchored at the start and the last at the end. */
    private final byte[][] pieces;

    private final boolean[] plain;
    /** The searches for the pieces that are not anchored. */
    private final List<TextSearch> searches;
    /** The longest plain piece that is not anchored. */
    private final byte[] innerText;

    private final PlainSearch innerSearch;

    public LikePattern(String pattern) {
        List<byte[]> parsed = new ArrayList<>();
        ByteArrayOutputStream piece = new ByteArrayOutputStream();
        byte[] bytes = pattern.getBytes(UTF_8);
        int index = 0;
        while (index < bytes.length) {
            byte next = bytes[index++];
            switch (next) {
                case '\\' -> piece.write(bytes[index++]);
                case '_' -> piece.write(ANY_CHARACTER);
                case '%' -> {
                    if (parsed.isEmpty() || piece.size() > 0) {
                        parsed.add(piece.toByteArray());
                    }
                    piece.reset();
                }
                default -> piece.write(next);
            }
        }
        parsed.add(piece.toByteArray());
        pieces = parsed.toArray(byte[][]::new);
        plain = new boolean[pieces.length];
        for (int i = 0; i < pieces.length; i++) {
            plain[i] = plainLength(pieces[i]) == pieces[i].length;
        }
        innerText = IntStream.range(1, pieces.length - 1)
                .filter(i -> plain[i])
                .mapToObj(i -> pieces[i])
                .max(Comparator.comparingInt(text -> text.length))
                .orElse(new byte[0]);
        innerSearch = new PlainSearch(innerText);
        searches = IntStream.range(1, pieces.length - 1)
                .mapToObj(i -> plain[i] ? new PlainSearch(pieces[i]) : (TextSearch) new WildcardSearch(pieces[i]))
                .toList();
    }

    /** Respells a pattern with the backslash as its escape. Empty if the engine would refuse its escapes. */
    public static Optional<String> respell(String pattern, Optional<Character> escape) {
        StringBuilder result = new StringBuilder();
        int index = 0;
        while (index < pattern.length()) {
            char next = pattern.charAt(index++);
            if (escape.isEmpty() || next != escape.get()) {
                result.append(next == '\\' ? "\\\\" : String.valueOf(next));
            } else if (index < pattern.length() && ("%_" + next).indexOf(pattern.charAt(index)) >= 0) {
                result.append(quote(String.valueOf(pattern.charAt(index++))));
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(result.toString());
    }

    /** In a pattern with an underscore, the engine can miss characters beyond U+FFFF. */
    public static boolean matchesAsTheEngine(String pattern) {
        return pattern.indexOf('_') < 0 || pattern.codePoints().allMatch(Character::isBmpCodePoint);
    }

    /** The pattern that matches just this text. */
    public static String quote(String text) {
        return text.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_");
    }

    /** What every match starts with. */
    public Slice prefix() {
        return Slices.wrappedBuffer(pieces[0], 0, plainLength(pieces[0]));
    }

    /** Whether everything that starts with the prefix matches. */
    public boolean isPrefixOnly() {
        return pieces.length == 2 && plain[0] && pieces[1].length == 0;
    }

    /** Writes the positions of the values that match, nulls not heeded, and returns their number. */
    public int select(BytesVector vector, int[] positions) {
        byte[] data = vector.data();
        int[] starts = vector.starts();
        int[] lengths = vector.lengths();
        // In a page the values lie end to end: one search through all of them rules out most without a look at each.
        int end = innerText.length > 1 ? endIfPacked(vector) : -1;
        int found = -1;
        int count = 0;
        for (int i = 0; i < vector.size(); i++) {
            if (end >= 0 && lengths[i] > 0 && found - innerText.length < starts[i]) {
                int next = innerSearch.endOfFirst(data, starts[i], end);
                found = next < 0 ? Integer.MAX_VALUE : next;
            }
            if (found <= starts[i] + lengths[i] && matches(data, starts[i], lengths[i])) {
                positions[count++] = i;
            }
        }
        return count;
    }

    /** The end of the last value if those that are not empty ascend with few bytes between them, or -1. */
    private static int endIfPacked(BytesVector vector) {
        int end = 0;
        long gaps = 0;
        for (int i = 0; i < vector.size(); i++) {
            if (vector.lengths()[i] > 0) {
                int start = vector.starts()[i];
                if (start < end) {
                    return -1;
                }
                gaps += end == 0 ? 0 : start - end;
                end = start + vector.lengths()[i];
            }
        }
        return gaps <= (long) MAX_AVERAGE_GAP * vector.size() ? end : -1;
    }

    public boolean matches(Slice value) {
        return matches(value.byteArray(), value.byteArrayOffset(), value.length());
    }

    public boolean matches(byte[] data, int start, int length) {
        int end = start + length;
        int position = matchStart(data, start, end);
        int last = pieces.length - 1;
        if (last == 0) {
            return position == end;
        }
        // The earliest match of each piece leaves the most room for the rest, so nothing needs backtracking.
        for (int i = 1; i < last && position >= 0; i++) {
            position = searches.get(i - 1).endOfFirst(data, position, end);
        }
        return position >= 0 && endsWith(pieces[last], data, position, end);
    }

    /** The end of the first piece if the value starts with it, or -1. */
    private int matchStart(byte[] data, int start, int end) {
        int position = start;
        for (byte expected : pieces[0]) {
            if (position == end || (data[position++] != expected && expected != ANY_CHARACTER)) {
                return -1;
            }
            while (expected == ANY_CHARACTER && position < end && isContinuation(data[position])) {
                position++;
            }
        }
        return position;
    }

    private static boolean endsWith(byte[] piece, byte[] data, int start, int end) {
        int position = end;
        for (int i = piece.length - 1; i >= 0; i--) {
            while (piece[i] == ANY_CHARACTER && position > start && isContinuation(data[position - 1])) {
                position--;
            }
            if (position == start || (data[--position] != piece[i] && piece[i] != ANY_CHARACTER)) {
                return false;
            }
        }
        return true;
    }

    static boolean isContinuation(byte value) {
        return (value & 0xC0) == 0x80;
    }

    private static int plainLength(byte[] piece) {
        int length = 0;
        while (length < piece.length && piece[length] != ANY_CHARACTER) {
            length++;
        }
        return length;
    }
}
