package dev.landfall.cli.export;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.DuckDb;
import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Databases' hard values in Parquet, as DuckDB reads them and as they land again. */
class ParquetExportTest {
    /** A column's type and value in its database, and the type and the value that DuckDB must find. */
    private record Case(String type, String value, String duckType, String duckValue) {
        Case(String type, String value, String duckType) {
            this(type, value, duckType, value);
        }
    }

    private static final List<Case> POSTGRES = List.of(
            new Case("boolean", "true", "BOOLEAN"),
            new Case("smallint", "-32768", "SMALLINT"),
            new Case("bigint", "'-9223372036854775808'", "BIGINT"),
            new Case("real", "'1e-45'", "FLOAT"),
            new Case("float8", "'NaN'", "DOUBLE"),
            new Case("float8", "'-Infinity'", "DOUBLE"),
            new Case("numeric(9,2)", "'-9999999.99'", "DECIMAL(9,2)"),
            new Case("numeric(18,18)", "'0.000000000000000001'", "DECIMAL(18,18)"),
            new Case("numeric(38,10)", "'-9999999999999999999999999999.9999999999'", "DECIMAL(38,10)"),
            new Case("numeric", "'123456789012345678901234567890123456789012345.10'", "VARCHAR"),
            new Case("numeric", "'NaN'", "VARCHAR"),
            new Case("numeric(5,-2)", "'1234500'", "VARCHAR"),
            new Case("char(4)", "'ab  '", "VARCHAR"),
            new Case("varchar(20)", "'a \"b\" 😀\n'", "VARCHAR"),
            new Case("text", "''", "VARCHAR"),
            new Case("bytea", "'\\x00ff'", "BLOB", "'\\x00\\xFF'"),
            new Case("uuid", "'ffffffff-0000-4000-8000-00000000000a'", "UUID"),
            new Case("json", "'{\"b\":1.10,  \"a\":2}'", "JSON"),
            new Case("jsonb", "'{\"a\": [1.10, null]}'", "JSON"),
            new Case("date", "'4713-01-01 BC'", "DATE", "'4713-01-01 (BC)'"),
            new Case("date", "'1582-10-10'", "DATE"),
            new Case("time", "'24:00:00'", "TIME"),
            new Case("timestamp", "'1969-12-31 23:59:59.999999'", "TIMESTAMP"),
            new Case("timestamptz", "'9999-12-31 23:59:59.999999+05:30'", "TIMESTAMP WITH TIME ZONE"),
            new Case("interval", "'14 mons -3 days 04:05:06.000007'", "VARCHAR"),
            new Case("bit(5)", "'00101'", "VARCHAR"),
            new Case("integer[]", "'{1,NULL,3}'", "INTEGER[]", "[1, null, 3]"),
            new Case("text[]", "'{}'", "VARCHAR[]", "[]"),
            new Case("numeric(4,1)[][]", "'{{1.5},{2.0}}'", "DECIMAL(4,1)[][]", "[[1.5], [2.0]]"),
            new Case("inet", "'10.0.0.1/8'", "VARCHAR"),
            new Case(
                    "address",
                    "'(\"a b\",7)'",
                    "STRUCT(street VARCHAR, house INTEGER)",
                    "{'street': 'a b', 'house': 7}"));

    /** The last three do not land again in their own types. */
    private static final int LANDING_AS_THEY_WERE = POSTGRES.size() - 3;

    private static final List<Case> MARIADB = List.of(
            new Case("tinyint unsigned", "255", "SMALLINT"),
            new Case("int unsigned", "4294967295", "BIGINT"),
            new Case("bigint unsigned", "18446744073709551615", "DECIMAL(20,0)"),
            new Case("decimal(65,30)", "'-" + "9".repeat(35) + "." + "9".repeat(30) + "'", "VARCHAR"),
            new Case("float", "'0.1'", "FLOAT"),
            new Case("double", "'1.7976931348623157e308'", "DOUBLE"),
            new Case(
                    "varchar(10) character set utf8mb4",
                    "concat('a', char(0), '😀')",
                    "VARCHAR",
                    "'a' || chr(0) || '😀'"),
            new Case("enum('low','high')", "'high'", "VARCHAR"),
            new Case("bit(5)", "b'101'", "VARCHAR", "'00101'"),
            new Case("varbinary(4)", "x'00ff'", "BLOB", "'\\x00\\xFF'"),
            new Case("json", "'{\"a\":  1.10}'", "JSON"),
            new Case("year", "2155", "SMALLINT"),
            new Case("date", "'1000-01-01'", "DATE"),
            new Case("time(6)", "'-838:59:58.999999'", "VARCHAR"),
            new Case("datetime(6)", "'9999-12-31 23:59:59.999999'", "TIMESTAMP"),
            new Case(
                    "timestamp(6) null",
                    "from_unixtime(2147483647.5)",
                    "TIMESTAMP WITH TIME ZONE",
                    "'2038-01-19 03:14:07.5+00'"));

