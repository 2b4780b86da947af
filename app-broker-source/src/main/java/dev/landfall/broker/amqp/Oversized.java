package dev.landfall.broker.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.engine.options.MessageOptions;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;

/**
 * A message past the size limit, whose body has gone to a file. The client is given this in its place, marked by bytes
 * that no publisher can know.
 */
record Oversized(long size, Path file) {
    private static final byte[] MARK = UUID.randomUUID().toString().getBytes(UTF_8);

    static Optional<Oversized> of(byte[] body) {
        if (!Arrays.equals(body, 0, Math.min(body.length, MARK.length), MARK, 0, MARK.length)) {
            return Optional.empty();
        }
        ByteBuffer in = ByteBuffer.wrap(body).position(MARK.length);
        return Optional.of(new Oversized(in.getLong(), Path.of(UTF_8.decode(in).toString())));
    }

    byte[] body() {
        byte[] name = file.toString().getBytes(UTF_8);
        return ByteBuffer.allocate(MARK.length + Long.BYTES + name.length)
                .put(MARK)
                .putLong(size)
                .put(name)
                .array();
    }

    String reason() {
        return "A message has %s bytes, more than %s allows. Its body is kept in %s."
                .formatted(size, MessageOptions.MAX_MESSAGE_SIZE, file);
    }
}
