package io.serac.format;

import static io.serac.error.SeracErrorCode.ICEBERG_BAD_DATA;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import io.trino.spi.TrinoException;
import org.apache.iceberg.types.Type;

/** Errors that name the data or delete file they are about. */
public final class FileErrors {
    /** Structs, lists and maps may enclose one another this deep in a file's schema. */
    public static final int MAX_NESTING_DEPTH = 128;

    private FileErrors() {}

    public static TrinoException damaged(String location, String cause) {
        return new TrinoException(ICEBERG_BAD_DATA, "File %s is damaged: %s".formatted(location, cause));
    }

    /**
     * A decoder fails in many ways on bad bytes, and with an {@link UnsupportedOperationException} on sound ones that
     * pass a limit or use a feature that it lacks. Storage errors already name the file, and pass unchanged.
     */
    public static TrinoException damaged(String location, Exception cause) {
        if (cause instanceof TrinoException known
                && String.valueOf(known.getMessage()).contains(location)) {
            return known;
        }
        String message = cause.getMessage() == null ? cause.getClass().getSimpleName() : cause.getMessage();
        return cause instanceof UnsupportedOperationException
                ? new TrinoException(NOT_SUPPORTED, "Cannot read %s: %s".formatted(location, message), cause)
                : new TrinoException(ICEBERG_BAD_DATA, "File %s is damaged: %s".formatted(location, message), cause);
    }

    public static TrinoException unsupported(String location, String what) {
        return new TrinoException(NOT_SUPPORTED, "Cannot read %s: %s".formatted(location, what));
    }

    public static TrinoException wrongType(String location, String column, Object stored, Type expected) {
        return unsupported(
                location, "column %s is stored as %s, which is not readable as %s".formatted(column, stored, expected));
    }
}
