package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A source whose encoding lets it store text that is not UTF-8. */
class SqlAsciiTest {
    @ParameterizedTest
    @ValueSource(strings = {"text", "varchar(9)", "char(9)", "json", "jsonb", "text[]"})
    void oneLatin1ByteIsOneReject(String type) {
        Pair pair = Pair.fromPostgres();
        String name = pair.source().name();
        pair.target()
                .execute(
                        "drop database " + name,
                        "create database " + name + " template template0 encoding 'SQL_ASCII' locale 'C'");
        String shape = type.startsWith("json") ? "'\"%s\"'" : type.endsWith("[]") ? "'{%s}'" : "'%s'";
        pair.source()
                .execute(
                        "create table t (code text primary key, n int, v " + type + ", note text default E'caf\\xe9')",
                        "comment on column t.v is E'caf\\xe9'; comment on table t is E'caf\\xe9'",
                        "insert into t select code, 1, format(%s, v)::%s, null from (values ('a', 'plain'), ('é', 'Zoë'), ('b', E'caf\\xe9'), (E'c\\xe9', 'plain')) given (code, v)"
                                .formatted(shape, type));

        assertThat(pair.sync("--max-rejects", "2", "--splits", "4").exits(0).counts())
                .containsExactly(4L, 2L, 2L);

        assertThat(pair.target().column("select v::text from ods.s_t where code = 'é'"))
                .singleElement()
                .asString()
                .contains("Zoë");
        assertThat(pair.rejects())
                .extracting(reject -> reject.get("column").asString())
                .containsExactlyInAnyOrder("v", "code");
        assertThat(pair.rejects().toString()).contains("not UTF-8");
        Outcome.of(pair.arguments("verify")).exits(0);
    }
}
