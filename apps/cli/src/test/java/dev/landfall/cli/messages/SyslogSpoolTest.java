package dev.landfall.cli.messages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.support.Relayed;
import dev.landfall.testkit.TcpProxy;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.sql.Connection;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class SyslogSpoolTest extends SyslogFixture {
    @Test
    void whileTheTargetIsAwayATcpSenderIsHeldAndLosesNothing() throws Exception {
        int count = 1000;
        try (TcpProxy proxy = new TcpProxy(TestServer.postgres());
                Relayed sync = new Warehouse(warehouse.database().through(proxy)).ready(tcp, "max-spool=1MB")) {
            proxy.pauseAfter(0);
            FutureTask<Void> sending = new FutureTask<>(() -> {
                send(lines(1, count, 70_000));
                return null;
            });
            new Thread(sending).start();
            assertThatThrownBy(() -> sending.get(500, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
            proxy.cutConnections();
            proxy.resume();
            sending.get();
            assertThat(sync.stop().exitCode()).isZero();
        }
        assertThat(warehouse.rows("process_id")).hasSize(count).doesNotHaveDuplicates();
    }

    @Test
    void whatIsHeldAtAStopWhileTheTargetIsDownLandsAtTheNextStart() throws IOException {
        TcpProxy proxy = new TcpProxy(TestServer.postgres());
        try (Relayed sync = new Warehouse(warehouse.database().through(proxy)).ready(tcp)) {
            proxy.pauseAfter(0);
            send(lines(1, 3, 1));
            proxy.awaitPaused();
            proxy.close();
            send(lines(4, 5, 1));

            assertThat(sync.stop().exitCode()).isZero();
            assertThat(sync.notices()).contains("Kept 5 messages");
        }
        warehouse.ready(tcp).close();
        warehouse.ready(tcp).close();

        assertThat(warehouse.rows("process_id")).containsExactlyInAnyOrder("1", "2", "3", "4", "5");
    }

    @Test
    void whatAWrongCommandRefusesLandsOnceItIsPutRight() throws IOException {
        try (Relayed sync = warehouse.ready(tcp, "format=json", "transform=filter(lvel > 1)")) {
            send("<14>1 - h app - - - {\"level\":2}\n".getBytes(UTF_8));
            assertThat(sync.awaitEnd().headline()).contains("Did you mean level?");
        }
        warehouse.ready(tcp, "format=json", "transform=filter(level > 1)").close();

        assertThat(warehouse.rows("level")).containsExactly("2");
    }

    @Test
    void everyDatagramLandsOrIsCounted() throws Exception {
        int count = 1200;
        DatagramPacket packet = new DatagramPacket(new byte[0], 0, InetAddress.getLoopbackAddress(), port);
        packet.setData(lines(1, 1, 60_000));
        try (Relayed sync = warehouse.ready(udp, "max-spool=1MB");
                DatagramSocket sender = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            sender.send(packet);
            warehouse.await(sync, 1);
            try (Connection blocker = warehouse.block()) {
                for (int sent = 1; sent < count; sent++) {
                    sender.send(packet);
                }
            }
            sync.stop();
            long dropped = Long.parseLong(sync.notices().replaceFirst("(?s).*Dropped (\\d+) datagrams.*", "$1"));
            assertThat(warehouse.count() + dropped).isEqualTo(count);
        }
    }
}
