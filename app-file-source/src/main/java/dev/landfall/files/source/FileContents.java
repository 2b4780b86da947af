package dev.landfall.files.source;

import dev.landfall.filesystem.Store;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.Input;
import dev.landfall.formats.record.ReadSettings;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What a whole file holds, as long as it stays as it was found. */
record FileContents(Store store, ListedFile file, Contents held) implements Contents {
    /**
     * Opens a file.
     *
     * @param entry which files of a zip archive to read
     * @param digest is set once a file that is no archive has been read to its end
     */
    static Contents open(
            Store store, ListedFile file, ReadSettings settings, @Nullable String entry, AtomicReference<String> digest)
            throws IOException {
        FileName name = file.parts();
        if (file.entry().size() == 0) {
            return new FileContents(store, file, List::of);
        } else if (name.packing() == FileName.Packing.ZIP) {
            return new FileContents(store, file, ZipContents.open(store, file, settings, entry));
        }
        Input input = new Input(
                file.name(),
                name.format(settings).orElse(Format.CSV),
                () -> digest.get() == null ? Checksum.of(bytes(store, file), digest::set) : bytes(store, file));
        return new FileContents(store, file, () -> List.of(input));
    }

    /** The same however the file is compressed, unless it is an archive. */
    static String digest(Store store, ListedFile file) {
        try {
            return Checksum.of(bytes(store, file));
        } catch (IOException | BadInput e) {
            throw FileIncrement.failure(file.name(), e);
        }
    }

    /** A file's bytes, unpacked unless it is an archive. */
    static InputStream bytes(Store store, ListedFile file) throws IOException {
        InputStream raw = store.open(file.entry().path(), 0);
        FileName.Packing packing = file.parts().packing();
        return packing == FileName.Packing.ZIP || file.entry().size() == 0 ? raw : Unpacking.of(raw, packing);
    }

    @Override
    public List<Input> inputs() {
        return held.inputs();
    }

    @Override
    public void confirm() {
        if (!Readiness.isUnchanged(store, file)) {
            throw Contents.changed(file.name());
        }
    }

    @Override
    public void close() throws IOException {
        held.close();
    }
}
