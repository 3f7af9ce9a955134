package io.serac.catalog;

import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.sqlite.JDBC;

/** SQLite's driver, in which a test can make the next commit to a database fail. */
public final class FaultyDriver extends JDBC {
    private static final Map<String, Fault> NEXT = new ConcurrentHashMap<>();

    /**
     * @param state the SQL state that the database answers with
     * @param isApplied whether the statement takes effect all the same
     */
    record Fault(String state, boolean isApplied) {}

    static void failNextCommit(String url, Fault fault) {
        NEXT.put(url, fault);
    }

    /** Whether a fault was still waiting. */
    static boolean heal(String url) {
        return NEXT.remove(url) != null;
    }

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        Connection connection = super.connect(url, properties);
        return Reflection.newProxy(Connection.class, (_, method, arguments) -> {
            Object result = call(connection, method, arguments);
            return result instanceof PreparedStatement statement
                            && arguments[0].toString().matches("(UPDATE|INSERT INTO) iceberg_tables .*")
                    ? faulty(url, statement)
                    : result;
        });
    }

    private static PreparedStatement faulty(String url, PreparedStatement statement) {
        return Reflection.newProxy(PreparedStatement.class, (_, method, arguments) -> {
            Fault fault = method.getName().equals("executeUpdate") ? NEXT.remove(url) : null;
            if (fault == null) {
                return call(statement, method, arguments);
            }
            if (fault.isApplied()) {
                statement.executeUpdate();
            }
            throw new SQLException("injected", fault.state());
        });
    }

    private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
