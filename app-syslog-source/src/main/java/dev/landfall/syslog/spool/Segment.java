package dev.landfall.syslog.spool;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.syslog.listen.Frame;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file of messages that came together. Its name has its place in the spool and their count, and is never used again. */
record Segment(Path file, long number, int count, long bytes) {
    private static final Pattern NAME = Pattern.compile("(\\d{18})-(\\d{1,9})-[-\\p{XDigit}]+\\.1");
    private static final int BUFFER = 64 << 10;

    /** Nothing for a file that is none. */
    static Optional<Segment> of(Path file) {
        Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
        return name.matches()
                ? Optional.of(new Segment(
                        file,
                        Long.parseLong(name.group(1)),
                        Integer.parseInt(name.group(2)),
                        file.toFile().length()))
                : Optional.empty();
    }

    static Segment write(Path folder, long number, List<Frame> frames) throws IOException {
        Path draft = folder.resolve("draft");
        try (FileOutputStream bytes = new FileOutputStream(draft.toFile());
                DataOutputStream out = new DataOutputStream(new BufferedOutputStream(bytes, BUFFER))) {
            for (Frame frame : frames) {
                out.writeLong(ChronoUnit.MICROS.between(Instant.EPOCH, frame.receivedAt()));
                out.writeUTF(frame.sender());
                out.writeUTF(requireNonNullElse(frame.fault(), ""));
                out.writeInt(frame.bytes().length);
                out.write(frame.bytes());
            }
            out.flush();
            bytes.getFD().sync();
        }
        String name = String.format(Locale.ROOT, "%018d-%d-%s.1", number, frames.size(), UUID.randomUUID());
        Path file = Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        // A checkpoint will have this name. If a power cut undid it, the files before it would land again.
        try (FileChannel names = FileChannel.open(folder)) {
            names.force(true);
        } catch (IOException e) {
            Files.delete(file);
            throw e;
        }
        return of(file).orElseThrow();
    }

    String name() {
        return String.valueOf(file.getFileName());
    }

    void read(List<Frame> frames) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(file)))) {
            for (int i = 0; i < count; i++) {
                Instant receivedAt = Instant.EPOCH.plus(in.readLong(), ChronoUnit.MICROS);
                String sender = in.readUTF();
                String fault = in.readUTF();
                int length = in.readInt();
                if (length < 0 || length > in.available()) {
                    throw new EOFException();
                }
                frames.add(new Frame(in.readNBytes(length), sender, receivedAt, fault.isEmpty() ? null : fault));
            }
        } catch (IOException e) {
            throw new LandfallException(
                    LandfallException.Kind.FAILED,
                    "The spooled messages in %s cannot be read (%s). Move that file away, and start again."
                            .formatted(file, e.getClass().getSimpleName()),
                    e);
        }
    }
}
