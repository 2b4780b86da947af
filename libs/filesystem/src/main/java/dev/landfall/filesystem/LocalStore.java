package dev.landfall.filesystem;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** This machine's disks. */
final class LocalStore implements Store {
    private final String path;

    LocalStore(Endpoint endpoint) {
        String typed = endpoint.url();
        if (typed.matches("(?is)file://.*")) {
            typed = Endpoint.decode(typed.replaceFirst("(?i)^file://(localhost(?=/))?", ""));
        }
        try {
            path = Path.of(withHome(typed)).toAbsolutePath().normalize().toString();
        } catch (InvalidPathException e) {
            throw LandfallException.usage("The %s is not a valid path: %s.".formatted(endpoint.role(), e.getReason()));
        }
    }

    /** A path with {@code ~} as a shell reads it. */
    static String withHome(String path) {
        return path.equals("~") || path.startsWith("~/")
                ? Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")) + path.substring(1)
                : path;
    }

    @Override
    public String identity() {
        return Endpoint.FILE + "://";
    }

    @Override
    public String path() {
        return path;
    }

    @Override
    public Optional<Entry> stat(String path) {
        return stat(Path.of(path));
    }

    /** A name in another encoding is lost once it has been a string. */
    private static Optional<Entry> stat(Path named) {
        String path = named.toString();
        try {
            BasicFileAttributes file = Files.readAttributes(named, BasicFileAttributes.class);
            return Optional.of(Entry.of(
                    path,
                    file.isDirectory(),
                    file.size(),
                    file.lastModifiedTime().toInstant()));
        } catch (AccessDeniedException e) {
            throw failure("read", path, e);
        } catch (IOException e) {
            // A path through a file, or a loop of links, leads nowhere just as a missing name does.
            if (e instanceof NoSuchFileException
                    || Files.isSymbolicLink(named)
                    || !Files.isDirectory(Path.of(StorePath.parent(path)))) {
                return Optional.empty();
            }
            throw failure("read", path, e);
        }
    }

    @Override
    public List<Entry> list(String folder) {
        try (Stream<Path> children = Files.list(Path.of(folder))) {
            return children.flatMap(child -> stat(child).stream()).toList();
        } catch (NoSuchFileException | NotDirectoryException e) {
            return List.of();
        } catch (IOException e) {
            throw failure("list", folder, e);
        }
    }

    @Override
    public InputStream open(String path, long offset) {
        try {
            FileChannel file = FileChannel.open(Path.of(path));
            InputStream bytes = Channels.newInputStream(file.position(offset));
            return new Download(bytes, received -> {}, file, e -> failure("read", path, e));
        } catch (IOException e) {
            throw failure("read", path, e);
        }
    }

    @Override
    public Upload create(String path) {
        try {
            Path file = linkedFile(path);
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                throw Failures.failed("write", path, "it is not a plain file", null);
            }
            makeFolderOf(file);
            clearParts(file);
            return upload(Path.of(StorePath.part(file.toString())), file);
        } catch (IOException e) {
            throw failure("write", path, e);
        }
    }

    @Override
    public Upload createInPlace(String path) {
        try {
            Path file = Path.of(path);
            makeFolderOf(file);
            Files.deleteIfExists(file);
            return upload(file, file);
        } catch (IOException e) {
            throw failure("write", path, e);
        }
    }

    /** A link stays a link, and the file that it leads to is replaced. */
    private static Path linkedFile(String path) throws IOException {
        Path link = Path.of(path);
        return Files.exists(link) ? link.toRealPath() : link;
    }

    private static void makeFolderOf(Path file) throws IOException {
        Path folder = Path.of(StorePath.parent(file.toString()));
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
    }

    private void clearParts(Path file) throws IOException {
        for (Entry entry : list(StorePath.parent(file.toString()))) {
            if (StorePath.isPart(entry.name(), file.toString())) {
                Files.deleteIfExists(Path.of(entry.path()));
            }
        }
    }

    private static Upload upload(Path part, Path file) throws IOException {
        FileChannel bytes = FileChannel.open(part, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        if (!part.equals(file) && Files.exists(file)) {
            // A file that its owner has made private stays so.
            Files.setPosixFilePermissions(part, Files.getPosixFilePermissions(file));
        }
        return new RenamedUpload(
                Channels.newOutputStream(bytes),
                part.toString(),
                () -> {
                    bytes.force(true);
                    bytes.close();
                },
                () -> rename(part, file),
                () -> {
                    bytes.close();
                    Files.deleteIfExists(part);
                },
                e -> uploadFailure(file.toString(), e));
    }

    private static LandfallException uploadFailure(String path, IOException cause) {
        return cause instanceof NoSuchFileException ? Failures.overtaken(path) : failure("write", path, cause);
    }

    /** The new name is forced to the disk, since a ledger may be about to record it. */
    private static void rename(Path from, Path to) throws IOException {
        if (!from.equals(to)) {
            Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
            try (FileChannel folder = FileChannel.open(Path.of(StorePath.parent(to.toString())))) {
                folder.force(true);
            } catch (IOException e) {
                // Some network and container file systems cannot force a folder.
            }
        }
    }

    @Override
    public void publish(String path, String handle) {
        try {
            rename(Path.of(handle), linkedFile(path));
        } catch (IOException e) {
            throw uploadFailure(path, e);
        }
    }

    @Override
    public void discardUploads(String path, List<String> handles) {
        try {
            clearParts(linkedFile(path));
        } catch (IOException e) {
            throw failure("write", path, e);
        }
    }

    @Override
    public void move(String from, String to) {
        try {
            makeFolderOf(Path.of(to));
            rename(Path.of(from), Path.of(to));
        } catch (IOException e) {
            throw failure("write", to, e);
        }
    }

    @Override
    public void delete(String path) {
        try {
            Files.deleteIfExists(Path.of(path));
        } catch (IOException e) {
            throw failure("remove", path, e);
        }
    }

    @Override
    public void deleteIfEmpty(String folder) {
        try {
            if (Files.isDirectory(Path.of(folder), LinkOption.NOFOLLOW_LINKS)) {
                Files.delete(Path.of(folder));
            }
        } catch (IOException e) {
            // It is not empty, or it is not this login's to remove.
        }
    }

    @Override
    public Optional<Path> local(String path) {
        return Optional.of(Path.of(path));
    }

    @Override
    public void close() {}

    private static LandfallException failure(String action, String path, IOException cause) {
        if (cause instanceof AccessDeniedException) {
            return Failures.denied(action, path, cause);
        }
        if (cause instanceof NoSuchFileException) {
            return Failures.missing(action, path, cause);
        }
        return Failures.failed(
                action,
                path,
                cause instanceof FileSystemException named && named.getReason() != null
                        ? named.getReason()
                        : cause.toString(),
                cause);
    }
}
