package io.serac.planner.rule;

import io.trino.Session;
import io.trino.sql.planner.optimizations.PlanNodeSearcher;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.TableScanNode;
import java.util.List;

/** Recognizes the plugin's scans, and reads their catalogs' session properties. */
final class SeracScans {
    private static final String HANDLE_CLASS = "io.serac.connector.handle.SeracTableHandle";

    private SeracScans() {}

    static boolean isSerac(TableScanNode scan) {
        return scan.getTable().connectorHandle().getClass().getName().equals(HANDLE_CLASS);
    }

    /** Whether the scan is Serac's, and the session lets the extension rewrite the plan above it. */
    static boolean isEnabled(TableScanNode scan, Session session) {
        return isSerac(scan) && property(scan, session, "planner_extension_enabled", Boolean.class);
    }

    static List<TableScanNode> enabledIn(PlanNode plan, Session session) {
        return PlanNodeSearcher.searchFrom(plan)
                .where(node -> node instanceof TableScanNode scan && isEnabled(scan, session))
                .findAll()
                .stream()
                .map(TableScanNode.class::cast)
                .toList();
    }

    static <T> T property(TableScanNode scan, Session session, String name, Class<T> type) {
        return session.toConnectorSession(scan.getTable().catalogHandle()).getProperty(name, type);
    }
}
