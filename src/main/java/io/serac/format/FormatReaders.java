package io.serac.format;

import io.serac.vector.BatchReader;
import java.util.Map;
import org.apache.iceberg.FileFormat;

/** The reader of each file format. */
public record FormatReaders(Map<FileFormat, FormatReader> readers) {
    public FormatReaders {
        readers = Map.copyOf(readers);
    }

    public BatchReader open(FileFormat format, ReadRequest request) {
        return readerOf(format, request).open(request);
    }

    public void prefetch(FileFormat format, ReadRequest request) {
        readerOf(format, request).prefetch(request);
    }

    private FormatReader readerOf(FileFormat format, ReadRequest request) {
        FormatReader reader = readers.get(format);
        if (reader == null) {
            throw FileErrors.unsupported(
                    request.file().location(), "rows in the " + format + " format are not supported");
        }
        return reader;
    }
}
