package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables whose policies hide rows from Landfall's login, which is not their owner. */
class RowSecurityTest {
    private static final String ALLOW = "--allow-row-security";

    private final Pair admin = Pair.fromPostgres(
            "create table t (id int primary key, tenant text)",
            "insert into t select g, case when g <= 3 then 'a' else 'b' end from generate_series(1, 10) g");
    private final TestDatabase source = admin.source();
    private final TestDatabase target = admin.target();
    private final String user = "login_" + source.name();

    RowSecurityTest() {
        source.execute("create role " + user + " login password 'row-secret'", "grant select on t to " + user);
        target.execute("grant create on database " + target.name() + " to " + user);
    }

    @Test
    void aHiddenSourceReplacesNothingUntilTheUserAllowsIt(@TempDir Path folder) {
        run("sync").exits(0);
        source.execute("alter table t enable row level security");
        assertThat(run("sync").exits(2).err()).contains("public.t (it has no policy", "BYPASSRLS", ALLOW);
        source.execute("create policy only_a on t using (tenant = 'a')");

        assertThat(List.of(
                        run("sync"),
                        run("sync", "--dry-run"),
                        run("sync", "--cursor", "id"),
                        run("sync", "--select", "id", "--select", "upper(tenant) as loud", "--name", "other"),
                        run("sync", "--query", "select * from t", "--target-table", "q"),
                        run("verify", "--repair"),
                        Outcome.of(
                                "sync", login(source), folder.resolve("t.csv").toString())))
                .allSatisfy(outcome ->
                        assertThat(outcome.exits(2).err() + outcome.out()).contains("policy only_a"));
        assertThat(target.count("ods.s_t")).isEqualTo(10);
        assertThat(folder).isEmptyDirectory();

        run("sync", ALLOW).exits(0);
        assertThat(target.count("ods.s_t")).isEqualTo(3);
        run("verify").exits(0);
        Outcome.of("sync", login(source), folder.resolve("t.csv").toString(), ALLOW)
                .exits(0);
    }

    @Test
    void aPolicyIsFoundBehindViewsFunctionsFiltersAndPartitions() {
        source.execute(
                "alter table t enable row level security; create policy only_a on t using (tenant = 'a')",
                "create view as_caller with (security_invoker) as select * from t",
                "create view as_owner as select * from t",
                "create function ids() returns setof int language plpgsql as 'begin return query select id from t; end'",
                "create view computed as select * from ids() id",
                "create table other as select id from t",
                "create table parts (id int) partition by range (id); create table part partition of parts default",
                "insert into parts values (1), (2); alter table part enable row level security",
                "grant select on all tables in schema public to " + user);

        assertThat(run("sync", "--table", "as_caller").exits(2).err()).contains("public.t (policy only_a)");
        assertThat(run("sync", "--table", "computed").exits(2).err()).contains("row-level security", ALLOW);
        assertThat(run("sync", "--table", "other", "--where", "id in (select id from t)")
                        .exits(2)
                        .err())
                .contains("policy only_a");
        assertThat(run("sync", "--table", "part").exits(2).err()).contains("public.part");

        // The owner's view and the partition's parent are not filtered.
        run("sync", "--table", "as_owner,parts").exits(0);
        assertThat(target.count("ods.s_as_owner")).isEqualTo(10);
        assertThat(target.count("ods.s_parts")).isEqualTo(2);
    }

    @Test
    void aPolicyIsFoundBehindAFunctionThatIsCalledOnAnOpenTable() {
        source.execute(
                "create table open as select id from t",
                "alter table open enable row level security; create policy everyone on open using (true)",
                "alter table t enable row level security; create policy only_a on t using (tenant = 'a')",
                "create function known(int) returns boolean language plpgsql as 'begin return $1 in (select id from t); end'",
                "create view checked with (security_invoker) as select * from open where known(id)",
                "grant select on all tables in schema public to " + user);

        assertThat(List.of(
                        run("sync", "--table", "checked"),
                        run("sync", "--table", "open", "--where", "known(id)"),
                        run("sync", "--query", "select id, known(id) from open", "--target-table", "q")))
                .allSatisfy(outcome -> assertThat(outcome.exits(2).err()).contains("public.t (policy only_a)"));

        source.execute("create policy landfall on t to " + user + " using (true)");
        run("sync", "--table", "checked").exits(0);
        assertThat(target.count("ods.s_checked")).isEqualTo(10);
    }

