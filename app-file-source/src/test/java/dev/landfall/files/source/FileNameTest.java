package dev.landfall.files.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.formats.record.Format;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileNameTest {

    @ParameterizedTest
    @CsvSource({
        "orders.csv, orders, CSV,",
        "orders_20260101.CSV.gz, orders, CSV, 2026-01-01",
        "orders-2026-01-31T23-59-59Z_002.jsonl, orders, JSONL, 2026-01-31",
        "20260101_order_items.tsv.bz2, order_items, TSV, 2026-01-01",
        "orders20260101120000.xml, orders, XML, 2026-01-01",
        "orders_20260101_final.xlsx, orders_final, XLSX, 2026-01-01",
        "dt=2026-02-03/orders (2).csv, orders, CSV, 2026-02-03",
        "orders_20260230.csv, orders, CSV,",
        "utf8.csv, utf8, CSV,",
        "app.log.1, app, LINES,",
        "app.log-20260101.gz, app, LINES, 2026-01-01",
        "part-00000.json, '', JSON,",
        "part-00007-3f2a9c1e-20ab-4c1d-9e55-0a1b2c3d4e5f-c000.csv.gz, '', CSV,",
        "orders.snappy.parquet, orders, PARQUET,",
        "data_20260101.parquet, data, PARQUET, 2026-01-01",
        "data_0.csv, data, CSV,",
        "day=2026-02-03/data_0.parquet, '', PARQUET, 2026-02-03",
        "part-00000-20260101-20ab-4c1d-9e55-0a1b2c3d4e5f-c000.zstd.parquet, '', PARQUET,",
        "0c1f20260101a4b7a1b2c3d4e5f6a7b8-0.parquet, '', PARQUET,",
        "part-0000000012-k3x9-00001-00001.parquet, '', PARQUET,",
        "part-r-00000.csv, '', CSV,",
        "31.01.2026_orders.csv, orders, CSV,",
        "Orders January 2026.xlsx, Orders, XLSX,",
        "orders_5-Jan-2026.csv, orders, CSV,",
        "trojan_2026.csv, trojan, CSV,",
        "sales_2026-W02.csv, sales, CSV,",
        "2026Q1 sales.csv, sales, CSV,",
        "orders.zip, orders, ,"
    })
    void aNameGivesItsTableFormatAndDate(String name, String stem, Format format, LocalDate date) {
        FileName parts = FileName.of(name);

        assertThat(Arrays.<Object>asList(parts.stem(), parts.format(), parts.date()))
                .containsExactly(stem, format, date);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "x.csv|b_2025-12-31.csv|a_20260101_2.csv|a_20260101_10.csv|a_20260102.csv",
                "a.csv.gz|a (1).csv|a (2).csv|a (10).csv",
                "a_20260101.csv|a_20260101-2.csv",
                "a.part2.csv.gz|a.part10.csv",
                "a_15.12.2025.csv|a_31.12.2025.csv|a_01.01.2026.csv|a_2026-01-02.csv",
                "a_12-31-2025.csv|a_1-2-2026.csv|a_2-1-2026.csv",
                "a_31012026.csv|a_01022026.csv",
                "a Dec 2025.csv|a Jan 2026.csv|a 2 Feb 2026.csv|a February 3, 2026.csv",
                "a_01012026.csv|a_01012500.csv|a_01022025.csv"
            })
    void filesAreOrderedByDateAndThenAsPeopleCount(String inOrder) {
        List<String> ordered = List.of(inOrder.split("\\|"));
        Random random = new Random(1);
        for (int round = 0; round < 20; round++) {
            List<String> names = new ArrayList<>(ordered);
            Collections.shuffle(names, random);
            names.sort(FileOrder.of(names.stream(), null));

            assertThat(names).isEqualTo(ordered);
        }
    }
}
