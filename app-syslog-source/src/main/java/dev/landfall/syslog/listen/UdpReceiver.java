package dev.landfall.syslog.listen;

import dev.landfall.messages.MessageBuffer;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Reads datagrams, one message each. Nothing can slow their senders, so what finds no room is dropped, and counted. */
public final class UdpReceiver implements Receiver {
    private static final int LARGEST_DATAGRAM = 65_535;
    private static final int KERNEL_BUFFER = 16 << 20;

    private final InetSocketAddress address;
    private final DatagramChannel channel;
    private final MessageBuffer<Frame> backlog;
    private final Draining draining = new Draining(GRACE);
    private final Thread thread = new Thread(this::receive, "syslog");
    private final AtomicLong dropped = new AtomicLong();
    private final AtomicLong droppedByKernel = new AtomicLong();
    private long told;

    public UdpReceiver(InetSocketAddress address, MessageBuffer<Frame> backlog) throws IOException {
        this.address = address;
        this.backlog = backlog;
        this.channel = DatagramChannel.open(Addresses.family(address));
        try {
            channel.setOption(StandardSocketOptions.SO_RCVBUF, KERNEL_BUFFER);
        } catch (IOException tooLarge) {
            // Linux gives what it allows. Other systems refuse, and keep their default.
        }
        try {
            channel.bind(address).socket().setSoTimeout(POLL_MILLIS);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
        thread.setDaemon(true);
        thread.start();
    }

    private void receive() {
        byte[] buffer = new byte[LARGEST_DATAGRAM];
        try (channel) {
            while (!draining.isOverdue()) {
                DatagramPacket packet = new DatagramPacket(buffer, buffer.length);
                try {
                    channel.socket().receive(packet);
                } catch (SocketTimeoutException quiet) {
                    if (draining.hasBegun()) {
                        break;
                    }
                    continue;
                }
                byte[] bytes = Arrays.copyOf(buffer, withoutEnding(buffer, packet.getLength()));
                Frame frame = new Frame(bytes, packet.getAddress().getHostAddress(), Instant.now(), null);
                if (bytes.length > 0 && !backlog.offer(frame, bytes.length)) {
                    dropped.incrementAndGet();
                }
            }
            askKernel();
        } catch (IOException closed) {
            // The receiver is being closed.
        }
    }

    /** Senders end a datagram as they would a line, or a C string. */
    private static int withoutEnding(byte[] datagram, int length) {
        int end = length > 0 && datagram[length - 1] == 0 ? length - 1 : length;
        if (end > 0 && datagram[end - 1] == '\n') {
            end -= end > 1 && datagram[end - 2] == '\r' ? 2 : 1;
        }
        return end;
    }

    /** The kernel's count goes with the socket. */
    private long askKernel() {
        return droppedByKernel.accumulateAndGet(channel.isOpen() ? Addresses.kernelDrops(address) : 0, Math::max);
    }

    @Override
    public void drain() {
        draining.begin();
    }

    @Override
    public boolean hasEnded() {
        return !thread.isAlive();
    }

    @Override
    public List<String> news() {
        long byKernel = askKernel();
        long here = dropped.get();
        if (here + byKernel == told) {
            return List.of();
        }
        told = here + byKernel;
        return List.of(
                ("Dropped %s datagrams since the start: %s while the target was behind, and %s in the kernel's buffer"
                                + " (net.core.rmem_max sets its size). Over TCP, senders would wait instead.")
                        .formatted(told, here, byKernel));
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