    @TempDir
    Path folder;

    @Test
    void fromPostgresAndBackAgain() {
        TestDatabase source = TestServer.postgres().newDatabase("source");
        source.execute("create type address as (street text, house integer)");
        Path file = export(source, POSTGRES);

        TestDatabase target = TestServer.postgres().newDatabase("warehouse");
        Outcome.of("sync", file.toString(), target.url(), "--settle", "0").exits(0);

        for (int i = 0; i < LANDING_AS_THEY_WERE; i++) {
            String query = "select pg_typeof(c%d)::text, c%1$d::text from %s order by id";
            assertThat(target.rows(query.formatted(i, "ods.t"))).isEqualTo(source.rows(query.formatted(i, "t")));
        }
    }

    @Test
    void fromMariadb() {
        export(TestServer.mariadb().newDatabase("source"), MARIADB);
    }

    @Test
    void aPartitionedFolderLandsAgainAndValuesWithNoFormAreRejects() {
        TestDatabase source = TestServer.postgres().newDatabase("source");
        source.execute(
                "create table t (id int primary key, day date, region text, n numeric(4,1), seen timestamp)", """
                insert into t values (1, '2026-01-31', 'a/b %2F=', 1.5, null), (2, '2026-02-01', null, 2, '2026-01-01'),
                  (3, '2026-02-01', 'null', 3, null), (4, '2026-02-01', 'x', 'NaN', null), (5, '2026-02-01', 'x', 5, 'infinity')""");

        Outcome export = Outcome.of(
                "sync",
                source.url(),
                folder + "/",
                "--target-format",
                "parquet",
                "--partition-by",
                "day,region",
                "--max-rejects",
                "2",
                "--json");
        assertThat(export.exits(0).counts()).containsExactly(5L, 3L, 2L);
        assertThat(export.out()).contains("decimal cannot hold NaN", "timestamp cannot hold infinity");
        TestDatabase target = TestServer.postgres().newDatabase("warehouse");
        Outcome.of("sync", folder + "/**", target.url(), "--settle", "0").exits(0);

        String query = "select id, day, region, n, seen from %s where id < 4 order by id";
        assertThat(target.rows(query.formatted("ods.t"))).isEqualTo(source.rows(query.formatted("t")));
    }

    @Test
    void aTypeMapGivesANumericItsBoundsAndKeepsInfinityAsText() {
        TestDatabase source = TestServer.postgres().newDatabase("source");
        source.execute("create table t as select 1.5::numeric total, 'infinity'::date ends");
        Path file = folder.resolve("t.parquet");

        Outcome.of(
                        "sync",
                        source.url(),
                        file.toString(),
                        "--table",
                        "t",
                        "--type-map",
                        "total=numeric(18,2)",
                        "--type-map",
                        "ends=text")
                .exits(0);

        assertThat(DuckDb.run("select concat_ws(' ', typeof(total), total, ends) from '" + file + "'"))
                .containsExactly("DECIMAL(18,2) 1.50 infinity");
    }

    /** Exports a row of these values and a row of NULLs, and has DuckDB check the file. */
    private Path export(TestDatabase source, List<Case> cases) {
        StringBuilder columns = new StringBuilder("id int primary key");
        for (int i = 0; i < cases.size(); i++) {
            columns.append(", c").append(i).append(' ').append(cases.get(i).type());
        }
        source.execute(
                "create table t (" + columns + ")",
                "insert into t values (1, "
                        + String.join(", ", cases.stream().map(Case::value).toList()) + ")",
                "insert into t (id) values (2)");
        Path file = folder.resolve("t.parquet");

        Outcome.of("sync", source.url(), file.toString(), "--table", "t").exits(0);

        List<String> checks = Stream.iterate(0, i -> i + 1)
                .limit(cases.size())
                .map(i ->
                        """
                        select %1$d i, any_value(typeof(c%1$d)) || ' ' || count(c%1$d) || ' '
                          || count(*) filter (id = 1 and c%1$d::varchar = (%2$s)::%3$s::varchar) result from '%4$s'""".formatted(i, cases.get(i).duckValue(), cases.get(i).duckType(), file))
                .toList();
        assertThat(DuckDb.run("select result from (" + String.join(" union all ", checks) + ") order by i"))
                .containsExactlyElementsOf(
                        cases.stream().map(one -> one.duckType() + " 1 1").toList());
        Outcome.of("verify", source.url(), file.toString(), "--table", "t").exits(0);
        return file;
    }
}
