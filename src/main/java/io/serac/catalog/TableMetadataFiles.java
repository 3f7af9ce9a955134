package io.serac.catalog;

import static com.google.common.base.Preconditions.checkArgument;
import static io.serac.error.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.serac.error.SeracErrorCode.ICEBERG_MISSING_METADATA;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import io.serac.cache.CacheRegion;
import io.serac.cache.NodeCache;
import io.serac.cache.Retained;
import io.serac.storage.Locations;
import io.serac.storage.StorageErrors;
import io.serac.storage.StorageFactory;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.spi.TrinoException;
import io.trino.spi.security.ConnectorIdentity;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** Reads, checks and caches table metadata files. */
public final class TableMetadataFiles {
    private static final int MAX_FORMAT_VERSION = 3;
    private static final int MAX_JSON_BYTES = 1 << 30;
    private static final int STAMP_BYTES = 1024;
    private static final int HEAP_BYTES_PER_JSON_BYTE = 4;

    private final StorageFactory storage;
    private final CacheRegion<Identity, Parsed> cache;

    public TableMetadataFiles(StorageFactory storage, NodeCache cache) {
        this.storage = storage;
        this.cache = cache.region("table_metadata");
    }

    public StorageFactory storage() {
        return storage;
    }

    public TableMetadata read(ConnectorIdentity user, String location) {
        TrinoInputFile file = storage.fileSystem(user).newInputFile(Locations.parse(location));
        Identity identity = new Identity(storage.scope(user), location, stamp(file));
        return cache.get(identity, () -> parse(location, readJson(file))).metadata();
    }

    /** Reads past the cache, with the rights of the given file system. */
    public static TableMetadata parse(TrinoFileSystem fileSystem, String location) {
        return parse(location, readJson(fileSystem.newInputFile(Locations.parse(location))))
                .metadata();
    }

    /** Whether the file's top-level field holds the UUID. False for a file that is not JSON. */
    static boolean hasUuid(TrinoFileSystem fileSystem, String location, String field, @Nullable String uuid) {
        byte[] json = readJson(fileSystem.newInputFile(Locations.parse(location)));
        try {
            return JsonUtil.mapper().readTree(json).path(field).asText().equals(uuid);
        } catch (IOException _) {
            return false;
        }
    }

    /** The file's JSON, decompressed where it begins as gzip does. */
    public static byte[] readJson(TrinoInputFile file) {
        byte[] bytes;
        try (InputStream stream = file.newStream()) {
            bytes = readBounded(stream, file);
        } catch (IOException e) {
            throw failure(file, e);
        }
        if (bytes.length < 2 || bytes[0] != 0x1f || bytes[1] != (byte) 0x8b) {
            return bytes;
        }
        try (InputStream stream = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
            return readBounded(stream, file);
        } catch (IOException e) {
            throw damaged(file.location().toString(), e);
        }
    }

