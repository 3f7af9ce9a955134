package io.serac.format;

import io.serac.vector.BatchReader;

/** Reads the files of one format. Thread-safe. */
public interface FormatReader {
    /**
     * The batches hold no deleted row, and their values have the types of the request's schema. A field that the file
     * lacks is its initial default, or null. Closing the reader closes the request's file, as does failing to open it.
     */
    BatchReader open(ReadRequest request);

    /**
     * Asks the request's file for the bytes that reading it would need first, decodes no row, and closes the file. It
     * waits for footers and indexes, but not for rows' bytes. By default it does nothing.
     */
    default void prefetch(ReadRequest request) {
        request.file().close();
    }
}
