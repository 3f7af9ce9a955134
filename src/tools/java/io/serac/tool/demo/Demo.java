package io.serac.tool.demo;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.serac.tool.server.TrinoServer;
import io.serac.tool.support.Checkout;
import io.serac.tool.support.Progress;
import io.serac.tool.support.SqlClient;
import io.serac.tool.support.SqlScript;
import io.serac.tool.support.TextTable;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** The sample tables in {@code serac.demo}, and a tour of queries over them. */
public final class Demo {
    public static final String SCHEMA = "demo";

    private Demo() {}

    public static void load(TrinoServer server) throws IOException, SQLException {
        try (Progress _ = new Progress("Loading 600,000 sample rows into serac.demo.sales");
                SqlClient client = server.connect("serac", SCHEMA, Map.of())) {
            for (String statement : SqlScript.statements(script("load.sql"))) {
                client.execute(statement);
            }
        }
    }

    public static void tour(TrinoServer server, PrintStream out) throws IOException, SQLException {
        try (SqlClient client = server.connect("serac", SCHEMA, Map.of())) {
            for (Map.Entry<String, String> stop :
                    SqlScript.sections(script("tour.sql")).entrySet()) {
                out.printf("%n-- %s%n%s;%n", stop.getKey(), stop.getValue());
                long start = System.nanoTime();
                List<List<Object>> rows = client.execute(stop.getValue());
                long millis = NANOSECONDS.toMillis(System.nanoTime() - start);
                TextTable.lines(rows).forEach(line -> out.println("    " + line));
                out.printf("    (%s ms)%n", millis);
            }
        }
        out.printf("%nThese are first runs on a JVM that has just started. bin/serac bench measures a warm one.%n");
    }

    private static String script(String name) throws IOException {
        return Files.readString(Checkout.etc().resolve("demo").resolve(name));
    }
}
