package io.serac.format.parquet.page;

import static io.serac.format.parquet.encoding.ParquetException.damaged;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.cache.CacheRegion;
import io.serac.cache.NodeCache;
import io.serac.format.ReadRequest;
import io.serac.format.parquet.encoding.Limits;
import io.serac.format.parquet.encoding.ParquetException;
import io.serac.format.parquet.metadata.ByteRange;
import io.serac.format.parquet.metadata.Footer;
import io.serac.format.parquet.metadata.FooterParser;
import io.serac.format.parquet.metadata.PageDirectory;
import io.serac.metrics.Counter;
import io.serac.storage.FileId;
import io.serac.storage.StoredFile;
import io.trino.spi.TrinoException;

/** Opens files, and holds what their readers share. Thread-safe. */
public final class ParquetFiles {
    private static final Slice MAGIC = Slices.utf8Slice("PAR1");
    private static final Slice ENCRYPTED_MAGIC = Slices.utf8Slice("PARE");
    private static final int TRAILER_BYTES = Integer.BYTES + 4;
    private static final int REMOTE_WHOLE_FILE_BYTES = 3 << 20;
    private static final int LOCAL_TAIL_BYTES = 16 << 10;

    final CacheRegion<FileId, Footer> footers;
    final CacheRegion<ChunkKey, PageDirectory> directories;
    final CacheRegion<ChunkKey, Page> pages;
    final BufferPool buffers = new BufferPool();

    private final FooterParser parser = new FooterParser();

    public ParquetFiles(NodeCache cache) {
        footers = cache.region("parquet_footers");
        directories = cache.region("parquet_page_directories");
        pages = cache.dataRegion("parquet_pages");
    }

    public ParquetFile open(ReadRequest request) {
        Opening opening = new Opening(request.file());
        try {
            Footer footer = footers.get(request.file().id(), opening::load);
            request.counters().increment(opening.loaded ? Counter.FOOTERS_READ : Counter.FOOTERS_FROM_CACHE);
            if (footer.fileLength() != opening.bytes.file().length()) {
                opening.useRealLength();
            }
            return new ParquetFile(this, request, footer, opening.bytes);
        } catch (RuntimeException e) {
            opening.bytes.file().close();
            request.file().close();
            throw e instanceof ParquetException known ? known.in(request.file().location(), "footer") : e;
        }
    }

    private final class Opening {
        private FileBytes bytes;
        private boolean loaded;

        Opening(StoredFile file) {
            bytes = new FileBytes(file, buffers);
        }

        Footer load() {
            loaded = true;
            try {
                return read();
            } catch (ParquetException | TrinoException e) {
                // Manifests misstate sizes in both directions.
                if (!useRealLength()) {
                    throw e;
                }
                return read();
            }
        }

        boolean useRealLength() {
            StoredFile stated = bytes.file();
            bytes = new FileBytes(stated.withRealLength(), buffers);
            return bytes.file().length() != stated.length();
        }

        private Footer read() {
            long length = bytes.file().length();
            if (length < MAGIC.length() + TRAILER_BYTES) {
                throw damaged("%s bytes are too few for a Parquet file", length);
            }
            Slice trailer = bytes.read(
                    new ByteRange(length - TRAILER_BYTES, length), new ByteRange(length - tailBytes(length), length));
            Slice magic = trailer.slice(Integer.BYTES, MAGIC.length());
            if (magic.equals(ENCRYPTED_MAGIC)) {
                throw Footer.encrypted();
            }
            if (!magic.equals(MAGIC)) {
                throw damaged("the file does not end with PAR1, so it is cut short or is not Parquet");
            }
            long size = trailer.getUnsignedInt(0);
            if (size > length - TRAILER_BYTES - MAGIC.length()) {
                throw damaged("its size, %s bytes, is more than the file's", size);
            }
            Limits.check("its size", size, Limits.FOOTER_BYTES);
            return parser.parse(bytes.read(ByteRange.of(length - TRAILER_BYTES - size, size)), length);
        }

        /** A small file is fetched whole, so that it takes one request. */
        private long tailBytes(long length) {
            if (bytes.isRemote()) {
                return length <= REMOTE_WHOLE_FILE_BYTES ? length : FileBytes.SMALL_BYTES;
            }
            return length <= FileBytes.SMALL_BYTES ? length : LOCAL_TAIL_BYTES;
        }
    }
}
