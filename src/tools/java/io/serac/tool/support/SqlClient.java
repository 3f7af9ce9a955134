package io.serac.tool.support;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** One JDBC connection, with results as lists. */
public final class SqlClient implements AutoCloseable {
    private final Connection connection;

    public SqlClient(String url, Properties properties) throws SQLException {
        connection = DriverManager.getConnection(url, properties);
    }

    public Connection connection() {
        return connection;
    }

    /** Runs a statement to its end. One that changes rows gives their number as its only value. */
    public List<List<Object>> execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return List.of(List.of(statement.getLargeUpdateCount()));
            }
            return rows(statement.getResultSet());
        }
    }

    /** The first column of a query's result, as text. */
    public List<String> column(String sql) throws SQLException {
        return execute(sql).stream().map(row -> String.valueOf(row.getFirst())).toList();
    }

    public static List<List<Object>> rows(ResultSet result) throws SQLException {
        int columns = result.getMetaData().getColumnCount();
        List<List<Object>> rows = new ArrayList<>();
        while (result.next()) {
            List<Object> row = new ArrayList<>(columns);
            for (int column = 1; column <= columns; column++) {
                row.add(result.getObject(column));
            }
            rows.add(row);
        }
        return rows;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
