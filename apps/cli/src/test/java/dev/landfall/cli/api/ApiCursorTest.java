package dev.landfall.cli.api;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.append.Folder;
import dev.landfall.cli.support.Following;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiCursorTest extends ApiFixture {
    private static final List<String> OPTIONS = List.of(
            "--key",
            "id",
            "--cursor",
            "updated_at",
            "--cursor-param",
            "since",
            "--paging",
            "offset",
            "--page-size",
            "2");

    private final Map<Integer, String> updated = new ConcurrentSkipListMap<>();

    ApiCursorTest() {
        IntStream.rangeClosed(1, 5).forEach(id -> updated.put(id, "2024-03-0" + id + "T10:00:00Z"));
        api.answers(this::list);
    }

    /** In the order of the ids, and without those that tie with the parameter. */
    private void list(FakeApi.Call call) throws IOException {
        call.reply(updated.entrySet().stream()
                .filter(item -> item.getValue().compareTo(call.parameter("since")) > 0)
                .skip(call.number("offset", 0))
                .limit(call.number("limit", 0))
                .map(item -> "{'id':%d,'updated_at':'%s'}".formatted(item.getKey(), item.getValue()))
                .collect(joining(",", "[", "]")));
    }

    private Outcome pull(String... more) {
        api.calls.clear();
        return sync(Stream.concat(OPTIONS.stream(), Stream.of(more)).toArray(String[]::new));
    }

    private void assertInStep() {
        assertLanded(updated.size());
        assertThat(WAREHOUSE.column("select extract(epoch from updated_at)::bigint from " + table + " order by id"))
                .isEqualTo(updated.values().stream()
                        .map(time -> "" + Instant.parse(time).getEpochSecond())
                        .toList());
    }

    @Test
    void aLaterPullAsksOnlyForWhatIsNewAndGetsWhatTiesWithTheBoundary() {
        pull().exits(0);
        assertThat(api.parameters("since")).containsOnly("");
        updated.put(6, "2024-03-05T10:00:00Z");
        updated.put(1, "2024-03-09T10:00:00Z");
        assertThat(pull("--json").exits(0).counts()).containsExactly(3L, 3L, 0L);
        assertThat(api.parameters("since")).containsOnly("2024-03-05T09:59:59Z");
        assertInStep();
        api.answers(call -> call.reply("[]"));
        pull("--look-back", "1d").exits(0);
        assertThat(api.parameters("since")).containsOnly("2024-03-08T10:00:00Z");
        assertInStep();
    }

    @Test
    void aRateLimitThatNeverLiftsLeavesTheCursorWhereItWas() {
        pull().exits(0);
        IntStream.rangeClosed(6, 12).forEach(id -> updated.put(id, "2024-04-" + (30 - id) + "T10:00:00Z"));
        api.answers(call -> {
            if (call.number("offset", 0) == 4) {
                call.with("Retry-After", "0").reply(429, "");
            } else {
                list(call);
            }
        });
        pull().exits(1);
        assertLanded(5);
        api.answers(this::list);
        pull().exits(0);
        assertInStep();
    }

    @Test
    void aRecordThatChangesAfterItsPageWasReadComesWithTheNextPull() {
        api.answers(call -> {
            if (call.number("offset", 0) == 2) {
                Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
                updated.put(1, now.plusSeconds(2).toString());
                updated.put(5, now.plusSeconds(9).toString());
            }
            list(call);
        });
        pull().exits(0);
        api.answers(this::list);
        pull().exits(0);
        assertInStep();
    }

    @Test
    void aListThatShrinksUnderItsOffsetsIsPulledAgain() {
        api.answers(call -> {
            if (call.number("offset", 0) == 2) {
                updated.remove(1);
            }
            list(call.with("X-Total-Count", "" + updated.size()));
        });
        pull().exits(0);
        assertThat(WAREHOUSE.column("select id from " + table + " order by id")).containsExactly("2", "3", "4", "5");
    }

    @Test
    void theStartValueServesOnceAndStartFromOverridesThePosition() {
        pull("--cursor-start", "2024-03-04").exits(0);
        assertThat(WAREHOUSE.count(table)).isEqualTo(2);
        pull("--cursor-start", "2024-03-04").exits(0);
        assertThat(api.parameters("since")).containsOnly("2024-03-05T09:59:59Z");
        pull("--start-from", "2024-01-01").exits(0);
        assertInStep();
    }

    @Test
    void theParameterMayBeAnExpressionInAnotherFormat() {
        api.answers(call -> call.reply("[{'id':1,'meta':{'at':'2024-03-05T10:00:00+08:00'}}]"));
        for (int run = 0; run < 2; run++) {
            sync(
                            "--key",
                            "id",
                            "--cursor",
                            "$.meta.at",
                            "--cursor-param",
                            "$filter=at ge {cursor}",
                            "--cursor-format",
                            "epoch")
                    .exits(0);
        }
        assertThat(api.parameters("$filter")).containsExactly("", "at ge 1709603999");
    }

    @Test
    void anotherQueryIsAnotherJobButAnotherKeyIsNot() {
        String base = url;
        url = base + "?team=a&api_key=first";
        pull().exits(0);
        url = base + "?api_key=second&team=a";
        pull().exits(0);
        url = base + "?team=b&api_key=second";
        Outcome refused = pull().exits(2);
        assertThat(refused.out() + refused.err()).contains("--take-over");
        pull("--take-over").exits(0);
        assertThat(api.parameters("since")).containsOnly("");
    }

    @Test
    void aCursorThatNoRecordHasOrThatHasNoOrderIsRefused() {
        api.answers(call -> call.reply("[{'id':1,'at':'03/04/2024'}]"));
        assertThat(fails(2, "--key", "id", "--cursor", "at", "--cursor-param", "since"))
                .contains("order is unknown");
        assertThat(fails(2, "--key", "id", "--cursor", "when", "--cursor-param", "since"))
                .contains("No record has");
    }

    @Test
    void followingOutlastsAnOutageAndLeavesUnchangedRowsAlone() throws InterruptedException {
        Map<String, String> given = Map.of(
                "source",
                url,
                "name",
                name,
                "key",
                "id",
                "cursor",
                "updated_at",
                "cursor-param",
                "since",
                "paging",
                "offset",
                "start-from",
                "2020-01-01");
        try (Following following = new Following(new Pair(WAREHOUSE, WAREHOUSE), given)) {
            following.poll();
            following.poll();
            String synced = WAREHOUSE.value("select max(_synced_at) from " + table);
            following.poll();
            assertThat(WAREHOUSE.value("select max(_synced_at) from " + table)).isEqualTo(synced);
            assertThat(api.parameters("since")).endsWith("2024-03-05T09:59:59Z");
            api.answers(call -> call.with("Retry-After", "0").reply(503, ""));
            following.poll();
            api.answers(this::list);
            updated.put(6, "2024-05-05T10:00:00Z");
            following.poll();
            assertInStep();
        }
    }

    @Test
    void followingWithNoCursorReplacesTheTableWhenTheListChanges() throws InterruptedException {
        try (Following following = new Following(
                new Pair(WAREHOUSE, WAREHOUSE), Map.of("source", url, "name", name, "paging", "offset"))) {
            following.poll();
            String synced = WAREHOUSE.value("select max(_synced_at) from " + table);
            following.poll();
            assertThat(WAREHOUSE.value("select max(_synced_at) from " + table)).isEqualTo(synced);
            updated.remove(5);
            following.poll();
            assertInStep();
            WAREHOUSE.execute("truncate " + table);
            following.poll();
            assertInStep();
        }
    }

    @Test
    void inFilesARecordThatComesAgainLandsOnce(@TempDir Path temporary) {
        Folder out = Folder.in(temporary);
        String[] options = Stream.concat(OPTIONS.stream(), Stream.of("--target-table", "items"))
                .toArray(String[]::new);
        out.sync(url, options).exits(0);
        assertThat(out.collect("items")).hasSize(5);

        updated.put(6, "2024-03-05T10:00:00Z");
        assertThat(out.sync(url, options).exits(0).counts()).containsExactly(2L, 1L, 0L);
        assertThat(out.collect("items")).singleElement().asString().startsWith("6,");
    }
}
