package io.serac.storage;

import static io.serac.error.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;

import com.google.common.base.CharMatcher;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compares and builds locations as text, since engines spell one place in several ways. */
public final class Locations {
    private static final CharMatcher SLASH = CharMatcher.is('/');
    // An Azure container counts with its account, but without the endpoint through which it is reached
    private static final Pattern BUCKET = Pattern.compile("(?:s3[an]?|gs|abfss?|wasbs?)://([^/@]+@[^/.]+|[^/]+)");
    private static final Pattern SCHEME_AND_HOST = Pattern.compile("^[a-zA-Z][\\w+.-]*:(//[^/]*)?");

    private Locations() {}

    /** One spelling for comparisons: {@code file:/a/}, {@code file:///a} and {@code /a} agree, as do s3 and s3a. */
    public static String canonical(String location) {
        String path = location;
        if (location.startsWith("file:/")) {
            path = "/" + SLASH.trimLeadingFrom(location.substring("file:".length()));
        } else if (location.startsWith("local:/")) {
            path = "local:///" + SLASH.trimLeadingFrom(location.substring("local:".length()));
        } else if (location.startsWith("s3a://") || location.startsWith("s3n://")) {
            path = "s3" + location.substring("s3a".length());
        }
        return withoutTrailingSlashes(path);
    }

    /** Whether both name buckets, and different ones. Hosts prove nothing, since one cluster goes by several names. */
    public static boolean areInDifferentBuckets(String left, String right) {
        Matcher first = BUCKET.matcher(left);
        Matcher second = BUCKET.matcher(right);
        return first.lookingAt() && second.lookingAt() && !first.group(1).equalsIgnoreCase(second.group(1));
    }

    /** Whether the location lies below the folder. One that climbs with {@code ..} never does. */
    public static boolean contains(String folder, String location) {
        String prefix = child(canonical(folder), "");
        String path = canonical(location);
        return path.startsWith(prefix)
                && !(path + "/").substring(prefix.length() - 1).contains("/../");
    }

    /**
     * Whether the location may be the folder, or lie below it, however the two are spelled. It errs towards yes, so it may
     * be a reason to keep a file, and never one to delete or show it.
     */
    public static boolean mayContain(String folder, String location) {
        return !areInDifferentBuckets(folder, location) && path(location).startsWith(path(folder));
    }

    private static String path(String location) {
        return SLASH.collapseFrom("/" + SCHEME_AND_HOST.matcher(location).replaceFirst("") + "/", '/');
    }

    public static String child(String folder, String relativePath) {
        return (folder.endsWith("/") ? folder : folder + "/") + SLASH.trimLeadingFrom(relativePath);
    }

    public static String parent(String location) {
        String path = withoutTrailingSlashes(location);
        return withoutTrailingSlashes(path.substring(0, path.lastIndexOf('/') + 1));
    }

    public static String name(String location) {
        String path = SLASH.trimTrailingFrom(location);
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** A root, such as {@code /} or {@code local:///}, keeps its slashes. */
    public static String withoutTrailingSlashes(String location) {
        String trimmed = SLASH.trimTrailingFrom(location);
        return trimmed.isEmpty() || trimmed.endsWith(":") ? location : trimmed;
    }

    /** The folder as Trino's file systems take it: they refuse a bucket with no slash after it. */
    public static Location folder(String location) {
        return parse(child(location, ""));
    }

    public static Location parse(String location) {
        try {
            return Location.of(location);
        } catch (IllegalArgumentException e) {
            throw new TrinoException(
                    ICEBERG_FILESYSTEM_ERROR,
                    "Not a valid location: '%s'. Give an absolute path or a URI such as s3://bucket/path"
                            .formatted(location),
                    e);
        }
    }
}
