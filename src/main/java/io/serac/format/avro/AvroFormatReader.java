package io.serac.format.avro;

import io.airlift.slice.Slices;
import io.serac.avro.AvroContainer;
import io.serac.format.FileErrors;
import io.serac.format.FormatReader;
import io.serac.format.ReadRequest;
import io.serac.storage.StoredFile;
import io.serac.type.TypeMapping;
import io.serac.vector.BatchReader;

public final class AvroFormatReader implements FormatReader {
    private final TypeMapping types;

    public AvroFormatReader(TypeMapping types) {
        this.types = types;
    }

    @Override
    public BatchReader open(ReadRequest request) {
        StoredFile file = request.file();
        try {
            if (file.length() <= AvroContainer.WINDOW_BYTES) {
                return new AvroBatchReader(request, file, new AvroContainer(file.readAll()), types);
            }
            // Nothing in the format marks the end, so the stated size cannot be checked by reading.
            file = file.withRealLength();
            return new AvroBatchReader(request, file, inWindows(file), types);
        } catch (RuntimeException e) {
            file.close();
            request.file().close();
            throw FileErrors.damaged(file.location(), e);
        }
    }

    /** For a file whose length is right. */
    public static AvroContainer inWindows(StoredFile file) {
        return new AvroContainer((offset, length) -> Slices.wrappedBuffer(file.read(offset, length)), file.length());
    }
}
