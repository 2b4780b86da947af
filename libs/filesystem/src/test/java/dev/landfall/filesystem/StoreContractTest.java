package dev.landfall.filesystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.util.Channels;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.files.FileServer;
import dev.landfall.testkit.files.FtpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StoreContractTest {
    private static final FtpServer OLD = Servers.closedAtExit(new FtpServer(false, false));

    enum Place {
        DISK,
        SFTP,
        FTP,
        OLD_FTP,
        FTPS,
        S3
    }

    @TempDir
    Path disk;

    private Path folder;
    private Store store;

    private void open(Place place) throws IOException {
        if (place == Place.DISK) {
            folder = disk;
            store = Servers.open(disk.toString());
            return;
        }
        FileServer server = place == Place.OLD_FTP ? OLD : Servers.of(FileServer.Kind.valueOf(place.name()));
        folder = Files.createTempDirectory(server.folder(), "t");
        store = Servers.open(server.url(folder.getFileName() + "/"));
    }

    @AfterEach
    void close() {
        store.close();
    }

    private String at(String name) {
        return StorePath.child(store.path(), name);
    }

    private byte[] read(String name, long offset) throws IOException {
        try (InputStream in = store.open(at(name), offset)) {
            return in.readAllBytes();
        }
    }

    private void write(String name, byte[] bytes) throws IOException {
        try (Upload upload = store.create(at(name))) {
            upload.write(bytes, 0, bytes.length);
            upload.publish();
        }
    }

    private static byte[] random(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }

    private List<String> filesOnDisk() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> folder.relativize(file).toString())
                    .toList();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aListingHasTheDirectChildrenAsStatGivesThem(Place place) throws IOException {
        open(place);
        Files.writeString(folder.resolve("a b+c%20[1]#&=.csv"), "12345");
        Files.writeString(folder.resolve("empty"), "");
        Files.writeString(Files.createDirectory(folder.resolve("sub")).resolve("deep.csv"), "x");

        List<Entry> entries = store.list(store.path());

        assertThat(entries)
                .extracting(Entry::path, entry -> entry.folder() ? -1 : entry.size())
                .containsExactlyInAnyOrder(
                        tuple(at("a b+c%20[1]#&=.csv"), 5L), tuple(at("empty"), 0L), tuple(at("sub"), -1L));
        for (Entry entry : entries) {
            assertThat(store.stat(entry.path())).contains(entry);
        }
        assertThat(store.stat(at("empty")).orElseThrow().modified())
                .isBetween(
                        Files.getLastModifiedTime(folder.resolve("empty"))
                                .toInstant()
                                .minusSeconds(1),
                        Instant.now());
        assertThat(read("a b+c%20[1]#&=.csv", 0)).asString().isEqualTo("12345");
        assertThat(read("empty", 0)).isEmpty();
        assertThat(store.stat(at("none"))).isEmpty();
        assertThat(store.stat(at("none/none"))).isEmpty();
        assertThat(store.list(at("none"))).isEmpty();
        assertThat(store.list(at("empty"))).isEmpty();
        assertThatThrownBy(() -> read("none", 0))
                .isInstanceOf(LandfallException.class)
                .hasMessageContaining("/none: it is not there");
        assertThat(store.identity()).doesNotContain(FileServer.USER, FileServer.PASSWORD, store.path());
    }

    @ParameterizedTest
    @EnumSource
    void aFileIsReadFromAnyOffsetByManyThreadsAndCanBeLeftEarly(Place place) throws IOException {
        open(place);
        byte[] bytes = random(300_000);
        Files.write(folder.resolve("f"), bytes);
        try (InputStream in = store.open(at("f"), 0)) {
            assertThat(in.readNBytes(10)).isEqualTo(Arrays.copyOf(bytes, 10));
        }

        Channels.each(4, List.of(0, 1, 70_001, 299_999, 300_000, 400_000), offset -> {
            try (InputStream in = store.open(at("f"), offset)) {
                assertThat(in)
                        .hasBinaryContent(Arrays.copyOfRange(bytes, Math.min(offset, bytes.length), bytes.length));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void anUploadAppearsWholeOrNotAtAll(Place place) throws IOException {
        open(place);
        byte[] large = random(place == Place.S3 ? 9 << 20 : 500_000);
        write("new/er/f.csv", random(3));
        String version = store.stat(at("new/er/f.csv")).orElseThrow().version();

        try (Upload abandoned = store.create(at("new/er/f.csv"))) {
            abandoned.write(large, 0, large.length);
            assertThat(read("new/er/f.csv", 0)).isEqualTo(random(3));
        }
        assertThat(filesOnDisk()).containsExactly("new/er/f.csv");
        assertThat(store.stat(at("new/er/f.csv")).orElseThrow().version()).isEqualTo(version);

        write("new/er/f.csv", large);
        write("empty", new byte[0]);
        assertThat(Arrays.mismatch(Files.readAllBytes(folder.resolve("new/er/f.csv")), large))
                .isNegative();
        assertThat(filesOnDisk()).containsExactlyInAnyOrder("new/er/f.csv", "empty");
        assertThat(store.stat(at("new/er/f.csv")).orElseThrow().version()).isNotEqualTo(version);
    }

    @ParameterizedTest
    @EnumSource
    void aLaterUploadClearsAnUnfinishedOneWhichThenCannotBePublished(Place place) throws IOException {
        open(place);
        try (Upload stale = store.create(at("f"))) {
            byte[] begun = random(place == Place.S3 ? 9 << 20 : 100);
            stale.write(begun, 0, begun.length);
            Await.until(
                    "the server has the unfinished file",
                    () -> place == Place.S3 || folder.toFile().list().length == 1);

            write("f", random(7));

            assertThat(filesOnDisk()).containsExactly("f");
            assertThatThrownBy(stale::publish).isInstanceOf(LandfallException.class);
        }
        assertThat(read("f", 0)).isEqualTo(random(7));
    }

    @ParameterizedTest
    @EnumSource(names = "DISK", mode = EnumSource.Mode.EXCLUDE)
    void namesMayBeInAnyScript(Place place) throws IOException {
        assumeTrue("UTF-8".equals(System.getProperty("sun.jnu.encoding")));
        open(place);
        write("订单 é.csv", random(4));

        assertThat(filesOnDisk()).containsExactly("订单 é.csv");
        assertThat(store.list(store.path())).extracting(Entry::name).containsExactly("订单 é.csv");
    }

    @Test
    void aBucketIsListedPastItsFirstPage() throws IOException {
        open(Place.S3);
        for (int i = 0; i < 1005; i++) {
            Files.createFile(folder.resolve("f" + i));
        }
        assertThat(store.list(store.path()))
                .extracting(Entry::name)
                .doesNotHaveDuplicates()
                .hasSize(1005);
    }

    @ParameterizedTest
    @EnumSource
    void aStagedUploadIsPublishedLaterOrDiscarded(Place place) throws IOException {
        open(place);
        write("a.csv", new byte[] {1});
        for (int size : place == Place.S3 ? List.of(3, 9 << 20) : List.of(3)) {
            String discarded = stage("a.csv", 2);
            store.discardUploads(at("a.csv"), List.of(discarded));
            assertThatThrownBy(() -> store.publish(at("a.csv"), discarded)).isInstanceOf(LandfallException.class);

            String handle = stage("a.csv", size);
            assertThat(read("a.csv", 0).length).isLessThan(size);
            store.publish(at("a.csv"), handle);
            assertThat(read("a.csv", 0)).hasSize(size);
        }
        assertThat(store.list(store.path())).extracting(Entry::name).containsExactly("a.csv");
    }

    private String stage(String name, int size) {
        try (Upload upload = store.create(at(name))) {
            upload.write(new byte[size], 0, size);
            return upload.stage();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFileIsMovedAndRemovedAndOnlyAnEmptyFolderGoes(Place place) throws IOException {
        open(place);
        try (Upload upload = store.createInPlace(at("_staging/1"))) {
            upload.write(new byte[] {7}, 0, 1);
            upload.publish();
        }
        store.move(at("_staging/1"), at("k=a%2Fb 1+/1.csv"));
        store.deleteIfEmpty(at("k=a%2Fb 1+"));
        assertThat(read("k=a%2Fb 1+/1.csv", 0)).containsExactly(7);
        assertThat(store.stat(at("_staging/1"))).isEmpty();

        store.delete(at("k=a%2Fb 1+/1.csv"));
        store.delete(at("k=a%2Fb 1+/1.csv"));
        assertThat(store.stat(at("k=a%2Fb 1+/1.csv"))).isEmpty();
        store.deleteIfEmpty(at("_staging"));
        store.deleteIfEmpty(at("_staging"));
        assertThat(place == Place.S3 || Files.notExists(folder.resolve("_staging")))
                .isTrue();
    }
}
