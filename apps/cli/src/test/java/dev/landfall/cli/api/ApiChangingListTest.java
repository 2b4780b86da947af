package dev.landfall.cli.api;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A list that changes between the requests for its numbered pages. */
class ApiChangingListTest extends ApiFixture {
    private final List<Integer> ids = new CopyOnWriteArrayList<>();

    private void list(FakeApi.Call call, String record) throws IOException {
        call.reply(ids.stream()
                .skip(skipped(call))
                .limit(10)
                .map(record::formatted)
                .collect(joining(",", "[", "]")));
    }

    private static int skipped(FakeApi.Call call) {
        return call.number("offset", Math.max(0, call.number("page", 1) * 10 - 10));
    }

    @ParameterizedTest
    @CsvSource({
        "offset, 35, 3, false",
        "offset, 35, 20, false",
        "page, 35, 12, false",
        "offset, 21, 3, false",
        "offset, 35, 3, true"
    })
    void aDeletionHidesNoOtherRecord(String paging, int size, int deleted, boolean totalStays) {
        IntStream.rangeClosed(1, size).forEach(ids::add);
        AtomicBoolean done = new AtomicBoolean();
        api.answers(call -> {
            if (skipped(call) == 20 && !done.getAndSet(true)) {
                ids.remove(Integer.valueOf(deleted));
                if (totalStays) {
                    ids.add(99);
                }
            }
            list(totalStays ? call.with("X-Total-Count", "" + ids.size()) : call, "{'id':%d}");
        });

        sync("--paging", paging, "--page-size", "10").exits(0);

        assertThat(WAREHOUSE.column("select id from " + table + " order by id"))
                .isEqualTo(ids.stream().map(String::valueOf).toList());
    }

    @Test
    void aListThatNeverRestsIsAFailure() {
        IntStream.rangeClosed(1, 60).forEach(ids::add);
        api.answers(call -> {
            ids.remove(0);
            list(call, "{'id':%d}");
        });

        assertThat(fails(1, "--paging", "offset", "--page-size", "10")).contains("slipped between its pages");
        assertNothingLanded();
    }

    @Test
    void valuesThatDifferInEveryReplyAndRecordsAddedAtTheEndAreNoReasonToStartAgain() {
        IntStream.rangeClosed(1, 25).forEach(ids::add);
        api.answers(call -> {
            if (api.calls.size() == 5) {
                ids.add(26);
            }
            list(call, "{'id':%d,'seen':" + api.calls.size() + "}");
        });

        sync("--paging", "offset", "--page-size", "10").exits(0);

        assertLanded(25);
        assertThat(api.parameters("offset")).containsExactly("0", "10", "20", "25", "0", "10", "20");
    }
}
