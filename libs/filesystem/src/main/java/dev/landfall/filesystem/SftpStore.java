package dev.landfall.filesystem;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.extensions.openssh.OpenSSHPosixRenameExtension;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;
import org.jspecify.annotations.Nullable;

/** An SFTP server. */
final class SftpStore implements Store {
    private static final Set<Integer> MISSING = Set.of(
            SftpConstants.SSH_FX_NO_SUCH_FILE, SftpConstants.SSH_FX_NO_SUCH_PATH, SftpConstants.SSH_FX_NOT_A_DIRECTORY);

    private interface Call<T> {
        T on(SftpClient sftp) throws IOException;
    }

    private interface Command {
        void on(SftpClient sftp) throws IOException;
    }

    private final String identity;
    private final SftpLogin login;
    private final String path;

    SftpStore(Endpoint endpoint) {
        StoreUrl url = StoreUrl.of(endpoint, HostKeys.HOST_KEY, HostKeys.KNOWN_HOSTS, SftpLogin.PRIVATE_KEY);
        identity = url.identity("sftp", SftpLogin.PORT);
        login = new SftpLogin(url);
        try {
            String home = call("reach", "", sftp -> sftp.canonicalPath("."));
            path = url.pathFrom(() -> home);
        } catch (RuntimeException e) {
            login.close();
            throw e;
        }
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
        return call("read", path, sftp -> stat(sftp, path));
    }

