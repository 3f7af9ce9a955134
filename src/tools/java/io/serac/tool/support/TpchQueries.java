package io.serac.tool.support;

import io.trino.tpch.TpchTable;
import java.util.List;

/** The TPC-H queries that come with Trino's data generator, each as one statement. */
public final class TpchQueries {
    public static final int COUNT = 22;

    private TpchQueries() {}

    public static String text(int number) {
        List<String> statements = SqlScript.statements(
                SqlScript.text(TpchTable.class, "queries/q" + number + ".sql").replaceAll("(?m)^--.*$", ""));
        if (statements.size() == 1) {
            return statements.getFirst();
        }
        // Q15 first defines a view.
        return statements.getFirst().replaceFirst("CREATE OR REPLACE VIEW (\\w+) AS", "WITH $1 AS (") + ")\n"
                + statements.getLast();
    }
}
