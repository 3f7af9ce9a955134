package io.serac.tool.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The SQLite database of a data folder, for a server in which two plugins open it. Each plugin loads its own copy of
 * SQLite, and the default locks keep only processes apart. A lock folder works for any two, if all who open it use one.
 */
public final class SharedSqlite {
    private static final String FILE = "catalog.db";

    private SharedSqlite() {}

    public static String url(Path data) {
        return "jdbc:sqlite:" + data.resolve(FILE).toUri() + "?vfs=unix-dotfile&busy_timeout=30000";
    }

    /** Removes the lock that a killed program may have left. Nothing may have the database open. */
    public static void removeLock(Path data) throws IOException {
        Files.deleteIfExists(data.resolve(FILE + ".lock"));
    }
}