    private static Optional<Entry> stat(SftpClient sftp, String path) throws IOException {
        try {
            return Optional.of(entry(path, sftp.stat(path)));
        } catch (SftpException e) {
            if (MISSING.contains(e.getStatus())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static Entry entry(String path, SftpClient.Attributes file) {
        return Entry.of(
                path,
                file.isDirectory(),
                file.getSize(),
                file.getModifyTime() == null
                        ? Instant.EPOCH
                        : file.getModifyTime().toInstant());
    }

    @Override
    public List<Entry> list(String folder) {
        return call("list", folder, sftp -> {
            List<Entry> entries = new ArrayList<>();
            if (stat(sftp, folder).filter(Entry::folder).isEmpty()) {
                return entries;
            }
            for (SftpClient.DirEntry child : children(sftp, folder)) {
                String path = StorePath.child(folder, child.getFilename());
                if (child.getAttributes().isSymbolicLink()) {
                    stat(sftp, path).ifPresent(entries::add);
                } else {
                    entries.add(entry(path, child.getAttributes()));
                }
            }
            return entries;
        });
    }

    @Override
    public InputStream open(String path, long offset) {
        return call("read", path, sftp -> {
            long expected = sftp.stat(path).getSize() - offset;
            InputStream bytes = sftp.read(path);
            // Before the first read, this only moves the position.
            if (offset > 0 && bytes.skip(offset) != offset) {
                bytes.close();
                throw new IOException("the server cannot start at an offset");
            }
            return new Download(bytes, Download.atLeast(expected), bytes, e -> failure("read", path, sftp, e));
        });
    }

    @Override
    public Upload create(String path) {
        return call("write", path, sftp -> {
            makeFolder(sftp, StorePath.parent(path));
            // A drop box may take files and list none.
            Names.tried(() -> clearParts(sftp, path));
            String part = StorePath.part(path);
            OutputStream bytes = sftp.write(part);
            if (stat(sftp, path).isPresent()) {
                // A file that its owner has made private stays so, where the server has such permissions.
                SftpClient.Attributes old =
                        new SftpClient.Attributes().perms(sftp.stat(path).getPermissions() & 0b111_111_111);
                Names.tried(() -> sftp.setStat(part, old));
            }
            return upload(sftp, bytes, part, path);
        });
    }

    @Override
    public Upload createInPlace(String path) {
        return call("write", path, sftp -> {
            makeFolder(sftp, StorePath.parent(path));
            return upload(sftp, sftp.write(path), path, path);
        });
    }

    private Upload upload(SftpClient sftp, OutputStream bytes, String part, String path) {
        return new RenamedUpload(
                bytes,
                part,
                bytes::close,
                () -> Renames.replace(new Names(sftp), part, path, identity + path),
                () -> {
                    try (bytes) {
                        sftp.remove(part);
                    }
                },
                e -> failure("write", path, sftp, e));
    }

    @Override
    public void publish(String path, String handle) {
        run("write", path, sftp -> Renames.replace(new Names(sftp), handle, path, identity + path));
    }

    @Override
    public void discardUploads(String path, List<String> handles) {
        run("write", path, sftp -> {
            for (String part : handles) {
                new Names(sftp).delete(part);
            }
            Names.tried(() -> clearParts(sftp, path));
        });
    }

    @Override
    public void move(String from, String to) {
        run("write", to, sftp -> makeFolder(sftp, StorePath.parent(to)));
        publish(to, from);
    }

    @Override
    public void delete(String path) {
        run("remove", path, sftp -> {
            if (stat(sftp, path).isPresent()) {
                sftp.remove(path);
            }
        });
    }

    @Override
    public void deleteIfEmpty(String folder) {
        call("remove", folder, sftp -> Names.tried(() -> sftp.rmdir(folder)));
    }

    private static void clearParts(SftpClient sftp, String path) throws IOException {
        String folder = StorePath.parent(path);
        for (SftpClient.DirEntry child : children(sftp, folder)) {
            if (StorePath.isPart(child.getFilename(), path)) {
                new Names(sftp).delete(StorePath.child(folder, child.getFilename()));
            }
        }
    }

    private static List<SftpClient.DirEntry> children(SftpClient sftp, String folder) throws IOException {
        try {
            return sftp.readEntries(folder).stream()
                    .filter(child -> StorePath.isChildName(child.getFilename()))
                    .toList();
        } catch (UncheckedIOException e) {
            throw new IOException(e);
        }
    }

    private static void makeFolder(SftpClient sftp, String folder) throws IOException {
        if (!folder.equals("/") && stat(sftp, folder).isEmpty()) {
            makeFolder(sftp, StorePath.parent(folder));
            try {
                sftp.mkdir(folder);
            } catch (SftpException e) {
                if (stat(sftp, folder).isEmpty()) {
                    throw e;
                }
            }
        }
    }

    private record Names(SftpClient sftp) implements Renames.Server {
        @Override
        public boolean rename(String from, String to) throws IOException {
            OpenSSHPosixRenameExtension atomic = sftp.getExtension(OpenSSHPosixRenameExtension.class);
            return tried(atomic.isSupported() ? () -> atomic.posixRename(from, to) : () -> sftp.rename(from, to));
        }

        @Override
        public boolean delete(String path) throws IOException {
            return tried(() -> sftp.remove(path));
        }

        @Override
        public boolean hasFile(String path) throws IOException {
            return stat(sftp, path).filter(entry -> !entry.folder()).isPresent();
        }

        static boolean tried(RenamedUpload.Ending request) throws IOException {
            try {
                request.run();
                return true;
            } catch (IOException e) {
                if (Failures.root(e) instanceof SftpException) {
                    return false;
                }
                throw e;
            }
        }
    }

    private void run(String action, String path, Command command) {
        call(action, path, sftp -> {
            command.on(sftp);
            return true;
        });
    }

    private <T> T call(String action, String path, Call<T> call) {
        SftpClient sftp = null;
        try {
            sftp = login.sftp();
            return call.on(sftp);
        } catch (IOException e) {
            throw failure(action, path, sftp, e);
        }
    }

    private LandfallException failure(String action, String path, @Nullable SftpClient sftp, IOException cause) {
        if (!(Failures.root(cause) instanceof SftpException answer)) {
            SftpLogin.drop(sftp);
            return Failures.lost(action, identity + path, cause);
        }
        if (answer.getStatus() == SftpConstants.SSH_FX_PERMISSION_DENIED) {
            return Failures.denied(action, identity + path, cause);
        }
        return MISSING.contains(answer.getStatus())
                ? Failures.missing(action, identity + path, cause)
                : Failures.failed(action, identity + path, "the server says: " + answer.getMessage(), cause);
    }

    @Override
    public void close() {
        login.close();
    }
}
