package io.serac.scan;

import io.serac.delete.DeleteLoader;
import io.serac.expression.kernel.KernelCompiler;
import io.serac.format.FormatReaders;
import io.serac.metrics.Counters;
import io.serac.scan.condition.ConditionCache;

/** The node's machinery for scanning. */
public record ScanServices(
        FormatReaders formats,
        DeleteLoader deletes,
        ConditionCache conditions,
        KernelCompiler compiler,
        Counters totals) {
    public ScanServices forTask() {
        return new ScanServices(formats, deletes.forTask(), conditions, compiler, totals);
    }
}
