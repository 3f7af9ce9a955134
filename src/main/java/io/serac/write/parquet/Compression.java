package io.serac.write.parquet;

import java.util.Arrays;
import java.util.Optional;
import org.apache.parquet.format.CompressionCodec;

/** The codecs that Serac writes Parquet pages with, named as in the {@code compression_codec} table property. */
public enum Compression {
    NONE("uncompressed", CompressionCodec.UNCOMPRESSED),
    SNAPPY("snappy", CompressionCodec.SNAPPY),
    /** Written and recorded as Snappy: Parquet has two LZ4 codecs, and neither is read by all engines. */
    LZ4("snappy", CompressionCodec.SNAPPY),
    ZSTD("zstd", CompressionCodec.ZSTD),
    GZIP("gzip", CompressionCodec.GZIP);

    private final String icebergName;
    private final CompressionCodec codec;

    Compression(String icebergName, CompressionCodec codec) {
        this.icebergName = icebergName;
        this.codec = codec;
    }

    /** Empty for a codec that other engines write and Serac does not. */
    public static Optional<Compression> fromIcebergName(String name) {
        return Arrays.stream(values())
                .filter(value -> value.icebergName.equalsIgnoreCase(name))
                .findFirst();
    }

    /** The value of {@code write.parquet.compression-codec}. */
    public String icebergName() {
        return icebergName;
    }

    CompressionCodec codec() {
        return codec;
    }
}
