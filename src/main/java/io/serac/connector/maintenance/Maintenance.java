package io.serac.connector.maintenance;

import io.serac.write.commit.Committer;
import io.serac.write.imports.FileImport;
import io.serac.write.maintenance.FileCompaction;
import io.serac.write.maintenance.ManifestCompaction;
import io.serac.write.maintenance.OrphanRemoval;
import io.serac.write.maintenance.SnapshotExpiry;
import io.serac.write.maintenance.SnapshotReferences;

/** The operations behind the procedures. */
public record Maintenance(
        Committer committer,
        FileCompaction fileCompaction,
        ManifestCompaction manifestCompaction,
        SnapshotExpiry expiry,
        OrphanRemoval orphans,
        SnapshotReferences references,
        FileImport fileImport) {}