    @Test
    void anAllowedPolicyRunsInTheLoginsZone() {
        source.execute(
                "alter role " + user + " set timezone = 'Asia/Shanghai'",
                "alter table t add at timestamptz; update t set at = timestamptz '2025-12-30 12:00+00' + id * interval '1 hour'",
                "alter table t enable row level security; create policy one_day on t using (date(at) = '2025-12-30')");

        run("sync", ALLOW).exits(0);

        assertThat(target.column("select id from ods.s_t order by 1")).containsExactly("1", "2", "3");
    }

    @Test
    void aPolicyThatPassesEveryRowNeedsNoOption() {
        source.execute(
                "alter table t enable row level security; create policy only_a on t using (tenant = 'a')",
                "create policy everything on t for select to " + user + " using (true)");

        run("sync").exits(0);
        run("sync", "--query", "select * from t", "--target-table", "q").exits(0);
        assertThat(target.count("ods.s_t join ods.q using (id)")).isEqualTo(10);

        source.execute("create policy small on t as restrictive using (id < 5)");
        assertThat(run("sync").exits(2).err()).contains("small");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"--mode=replace", "--replace-where=id>0", "--mode=upsert --key=id", "--mode=append --cursor=id"})
    void aTargetThatHidesRowsIsNeverDoubled(String mode) {
        target.execute(
                "create table mine (id int, tenant text); insert into mine values (99, 'theirs')",
                "alter table mine enable row level security; grant all on mine to " + user,
                "create policy blind on mine using (false) with check (true)");

        assertThat(load(mode).exits(2).err()).contains("public.mine (policy blind)", ALLOW);
        assertThat(load(mode, ALLOW).exits(2).err()).contains("both write and see");
        assertThat(target.count("mine")).isEqualTo(1);

        target.execute("alter policy blind on mine using (tenant <> 'theirs')");
        assertThat(load(mode, ALLOW).exits(0).out()).doesNotContain("filtered");
        load(mode, ALLOW).exits(0);
        assertThat(target.count("mine")).isEqualTo(11);

        target.execute("delete from mine where id = 99; alter policy blind on mine using (true)");
        load(mode).exits(0);
        assertThat(target.count("mine")).isEqualTo(10);
    }

    @Test
    void aPlainAppendNeedsNoSightButAReplaceMustBeAbleToDelete() {
        target.execute(
                "create table mine (id int, tenant text); alter table mine enable row level security",
                "grant all on mine to " + user,
                "create policy adding on mine for insert with check (true)");
        load("--mode=append").exits(0);
        target.execute("create policy seeing on mine for select using (true)");

        assertThat(load("--mode=replace", ALLOW).exits(2).err()).contains("running DELETE");
        assertThat(target.count("mine")).isEqualTo(10);
    }

    private Outcome load(String mode, String... more) {
        return run(
                "sync",
                Stream.of(List.of("--target-table", "public.mine"), List.of(mode.split(" ")), List.of(more))
                        .flatMap(List::stream)
                        .toArray(String[]::new));
    }

    private Outcome run(String command, String... options) {
        List<String> name = List.of(options).contains("--name") ? List.of() : List.of("--name", "s");
        return Outcome.of(Stream.of(List.of(command, login(source), login(target)), name, List.of(options))
                .flatMap(List::stream)
                .toArray(String[]::new));
    }

    private String login(TestDatabase database) {
        return database.url("postgresql", user, "row-secret");
    }
}
