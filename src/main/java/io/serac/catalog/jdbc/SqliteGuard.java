package io.serac.catalog.jdbc;

import static io.serac.error.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static io.trino.spi.StandardErrorCode.CONFIGURATION_INVALID;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Strings;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.trino.spi.TrinoException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Refuses a SQLite file that another plugin of this server has open. Each plugin loads its own copy of SQLite, whose
 * default locks keep only processes apart, so two copies undo each other's commits, even by reading. The other copy
 * shows in Linux's lists of the process's libraries and open files.
 */
final class SqliteGuard {
    private static final Path PROCESS = Path.of("/proc/self");
    private static final long READ_CHECK_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);

    // Of all of this plugin's catalogs, which share its copy of SQLite
    @GuardedBy("SqliteGuard.class")
    private static final IdentityHashMap<Connection, Path> OPEN = new IdentityHashMap<>();

    private volatile long nextReadCheck = System.nanoTime();

    /** A driver that came with the server, and not with the plugin, is one copy for all who use it. */
    static boolean isNeeded(JdbcSettings settings, Driver driver) {
        return settings.isSqlite()
                && !settings.url().contains("vfs=unix-dotfile")
                && !Objects.equals(driver.getClass().getClassLoader(), TrinoException.class.getClassLoader())
                && Files.isDirectory(PROCESS);
    }

    static synchronized Connection connect(Driver driver, String url, Properties properties) throws SQLException {
        Connection connection = driver.connect(url, properties);
        try (Statement statement = connection.createStatement();
                ResultSet databases = statement.executeQuery("PRAGMA database_list")) {
            // A database in memory has no file
            if (databases.next() && !Strings.isNullOrEmpty(databases.getString("file"))) {
                OPEN.put(connection, Path.of(databases.getString("file")));
            }
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
        return connection;
    }

    static synchronized void close(Connection connection) throws SQLException {
        OPEN.remove(connection);
        connection.close();
    }

    /** A look costs more than a read, so reads take one in a second. */
    void check(Connection connection, boolean isChange) {
        if (isChange || System.nanoTime() - nextReadCheck >= 0) {
            checkAlone(connection);
            nextReadCheck = System.nanoTime() + READ_CHECK_INTERVAL_NANOS;
        }
    }

    private static synchronized void checkAlone(Connection connection) {
        Path file = OPEN.get(connection);
        try {
            if (file == null || loadedCopies() < 2 || descriptors(file) <= Collections.frequency(OPEN.values(), file)) {
                return;
            }
        } catch (IOException | UncheckedIOException e) {
            throw new TrinoException(
                    ICEBERG_CATALOG_ERROR, "Cannot tell who else has %s open: %s".formatted(file, e), e);
        }
        throw new TrinoException(
                CONFIGURATION_INVALID,
                "Another connector of this server has the SQLite catalog %s open, and the two would undo each other's commits. Give every program that opens it the URL jdbc:sqlite:file:%s?vfs=unix-dotfile"
                        .formatted(file, file.toUri().getRawPath()));
    }

    private static long loadedCopies() throws IOException {
        try (Stream<String> mappings = Files.lines(PROCESS.resolve("maps"), ISO_8859_1)) {
            return mappings.filter(line -> line.contains("sqlitejdbc"))
                    .map(line -> line.substring(line.indexOf('/')))
                    .distinct()
                    .count();
        }
    }

    /** Never opens the file: closing it again would release SQLite's locks. */
    private static long descriptors(Path file) throws IOException {
        try (Stream<Path> descriptors = Files.list(PROCESS.resolve("fd"))) {
            return descriptors.filter(descriptor -> leadsTo(descriptor, file)).count();
        }
    }

    private static boolean leadsTo(Path descriptor, Path file) {
        try {
            return Files.isSameFile(descriptor, file);
        } catch (IOException _) {
            // Closed since the listing
            return false;
        }
    }
}
