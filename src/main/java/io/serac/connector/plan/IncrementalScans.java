package io.serac.connector.plan;

import io.serac.plan.AppendedFiles;
import io.trino.spi.connector.ConnectorSession;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The running queries whose one scan reads appended files only. Trino says that a refresh may be incremental after it
 * has fixed the scan's handle, so the handle cannot carry this.
 */
public final class IncrementalScans {
    private final Map<String, AppendedFiles> byQuery = new ConcurrentHashMap<>();

    public void restrict(ConnectorSession session, AppendedFiles files) {
        byQuery.put(session.getQueryId(), files);
    }

    public void forget(ConnectorSession session) {
        byQuery.remove(session.getQueryId());
    }

    Optional<AppendedFiles> of(ConnectorSession session) {
        return Optional.ofNullable(byQuery.get(session.getQueryId()));
    }
}
