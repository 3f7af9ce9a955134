package io.serac.tool.support;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What {@link Files} lacks for whole folders. */
public final class Folders {
    private Folders() {}

    /** Deletes a folder if it exists. Links in it are removed, not followed. */
    public static void delete(Path folder) throws IOException {
        if (Files.exists(folder, NOFOLLOW_LINKS)) {
            MoreFiles.deleteRecursively(folder, ALLOW_INSECURE);
        }
    }

    /** The regular files directly in a folder, by name. */
    public static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(Files::isRegularFile).sorted().toList();
        }
    }
}
