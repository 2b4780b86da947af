package dev.landfall.cli.mysql84;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import dev.landfall.testkit.manual.Page;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The logins of docs/security.md, by either driver. */
class GrantsChecks {
    private static final String[] SHOP = {
        "create table t (id int primary key, note varchar(20))", "insert into t values (1, 'one'), (2, 'two 😀')"
    };

    /** Runs the README's command as a process, with other URLs. */
    private static void syncAsTheReadmeDoes(String source, String target, String targetPassword) throws Exception {
        List<String> command = Page.of(Path.of("README.md")).commands().stream()
                .filter(words -> words.contains("--source-password-env"))
                .findFirst()
                .orElseThrow();
        String[] arguments = command.stream()
                .skip(1)
                .map(word -> word.startsWith("mysql://") ? source : word.contains("://") ? target : word)
                .toArray(String[]::new);
        LandfallProcess.run(Map.of("SHOP_PASSWORD", Leaks.PASSWORD, "DW_PASSWORD", targetPassword), arguments)
                .exits(0);
    }

    @Test
    void theReadmesCommandRunsFromAndIntoMysql() throws Exception {
        Logins logins = Logins.withinMysql(SHOP).withNewWarehouse();
        TestDatabase shop = logins.source();
        TestDatabase warehouse = logins.target();
        TestDatabase postgres = TestServer.postgres().newDatabase("warehouse");
        assertThat(shop.column("select plugin from mysql.user where user in ('%s', '%s')"
                        .formatted(shop.name(), warehouse.name())))
                .containsExactly("caching_sha2_password", "caching_sha2_password");
        String source = shop.url("mysql", shop.name(), "");

        syncAsTheReadmeDoes(source, warehouse.url("mysql", warehouse.name(), ""), Leaks.PASSWORD);
        syncAsTheReadmeDoes(source, postgres.url("postgresql", postgres.user(), ""), postgres.password());

        String query = "select id, note from %s" + shop.name() + "_t order by 1";
        assertThat(logins.landed(query.formatted(""))).containsExactly("1 one", "2 two 😀");
        assertThat(Logins.lines(postgres, query.formatted("ods."))).containsExactly("1 one", "2 two 😀");
        logins.onTarget("status", "--check").exits(0);
        logins.onTarget("prune", "--older-than=0s").exits(0);
    }

    /** After FLUSH PRIVILEGES the server has no cached hash, and needs the password itself. */
    @ParameterizedTest
    @CsvSource({
        "mariadb, '', is encrypted",
        "mariadb, ?sslMode=disable, is not encrypted",
        "mysql, ?sslMode=DISABLED, is not encrypted"
    })
    void eitherDriverLogsInWithAndWithoutTls(String scheme, String parameters, String said) {
        Logins logins = Logins.withinMysql(SHOP).by(scheme, parameters);
        logins.source()
                .execute(
                        "alter user " + logins.source().name()
                                + (parameters.isEmpty() ? " require ssl" : " require none"),
                        "flush privileges");

        assertThat(logins.sync().exits(0).counts()).containsExactly(2L, 2L, 0L);

        assertThat(logins.landed("select id, note from s_t order by 1")).containsExactly("1 one", "2 two 😀");
        assertThat(Outcome.of("connection", "test", logins.sourceUrl()).exits(0).out())
                .contains(said, "As a source: it may read 1 table.", "As a target: it may not")
                .doesNotContain("GRANT");
        Outcome.of("connection", "test", logins.targetUrl(), "--as=target").exits(0);
    }

    @Test
    void aTestOfATargetMissesNoGrant() {
        Logins logins = Logins.withinMysql().withNewWarehouse();
        String onWarehouse = " on %s.* ".formatted(logins.target().name());
        for (String privilege : List.of("SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "ALTER", "DROP")) {
            logins.target()
                    .execute("revoke " + privilege + onWarehouse + "from "
                            + logins.target().name());
            assertThat(Outcome.of("connection", "test", logins.targetUrl(), "--as=target")
                            .exits(2)
                            .out())
                    .containsPattern("GRANT .*" + privilege);
            logins.target()
                    .execute("grant " + privilege + onWarehouse + "to "
                            + logins.target().name());
        }
        assertThat(logins.target().column("show tables")).isEmpty();
    }
}
