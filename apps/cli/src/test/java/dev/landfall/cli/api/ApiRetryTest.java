package dev.landfall.cli.api;

import static dev.landfall.cli.api.FakeApi.records;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApiRetryTest extends ApiFixture {
    private long millisBefore(int call) {
        return TimeUnit.NANOSECONDS.toMillis(
                api.calls.get(call).nanos() - api.calls.get(call - 1).nanos());
    }

    @Test
    void aRateLimitIsAnnouncedAndWaitedOutAndOnlyItsPageIsRepeated() {
        api.answers(call -> {
            switch (api.calls.size()) {
                case 3, 4 -> call.with("Retry-After", "0.2").reply(429, "{}");
                default -> call.reply("{'total':45,'items':%s}", records(call.number("page", 1) * 10 - 10, 10, 45));
            }
        });
        assertThat(sync("--paging", "page", "--no-recheck").exits(0).err())
                .contains("HTTP 429", "Trying again in 200 ms.");
        assertLanded(45);
        assertThat(api.parameters("page")).containsExactly("1", "2", "3", "3", "3", "4", "5");
        assertThat(List.of(millisBefore(3), millisBefore(4))).allMatch(millis -> millis >= 200);
    }

    @Test
    void retriesAndWaitsAreBounded() {
        api.answers(call -> call.with("Retry-After", "0").reply(503, "{'message':'down'}"));
        assertThat(fails(1)).contains("HTTP 503", "down", "7 times");
        assertThat(api.calls).hasSize(7);
        api.answers(call -> call.with("X-RateLimit-Remaining", "0")
                .with("X-RateLimit-Reset", Long.toString(Instant.now().getEpochSecond() + 3000))
                .reply(403, "{}"));
        assertThat(fails(1)).contains("--max-wait");
        assertThat(api.calls).hasSize(1);

        String later = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                OffsetDateTime.now(ZoneOffset.UTC).plusSeconds(3999));
        api.answers(call -> call.with("Retry-After", later).reply(429, "{}"));
        assertThat(fails(1)).containsPattern("a pause of 39\\d\\d s");
    }

    @Test
    void aBodyThatBreaksOffIsAskedForAgain() {
        api.answers(call -> {
            if (api.calls.size() > 1) {
                call.reply(records(0, 3, 3));
                return;
            }
            call.exchange().sendResponseHeaders(200, 1000);
            call.exchange().getResponseBody().write("[{\"id\":9}]".getBytes(UTF_8));
            call.exchange().getResponseBody().flush();
        });
        sync().exits(0);
        assertLanded(3);
        assertThat(millisBefore(1)).as("the back-off").isGreaterThanOrEqualTo(1000);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aServerThatStallsBeforeOrWithinItsReplyIsGivenUpOn(boolean within) {
        api.answers(call -> {
            if (within) {
                call.exchange().sendResponseHeaders(200, 1000);
                call.exchange().getResponseBody().write('[');
                call.exchange().getResponseBody().flush();
            }
            Thread.sleep(600_000);
        });
        assertThat(fails(1, "--request-timeout", "200ms", "--retries", "0")).contains("sent nothing for 200 ms");
    }

    @Test
    void theRunsTimeOutBreaksAWaitOff() {
        api.answers(call -> call.with("Retry-After", "800").reply(429, ""));
        assertThat(fails(1, "--timeout", "1s")).contains("--timeout");
    }
}
