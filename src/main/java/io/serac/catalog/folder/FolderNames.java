package io.serac.catalog.folder;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.serac.catalog.Names;
import io.serac.catalog.StorageFiles;
import io.serac.storage.Locations;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;
import java.util.List;
import java.util.Optional;

/** Names that stand for folders as they are, with no encoding, as other engines lay them out. */
final class FolderNames {
    private static final CharMatcher FORBIDDEN = CharMatcher.anyOf("/\\").or(CharMatcher.javaIsoControl());
    private static final int MAX_BYTES = 255;

    private FolderNames() {}

    static boolean isValid(String name) {
        return !name.isBlank()
                && !name.startsWith(".")
                && FORBIDDEN.matchesNoneOf(name)
                && name.getBytes(UTF_8).length <= MAX_BYTES;
    }

    static String newChild(String folder, String name) {
        if (!isValid(name)) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "In a hadoop catalog a name is a folder's name: it has at most %s bytes, no leading dot, and no slash or control character: '%s'"
                            .formatted(MAX_BYTES, name));
        }
        return Locations.child(folder, name);
    }

    /** The folder inside {@code folder} that answers to a lower-case name. */
    static Optional<String> findChild(TrinoFileSystem fileSystem, String folder, String name) {
        return Names.match(name, children(fileSystem, folder)).map(child -> Locations.child(folder, child));
    }

    static List<String> children(TrinoFileSystem fileSystem, String folder) {
        return StorageFiles.children(fileSystem, folder).stream()
                .filter(FolderNames::isValid)
                .toList();
    }
}
