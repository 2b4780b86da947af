package dev.landfall.jobs.datax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.RateOptions;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.jobs.variable.Day;
import dev.landfall.jobs.variable.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataxJobTest {
    private final Path file;

    DataxJobTest(@TempDir Path folder) {
        this.file = folder.resolve("job.json");
    }

    private Options translate(String core, String speed, String url, String table) throws IOException {
        Files.writeString(file, """
                // DataX takes comments, single quotes and a last comma.
                {'core': {'transport': {'channel': {'speed': {%s}}}}, 'job': {'setting': {'speed': {%s}}, 'content': [{
                  'reader': {'name': 'mysqlreader', 'parameter': {'column': ['*'], 'connection': [{'jdbcUrl': ['%s'], 'table': ['%s']}]}},
                  'writer': {'name': 'streamwriter'},}]}}""".formatted(core, speed, url, table));
        Variables none = new Variables(Map.of(), Day.parse("2026-01-31"));
        return DataxJob.read(file)
                .translate(none, ZoneOffset.UTC)
                .syncs()
                .get(0)
                .fill(none);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "~~|'channel': 3, 'byte': -1|3 [] []",
                "'byte': 100|'channel': 3|3 [300] []",
                "'byte': 100, 'record': 10|'channel': 9, 'byte': 450, 'record': 25|2 [200] [20]",
                "~~|'channel': 500, 'record': 1000|64 [] [1000]"
            })
    void ratesDecideTheChannelsAndBecomeTheJobsCeilings(String core, String speed, String expected) throws IOException {
        Options options = translate(core, speed, "jdbc:mysql://h/d", "t");

        assertThat(SyncOptions.channels(options) + " " + options.all(RateOptions.MAX_RATE) + " "
                        + options.all(RateOptions.MAX_ROWS_PER_SECOND))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"t[9-10]|t9 t10", "t_[10-08]_x|t_08_x t_09_x t_10_x", "other.t|other.t", "a, d.b[0-1]|a d.b0 d.b1"
            })
    void rangesAndListsOfTablesAreSpeltOut(String table, String tables) throws IOException {
        Options options = translate("", "", "jdbc:mysql://h/d", table);

        assertThat(Stream.concat(options.all(SourceOptions.QUERY).stream(), options.all(SourceOptions.UNION).stream())
                        .map(query -> query.replaceFirst(".* from ", "")))
                .containsExactly(tables.split(" ", -1));
    }

    @Test
    void aUrlKeepsItsDemandForTlsAndLosesItsPassword() throws IOException {
        assertThat(translate(
                                "",
                                "",
                                "jdbc:mysql://h/d?useSSL=true&allowMultiQueries=true&password=x&connectTimeout=5",
                                "t")
                        .all(EndpointOptions.SOURCE.url()))
                .containsExactly("jdbc:mysql://h/d?sslMode=REQUIRED&connectTimeout=5");
        assertThatThrownBy(() -> translate("", "", "jdbc:mysql://h/d?sessionVariables=a=1", "t"))
                .hasMessageContaining("sessionVariables is not supported");
    }
}
