package io.serac.catalog;

import static io.serac.error.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Locale.ENGLISH;

import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import io.serac.storage.Locations;
import io.trino.spi.TrinoException;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** Turns names into folders, and Trino's lower-case names into stored ones. */
public final class Names {
    private static final int MAX_PREFIX_LENGTH = 100;
    /** What file systems allow. */
    private static final int MAX_FOLDER_LENGTH = 255;

    private static final CharMatcher PLAIN = CharMatcher.inRange('a', 'z')
            .or(CharMatcher.inRange('A', 'Z'))
            .or(CharMatcher.inRange('0', '9'))
            .or(CharMatcher.anyOf("_-."));

    private static final Pattern UNIQUE_ENDING = Pattern.compile("-\\p{XDigit}{32}$");

    private Names() {}

    /** One folder name, whatever the name holds: other characters, and a leading dot, are percent-encoded.
     * A name that is too long for a folder ends in its hash. */
    public static String folderName(String name) {
        StringBuilder folder = new StringBuilder();
        for (byte value : name.getBytes(UTF_8)) {
            char character = (char) Byte.toUnsignedInt(value);
            if (PLAIN.matches(character) && !(character == '.' && folder.isEmpty())) {
                folder.append(character);
            } else {
                folder.append('%').append(HexFormat.of().withUpperCase().toHexDigits(value));
            }
        }
        return folder.length() <= MAX_FOLDER_LENGTH
                ? folder.toString()
                : prefix(folder.toString()) + "-" + Hashing.sha256().hashString(name, UTF_8);
    }

    /** Ends with a whole character, so that the result is still valid in a URI. */
    private static String prefix(String folder) {
        int end = Math.min(folder.length(), MAX_PREFIX_LENGTH);
        while (end < folder.length() && isInsideCharacter(folder, end)) {
            end--;
        }
        return folder.substring(0, end);
    }

    private static boolean isInsideCharacter(String folder, int index) {
        boolean continuationByte = folder.charAt(index) == '%' && "89AB".indexOf(folder.charAt(index + 1)) >= 0;
        return continuationByte || folder.lastIndexOf('%', index - 1) >= index - 2;
    }

    /** The folder of a new table or view; a unique one can never be shared after a rename. */
    public static String newLocation(String schemaLocation, String name, boolean unique) {
        String folder = folderName(name);
        if (unique) {
            folder = prefix(folder) + "-" + UUID.randomUUID().toString().replace("-", "");
        }
        return Locations.child(schemaLocation, folder);
    }

    /** Whether the folder's name has the random ending that Serac and the bundled connector give. */
    public static boolean isUniqueLocation(String location) {
        return UNIQUE_ENDING.matcher(location).find();
    }

    /** The stored name that answers to a lower-case one: itself, or else the only one that differs by case alone. */
    public static Optional<String> match(String name, Collection<String> stored) {
        if (stored.contains(name)) {
            return Optional.of(name);
        }
        List<String> matches = stored.stream()
                .filter(candidate -> candidate.toLowerCase(ENGLISH).equals(name))
                .distinct()
                .sorted()
                .toList();
        if (matches.size() > 1) {
            throw new TrinoException(
                    ICEBERG_CATALOG_ERROR,
                    "The name %s is ambiguous: the catalog holds %s, which differ only by case. Rename one"
                            .formatted(name, matches));
        }
        return matches.stream().findFirst();
    }
}
