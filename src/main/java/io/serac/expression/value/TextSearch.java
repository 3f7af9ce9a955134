package io.serac.expression.value;

/** Finds a piece of a pattern in UTF-8 text. Thread-safe. */
interface TextSearch {
    /** Where the first occurrence between the two offsets ends, or -1 if there is none. */
    int endOfFirst(byte[] data, int start, int end);
}
