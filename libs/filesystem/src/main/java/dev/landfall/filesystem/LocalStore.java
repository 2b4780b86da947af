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
            Path link = Path.of(path);
            Path file = Files.exists(link) ? link.toRealPath() : link;
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                throw Failures.failed("write", path, "it is not a plain file", null);
            }
            String folder = StorePath.parent(file.toString());
            if (!Files.isDirectory(Path.of(folder))) {
                Files.createDirectories(Path.of(folder));
            }
            for (Entry entry : list(folder)) {
                if (StorePath.isPart(entry.name(), file.toString())) {
                    Files.deleteIfExists(Path.of(entry.path()));
                }
            }
            return upload(Path.of(StorePath.part(file.toString())), file);
        } catch (IOException e) {
            throw failure("write", path, e);
        }
    }

    private static Upload upload(Path part, Path file) throws IOException {
        FileChannel bytes = FileChannel.open(part, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        if (Files.exists(file)) {
            // A file that its owner has made private stays so.
            Files.setPosixFilePermissions(part, Files.getPosixFilePermissions(file));
        }
        return new RenamedUpload(
                Channels.newOutputStream(bytes),
                () -> {
                    bytes.force(true);
                    bytes.close();
                    Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
                },
                () -> {
                    bytes.close();
                    Files.deleteIfExists(part);
                },
                e -> e instanceof NoSuchFileException
                        ? Failures.overtaken(file.toString())
                        : failure("write", file.toString(), e));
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
