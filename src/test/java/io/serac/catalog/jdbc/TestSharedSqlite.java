package io.serac.catalog.jdbc;

import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.tool.support.SharedSqlite;
import io.trino.spi.TrinoException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A second plugin of the same server opens Serac's database, with its own copy of SQLite. */
final class TestSharedSqlite {
    private static final String DRIVER = "org.sqlite.JDBC";

    @Test
    void testLockFolderKeepsTwoCopiesApart(@TempDir Path directory) throws Exception {
        Path data = Files.createDirectory(directory.resolve("100% of #1?"));
        String url = SharedSqlite.url(data);
        URL jar = Class.forName(DRIVER).getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader plugin = new URLClassLoader(new URL[] {jar}, ClassLoader.getPlatformClassLoader());
                Connection other = driver(plugin).connect(url, new Properties());
                Statement statement = other.createStatement();
                JdbcConnections serac = new JdbcConnections(new JdbcSettings(
                        url, Optional.empty(), Optional.empty(), Optional.empty(), "lake", "/", false, Set.of()))) {
            serac.update("CREATE TABLE pointers AS SELECT 'old' AS location");

            statement.execute("BEGIN EXCLUSIVE");
            statement.execute("UPDATE pointers SET location = 'new'");
            Future<List<List<String>>> read = supplyAsync(() -> serac.query("SELECT location FROM pointers"));
            assertThatThrownBy(() -> read.get(200, MILLISECONDS)).isInstanceOf(TimeoutException.class);

            statement.execute("COMMIT");
            assertThat(read.get()).containsExactly(List.of("new"));
        }
        assertThat(data.resolve("catalog.db")).isNotEmptyFile();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void testDefaultLocksAreRefusedWhileAnotherCopyHasTheFileOpen(@TempDir Path data) throws Exception {
        String url = "jdbc:sqlite:" + data.resolve("catalog.db");
        JdbcSettings settings = new JdbcSettings(
                url, Optional.empty(), Optional.empty(), Optional.empty(), "lake", "/", false, Set.of());
        URL jar = Class.forName(DRIVER).getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader plugin = new URLClassLoader(new URL[] {jar}, ClassLoader.getPlatformClassLoader());
                JdbcConnections first = new JdbcConnections(settings, driver(plugin));
                JdbcConnections second = new JdbcConnections(settings, driver(plugin))) {
            first.update("CREATE TABLE pointers (location varchar)");
            try (var _ = driver(getClass().getClassLoader()).connect(url, new Properties())) {
                assertThatThrownBy(() -> first.update("INSERT INTO pointers VALUES ('lost')"))
                        .isInstanceOf(TrinoException.class)
                        .hasMessageContaining("jdbc:sqlite:file:%s/catalog.db?vfs=unix-dotfile", data.toRealPath());
                assertThatThrownBy(() -> second.query("SELECT * FROM pointers"))
                        .hasMessageContaining("Another connector");
            }
            second.update("INSERT INTO pointers VALUES ('kept')");
            assertThat(first.query("SELECT * FROM pointers")).containsExactly(List.of("kept"));
        }
    }

    private static Driver driver(ClassLoader plugin) throws ReflectiveOperationException {
        return plugin.loadClass(DRIVER)
                .asSubclass(Driver.class)
                .getConstructor()
                .newInstance();
    }
}
