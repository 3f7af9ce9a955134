package io.serac.error;

import static io.trino.spi.ErrorType.EXTERNAL;
import static io.trino.spi.ErrorType.USER_ERROR;

import io.trino.spi.ErrorCode;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.ErrorType;

/** Names and numbers match the bundled connector's, so that clients which act on them keep working. */
public enum SeracErrorCode implements ErrorCodeSupplier {
    /** Table metadata, a manifest list or a manifest is damaged. */
    ICEBERG_INVALID_METADATA(1, EXTERNAL),
    ICEBERG_TOO_MANY_OPEN_PARTITIONS(2, USER_ERROR),
    /** A data or delete file is damaged, or past a stated limit. */
    ICEBERG_BAD_DATA(4, EXTERNAL),
    ICEBERG_FILESYSTEM_ERROR(8, EXTERNAL),
    ICEBERG_INVALID_SNAPSHOT_ID(11, USER_ERROR),
    /** Fatal: running the query again after a commit of unknown outcome could apply it twice. */
    ICEBERG_COMMIT_ERROR(12, EXTERNAL, true),
    ICEBERG_CATALOG_ERROR(13, EXTERNAL),
    ICEBERG_WRITER_CLOSE_ERROR(14, EXTERNAL),
    ICEBERG_MISSING_METADATA(15, EXTERNAL),
    ICEBERG_WRITER_DATA_ERROR(16, EXTERNAL),
    ICEBERG_UNSUPPORTED_VIEW_DIALECT(17, EXTERNAL),
    /** Serac's own: {@code verify_summaries} found a difference. */
    SERAC_SUMMARY_MISMATCH(0x100, ErrorType.INTERNAL_ERROR);

    private static final int BASE = 0x0504_0000;

    private final ErrorCode errorCode;

    SeracErrorCode(int code, ErrorType type) {
        this(code, type, type == USER_ERROR);
    }

    SeracErrorCode(int code, ErrorType type, boolean fatal) {
        this.errorCode = new ErrorCode(BASE + code, name(), type, fatal);
    }

    @Override
    public ErrorCode toErrorCode() {
        return errorCode;
    }
}
