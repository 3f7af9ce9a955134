package io.serac.connector.scan;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import io.serac.cache.NodeCache;
import io.serac.delete.DeleteLoader;
import io.serac.expression.kernel.KernelCompiler;
import io.serac.format.FormatReaders;
import io.serac.format.avro.AvroFormatReader;
import io.serac.format.orc.OrcFormatReader;
import io.serac.format.parquet.ParquetFormatReader;
import io.serac.metrics.Counters;
import io.serac.scan.ScanServices;
import io.serac.scan.condition.ConditionCache;
import io.serac.type.TypeMapping;
import java.util.Map;
import org.apache.iceberg.FileFormat;

public final class ScanModule implements Module {
    @Override
    public void configure(Binder binder) {
        binder.bind(TaskPageSources.class);
    }

    @Provides
    @Singleton
    static FormatReaders formats(NodeCache cache, TypeMapping types) {
        return new FormatReaders(Map.of(
                FileFormat.PARQUET, new ParquetFormatReader(cache, types),
                FileFormat.ORC, new OrcFormatReader(types),
                FileFormat.AVRO, new AvroFormatReader(types)));
    }

    @Provides
    @Singleton
    static DeleteLoader deletes(NodeCache cache, FormatReaders formats) {
        return new DeleteLoader(cache, formats);
    }

    @Provides
    @Singleton
    static ScanServices services(
            FormatReaders formats, DeleteLoader deletes, NodeCache cache, KernelCompiler compiler, Counters totals) {
        return new ScanServices(formats, deletes, new ConditionCache(cache), compiler, totals);
    }
}
