package dev.landfall.files.source;

import dev.landfall.filesystem.Store;
import dev.landfall.formats.record.BadInput;
import dev.landfall.parquet.ParquetFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A Parquet file in a store. */
record ParquetSource(Store store, ListedFile file) {

    /** Whether the file can be read only from its start. */
    boolean isPacked() {
        return file.parts().packing() != FileName.Packing.NONE;
    }

    /** Reads the footer. It is not kept from planning to loading, since a table may have thousands of files. */
    ParquetFile open() {
        String path = file.entry().path();
        if (!isPacked()) {
            return ParquetFile.open(
                    file.name(),
                    file.entry().size(),
                    offset -> store.open(path, offset),
                    store.local(path).orElse(null));
        }
        try (InputStream all = unpacked(0)) {
            return ParquetFile.open(file.name(), all.transferTo(OutputStream.nullOutputStream()), this::unpacked, null);
        } catch (IOException | BadInput e) {
            throw FileIncrement.failure(file.name(), e);
        }
    }

    private InputStream unpacked(long offset) throws IOException {
        InputStream bytes = FileContents.bytes(store, file);
        try {
            bytes.skipNBytes(offset);
            return bytes;
        } catch (IOException | RuntimeException e) {
            bytes.close();
            throw e;
        }
    }

    /** Throws a transient failure if the file is no longer as it was listed. */
    void confirm() {
        if (!Readiness.isUnchanged(store, file)) {
            throw Contents.changed(file.name());
        }
    }
}
