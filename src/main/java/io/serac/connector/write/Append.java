package io.serac.connector.write;

import io.serac.write.commit.Commit;
import io.serac.write.commit.DistinctValues;
import io.serac.write.sink.WriteResult;
import io.trino.spi.connector.ConnectorOutputMetadata;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Snapshot;

/** Stages the files of CREATE TABLE AS or INSERT, with their statistics. */
final class Append implements Consumer<Commit> {
    private final WriteResult result;
    private final boolean mergeManifests;
    private final Map<String, String> extraSummary;
    private Map<String, String> summary = Map.of();

    /** The snapshot's summary, for event listeners. */
    public record Output(Map<String, String> commitMetrics) implements ConnectorOutputMetadata {
        @Override
        public Object getInfo() {
            return commitMetrics;
        }
    }

    Append(WriteResult result, boolean mergeManifests) {
        this(result, mergeManifests, Map.of());
    }

    Append(WriteResult result, boolean mergeManifests, Map<String, String> extraSummary) {
        this.extraSummary = extraSummary;
        this.result = result;
        this.mergeManifests = mergeManifests;
    }

    @Override
    public void accept(Commit commit) {
        AppendFiles append = mergeManifests
                ? commit.transaction().newAppend()
                : commit.transaction().newFastAppend();
        result.dataFiles(commit.table()).forEach(append::appendFile);
        extraSummary.forEach(append::set);
        Snapshot snapshot = commit.stage(append);
        if (!result.isEmpty()) {
            DistinctValues.extend(commit, snapshot, result.sketches());
        }
        summary = Map.copyOf(snapshot.summary());
    }

    Optional<ConnectorOutputMetadata> output() {
        return Optional.of(new Output(summary));
    }
}
