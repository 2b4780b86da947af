package dev.landfall.files.source;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.name.Glob;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.StorePath;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.Input;
import dev.landfall.formats.record.Limits;
import dev.landfall.formats.record.ReadSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.input.ChecksumInputStream;
import org.jspecify.annotations.Nullable;

/** The files in a zip archive, which must be of one table. */
final class ZipContents implements Contents {

    private final ZipFile zip;
    private final List<Input> inputs = new ArrayList<>();

    private ZipContents(ZipFile zip) {
        this.zip = zip;
    }

    static ZipContents open(Store store, ListedFile file, ReadSettings settings, @Nullable String wanted)
            throws IOException {
        ZipContents contents = new ZipContents(archive(store, file));
        try {
            contents.choose(file, settings, wanted);
            return contents;
        } catch (RuntimeException e) {
            contents.close();
            throw e;
        }
    }

    /** An archive is read from its end, so one on a server is fetched first. Once it is open, the copy needs no name. */
    private static ZipFile archive(Store store, ListedFile file) throws IOException {
        Optional<Path> local = store.local(file.entry().path());
        Path path = local.isPresent() ? local.get() : Files.createTempFile("landfall", ".zip");
        try {
            if (local.isEmpty()) {
                try (InputStream bytes = store.open(file.entry().path(), 0);
                        OutputStream copy = Files.newOutputStream(path)) {
                    bytes.transferTo(copy);
                }
            }
            try {
                return ZipFile.builder().setPath(path).get();
            } catch (IOException e) {
                throw new BadInput("it is no whole zip archive");
            }
        } finally {
            if (local.isEmpty()) {
                Files.delete(path);
            }
        }
    }

    private void choose(ListedFile file, ReadSettings settings, @Nullable String wanted) {
        Glob glob = Glob.of(requireNonNullElse(wanted, "*"));
        List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
        FileOrder order = FileOrder.of(entries.stream().map(ZipArchiveEntry::getName), settings.dateOrder());
        List<ZipArchiveEntry> all = entries.stream()
                .filter(entry -> !entry.isDirectory() && !entry.getName().matches("(?s)(.*/)?(\\.|__MACOSX/).*"))
                .sorted(Comparator.comparing(ZipArchiveEntry::getName, order))
                .toList();
        List<ZipArchiveEntry> matching = all.stream()
                .filter(entry -> glob.matches(entry.getName()) || glob.matches(StorePath.name(entry.getName())))
                .toList();
        List<ZipArchiveEntry> chosen = matching.stream()
                .filter(entry -> wanted != null
                        || matching.size() == 1
                        || FileName.of(entry.getName())
                                .format(settings)
                                .filter(format -> format != Format.PARQUET)
                                .isPresent())
                .toList();
        if (chosen.isEmpty()
                || (wanted == null
                        && chosen.stream()
                                        .map(entry ->
                                                FileName.of(entry.getName()).stem())
                                        .distinct()
                                        .count()
                                > 1)) {
            throw new BadInput("it holds %s. Name the files of one table with %s"
                    .formatted(
                            all.isEmpty()
                                    ? "no file"
                                    : IncrementBuilder.some(all.stream()
                                            .map(ZipArchiveEntry::getName)
                                            .toList()),
                            FileOptions.ENTRY));
        }
        long stated = 0;
        for (ZipArchiveEntry entry : chosen) {
            FileName name = FileName.of(entry.getName());
            if (!zip.canReadEntryData(entry) || name.packing() != FileName.Packing.NONE) {
                throw new BadInput(entry.getName()
                        + " in it has a password, or is packed in a way that cannot be read. Unpack it first");
            }
            long before = stated;
            stated += entry.getSize();
            Limits.checkExpansion(file.entry().size(), stated);
            inputs.add(new Input(
                    file.name() + " (" + entry.getName() + ")",
                    name.format(settings).orElse(Format.CSV),
                    () -> new Unpacking(
                            ChecksumInputStream.builder()
                                    .setInputStream(zip.getInputStream(entry))
                                    .setChecksum(new CRC32())
                                    .setExpectedChecksumValue(entry.getCrc())
                                    .setCountThreshold(entry.getSize())
                                    .get(),
                            file.entry()::size,
                            new AtomicLong(before))));
        }
    }

    @Override
    public List<Input> inputs() {
        return inputs;
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }
}
