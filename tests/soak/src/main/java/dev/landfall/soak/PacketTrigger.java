package dev.landfall.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Chooses a packet: after a cue has passed, it lets a number of some sort go by, and takes the next. */
final class PacketTrigger {
    static final Predicate<FaultProxy.Packet> ROWS = packet -> packet.text().contains(Table.MARK);

    /** A ledger apart from its target is sent a split's digests, or the intent to commit. Both are known by a field of their JSON. */
    static final Predicate<FaultProxy.Packet> COMMIT_NEARS = packet ->
            packet.isRequest() && Stream.of("layout", "rejectSchema").anyMatch(field -> hasBytes(packet, field));

    static final Predicate<FaultProxy.Packet> REQUEST = FaultProxy.Packet::isRequest;

    /** PostgreSQL names the command in its reply. MariaDB's and Kafka's (EndTxn, 26) are known by their requests. */
    static final Predicate<FaultProxy.Packet> COMMIT_REPLY = packet -> !packet.isRequest()
            && (packet.text().contains("COMMIT\0")
                    || packet.request().regionMatches(true, 4, "\3commit", 0, 7)
                    || packet.request().startsWith("\0\32", 4));

    private final Predicate<FaultProxy.Packet> cue;
    private final Predicate<FaultProxy.Packet> sort;
    private int skips;
    private boolean cued;
    private int passed;

    PacketTrigger(Predicate<FaultProxy.Packet> cue, Predicate<FaultProxy.Packet> sort, int skips) {
        this.cue = cue;
        this.sort = sort;
        this.skips = skips;
    }

    /** MySQL's driver sends bytes in hexadecimal. */
    private static boolean hasBytes(FaultProxy.Packet packet, String text) {
        return packet.text().contains(text)
                || packet.text()
                        .toLowerCase(Locale.ROOT)
                        .contains(HexFormat.of().formatHex(text.getBytes(UTF_8)));
    }

    boolean isSprungBy(FaultProxy.Packet packet) {
        cued |= cue.test(packet);
        return cued && sort.test(packet) && passed++ == skips;
    }

    /** The run was too short, so the next is hit earlier. */
    void rewind() {
        skips = cued ? skips % Math.max(1, passed) : skips;
        cued = false;
        passed = 0;
    }
}
