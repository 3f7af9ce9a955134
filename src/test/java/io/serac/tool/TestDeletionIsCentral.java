package io.serac.tool;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.google.common.io.MoreFiles;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import io.serac.catalog.DeletionRule;
import io.serac.catalog.PendingTable;
import io.serac.write.commit.Committer;
import io.trino.filesystem.TrinoFileSystem;
import java.io.File;
import java.nio.file.Files;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.Test;

/** Only {@link DeletionRule} deletes files. Method references count as calls. */
final class TestDeletionIsCentral {
    @Test
    void testOnlyTheRuleDeletes() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(DeletionRule.class)
                // These two carry out what the rule asks of them
                .and()
                .haveNameNotMatching("io\\.serac\\.storage\\.(LocalStorage|StorageFileIo).*")
                .should()
                .accessTargetWhere(method(TrinoFileSystem.class, "delete.*")
                        .or(method(FileIO.class, "delete.*"))
                        .or(method(Files.class, "delete.*"))
                        .or(method(File.class, "delete.*"))
                        .or(method(MoreFiles.class, "delete.*"))
                        .or(method(CatalogUtil.class, "delete.*|drop.*")))
                .check(MainClasses.ALL);
    }

    /** Iceberg cleans up after its updates. Inside a commit attempt it can reach only the files of that attempt. */
    @Test
    void testIcebergUpdatesRunInACommitAttempt() {
        noClasses()
                .should()
                .accessTargetWhere(
                        method(
                                Table.class,
                                "new(Append|FastAppend|Rewrite|Overwrite|RowDelta|ReplacePartitions|Delete|Transaction)|rewriteManifests|expireSnapshots"))
                .check(MainClasses.ALL);
        noClasses()
                .that()
                .doNotBelongToAnyOf(Committer.class, PendingTable.class)
                .should()
                .accessTargetWhere(method(Transactions.class, ".*").or(method(Transaction.class, "commitTransaction")))
                .check(MainClasses.ALL);
    }

    private static DescribedPredicate<JavaAccess<?>> method(Class<?> owner, String name) {
        return describe(
                owner.getSimpleName() + "." + name,
                access -> access.getTargetOwner().isAssignableTo(owner)
                        && access.getName().matches(name));
    }
}
