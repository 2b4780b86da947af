package dev.landfall.cli.mysql84;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The types of columns that are inferred from files. */
class InferredTypesChecks {
    @Test
    void anEmptyColumnTakesTheTypeOfItsFirstValuesAndKeepsIt(@TempDir Path folder) throws IOException {
        TestDatabase target = TestServer.mysql().newDatabase("inferred");
        String[] sync = {"sync", folder + "/sales_*.csv", target.url(), "--settle", "0", "--max-rejects", "1"};
        String[] days = {"1,,\n", "2,9.50,true\n3,100.00,false\n", "4,-,true\n5,20,true\n"};
        for (int day = 0; day < days.length; day++) {
            Files.writeString(folder.resolve("sales_" + day + ".csv"), "id,amount,paid\n" + days[day]);
            Outcome.of(sync).exits(0);
        }

        assertThat(target.value("select concat_ws(' ', count(*), round(max(amount), 2), sum(paid)) from sales"))
                .isEqualTo("4 100.00 2");
    }
}
