package dev.landfall.cli.messages;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Relayed;
import dev.landfall.connector.util.Tls;
import dev.landfall.testkit.Certificates;
import dev.landfall.testkit.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SyslogTest extends SyslogFixture {
    private void logger(String... arguments) {
        Programs.run(
                "logger",
                new byte[0],
                Stream.concat(
                                Stream.of("--server", "127.0.0.1", "--port", "" + port, "--tag", "shop"),
                                Stream.of(arguments))
                        .toList());
    }

    @Test
    void loggerIsUnderstoodOverTcpAndUdpIntoOneTable() {
        try (Relayed stream = warehouse.ready(tcp, "mode=append", "sender-zone=" + ZoneId.systemDefault());
                Relayed datagrams = warehouse.ready(udp, "mode=append")) {
            logger("--tcp", "--rfc3164", "--id=7", "-p", "local0.err", "older");
            warehouse.await(stream, 1);
            logger("--tcp", "--octet-count", "--rfc5424=notq", "--msgid", "M1", "-p", "auth.info", "two\nlines");
            warehouse.await(stream, 2);
            logger("--udp", "--rfc5424=notq", "--sd-id", "order@32473", "--sd-param", "id=\"9\"", "datagram");
            warehouse.await(datagrams, 3);
        }
        assertThat(
                        warehouse.rows(
                                "facility, facility_name, severity, severity_name, app, process_id, message_id, message, structured_data -> 'order@32473' ->> 'id', _syntax"))
                .containsExactly(
                        "16|local0|3|err|shop|7||older||rfc3164",
                        "4|auth|6|info|shop||M1|two\nlines||rfc5424",
                        "1|user|5|notice|shop|||datagram|9|rfc5424");
        assertThat(warehouse.count(
                        "_sender = '127.0.0.1' and host <> '' and _received_at - logged_at between '0' and '5 min'"))
                .isEqualTo(3);
    }

    @Test
    void mixedFramingsLandWholeInOneWriteOrAByteAtATime() throws IOException {
        byte[] bytes = ("74 <134>1 2030-01-02T03:04:05.123456Z host1 app 7 - - 温度 high\nsecond line"
                        + "48 <134>1 2030-01-02T03:04:06Z host1 app 7 - - next"
                        + "<14>Jan  2 2030 12:00:00 host2 app: " + "k".repeat(8192) + "\nno priority\n")
                .getBytes(UTF_8);
        try (Relayed sync = warehouse.ready(tcp, "sender-zone=Asia/Shanghai")) {
            send(bytes);
            warehouse.await(sync, 4);
            try (Socket socket = connect(port)) {
                socket.setTcpNoDelay(true);
                for (byte one : bytes) {
                    socket.getOutputStream().write(one);
                }
            }
        }
        List<String> rows = List.of(
                "2030-01-02 03:04:05.123456+00|host1|温度 high\nsecond line|rfc5424",
                "2030-01-02 03:04:06+00|host1|next|rfc5424",
                "2030-01-02 04:00:00+00|host2|" + "k".repeat(8192) + "|rfc3164",
                "||no priority|raw");
        assertThat(warehouse.rows("logged_at, host, message, _syntax"))
                .isEqualTo(Stream.concat(rows.stream(), rows.stream()).toList());
    }

    @Test
    void bytesThatAreNoTextAreKeptAndALongMessageIsRejectedInPieces() throws IOException {
        try (Relayed sync = warehouse.ready(tcp, "max-message-size=1kB")) {
            send(("<14>café\n<14>a\0b\n" + "y".repeat(1024) + "tail\n<14>fine\n").getBytes(ISO_8859_1));
            warehouse.await(sync, 3);
        }
        assertThat(warehouse.rows("message, encode(_raw, 'hex')"))
                .containsExactly("caf\uFFFD|3c31343e636166e9", "a\uFFFDb|3c31343e610062", "fine|");
        assertThat(warehouse.rejects())
                .satisfiesExactly(
                        first -> assertThat(first).contains("piece 1", "y".repeat(1024)),
                        second -> assertThat(second).contains("piece 2", "tail"));
    }

    @Test
    void aTableThatIsNotTheJobsIsRefusedBeforeAnythingIsTakenIn() {
        warehouse.database().execute("create schema ods", "create table ods.m (message text)");
        try (Relayed sync = warehouse.sync(tcp)) {
            assertThat(sync.awaitEnd().failures()).singleElement().asString().contains("--mode");
            assertThat(sync.notices()).doesNotContain("Listening");
        }
    }

    @Test
    void aKeyThatTheTableWasNotLoadedWithIsRefusedAndHoldsNothing() {
        warehouse.ready(tcp).close();

        assertThat(warehouse.sync(tcp, "key=host").awaitEnd().failures())
                .singleElement()
                .asString()
                .contains("without --key");
        assertThat(warehouse.database().count("_landfall.parked")).isZero();
    }

    @Test
    void aFormatMakesColumnsOfTheText() throws IOException {
        try (Relayed sync = warehouse.ready(tcp, "format=json")) {
            send(
                    "<11>1 - web1 shop - - [a b=\"c\"] {\"order\":7,\"host\":\"inner\"}\n<14>1 2030-01-02T03:04:05.123456789Z web2 - - - - {\"order\":8}\n<14>1 - web1 shop - - - {oops\n"
                            .getBytes(UTF_8));
            warehouse.await(sync, 1);
        }
        assertThat(warehouse.rows("severity, host, structured_data -> 'a' ->> 'b', \"order\""))
                .containsExactly("3|web1|c|7", "6|web2||8");
        assertThat(warehouse.count("encode(_raw, 'escape') like '%.123456789Z%'"))
                .isEqualTo(1);
        assertThat(warehouse.count("row_to_json(m)::text like '%:\"inner\"%'")).isEqualTo(1);
        assertThat(warehouse.rejects()).singleElement().asString().contains("{oops");
    }

    @Test
    void itListensOnlyWhereItIsToldAndSendersPastTheLimitWait() throws IOException {
        try (Relayed sync = warehouse.ready(tcp, "max-connections=1")) {
            try (ServerSocket beside = new ServerSocket(port, 1, InetAddress.getByName("127.0.0.2"))) {
                assertThat(beside.isBound()).isTrue();
            }
            assertThat(Outcome.of("sync", tcp, new Warehouse().database().url())
                            .exits(2)
                            .err())
                    .contains("Cannot listen on " + tcp);
            try (Socket first = connect(port)) {
                first.getOutputStream().write(lines(1, 1, 1));
                warehouse.await(sync, 1);
                send(lines(2, 2, 1));
                sync.await("it tells of the limit", () -> sync.notices().contains("--max-connections"));
                assertThat(warehouse.count()).isEqualTo(1);
            }
            warehouse.await(sync, 2);
        }
    }

    @Test
    void tlsTakesOnlySendersThatTheAuthorityVouchesFor(@TempDir Path folder) throws IOException {
        Certificates server = Certificates.make(folder, "loghost");
        Certificates client = Certificates.make(folder, "sender");
        try (Relayed sync = warehouse.ready(
                "syslog+tls://127.0.0.1:" + port,
                "tls-cert=" + server.certificate(),
                "tls-key=" + server.key(),
                "tls-ca=" + client.certificate())) {
            String trust = "tls-ca=" + server.certificate();
            try (Socket stranger =
                    Tls.context(Relayed.options("x", trust)).getSocketFactory().createSocket("127.0.0.1", port)) {
                assertThatThrownBy(() -> {
                            stranger.getOutputStream().write(lines(1, 1, 1));
                            assertThat(stranger.getInputStream().read()).isNegative();
                        })
                        .isInstanceOf(IOException.class);
            }
            try (Socket known = Tls.context(
                            Relayed.options("x", trust, "tls-cert=" + client.certificate(), "tls-key=" + client.key()))
                    .getSocketFactory()
                    .createSocket("127.0.0.1", port)) {
                known.getOutputStream().write(lines(2, 2, 1));
                warehouse.await(sync, 1);
                sync.await("it tells of the stranger", () -> sync.notices().contains("TLS with 127.0.0.1 failed"));
                Thread.sleep(600);
                known.getOutputStream().write(lines(3, 3, 1));
                warehouse.await(sync, 2);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
        assertThat(warehouse.rows("process_id")).containsExactly("2", "3");
    }
}
