package io.serac.expression.value;

import static io.serac.expression.value.LikePattern.ANY_CHARACTER;
import static io.serac.expression.value.LikePattern.isContinuation;

/** Finds a piece that has underscores, by shift-and: one bit for each of its prefixes says whether it ends here. */
final class WildcardSearch implements TextSearch {
    private final int words;
    private final long lastBit;
    /** For each byte of the text, the places of the piece that it can begin or fill. */
    private final long[] accepting;
    /** The places of the underscores, which also take the further bytes of a character. */
    private final long[] wildcards;

    WildcardSearch(byte[] piece) {
        words = Math.ceilDiv(piece.length, Long.SIZE);
        lastBit = 1L << (piece.length - 1);
        accepting = new long[256 * words];
        wildcards = new long[words];
        for (int i = 0; i < piece.length; i++) {
            if (piece[i] == ANY_CHARACTER) {
                wildcards[i >>> 6] |= 1L << i;
            } else {
                accepting[(piece[i] & 0xFF) * words + (i >>> 6)] |= 1L << i;
            }
        }
        for (int i = 0; i < accepting.length; i++) {
            accepting[i] |= isContinuation((byte) (i / words)) ? 0 : wildcards[i % words];
        }
    }

    @Override
    public int endOfFirst(byte[] data, int start, int end) {
        long[] state = new long[words];
        // Words beyond this are zero, so only near matches cost more than one.
        int top = 0;
        for (int position = start; position < end; position++) {
            int row = (data[position] & 0xFF) * words;
            long stays = isContinuation(data[position]) ? -1 : 0;
            long carry = 1;
            top += top + 1 < words && state[top] < 0 ? 1 : 0;
            for (int i = 0; i <= top; i++) {
                long before = state[i];
                state[i] = ((before << 1 | carry) & accepting[row + i]) | (before & wildcards[i] & stays);
                carry = before >>> 63;
            }
            while (top > 0 && state[top] == 0) {
                top--;
            }
            if ((state[words - 1] & lastBit) != 0 && (position + 1 == end || !lastWildcardTakes(data[position + 1]))) {
                return position + 1;
            }
        }
        return -1;
    }

    private boolean lastWildcardTakes(byte next) {
        return isContinuation(next) && (wildcards[words - 1] & lastBit) != 0;
    }
}
