package dev.landfall.cli.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.DuckDb;
import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestServer;
import dev.landfall.testkit.files.FileServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Parquet files that DuckDB has written, as a source. */
class ParquetSourceTest {
    private static final String HARD_VALUES = """
            select 1 id, true b, (-128)::tinyint i8, 255::utinyint u8, 65535::usmallint u16, 4294967295::uinteger u32,
              (-9223372036854775808)::bigint i64, 18446744073709551615::ubigint u64, 0.1::float f, 1.7976931348623157e308 d,
              (-9999999.99)::decimal(9,2) d9, 0.000000000000000001::decimal(18,18) d18,
              '-9999999999999999999999999999.9999999999'::decimal(38,10) d38, 'a "b" 😀 ' s, '\\x00\\xFF'::blob raw,
              'ffffffff-0000-4000-8000-00000000000a'::uuid u, '{"a": [1.10]}'::json j, date '1582-10-10' as day,
              time '23:59:59.999999' t, timestamp '9999-12-31 23:59:59.999999' ts, timestamp_ms '1969-12-31 23:59:59.999' ms,
              timestamp_ns '1969-12-31 23:59:59.999999' ns, timestamptz '2026-03-29 02:30:00.5+01' tz,
              [1, null, 3] l, {'n': 12345678901234567890.12, 'tags': ['x', null]} st, map {'k': [date '2026-01-31'], 'e': []} m
            union all by name select 2 id""";

    private Drop drop;

    @BeforeEach
    void create(@TempDir Path folder) {
        drop = Drop.into(folder);
    }

    private void write(String name, String query, String... options) throws IOException {
        Files.createDirectories(drop.folder().resolve(name).getParent());
        DuckDb.run("copy (%s) to '%s' (format parquet %s)"
                .formatted(query, drop.folder().resolve(name), String.join("", options)));
    }

    private String types(String table) {
        return drop.target().value("""
                select string_agg(attname || ' ' || format_type(atttypid, atttypmod), ', ' order by attnum) from pg_attribute
                where attrelid = 'ods.%s'::regclass and attnum > 0 and attname not like '\\_%%'""".formatted(table));
    }

    @Test
    void hardValuesLandExactlyInPostgres() throws IOException {
        write("t.parquet", HARD_VALUES);
        write("ends.parquet", """
                select 'infinity'::date d, '-infinity'::timestamp ts, 'nan'::double f, time '24:00:00' t,
                  interval '14 months 3 days 4.005 seconds' span, date '0001-01-01' - 1 bc""");

        drop.sync("").exits(0);

        assertThat(drop.rows("""
                        select b, i8, u8, u16, u32, i64, u64, f::text, d::text, d9, d18::text, d38, s, encode(raw, 'hex'), u, j, day, t, ts, ms,
                          ns, tz at time zone 'UTC', to_jsonb(l), st, m from ods.t order by id""")).containsExactly("""
                        t,-128,255,65535,4294967295,-9223372036854775808,18446744073709551615,0.1,1.7976931348623157e+308,\
                        -9999999.99,0.000000000000000001,-9999999999999999999999999999.9999999999,a "b" 😀 ,00ff,\
                        ffffffff-0000-4000-8000-00000000000a,{"a": [1.10]},1582-10-10,23:59:59.999999,\
                        9999-12-31 23:59:59.999999,1969-12-31 23:59:59.999,1969-12-31 23:59:59.999999,2026-03-29 01:30:00.5,\
                        [1, null, 3],{"n": 12345678901234567890.12, "tags": ["x", null]},{"e": [], "k": ["2026-01-31"]}""", "null,".repeat(24) + "null");
        assertThat(types("t"))
                .contains(
                        "u8 smallint, u16 integer, u32 bigint, i64 bigint, u64 numeric(20,0), f real",
                        "d38 numeric(38,10)");
        assertThat(drop.rows("select d::text, ts::text, f::text, t::text, span::text, bc::text from ods.ends"))
                .containsExactly("infinity,-infinity,NaN,24:00:00,1 year 2 mons 3 days 00:00:04.005,0001-12-31 BC");
    }

    @Test
    void hardValuesLandExactlyInMariadb() throws IOException {
        drop = new Drop(drop.folder(), TestServer.mariadb().newDatabase("warehouse"));
        write("t.parquet", HARD_VALUES);

        drop.sync("t.parquet").exits(0);

        assertThat(drop.rows("""
                        select b + 0, i8, u8, u16, u32, i64, u64, concat(f), concat(d), d9, concat(d18), d38, s, hex(raw), u, j, day, concat(t), concat(ts), concat(ms), concat(ns), concat(tz),
                          json_compact(l), json_compact(st), json_compact(m) from t order by id""")).containsExactly("""
                        1,-128,255,65535,4294967295,-9223372036854775808,18446744073709551615,0.1,1.7976931348623157e308,\
                        -9999999.99,0.000000000000000001,-9999999999999999999999999999.9999999999,a "b" 😀 ,00FF,\
                        ffffffff-0000-4000-8000-00000000000a,{"a": [1.10]},1582-10-10,23:59:59.999999,\
                        9999-12-31 23:59:59.999999,1969-12-31 23:59:59.999,1969-12-31 23:59:59.999999,2026-03-29 01:30:00.500000,\
                        [1,null,3],{"n":12345678901234567890.12,"tags":["x",null]},{"k":["2026-01-31"],"e":[]}""", "null,".repeat(24) + "null");
    }

