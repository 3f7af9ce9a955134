package io.serac.format.parquet;

import io.serac.cache.CacheRegion;
import io.serac.cache.NodeCache;
import io.serac.format.FormatReader;
import io.serac.format.ReadRequest;
import io.serac.format.parquet.column.ChunkDictionary;
import io.serac.format.parquet.page.ParquetFile;
import io.serac.format.parquet.page.ParquetFiles;
import io.serac.format.parquet.pruning.Pruners;
import io.serac.type.TypeMapping;
import io.serac.vector.BatchReader;

/** Serac's Parquet reader. */
public final class ParquetFormatReader implements FormatReader {
    private final TypeMapping types;
    private final ParquetFiles files;
    private final Pruners pruners;
    private final CacheRegion<ChunkDictionary.Key, ChunkDictionary> dictionaries;

    public ParquetFormatReader(NodeCache cache, TypeMapping types) {
        this.types = types;
        this.files = new ParquetFiles(cache);
        this.pruners = new Pruners(cache);
        this.dictionaries = cache.dataRegion("parquet_dictionaries");
    }

    @Override
    public BatchReader open(ReadRequest request) {
        return openReader(request);
    }

    @Override
    public void prefetch(ReadRequest request) {
        try (ParquetBatchReader reader = openReader(request)) {
            reader.prefetch();
        }
    }

    private ParquetBatchReader openReader(ReadRequest request) {
        ParquetFile file = files.open(request);
        try {
            return new ParquetBatchReader(file, ParquetColumnBindings.bind(file, types), pruners, dictionaries);
        } catch (RuntimeException e) {
            file.forget();
            file.close();
            throw e;
        }
    }
}
