package dev.landfall.filesystem;

import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.net.ftp.FTPClient;
import org.apache.commons.net.ftp.FTPFile;
import org.apache.commons.net.ftp.FTPReply;

/** The file operations of one FTP connection. Times are whole seconds, whichever command gives them. */
record FtpFiles(FTPClient ftp) implements Renames.Server {
    private static final Pattern TIME = Pattern.compile("\\d{14}.*");
    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuuMMddHHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** A permanent refusal by the server, which asking again would not change. */
    static final class Refusal extends IOException {
        private static final long serialVersionUID = 1L;

        Refusal(String reply) {
            super(reply.strip());
        }
    }

    /** The last reply, as a failure. */
    IOException failure() {
        return FTPReply.isNegativePermanent(ftp.getReplyCode())
                ? new Refusal(ftp.getReplyString())
                : new IOException(ftp.getReplyString().strip());
    }

    /** Tells a "no" from a "not now", which must not pass for a missing file. */
    private boolean answer(boolean yes) throws IOException {
        if (!yes && FTPReply.isNegativeTransient(ftp.getReplyCode())) {
            throw failure();
        }
        return yes;
    }

    Optional<Entry> stat(String path) throws IOException {
        if (answer(ftp.changeWorkingDirectory(path))) {
            return Optional.of(Entry.of(path, true, 0, Instant.EPOCH));
        }
        String size = ftp.getSize(path);
        if (size == null && ftp.getReplyCode() != FTPReply.FILE_UNAVAILABLE) {
            throw failure();
        }
        return size == null
                ? Optional.empty()
                : Optional.of(Entry.of(path, false, Long.parseLong(size.strip()), modified(path)));
    }

    private Instant modified(String path) throws IOException {
        String time = ftp.getModificationTime(path);
        if (time == null || !TIME.matcher(time).matches()) {
            throw ftp.getReplyCode() == FTPReply.FILE_UNAVAILABLE
                    ? new IOException("a file went away while it was looked at")
                    : failure();
        }
        return SECONDS.parse(time.substring(0, 14), Instant::from);
    }

    private boolean listsExactly() throws IOException {
        return ftp.hasFeature("MLST") || ftp.hasFeature("MLSD");
    }

    private List<FTPFile> children(String folder) throws IOException {
        // Given a path, some servers would take it for a pattern.
        if (!answer(ftp.changeWorkingDirectory(folder))) {
            return List.of();
        }
        FTPFile[] files = listsExactly() ? ftp.mlistDir() : ftp.listFiles();
        if (!FTPReply.isPositiveCompletion(ftp.getReplyCode())) {
            throw failure();
        }
        return Stream.of(files)
                .filter(file -> StorePath.isChildName(file.getName()) && !FtpStore.breaksCommand(file.getName()))
                .filter(file -> !file.getRawListing().matches("(?i)(\\S*;)?type=[cp]dir;.*"))
                .toList();
    }

    /** The unfinished uploads of a file. */
    List<String> parts(String path) throws IOException {
        String folder = StorePath.parent(path);
        try {
            return children(folder).stream()
                    .map(FTPFile::getName)
                    .filter(name -> StorePath.isPart(name, path))
                    .map(name -> StorePath.child(folder, name))
                    .toList();
        } catch (Refusal e) {
            // A drop box may take files and list none.
            return List.of();
        }
    }

    List<Entry> list(String folder) throws IOException {
        boolean exact = listsExactly();
        List<Entry> entries = new ArrayList<>();
        for (FTPFile file : children(folder)) {
            if (StorePath.isPart(file.getName())) {
                continue;
            }
            String path = StorePath.child(folder, file.getName());
            if (file.isDirectory()) {
                entries.add(Entry.of(path, true, 0, Instant.EPOCH));
            } else if (exact && file.isFile() && file.getSize() >= 0 && file.getTimestamp() != null) {
                entries.add(Entry.of(
                        path, false, file.getSize(), file.getTimestampInstant().truncatedTo(ChronoUnit.SECONDS)));
            } else {
                // A plain listing gives times to the minute or the day, in a zone that it does not name.
                stat(path).ifPresent(entries::add);
            }
        }
        return entries;
    }

    void makeFolder(String folder) throws IOException {
        if (!folder.equals("/") && !answer(ftp.changeWorkingDirectory(folder))) {
            makeFolder(StorePath.parent(folder));
            if (!ftp.makeDirectory(folder)) {
                IOException failure = failure();
                if (!ftp.changeWorkingDirectory(folder)) {
                    throw failure;
                }
            }
        }
    }

    /** Waits for the server to say that a transfer was complete. */
    void confirm() throws IOException {
        if (!ftp.completePendingCommand()) {
            throw failure();
        }
    }

    @Override
    public boolean rename(String from, String to) throws IOException {
        return ftp.rename(from, to);
    }

    @Override
    public boolean delete(String path) throws IOException {
        return ftp.deleteFile(path);
    }

    @Override
    public boolean hasFile(String path) throws IOException {
        return stat(path).filter(entry -> !entry.folder()).isPresent();
    }
}