    /** The contents of a new metadata file, whose name must end with {@link #extension}. */
    public static byte[] toBytes(TableMetadata metadata) {
        byte[] json = TableMetadataParser.toJson(metadata).getBytes(UTF_8);
        if (!extension(metadata).startsWith(".gz")) {
            return json;
        }
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream stream = new GZIPOutputStream(compressed)) {
            stream.write(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return compressed.toByteArray();
    }

    public static String extension(TableMetadata metadata) {
        return TableMetadataParser.getFileExtension(
                metadata.property(TableProperties.METADATA_COMPRESSION, TableProperties.METADATA_COMPRESSION_DEFAULT));
    }

    /** A unique name for the metadata file that follows {@code previous}, numbered as metastore catalogs do. */
    public static String nextFile(String folder, @Nullable String previous, String extension) {
        long version = previous == null ? 0 : MetadataHistory.number(previous) + 1;
        return Locations.child(folder, String.format(Locale.ROOT, "%05d-%s%s", version, UUID.randomUUID(), extension));
    }

    public static boolean isMetadataFile(String location) {
        return location.endsWith(".metadata.json") || location.endsWith(".metadata.json.gz");
    }

    /** Where a table keeps its metadata files and manifests. */
    public static String folder(TableMetadata metadata) {
        return metadata.property(
                TableProperties.WRITE_METADATA_LOCATION, Locations.child(metadata.location(), "metadata"));
    }

    /** The first tables had no UUID. */
    public static String uuid(TableMetadata metadata) {
        return requireNonNullElse(metadata.uuid(), metadata.location());
    }

    /** Refuses a table whose files Serac would misread. */
    public static void checkSupported(TableMetadata metadata) {
        checkFormatVersion(metadata.formatVersion(), metadata.location());
        if (metadata.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)
                || !metadata.encryptionKeys().isEmpty()) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "The table at %s is encrypted, and Serac does not read encrypted tables"
                            .formatted(metadata.location()));
        }
    }

    /** Whether the failure says that a metadata file is gone or cannot be parsed, rather than out of reach. */
    public static boolean isDamage(TrinoException failure) {
        return failure.getErrorCode().equals(ICEBERG_INVALID_METADATA.toErrorCode())
                || failure.getErrorCode().equals(ICEBERG_MISSING_METADATA.toErrorCode());
    }

    public static TrinoException damaged(String location, Exception cause) {
        String reason = cause instanceof JacksonException json ? json.getOriginalMessage() : cause.getMessage();
        return new TrinoException(
                ICEBERG_INVALID_METADATA, "Metadata file %s is damaged: %s".formatted(location, reason), cause);
    }

    private static Parsed parse(String location, byte[] json) {
        try {
            JsonNode node = JsonUtil.mapper().readTree(json);
            checkFormatVersion(node.path("format-version").asInt(), location);
            checkArgument(node.isObject(), "it holds no JSON object");
            TableMetadata metadata = TableMetadataParser.fromJson(location, node);
            checkSupported(metadata);
            return new Parsed(metadata, (long) json.length * HEAP_BYTES_PER_JSON_BYTE);
        } catch (TrinoException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw damaged(location, e);
        }
    }

    private static void checkFormatVersion(int version, String location) {
        if (version > MAX_FORMAT_VERSION) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "%s has Iceberg format version %s, and Serac reads versions 1 to %s"
                            .formatted(location, version, MAX_FORMAT_VERSION));
        }
    }

    /**
     * A name such as v1.metadata.json comes back after a drop and a create, perhaps with the same size within the same
     * second. The first bytes, which hold the table's UUID, tell the two apart.
     */
    private static String stamp(TrinoInputFile file) {
        if (TableLayout.hasUniqueName(file.location().toString())) {
            return "";
        }
        try (TrinoInput input = file.newInput()) {
            byte[] head = new byte[(int) Math.min(file.length(), STAMP_BYTES)];
            input.readFully(0, head, 0, head.length);
            return file.length() + " " + file.lastModified() + " "
                    + Hashing.murmur3_128().hashBytes(head);
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    private static byte[] readBounded(InputStream stream, TrinoInputFile file) throws IOException {
        byte[] bytes = stream.readNBytes(MAX_JSON_BYTES);
        if (stream.read() >= 0) {
            throw new TrinoException(NOT_SUPPORTED, "Metadata file %s holds more than 1 GB".formatted(file.location()));
        }
        return bytes;
    }

    private static TrinoException failure(TrinoInputFile file, IOException cause) {
        if (StorageErrors.isMissing(cause)) {
            return new TrinoException(
                    ICEBERG_MISSING_METADATA, "Metadata file %s does not exist".formatted(file.location()), cause);
        }
        return StorageErrors.failure("read", file.location(), cause);
    }

    private record Identity(String scope, String location, String stamp) {}

    private record Parsed(TableMetadata metadata, long retainedBytes) implements Retained {}
}
