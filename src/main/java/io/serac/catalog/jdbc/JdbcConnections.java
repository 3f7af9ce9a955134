package io.serac.catalog.jdbc;

import static io.serac.error.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static io.trino.spi.StandardErrorCode.CONFIGURATION_INVALID;

import com.google.common.annotations.VisibleForTesting;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import io.airlift.log.Logger;
import io.trino.spi.TrinoException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/** A few kept connections, so that checking a table's pointer costs one statement. */
final class JdbcConnections implements AutoCloseable {
    private static final Logger log = Logger.get(JdbcConnections.class);
    private static final int MAX_CONNECTIONS = 10;
    private static final int TIMEOUT_SECONDS = 60;
    private static final int SQLITE_BUSY = 5;
    private static final int SQLITE_READ_ONLY = 8;
    private static final int SQLITE_CONSTRAINT = 19;
    // The SQL states of bad data, a read-only database, a bad or forbidden statement, and a certain rollback. The
    // rollback class also has 40003, "statement completion unknown".
    private static final List<String> REFUSALS = List.of("22", "25006", "42", "40000", "40001", "40002", "40P01");

    private final JdbcSettings settings;
    private final Driver driver;
    private final Optional<SqliteGuard> guard;
    private final Semaphore permits = new Semaphore(MAX_CONNECTIONS);
    private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();
    private volatile boolean closed;

    JdbcConnections(JdbcSettings settings) {
        this(settings, loadDriver(settings));
    }

    @VisibleForTesting
    JdbcConnections(JdbcSettings settings, Driver driver) {
        this.settings = settings;
        this.driver = driver;
        this.guard = SqliteGuard.isNeeded(settings, driver) ? Optional.of(new SqliteGuard()) : Optional.empty();
    }

    /** Each row as its columns' text, with the empty string for NULL. */
    List<List<String>> query(String sql, String... parameters) {
        SqlCall<List<List<String>>> read = connection -> {
            try (PreparedStatement statement = prepare(connection, sql, Arrays.asList(parameters));
                    ResultSet result = statement.executeQuery()) {
                int width = result.getMetaData().getColumnCount();
                List<List<String>> rows = new ArrayList<>();
                while (result.next()) {
                    List<String> row = new ArrayList<>(width);
                    for (int column = 1; column <= width; column++) {
                        row.add(Strings.nullToEmpty(result.getString(column)));
                    }
                    rows.add(row);
                }
                return rows;
            }
        };
        try {
            try {
                return run(false, read);
            } catch (SQLException e) {
                if (!isRetryable(e)) {
                    throw e;
                }
                return run(true, read);
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Never tried twice. Gives the number of changed rows, which is 0 when a key is taken. */
    int update(String sql, String... parameters) {
        try {
            return run(true, connection -> {
                try (PreparedStatement statement = prepare(connection, sql, Arrays.asList(parameters))) {
                    return statement.executeUpdate();
                }
            });
        } catch (SQLException e) {
            if (state(e).startsWith("23") || (settings.isSqlite() && e.getErrorCode() == SQLITE_CONSTRAINT)) {
                return 0;
            }
            boolean refused = REFUSALS.stream().anyMatch(state(e)::startsWith)
                    || (settings.isSqlite()
                            && (e.getErrorCode() == SQLITE_BUSY || e.getErrorCode() == SQLITE_READ_ONLY));
            throw refused ? failure(e) : new CommitStateUnknownException(failure(e));
        }
    }

    @Override
    public void close() {
        closed = true;
        for (Connection connection = idle.poll(); connection != null; connection = idle.poll()) {
            discard(connection);
        }
    }

    /** @param isCritical for a statement that will not be tried again, whose connection is therefore checked first */
    private <T> T run(boolean isCritical, SqlCall<T> call) throws SQLException {
        acquire();
        try {
            Connection connection = take(isCritical);
            try {
                guard.ifPresent(sqlite -> sqlite.check(connection, isCritical));
                T result = call.run(connection);
                idle.push(connection);
                if (closed) {
                    close();
                }
                return result;
            } catch (SQLException | RuntimeException e) {
                // A file does not disconnect, and SQLite would keep it open for a while unknown to the guard
                if (guard.isPresent()) {
                    idle.push(connection);
                } else {
                    discard(connection);
                }
                throw e;
            }
        } finally {
            permits.release();
        }
    }

    private void acquire() {
        try {
            permits.acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TrinoException(ICEBERG_CATALOG_ERROR, "Interrupted while waiting for the catalog's database", e);
        }
    }

    private Connection take(boolean isCritical) {
        try {
            for (Connection connection = idle.poll(); connection != null; connection = idle.poll()) {
                if (!isCritical || connection.isValid(TIMEOUT_SECONDS)) {
                    return connection;
                }
                discard(connection);
            }
            Properties properties = new Properties();
            settings.user().ifPresent(user -> properties.setProperty("user", user));
            settings.password().ifPresent(password -> properties.setProperty("password", password));
            if (settings.isSqlite()) {
                // SQLite has one writer at a time, and by default the others give up after 3 seconds
                properties.setProperty("busy_timeout", Long.toString(TimeUnit.SECONDS.toMillis(TIMEOUT_SECONDS)));
            }
            if (!driver.acceptsURL(settings.url())) {
                throw new SQLException(driver.getClass().getName() + " does not accept the URL");
            }
            return guard.isPresent()
                    ? SqliteGuard.connect(driver, settings.url(), properties)
                    : driver.connect(settings.url(), properties);
        } catch (SQLException e) {
            throw new TrinoException(
                    ICEBERG_CATALOG_ERROR,
                    "Cannot connect to the catalog's database: %s. Check iceberg.jdbc-catalog.connection-url, connection-user and connection-password"
                            .formatted(CharMatcher.is('.').trimTrailingFrom(message(e))));
        }
    }

    private boolean isRetryable(SQLException failure) {
        // A lost connection, and a server that was shut down
        return state(failure).startsWith("08")
                || state(failure).startsWith("57P")
                || settings.retryableStates().contains(state(failure));
    }

    private TrinoException failure(SQLException cause) {
        return new TrinoException(ICEBERG_CATALOG_ERROR, "The catalog's database failed: " + message(cause), cause);
    }

    private String message(SQLException failure) {
        return String.valueOf(failure.getMessage()).replace(settings.url(), "the URL");
    }

    private static String state(SQLException failure) {
        return Strings.nullToEmpty(failure.getSQLState());
    }

    private static PreparedStatement prepare(Connection connection, String sql, List<String> parameters)
            throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int index = 0; index < parameters.size(); index++) {
            statement.setString(index + 1, parameters.get(index));
        }
        return statement;
    }

    private void discard(Connection connection) {
        try {
            if (guard.isPresent()) {
                SqliteGuard.close(connection);
            } else {
                connection.close();
            }
        } catch (SQLException e) {
            log.debug(e, "Cannot close a connection");
        }
    }

    private static Driver loadDriver(JdbcSettings settings) {
        String name = settings.driverClass().orElse(settings.isSqlite() ? "org.sqlite.JDBC" : "org.postgresql.Driver");
        try {
            return Class.forName(name).asSubclass(Driver.class).getConstructor().newInstance();
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw new TrinoException(
                    CONFIGURATION_INVALID,
                    "iceberg.jdbc-catalog.driver-class: cannot load the driver %s. Serac includes org.postgresql.Driver and org.sqlite.JDBC; put the jar of any other in the plugin's folder"
                            .formatted(name),
                    e);
        }
    }

    private interface SqlCall<T> {
        T run(Connection connection) throws SQLException;
    }
}