    @Test
    void filesLandOnceWithAddedAndWidenedColumnsAndAChangedOneReplacesItsRows() throws IOException {
        write("t_1.parquet", "select 1 id, 1.5::decimal(4,1) amount, 'a' old, {'x': 1} s");
        write(
                "t_2.snappy.parquet",
                "select 2::bigint \"ID\", 2.25::decimal(9,2) amount, true added, {'x': 2, 'y': 'z'} s");
        drop.sync("").exits(0);
        assertThat(drop.sync("").exits(0).counts()).containsExactly(0L, 0L, 0L);

        write("t_1.parquet", "select 3::smallint id");
        write("t_3.parquet.gzip", "select 4.5::double id");
        write("packed", "select 5 id");
        drop.write("t_4.parquet.gz", Drop.gzip(Files.readAllBytes(drop.folder().resolve("packed"))));
        drop.write("t_5.parquet", new byte[0]);
        drop.sync("t_*").exits(0);

        assertThat(drop.rows("select id, amount, old, added, s from ods.t order by id"))
                .containsExactly(
                        "2,2.25,null,t,{\"x\": 2, \"y\": \"z\"}",
                        "3,null,null,null,null",
                        "4.5,null,null,null,null",
                        "5,null,null,null,null");
        assertThat(types("t")).isEqualTo("id numeric, amount numeric(9,2), old text, s jsonb, added boolean");
    }

    @Test
    void partitionFoldersBecomeColumns() throws IOException {
        write("sales", """
                from (values (1, date '2026-01-31', 'a/b+c%', '01', 7), (2, date '2026-02-01', null, '12', 8)) v(id, day, region, month, shop)
                """, ", partition_by (day, region, month, shop)");
        drop.write("sales/_SUCCESS", "");
        drop.write("sales/day=2026-01-31/.data_0.parquet.crc", "x");
        drop.write("sales/day=2026-01-31/notes.csv", "a\n1\n");
        write("sales/_temporary/0/day=2026-01-31/data_0.parquet", "select 9 id");

        drop.sync("sales").exits(0);

        assertThat(drop.rows("select id, day, region, month, shop from ods.sales order by id"))
                .containsExactly("1,2026-01-31,a/b+c%,01,7", "2,2026-02-01,null,12,8");
        assertThat(types("sales")).isEqualTo("id integer, day date, region text, month text, shop bigint");
    }

    @Test
    void aReplaceTakesTheFilesThatADataSetHasNow() throws IOException {
        String partitioned = ", partition_by (day, region), overwrite, filename_pattern '{uuid}'";
        String rows =
                "select range id, date '2026-01-01' + (range %% 2)::int as day, 'r' || range %% 3 region from range(%d)";
        write("stock", rows.formatted(9), partitioned);
        drop.sync("stock", "--mode", "replace").exits(0);
        assertThat(drop.target().count("ods.stock")).isEqualTo(9);
        assertThat(drop.sync("stock", "--mode", "replace").exits(0).counts()).containsExactly(0L, 0L, 0L);

        write("stock", rows.formatted(1), partitioned);

        drop.sync("stock", "--mode", "replace").exits(0);

        assertThat(drop.target().count("ods.stock")).isEqualTo(1);
    }

    @Test
    void aDataSetWhoseLoadedPartsAreGoneIsAddedOnlyWhenTheUserSaysSo() throws IOException {
        String partitioned = ", partition_by (region), overwrite, filename_pattern '{uuid}'";
        write("stock", "select 1 id, 'eu' region", partitioned);
        drop.sync("stock").exits(0);
        write("stock", "select 2 id, 'eu' region", partitioned);

        assertThat(drop.sync("stock").exits(1).out()).contains("has lost 1 file", "--mode replace", "--mode append");
        assertThat(drop.rows("select id from ods.stock")).containsExactly("1");

        drop.sync("stock", "--mode", "append").exits(0);
        assertThat(drop.rows("select id from ods.stock order by id")).containsExactly("1", "2");
    }

    @Test
    void rowGroupsAreSplitsAndTheLastRowOfAKeyHolds() throws IOException {
        write("t.parquet", "select range % 10 id, range n from range(520000)", ", row_group_size 100000");

        Outcome outcome = drop.sync("t.parquet", "--key", "id").exits(0);

        assertThat(outcome.table().get("splits").asInt()).isEqualTo(2);
        assertThat(drop.rows("select count(*), min(n) from ods.t")).containsExactly("10,519990");
    }

