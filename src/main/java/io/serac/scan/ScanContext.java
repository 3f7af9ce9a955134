package io.serac.scan;

import io.serac.expression.Expression;
import io.serac.expression.kernel.KernelMode;
import io.serac.format.ReadOptions;
import io.serac.plan.TableShape;
import io.serac.storage.TableStorage;
import java.util.List;

/**
 * What all splits of one scan on one node have in common.
 *
 * @param countFromMetadata whether a file of which no stored column is needed may go unread
 */
public record ScanContext(
        TableShape shape,
        List<Expression> filter,
        JoinedDimensions joins,
        TableStorage storage,
        ReadOptions options,
        KernelMode kernelMode,
        boolean countFromMetadata) {}
