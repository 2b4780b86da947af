package dev.landfall.filesystem;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.commons.net.ftp.FTPClient;

/** An FTP server, with or without TLS. */
final class FtpStore implements Store {
    private interface Call<T> {
        T on(FtpFiles files) throws IOException;
    }

    private final FtpLogins logins;
    private final String identity;
    private final String path;

    FtpStore(Endpoint endpoint) {
        StoreUrl url = endpoint.scheme().equals("ftps")
                ? StoreUrl.of(endpoint, FtpLogins.NAME_ENCODING, FtpLogins.TLS, FtpsClient.CA_FILE)
                : StoreUrl.of(endpoint, FtpLogins.NAME_ENCODING);
        logins = new FtpLogins(url);
        identity = url.identity("ftp", logins.port());
        String home = call(
                "reach", "", files -> Objects.requireNonNullElse(files.ftp().printWorkingDirectory(), "/"));
        path = url.pathFrom(() -> home);
    }

    /** FTP has no quoting, so a line break would start another command. */
    static boolean breaksCommand(String text) {
        return text.chars().anyMatch(letter -> letter == '\r' || letter == '\n' || letter == 0);
    }

    @Override
    public String identity() {
        return identity;
    }

    @Override
    public String path() {
        return path;
    }

    @Override
    public Optional<Entry> stat(String path) {
        return call("read", path, files -> files.stat(path));
    }

    @Override
    public List<Entry> list(String folder) {
        return call("list", folder, files -> files.list(folder));
    }

    @Override
    public InputStream open(String path, long offset) {
        long expected = stat(path)
                        .orElseThrow(() -> Failures.missing("read", identity + path, null))
                        .size()
                - offset;
        if (expected <= 0) {
            return InputStream.nullInputStream();
        }
        return hold("read", path, files -> {
            files.ftp().setRestartOffset(offset);
            InputStream bytes = files.ftp().retrieveFileStream(path);
            files.ftp().setRestartOffset(0);
            if (bytes == null) {
                throw files.failure();
            }
            AtomicBoolean whole = new AtomicBoolean();
            return new Download(
                    bytes,
                    received -> {
                        bytes.close();
                        files.confirm();
                        Download.atLeast(expected).confirm(received);
                        whole.set(true);
                        logins.giveBack(files.ftp());
                    },
                    () -> {
                        if (!whole.get()) {
                            logins.drop(files.ftp());
                            bytes.close();
                        }
                    },
                    e -> failure("read", path, e));
        });
    }

    @Override
    public Upload create(String path) {
        discardUploads(path, List.of());
        return upload(StorePath.visiblePart(path), path);
    }

    @Override
    public Upload createInPlace(String path) {
        return upload(path, path);
    }

    private Upload upload(String part, String path) {
        return hold("write", path, files -> {
            files.makeFolder(StorePath.parent(path));
            OutputStream bytes = files.ftp().storeFileStream(part);
            if (bytes == null) {
                throw files.failure();
            }
            AtomicBoolean ended = new AtomicBoolean();
            return new RenamedUpload(
                    bytes,
                    part,
                    () -> {
                        if (files.ftp() instanceof FtpsClient secure) {
                            bytes.flush();
                            secure.endUpload();
                        }
                        bytes.close();
                        files.confirm();
                        ended.set(true);
                        logins.giveBack(files.ftp());
                    },
                    () -> publish(path, part),
                    () -> {
                        try {
                            bytes.close();
                        } finally {
                            if (!ended.get()) {
                                logins.drop(files.ftp());
                            }
                            call("write", path, other -> other.delete(part));
                        }
                    },
                    e -> failure("write", path, e));
        });
    }

    @Override
    public void publish(String path, String handle) {
        call("write", path, files -> {
            Renames.replace(files, handle, path, identity + path);
            return true;
        });
    }

    @Override
    public void discardUploads(String path, List<String> handles) {
        call("write", path, files -> {
            for (String part : Stream.concat(handles.stream(), files.parts(path).stream())
                    .distinct()
                    .toList()) {
                files.delete(part);
            }
            return true;
        });
    }

    @Override
    public void move(String from, String to) {
        call("write", to, files -> {
            files.makeFolder(StorePath.parent(to));
            Renames.replace(files, from, to, identity + to);
            return true;
        });
    }

    @Override
    public void delete(String path) {
        call("remove", path, files -> {
            if (files.delete(path)) {
                return true;
            }
            IOException refusal = files.failure();
            if (files.hasFile(path)) {
                throw refusal;
            }
            return false;
        });
    }

    /** Some servers refuse to remove a connection's working folder. */
    @Override
    public void deleteIfEmpty(String folder) {
        call(
                "remove",
                folder,
                files -> files.ftp().changeWorkingDirectory(StorePath.parent(folder))
                        && files.ftp().removeDirectory(folder));
    }

    private <T> T call(String action, String path, Call<T> call) {
        return hold(action, path, files -> {
            T result = call.on(files);
            logins.giveBack(files.ftp());
            return result;
        });
    }

    /** Makes a call that keeps its connection, unless it fails. */
    private <T> T hold(String action, String path, Call<T> call) {
        if (breaksCommand(path)) {
            throw LandfallException.usage("A path on an FTP server cannot have a line break in it.");
        }
        try {
            FTPClient ftp = logins.take();
            try {
                return call.on(new FtpFiles(ftp));
            } catch (IOException | RuntimeException e) {
                logins.drop(ftp);
                throw e;
            }
        } catch (IOException e) {
            throw failure(action, path, e);
        }
    }

    private LandfallException failure(String action, String path, IOException cause) {
        return cause instanceof FtpFiles.Refusal
                ? Failures.failed(action, identity + path, "the server says: " + cause.getMessage(), cause)
                : Failures.lost(action, identity + path, cause);
    }

    @Override
    public void close() {
        logins.close();
    }
}