    @Test
    void nanosecondsAreRejectedUnlessTheColumnIsText() throws IOException {
        write(
                "t.parquet",
                "from (values (timestamp_ns '2026-01-31 12:00:00'), (timestamp_ns '2026-01-31 12:00:00.000000001')) v(seen)");

        assertThat(drop.sync("t.parquet").exits(3).out()).contains("t.parquet, row 2: The value has nanoseconds");
        drop.sync("t.parquet", "--type-map", "seen=text").exits(0);

        assertThat(drop.rows("select seen from ods.t order by seen"))
                .containsExactly("2026-01-31 12:00:00", "2026-01-31 12:00:00.000000001");
    }

    @Test
    void aModelChoosesAndConvertsTheColumns() throws IOException {
        write(
                "t.parquet",
                "from (values (1, '12.5', 20260131, 'x'), (2, 'n/a', 20260201, 'y')) v(\"No\", total, placed, other)");
        Path model = drop.write("model.yaml", """
                key: [id]
                columns:
                  - {name: id, from: 'no'}
                  - {name: total, type: "numeric(6,2)"}
                  - {name: placed, type: date, format: yyyyMMdd}
                  - {name: note, optional: true}
                """);

        Outcome outcome = drop.sync("t.parquet", "--model", model.toString(), "--max-rejects", "1")
                .exits(0);

        assertThat(outcome.out()).contains("The model leaves out: other", "t.parquet, row 2: ");
        assertThat(drop.rows("select id, total, placed, note from ods.t")).containsExactly("1,12.50,2026-01-31,null");
    }

    @Test
    void aDraftedModelAndATransformApplyToParquet() throws IOException {
        write("t.parquet", "select 1 id, ' a ' s, [{'x': 1.5}] l");
        Path model = drop.write(
                "model.yaml",
                Outcome.of("model", "infer", drop.folder() + "/t.parquet", "--settle", "0")
                        .exits(0)
                        .out());

        drop.sync("t.parquet", "--model", model.toString(), "--transform", "trim(s)")
                .exits(0);

        assertThat(drop.rows("select id, s, l from ods.t")).containsExactly("1,a,[{\"x\": 1.5}]");
    }

    @Test
    void aFileThatIsCutShortHoldsItsTableUntilItIsWhole() throws IOException {
        write("t_1.parquet", "select 1 id");
        write("t_2.parquet", "select 2 id");
        byte[] whole = Files.readAllBytes(drop.folder().resolve("t_2.parquet"));
        drop.write("t_2.parquet", Arrays.copyOf(whole, whole.length - 5));

        assertThat(drop.sync("").exits(1).out()).contains("t_2.parquet cannot be read: it is cut short");
        drop.write("t_2.parquet", whole);
        drop.sync("").exits(0);

        assertThat(drop.rows("select id from ods.t order by id")).containsExactly("1", "2");
    }

    @Test
    void rowsAreNotDoubledByAConversionOrByATablesOldFiles() throws IOException {
        drop.write("in/t_20260101.csv", "id\n1\n");
        write("in/t_20260101.parquet", "select 1 id");
        assertThat(drop.sync("in").exits(0).out()).contains("another format too: t_20260101.parquet");
        write("in/t_20260102.parquet", "select 2 id, [1] l");
        drop.sync("in").exits(0);
        drop.write("in/t_20260103.csv", "id\n3\n");
        drop.sync("in").exits(0);
        assertThat(drop.rows("select id from ods.t order by id")).containsExactly("1", "2", "3");

        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(archive)) {
            for (String name : List.of("t_20260101.csv", "t_20260101.parquet")) {
                zip.putNextEntry(new ZipEntry(name));
                Files.copy(drop.folder().resolve("in").resolve(name), zip);
            }
        }
        drop.write("both.zip", archive.toByteArray());
        assertThat(drop.sync("both.zip").exits(0).counts()).containsExactly(1L, 1L, 0L);

        write("lake/part-00000-a.parquet", "select 1 id");
        drop.write("lake/_delta_log/0.json", "{}");
        assertThat(drop.sync("lake").exits(2).err()).contains("is a Delta Lake table");
    }

    @ParameterizedTest
    @EnumSource(names = {"SFTP", "FTP", "S3"})
    void filesOnAServerLand(FileServer.Kind kind) throws IOException {
        try (FileServer server = FileServer.start(kind)) {
            drop = new Drop(server.folder(), drop.target());
            write(
                    "in/t/k=1/data_0.parquet",
                    "select range id, md5(range::text) s from range(5000)",
                    ", row_group_size 2048");

            drop.sync(server.url("in/t")).exits(0);

            assertThat(drop.rows("select count(*), sum(k) from ods.t where s = md5(id::text)"))
                    .containsExactly("5000,5000");
        }
    }
}
