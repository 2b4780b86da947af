package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TransformedCaptureTest {
    @Test
    void changesFindTheirHashedKeysAndRowsComeAndGoWithTheFilter() {
        try (Mirror mirror = new Mirror(
                Mirror.Kind.POSTGRES,
                "create table t (id text primary key, n int, phone text, bio text)",
                "alter table t alter bio set storage external",
                "insert into t select 'k' || g, g, 's3cr3t', case when g < 3 then repeat('b', 9000) end from generate_series(1, 4) g",
                "insert into t values ('out', -1, 's3cr3t')")) {
            assertThat(mirror.start("transform=mask(mobile)").failure()).contains("matches no column");
            mirror.start(
                    "transform=hash(id)", "transform=mask(phone)", "transform=hash(bio)", "transform=filter(n > 0)");
            mirror.await("select count(*) from @t", "4");

            mirror.source.execute(
                    "update t set n = 11 where id = 'k1'",
                    "update t set n = 0 where id = 'k2'",
                    "delete from t where id = 'k3'",
                    "update t set n = 5 where id = 'out'");

            mirror.await(
                    "select n, phone, length(bio) from @t order by n",
                    "4|******|null",
                    "5|******|null",
                    "11|******|64");
            mirror.awaitEqual("t");
            assertThat(mirror.target.count("_landfall.rejects")).isZero();

            mirror.source.execute("alter table t rename phone to tel", "update t set n = 12 where id = 'k1'");
            mirror.awaitNotice("may be the same one renamed");
            assertThat(mirror.rows("select * from @t").toString()).doesNotContain("s3cr3t");
            assertThat(mirror.running().stop().exitCode())
                    .as("stopped while it is refused")
                    .isEqualTo(2);
        }
    }

    @Test
    void aMaskThatNoTableShowsYetIsRefused() {
        try (Mirror mirror = new Mirror(Mirror.Kind.POSTGRES)) {
            assertThat(mirror.start("transform=mask(mobile)").failure()).contains("no table yet", "mobile*");
        }
    }

    @Test
    void concealedValuesAreNotInTheTargetEvenWhileTheirRowsAreParked() {
        try (Mirror mirror = new Mirror(
                Mirror.Kind.POSTGRES,
                "create table t (id int primary key, ssn text, phone text, note text)",
                "insert into t values (1, 's3cr3t', 's3cr3t', 'first')")) {
            assertThat(mirror.start("exclude-column=id").failure()).contains("id is the key");
            mirror.start("exclude-column=ssn", "transform=mask(phone)", "on-schema-change=approve")
                    .await("select id from @t", "1");

            mirror.source.execute("alter table t add n int", "insert into t values (2, 's3cr3t', 's3cr3t', 'waiting')");

            String parked = "select string_agg(encode(message, 'escape'), '') from _landfall.parked";
            mirror.eventually(() -> assertThat(mirror.rows(parked).get(0)).contains("waiting"));
            assertThat(mirror.rows(parked).get(0)).doesNotContain("s3cr3t");
            mirror.eventually(() -> assertThat(mirror.target.count("_landfall.schema_changes where state = 'pending'"))
                    .isOne());
            mirror.onTarget("changes", "approve", "--all").exits(0);
            mirror.awaitEqual("t");
        }
    }
}
